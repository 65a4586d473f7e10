package spec

import (
	"strconv"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"
)

func evaluate(sources []source) (*value, Findings) {
	var findings Findings
	report := func(err error) {
		for _, e := range errors.Errors(err) {
			pos := Pos{File: sources[0].name}
			if all := errors.Positions(e); len(all) > 0 {
				pos = position(all[0])
			}
			findings = append(findings, ruleSyntax.At(pos, "%v", e))
		}
	}
	inst := build.NewContext().NewInstance("", nil)
	for _, src := range sources {
		file, err := parser.ParseFile(src.name, src.data)
		if err != nil {
			report(err)
		} else if err := inst.AddSyntax(file); err != nil {
			report(err)
		}
	}
	if findings != nil {
		return nil, findings
	}
	v := cuecontext.New().BuildInstance(inst)
	if report(v.Validate(cue.Concrete(true))); findings != nil {
		return nil, findings
	}
	root := &value{}
	fill(root, v)
	root.pos = Pos{File: sources[0].name}
	return root, nil
}

func position(p token.Pos) Pos {
	at := p.Position()
	return Pos{at.Filename, at.Line, at.Column}
}

func fill(out *value, v cue.Value) {
	out.pos = position(v.Pos())
	v, _ = v.Default()
	add := func(key string, v cue.Value) {
		item := &value{parent: out, key: key}
		fill(item, v)
		out.items = append(out.items, item)
	}
	switch v.Kind() {
	case cue.StructKind:
		out.kind = kindBlock
		for it, _ := v.Fields(); it.Next(); {
			add(it.Selector().Unquoted(), it.Value())
		}
	case cue.ListKind:
		out.kind = kindList
		for it, _ := v.List(); it.Next(); {
			add(strconv.Itoa(len(out.items)+1), it.Value())
		}
	case cue.StringKind:
		out.kind = kindText
		out.text, _ = v.String()
	default:
		out.kind = map[cue.Kind]kind{cue.IntKind: kindNumber, cue.FloatKind: kindNumber, cue.BoolKind: kindBool, cue.NullKind: kindOther, cue.BytesKind: kindOther}[v.Kind()]
		text, _ := v.MarshalJSON()
		out.text = string(text)
	}
}
