package mutation

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"
)

// plumbing are the runtime's files that decide nothing about a caller, and have
// tests of their own. Any other file is mutated, so a new one cannot be forgotten.
var plumbing = []string{
	"codec", "date", "decimal", "gate", "gate_inputs", "gate_routes", "store_memory", "store_sql", "typed", "value", "words",
}

func decides(path string) bool {
	name, copied := strings.CutPrefix(strings.TrimSuffix(path, ".go"), "guard_")
	return copied && !strings.HasSuffix(name, "_test") && !slices.Contains(plumbing, name)
}

// conditionsIn returns each operand of &&, || and !, each comparison, and each
// condition of an if or a case. The bounds of a loop are not checks.
func conditionsIn(function *ast.FuncDecl) (conditions []ast.Expr) {
	seen := map[ast.Expr]bool{}
	add := func(operands ...ast.Expr) {
		for _, e := range operands {
			if e = ast.Unparen(e); !isLogical(e) && !seen[e] {
				seen[e], conditions = true, append(conditions, e)
			}
		}
	}
	ast.Inspect(function, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.ForStmt:
			seen[n.Cond] = true
		case *ast.IfStmt:
			add(n.Cond)
		case *ast.SwitchStmt:
			for _, clause := range n.Body.List {
				if n.Tag == nil {
					add(clause.(*ast.CaseClause).List...)
				}
			}
		case *ast.UnaryExpr:
			if isLogical(n) {
				add(n.X)
			}
		case *ast.BinaryExpr:
			if isLogical(n) {
				add(n.X, n.Y)
			} else if n.Op.Precedence() == token.EQL.Precedence() {
				add(n)
			}
		}
		return true
	})
	slices.SortStableFunc(conditions, func(a, b ast.Expr) int { return int(a.Pos() - b.Pos()) })
	return conditions
}

func isLogical(e ast.Expr) bool {
	switch n := e.(type) {
	case *ast.UnaryExpr:
		return n.Op == token.NOT
	case *ast.BinaryExpr:
		return n.Op == token.LAND || n.Op == token.LOR
	}
	return false
}

// instrument puts probe.If around each condition in a file, and adds their names to names.
func instrument(t *testing.T, path string, source []byte, names *[]string) []byte {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	inserts := map[token.Pos]string{}
	for _, decl := range file.Decls {
		function, ok := decl.(*ast.FuncDecl)
		if !ok {
			continue
		}
		repeats := map[string]int{}
		for _, e := range conditionsIn(function) {
			inserts[e.Pos()] += fmt.Sprintf("mutateIf(%d, ", len(*names))
			inserts[e.End()] += ")"
			name := fmt.Sprintf("%s %s: %s", strings.TrimPrefix(path, "guard_"), function.Name, types.ExprString(e))
			if repeats[name]++; repeats[name] > 1 {
				name += fmt.Sprint(" #", repeats[name])
			}
			*names = append(*names, name)
		}
	}
	var out []byte
	for i, b := range source {
		out = append(append(out, inserts[file.FileStart+token.Pos(i)]...), b)
	}
	return out
}
