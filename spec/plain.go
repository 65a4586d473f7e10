package spec

import (
	"os"
	"slices"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"
)

const maxPlainBytes = 32 << 10

// IsPlain reports whether the spec at path is small and holds only literals, with
// no reference, loop, call or pattern. Load then needs no limits from outside.
func IsPlain(path string) bool {
	names, err := sourceNames(path)
	if err != nil {
		return true // Load evaluates nothing
	}
	room := int64(maxPlainBytes)
	for _, name := range names {
		// A pipe can be read only once, so it is left for Load.
		info, err := os.Stat(name)
		if err != nil || !info.Mode().IsRegular() {
			return false
		}
		if room -= info.Size(); room < 0 {
			return false
		}
		file, err := parser.ParseFile(name, nil)
		if err != nil || !allPlain(file.Decls, 0) {
			return false
		}
	}
	return true
}

func allPlain[N ast.Node](nodes []N, depth int) bool {
	return depth < maxDepth && !slices.ContainsFunc(nodes, func(n N) bool { return !isPlain(n, depth+1) })
}

func isPlain(node ast.Node, depth int) bool {
	switch n := node.(type) {
	case *ast.Package, *ast.BasicLit:
		return true
	case *ast.UnaryExpr:
		_, isLiteral := n.X.(*ast.BasicLit)
		return isLiteral && n.Op == token.SUB
	case *ast.StructLit:
		return allPlain(n.Elts, depth)
	case *ast.ListLit:
		return allPlain(n.Elts, depth)
	case *ast.Field:
		switch n.Label.(type) {
		case *ast.Ident, *ast.BasicLit:
			return isPlain(n.Value, depth)
		}
	}
	return false
}
