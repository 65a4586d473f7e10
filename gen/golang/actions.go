package golang

import (
	"github.com/dave/jennifer/jen"

	"disclosegen/templates/guard/policy"
)

// actions writes each action's method and types.
func (g *generator) actions(f *jen.File) {
	for _, a := range g.Actions {
		g.actionMethod(f, a)
		var members []jen.Code
		for _, in := range a.Inputs {
			members = append(members, inputFields(in)...)
		}
		declare(f, commentf("%s is the [Request] for [Call.%s].", inputType(a), goName(a.Name)), jen.Type().Id(inputType(a)).Struct(members...))
		if len(a.Returns) > 0 {
			declare(f, commentf("%s is what [Call.%s] gives back with [ResultOK].", outputType(a), goName(a.Name)),
				jen.Type().Id(outputType(a)).Struct(each(a.Returns, func(r *policy.Return) jen.Code {
					return notes(r.Notes).over(id(goName(r.Name)).Add(goType(r.Type, false)))
				})...))
		}
	}
}

func (g *generator) actionMethod(f *jen.File, a *policy.Action) {
	doc := goName(a.Name) + " needs at least [" + g.tierConst(a.Tier) + "]."
	if a.Irreversible {
		doc += " It cannot be undone, so confirm [Call.ReadBack] first."
	}
	params, request := []jen.Code{ctxParam()}, id(inputType(a)).Values()
	if len(a.Inputs) > 0 {
		params, request = append(params, id("in").Id(inputType(a))), id("in")
	}
	signature := method("c", "*Call", goName(a.Name)).Params(params...)
	if len(a.Returns) == 0 {
		signature.Params(id("Outcome"), jen.Error()).Block(jen.Return(id("c.Do").Call(id("ctx"), request)))
	} else {
		var output cells
		for _, r := range a.Returns {
			output = output.with(goName(r.Name), g.typed(r.Type, false, id("o.Returns").Index(text(r.Name))))
		}
		signature.Params(id(outputType(a)), id("Outcome"), jen.Error()).Block(
			id("o, err").Op(":=").Id("c.perform").Call(id("ctx"), request),
			jen.Return(id(outputType(a)).Add(rows(output...)), id("guardOutcome(o)"), id("err")),
		)
	}
	declare(f, comment{doc}.about(a.Notes), signature)
}

func inputFields(in *policy.Input) []jen.Code {
	doc := withValues(notes(in.Notes), in.Values)
	if limits := inputLimits(in); limits != "" {
		doc = append(doc, limits)
	}
	if in.Record == "" {
		return []jen.Code{doc.over(id(goName(in.Name)).Add(goType(in.Type, in.Optional)))}
	}
	fields := []jen.Code{doc.over(id(goName(in.Name)).Id(goName(in.Record)))}
	if in.Provenance.OnFile != nil {
		fields = append(fields, commentf("%s asks for the only one on file, in place of %s.",
			onFileFlag(in), goName(in.Name)).over(id(onFileFlag(in)).Bool()))
	}
	return fields
}

func inputLimits(in *policy.Input) (limits string) {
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
