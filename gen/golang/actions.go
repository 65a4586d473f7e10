package golang

import (
	"github.com/dave/jennifer/jen"

	"disclosegen/spec"
)

// actions writes each action's method and types.
func (g *generator) actions(f *jen.File) {
	for _, a := range g.Actions {
		actionMethod(f, a)
		var members []jen.Code
		for _, in := range a.Inputs {
			members = append(members, inputFields(in)...)
		}
		declare(f, commentf("%s is the [Request] for [Call.%s].", a.GoInput(), a.GoName), jen.Type().Id(a.GoInput()).Struct(members...))
		if len(a.Returns) > 0 {
			declare(f, commentf("%s is what [Call.%s] gives back with [ResultOK].", a.GoOutput(), a.GoName),
				jen.Type().Id(a.GoOutput()).Struct(each(a.Returns, func(r *spec.Return) jen.Code {
					return notes(r.Node).over(id(r.GoName).Add(goType(r.Type, false)))
				})...))
		}
	}
}

func actionMethod(f *jen.File, a *spec.Action) {
	doc := a.GoName + " needs at least [" + a.Tier.GoConst() + "]."
	if a.Irreversible {
		doc += " It cannot be undone, so confirm [Call.ReadBack] first."
	}
	params, request := []jen.Code{ctxParam()}, id(a.GoInput()).Values()
	if len(a.Inputs) > 0 {
		params, request = append(params, id("in").Id(a.GoInput())), id("in")
	}
	signature := method("c", "*Call", a.GoName).Params(params...)
	if len(a.Returns) == 0 {
		signature.Params(id("Outcome"), jen.Error()).Block(jen.Return(id("c.Do").Call(id("ctx"), request)))
	} else {
		var output cells
		for i, r := range a.Returns {
			output = output.with(r.GoName, id("returned").Types(goType(r.Type, false)).Call(id("returns"), jen.Lit(i)))
		}
		signature.Params(id(a.GoOutput()), id("Outcome"), jen.Error()).Block(
			id("returns, outcome, err").Op(":=").Id("c.perform").Call(id("ctx"), request.Dot("request").Call()),
			jen.Return(id(a.GoOutput()).Add(rows(output...)), id("outcome"), id("err")),
		)
	}
	declare(f, comment{doc}.about(a.Node), signature)
}

func inputFields(in *spec.Input) []jen.Code {
	doc := withValues(notes(in.Node), in.Values)
	if limits := inputLimits(in); limits != "" {
		doc = append(doc, limits)
	}
	if in.Record == nil {
		return []jen.Code{doc.over(id(in.GoName).Add(goType(in.Type, in.Optional)))}
	}
	fields := []jen.Code{doc.over(id(in.GoName).Id(in.Record.GoName))}
	if in.OnFile != nil {
		fields = append(fields, commentf("%s asks for the only one on file, in place of %s.",
			in.GoUseOnFile(), in.GoName).over(id(in.GoUseOnFile()).Bool()))
	}
	return fields
}

func inputLimits(in *spec.Input) (limits string) {
	if in.Optional {
		limits += "Optional. "
	}
	if in.Min != "" {
		limits += "At least " + in.Min + ". "
	}
	if in.Max != "" {
		limits += "At most " + in.Max + "."
	}
	return limits
}
