package golang

import (
	"github.com/dave/jennifer/jen"

	"disclosegen/spec"
)

// Conversions between the generated types and the runtime's untyped values.

func valueMethod(f *jen.File, receiver, typeName string, fields []*spec.Field) {
	if len(fields) == 0 {
		return
	}
	cases := each(fields, func(field *spec.Field) jen.Code {
		return jen.Case(fieldConst(field)).Block(jen.Return(id(receiver + "." + field.GoName)))
	})
	declare(f, nil, method(receiver, "*"+typeName, "value").Params(id("id").Id("field")).Any().Block(dispatch("id", cases, jen.Nil())...))
}

// convertRequest writes an action's input type to a request, and back.
func convertRequest(f *jen.File, a *spec.Action) {
	if len(a.Inputs) == 0 {
		declare(f, nil, jen.Func().Params(id(a.GoInput())).Id("request").Params().Id("request").Block(
			jen.Return(id("request").Add(cells{}.with("action", actionConst(a)).inline()))))
		return
	}
	declare(f, nil, method("in", a.GoInput(), "request").Params().Id("request").Block(
		jen.Return(id("request").Values(actionConst(a), jen.Index().Any().Add(rows(each(a.Inputs, untypedValue)...))))))

	var members cells
	for i, in := range a.Inputs {
		value := id("r.inputs").Index(jen.Lit(i))
		switch {
		case in.Record != nil:
			members = members.with(in.GoName, typedRecord(in.Record, value)).
				withIf(in.OnFile != nil, in.GoUseOnFile(), id("wantsOnFile").Call(value))
		case in.Optional && needsPointer(in.Type):
			members = members.with(in.GoName, id("asPointer").Types(goType(in.Type, false)).Call(value))
		default:
			members = members.with(in.GoName, id("as").Types(goType(in.Type, false)).Call(value))
		}
	}
	declare(f, nil, method("r", "request", "as"+a.GoInput()).Params().Id(a.GoInput()).Block(
		jen.Return(id(a.GoInput()).Add(rows(members...)))))
}

func untypedValue(in *spec.Input) jen.Code {
	value := id("in").Dot(in.GoName)
	switch {
	case in.Record == nil:
		return value
	case in.OnFile == nil:
		return value.Dot("parts").Call()
	}
	return id("saidOrOnFile").Call(value.Dot("parts").Call(), id("in").Dot(in.GoUseOnFile()))
}

// typedInput is the request r as its action's input type.
func typedInput(a *spec.Action) jen.Code {
	if len(a.Inputs) == 0 {
		return id(a.GoInput()).Values()
	}
	return id("r").Dot("as" + a.GoInput()).Call()
}

func typedRecord(r *spec.Record, value jen.Code) jen.Code {
	var parts cells
	for i, p := range r.Parts {
		parts = parts.with(p.GoName, id("partAt").Call(value, jen.Lit(i)))
	}
	if len(parts) == 1 {
		return id(r.GoName).Add(parts.inline())
	}
	return id(r.GoName).Add(rows(parts...))
}
