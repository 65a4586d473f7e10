package cueload

import (
	"strconv"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"disclosegen/spec"
)

// outline tells where the user wrote a value and each of its members, which CUE
// forgets once an assertion or a template applies to them.
type outline struct {
	pos      spec.Pos
	literals int // in the fullest declaration, which is the one at pos
	members  map[string]*outline
}

func outlineOf(files []*ast.File) *outline {
	root := &outline{literals: -1}
	for _, file := range files {
		root.declaredAt(spec.Pos{File: file.Filename}, root.addDecls(file.Decls))
	}
	return root
}

// find returns nil if the files do not spell the key out.
func (o *outline) find(key string) *outline {
	if o == nil {
		return nil
	}
	return o.members[key]
}

func (o *outline) declaredAt(pos spec.Pos, literals int) {
	if literals > o.literals {
		o.pos, o.literals = pos, literals
	}
}

// addDecls, like the other add methods, returns how many literals it met.
func (o *outline) addDecls(decls []ast.Decl) (literals int) {
	for _, decl := range decls {
		switch decl := decl.(type) {
		case *ast.Field:
			if key, ok := regularLabel(decl); ok {
				literals += o.addMember(key, decl.Pos(), decl.Value)
			}
		case *ast.EmbedDecl:
			literals += o.addExpr(decl.Expr)
		}
	}
	return literals
}

func (o *outline) addMember(key string, pos token.Pos, expr ast.Expr) int {
	if o.members == nil {
		o.members = map[string]*outline{}
	}
	member := o.members[key]
	if member == nil {
		member = &outline{literals: -1}
		o.members[key] = member
	}
	literals := member.addExpr(expr)
	member.declaredAt(position(pos), literals)
	return literals
}

func (o *outline) addExpr(expr ast.Expr) (literals int) {
	switch expr := expr.(type) {
	case *ast.StructLit:
		return o.addDecls(expr.Elts)
	case *ast.ListLit:
		for i, item := range expr.Elts {
			switch item.(type) {
			case *ast.Comprehension, *ast.Ellipsis: // later places are unknown
				return literals
			}
			literals += o.addMember(strconv.Itoa(i+1), item.Pos(), item)
		}
	case *ast.BasicLit:
		return 1
	case *ast.BinaryExpr:
		if expr.Op == token.AND {
			return o.addExpr(expr.X) + o.addExpr(expr.Y)
		}
	}
	return literals
}

func regularLabel(field *ast.Field) (string, bool) {
	key, isIdent, err := ast.LabelName(field.Label)
	return key, err == nil && field.Constraint == token.ILLEGAL && (!isIdent || !isHidden(key))
}

func isHidden(label string) bool {
	return strings.HasPrefix(label, "_") || strings.HasPrefix(label, "#")
}
