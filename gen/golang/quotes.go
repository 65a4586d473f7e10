package golang

import (
	"github.com/dave/jennifer/jen"

	"disclosegen/guard/policy"
)

// An action's quote in the typed Go: its struct, the Backend's method, and the adapter's conversions.

func (g *generator) quoted() []*policy.Action {
	return filter(g.Actions, func(a *policy.Action) bool { return a.Quoted })
}

func quoteStruct(f *jen.File, a *policy.Action) {
	if len(a.Quote) == 0 {
		return
	}
	declare(f, commentf("%s is what the caller approves for [Call.%s]. Each field must have a value.", quoteType(a), goName(a.Name)),
		jen.Type().Id(quoteType(a)).Struct(each(a.Quote, func(q *policy.QuoteValue) jen.Code {
			return withForm(notes(q.Notes), q.Form).over(id(goName(q.Name)).Add(goType(q.Type, false)))
		})...))
}

func quoteSignature(a *policy.Action) (comment, jen.Code) {
	params, results := []jen.Code{ctxParam(), customerParam()}, []jen.Code{jen.Error()}
	if len(a.Inputs) > 0 {
		params = append(params, id("in").Id(inputType(a)))
	}
	if len(a.Quote) > 0 {
		results = []jen.Code{id(quoteType(a)), jen.Error()}
	}
	return commentf("%s is asked before the read-back, and must change nothing. It may return any [Decline] that %s may.", quoteMethod(a), goName(a.Name)),
		id(quoteMethod(a)).Params(params...).Params(results...)
}

func (g *generator) quoteCase(a *policy.Action) jen.Code {
	args := []jen.Code{customerID("customer")}
	if len(a.Inputs) > 0 {
		args = append(args, typedInput(a))
	}
	if len(a.Quote) == 0 {
		return when(a.Name, jen.Return(id("guardQuote").Call(jen.Nil(), team(quoteMethod(a), args...))))
	}
	values := byName(each(a.Quote, func(q *policy.QuoteValue) jen.Code {
		return text(q.Name).Op(":").Add(g.untyped(q.Type, id("quote").Dot(goName(q.Name))))
	}))
	return when(a.Name, id("quote, err :=").Add(team(quoteMethod(a), args...)), jen.Return(id("guardQuote").Call(values, jen.Err())))
}

// typedQuote is the quote of the request r, as its action's type.
func (g *generator) typedQuote(a *policy.Action) jen.Code {
	var members cells
	for _, q := range a.Quote {
		members = members.with(goName(q.Name), g.typed(q.Type, false, id("r.Quote").Index(text(q.Name))))
	}
	return id(quoteType(a)).Add(rows(members...))
}
