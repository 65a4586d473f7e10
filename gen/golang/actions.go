package golang

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"disclosegen/guard/policy"
)

// actions writes each action's method and types.
func (g *generator) actions(f *jen.File) {
	g.versionCheck(f) // this file's name sorts first, so the compiler reports this before any other mismatch
	for _, a := range g.Actions {
		g.actionMethod(f, a)
		var members []jen.Code
		for _, in := range a.Inputs {
			members = append(members, inputFields(in)...)
		}
		declare(f, commentf("%s is the [Request] for [Call.%s].", inputType(a), goName(a.Name)), jen.Type().Id(inputType(a)).Struct(members...))
		quoteStruct(f, a)
		if returnsRecords(a) {
			declare(f, commentf("%s is what the [Backend] gives back. Of each record, a caller gets only the label.", outputType(a)),
				returnsStruct(outputType(a), a, storedType))
		}
		if len(a.Returns) > 0 {
			declare(f, commentf("%s is what [Call.%s] gives back with [ResultOK].", resultType(a), goName(a.Name)),
				returnsStruct(resultType(a), a, func(r *policy.Return) jen.Code { return goType(callersType(r), false) }))
		}
	}
	if g.Protects() {
		declare(f, commentf("AskIdentifier gives the question to ask after an [Outcome] with NeedsIdentifier, even on a closed call."),
			method("c", "*Call", "AskIdentifier").Params(ctxParam()).Params(id("Status"), jen.Error()).Block(
				jen.Return(id("c.status").Call(id("ctx"), jen.Func().Params(id("call").Op("*").Add(g.inGuard("Call"))).
					Params(g.inGuard("Status"), jen.Error()).Id("{ return call.IdentifierQuestion(ctx), nil }")))))
	}
}

func returnsRecords(a *policy.Action) bool {
	return slices.ContainsFunc(a.Returns, func(r *policy.Return) bool { return r.Record != "" })
}

// resultType is the type in which the Call's method gives an action's returns.
func resultType(a *policy.Action) string {
	if returnsRecords(a) {
		return replyType(a)
	}
	return outputType(a)
}

// callersType is the type of a return as a caller gets it.
func callersType(r *policy.Return) policy.Type {
	if r.Many {
		return policy.TypeList
	}
	return cmp.Or(r.Type, policy.TypeText)
}

// storedType is the type of a return as the backend gives it.
func storedType(r *policy.Return) jen.Code {
	if r.Record == "" {
		return goType(r.Type, false)
	}
	return id(only(r.Many, "[]") + goName(r.Record))
}

func returnsStruct(name string, a *policy.Action, typeOf func(*policy.Return) jen.Code) jen.Code {
	return jen.Type().Id(name).Struct(each(a.Returns, func(r *policy.Return) jen.Code {
		return withForm(notes(r.Notes), r.Form).over(id(goName(r.Name)).Add(typeOf(r)))
	})...)
}

func (g *generator) actionMethod(f *jen.File, a *policy.Action) {
	doc := goName(a.Name) + " needs at least [" + g.tierConst(a.Tier) + "]."
	if a.Protective {
		doc = goName(a.Name) + " is open to anyone, even on a closed call. Until a factor is passed, it answers [ResultNoted] whatever came of it."
	}
	if a.Irreversible {
		doc += " It cannot be undone, so confirm [Call.ReadBack] first."
	} else if a.HasNotices() {
		doc += " It may need a notice, which [Call.ReadBack] gives."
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
			output = output.with(goName(r.Name), g.typed(callersType(r), false, id("o.Returns").Index(text(r.Name))))
		}
		signature.Params(id(resultType(a)), id("Outcome"), jen.Error()).Block(
			id("o, err").Op(":=").Id("c.perform").Call(id("ctx"), request),
			jen.Return(id(resultType(a)).Add(rows(output...)), id("guardOutcome(o)"), id("err")),
		)
	}
	declare(f, append(comment{doc}, notes(a.Notes)...), signature)
}

func inputFields(in *policy.Input) []jen.Code {
	doc := withForm(notes(in.Notes), in.Form)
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
	if least := boundInWords(in.Min, in.MinBy); least != "" {
		limits += "At least " + least + ". "
	}
	if most := boundInWords(in.Max, in.MaxBy); most != "" {
		limits += "At most " + most + "."
	}
	return limits
}

func boundInWords(literal string, by *policy.Bound) string {
	switch {
	case by == nil:
		return literal
	case by.Field != "":
		return "the field " + by.Field
	case by.Today == 0:
		return "today"
	}
	return fmt.Sprintf("today%+d", by.Today)
}
