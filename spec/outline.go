package spec

import (
	"strconv"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/token"
)

// outline is what the files say in so many words, before CUE evaluates them.
//
// It tells where the user wrote each key, which CUE forgets once an assertion
// or a template applies to it. And most specs are nothing but literals: their
// outline is already their value, in linear time, where CUE's is quadratic.
type outline struct {
	root    *value
	members map[memberKey]*outlined
	// complete is set if evaluation would add nothing.
	complete bool
}

type memberKey struct {
	parent *value
	key    string
}

type outlined struct {
	value
	literals int // in the fullest declaration, which is the one at pos
}

func outlineOf(files []*ast.File) *outline {
	o := &outline{root: &value{kind: kindBlock}, members: map[memberKey]*outlined{}, complete: len(files) == 1}
	most := -1
	for _, file := range files {
		if literals := o.addDecls(o.root, file.Decls); literals > most {
			most, o.root.pos = literals, Pos{File: file.Filename}
		}
	}
	return o
}

// member returns nil if the files do not spell the key out.
func (o *outline) member(parent *value, key string) *value {
	if m := o.members[memberKey{parent, key}]; m != nil {
		return &m.value
	}
	return nil
}

// addDecls, like the other add methods, returns how many literals it met.
func (o *outline) addDecls(block *value, decls []ast.Decl) (literals int) {
	for _, decl := range decls {
		switch decl := decl.(type) {
		case *ast.Package:
		case *ast.Field:
			key, ok := regularLabel(decl)
			// Blocks that overlap can disagree about order, which is for CUE to settle.
			overlaps := len(decls) > 1 && block != o.root && o.member(block, key) != nil
			o.complete = o.complete && ok && !overlaps && decl.Alias == nil
			if ok {
				literals += o.addMember(block, key, decl.Pos(), decl.Value)
			}
		case *ast.EmbedDecl:
			o.complete = o.complete && len(decls) == 1 && block == o.root
			literals += o.addExpr(block, decl.Expr)
		default:
			o.complete = false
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

func (o *outline) addMember(parent *value, key string, pos token.Pos, expr ast.Expr) int {
	m := o.members[memberKey{parent, key}]
	if m == nil {
		m = &outlined{value{parent: parent, key: key}, -1}
		o.members[memberKey{parent, key}] = m
		parent.items = append(parent.items, &m.value)
	}
	literals := o.addExpr(&m.value, expr)
	if literals > m.literals {
		m.literals, m.pos = literals, position(pos)
	}
	return literals
}

func (o *outline) addExpr(v *value, expr ast.Expr) (literals int) {
	switch expr := expr.(type) {
	case *ast.StructLit:
		o.setKind(v, kindBlock)
		return o.addDecls(v, expr.Elts)
	case *ast.ListLit:
		o.setKind(v, kindList)
		for i, item := range expr.Elts {
			switch item.(type) {
			case *ast.Comprehension, *ast.Ellipsis: // later places are unknown
				o.complete = false
				return literals
			}
			literals += o.addMember(v, strconv.Itoa(i+1), item.Pos(), item)
		}
		return literals
	case *ast.BasicLit:
		o.setLiteral(v, expr)
		return 1
	case *ast.BinaryExpr:
		if expr.Op == token.AND {
			literals = o.addExpr(v, expr.X) + o.addExpr(v, expr.Y)
		}
	}
	o.complete = false
	return literals
}

// setKind leaves it to CUE to judge any value but a block that is written twice.
func (o *outline) setKind(v *value, k kind) {
	o.complete = o.complete && (v.kind == kindBroken || v.kind == kindBlock && k == kindBlock)
	v.kind = k
}

func (o *outline) setLiteral(v *value, lit *ast.BasicLit) {
	k, ok := kindBool, lit.Kind == token.TRUE || lit.Kind == token.FALSE
	v.text = lit.Value
	switch lit.Kind {
	case token.STRING:
		var err error
		v.text, err = literal.Unquote(lit.Value)
		k, ok = kindText, err == nil && lit.Value[0] == '"'
	case token.INT, token.FLOAT: // only those that CUE would write the same way
		whole, fraction, hasPoint := strings.Cut(v.text, ".")
		_, err := strconv.ParseUint(whole+fraction, 10, 64)
		k, ok = kindNumber, err == nil && (whole == "0" || whole >= "1") && hasPoint == (fraction != "") && !strings.HasPrefix(v.text, "0.000")
	}
	o.setKind(v, k)
	o.complete = o.complete && ok
}
