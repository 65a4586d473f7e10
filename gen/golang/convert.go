package golang

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"disclosegen/guard/policy"
)

// Conversions between the generated types and the runtime's values.

// hasOwnType reports whether the generated package has its own type for the runtime's.
func hasOwnType(t policy.Type) bool { return t.Base() == policy.TypeDecimal || t.Chronological() }

func (g *generator) untyped(t policy.Type, typed *jen.Statement) jen.Code {
	if hasOwnType(t) {
		return g.inValue(goTypes[t.Base()]).Call(typed)
	}
	return typed
}

func (g *generator) typed(t policy.Type, mayBeMissing bool, untyped jen.Code) jen.Code {
	switch {
	case hasOwnType(t):
		return goType(t, false).Call(g.inValue("As").Types(g.inValue(goTypes[t.Base()])).Call(untyped))
	case mayBeMissing && needsPointer(t):
		return g.inValue("AsPointer").Types(goType(t, false)).Call(untyped)
	}
	return g.inValue("As").Types(goType(t, false)).Call(untyped)
}

func byName(entries []jen.Code) jen.Code { return jen.Map(jen.String()).Any().Add(rows(entries...)) }

func (g *generator) fieldMethod(f *jen.File, typeName string, fields []*policy.Field) {
	if len(fields) == 0 {
		return
	}
	cases := each(fields, func(field *policy.Field) jen.Code {
		return when(field.Name, jen.Return(g.untyped(field.Type, id("f."+goName(field.Name)))))
	})
	declare(f, nil, method("f", "*"+typeName, "guardField").Params(id("name").String()).Any().Block(dispatch("name", cases, jen.Nil())))
}

// convertRecord writes a record's type to its parts, and back.
func (g *generator) convertRecord(f *jen.File, r *policy.Record) {
	name := goName(r.Name)
	declare(f, nil, method("r", name, "guardParts").Params().Add(g.inValue("Parts")).Block(jen.Return(g.inValue("Parts").Values(
		each(r.Parts, func(part string) jen.Code { return g.asText(r.Types[part].Type, "r."+goName(part)) })...))))
	var parts cells
	for i, part := range r.Parts {
		parts = parts.with(goName(part), g.fromText(r.Types[part].Type, g.inValue("Part").Call(id("v"), jen.Lit(i))))
	}
	members := parts.inline()
	if slices.ContainsFunc(r.Parts, func(part string) bool { return r.Types[part].Type.Base() != policy.TypeText }) {
		members = rows(parts...)
	}
	declare(f, nil, jen.Func().Id("guardAs"+name).Params(id("v").Any()).Id(name).Block(jen.Return(id(name).Add(members))))
}

// asText writes a part or an answer as the runtime holds it.
func (g *generator) asText(t policy.Type, member string) jen.Code {
	if needsPointer(t) {
		return g.inValue("Text").Call(id(member))
	}
	return id(member + only(hasOwnType(t), ".String()"))
}

// fromText reads a value that the runtime holds as text.
func (g *generator) fromText(t policy.Type, written jen.Code) jen.Code {
	if t.Base() == policy.TypeText {
		return written
	}
	return g.typed(t, true, g.inPolicy("Type"+goName(string(t))).Dot("ParseText").Call(written))
}

func (g *generator) untypedReturn(r *policy.Return) jen.Code {
	switch v := id("out").Dot(goName(r.Name)); {
	case r.Many:
		return id("guardEach").Call(v, id(goName(r.Record)).Dot("guardParts"))
	case r.Record != "":
		return v.Dot("guardParts").Call()
	default:
		return g.untyped(r.Type, v)
	}
}

func typedRecord(record string, v jen.Code) jen.Code { return id("guardAs" + goName(record)).Call(v) }

// convertRequest writes an action's input type to a request, and back.
func (g *generator) convertRequest(f *jen.File, a *policy.Action) {
	receiver, request := id(inputType(a)), cells{}.with("Action", text(a.Name))
	if len(a.Inputs) > 0 {
		receiver, request = id("in").Add(receiver), request.with("Inputs", byName(each(a.Inputs, g.untypedInput)))
	}
	declare(f, nil, jen.Func().Params(receiver).Id("guardRequest").Params().Add(g.inGuard("Request")).Block(
		jen.Return(g.inGuard("Request").Add(request.inline()))))
	if len(a.Inputs) == 0 {
		return
	}
	var members cells
	for _, in := range a.Inputs {
		v := id("r.Inputs").Index(text(in.Name))
		if in.Record == "" {
			members = members.with(goName(in.Name), g.typed(in.Type, in.Optional, v))
			continue
		}
		members = members.with(goName(in.Name), typedRecord(in.Record, v)).
			withIf(in.Provenance.OnFile != nil, onFileFlag(in), g.inValue("IsTheOneOnFile").Call(v))
	}
	declare(f, nil, jen.Func().Id("guardAs"+inputType(a)).Params(id("r").Add(g.inGuard("Request"))).Id(inputType(a)).Block(
		jen.Return(id(inputType(a)).Add(rows(members...)))))
}

func (g *generator) untypedInput(in *policy.Input) jen.Code {
	key, v := text(in.Name).Op(":"), id("in").Dot(goName(in.Name))
	switch {
	case in.Record == "":
		return key.Add(g.untyped(in.Type, v))
	case in.Provenance.OnFile == nil:
		return key.Add(v.Dot("guardParts").Call())
	}
	return key.Add(g.inValue("RecordInput").Call(v.Dot("guardParts").Call(), id("in").Dot(onFileFlag(in))))
}

// typedInput is the request r as its action's input type.
func typedInput(a *policy.Action) jen.Code {
	if len(a.Inputs) == 0 {
		return id(inputType(a)).Values()
	}
	return id("guardAs" + inputType(a)).Call(id("r"))
}
