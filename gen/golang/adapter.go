package golang

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"disclosegen/spec"
)

// adapter writes the glue between the typed Backend and the runtime, which works
// by table index. It converts and dispatches, and decides nothing.
func (g *generator) adapter(f *jen.File) {
	declare(f, commentf("adapter lets the guard call a Backend by table index."), jen.Type().Id("adapter").Struct(id("team").Id("Backend")))
	facts, profile := g.splitFields()
	forward(f, len(facts) > 0, "facts", nil, "valueSet", loadValues("facts", "Facts")...)
	number, identifier := param{"number", "string"}, param{"identifier", "string"}
	forward(f, g.NameField() != nil, "byNumber", []param{number}, "CustomerID", jen.Return(team("ByNumber", id(number.name))))
	forward(f, true, "byIdentifier", []param{identifier}, "CustomerID", jen.Return(team("ByIdentifier", id(identifier.name))))
	forward(f, len(profile) > 0, "profile", []param{customer}, "valueSet", loadValues("profile", "Profile", id(customer.name))...)
	g.adaptRecords(f)
	g.adaptSend(f)
	g.adaptCheck(f)
	g.adaptAct(f)

	valueMethod(f, "f", "Facts", facts)
	valueMethod(f, "p", "Profile", profile)
	for _, r := range g.Records {
		declare(f, nil, method("r", r.GoName, "parts").Params().Id("parts").Block(jen.Return(id("parts").Values(
			each(r.Parts, func(p *spec.Part) jen.Code { return id("r").Dot(p.GoName) })...))))
	}
	for _, a := range g.Actions {
		convertRequest(f, a)
	}
	if slices.ContainsFunc(g.Factors, sentForRequest) {
		cases := each(g.Actions, func(a *spec.Action) jen.Code { return jen.Case(actionConst(a)).Block(jen.Return(typedInput(a))) })
		declare(f, nil, method("r", "request", "typed").Params().Id("Request").Block(dispatch("r.action", cases, jen.Nil())...))
	}
}

type param struct{ name, goType string }

var customer = param{"customer", "CustomerID"}

// unless blanks a parameter that this spec has no use for.
func (p param) unless(unused bool) param {
	if unused {
		p.name = "_"
	}
	return p
}

// forward declares an adapter method that returns a result, if it has one, and an
// error. If the spec has no use for the method, it returns zero values.
func forward(f *jen.File, used bool, name string, params []param, result string, body ...jen.Code) {
	receiver, list := id("a").Id("adapter"), []jen.Code{ctxParam()}
	for _, p := range params {
		list = append(list, id(p.name).Id(p.goType))
	}
	results, zeros := []jen.Code{jen.Error()}, []jen.Code{jen.Nil()}
	if result != "" {
		results, zeros = []jen.Code{id(result), jen.Error()}, []jen.Code{zeroOf(result), jen.Nil()}
	}
	if !used {
		receiver, body = id("adapter"), []jen.Code{jen.Return(zeros...)}
		list = append([]jen.Code{ctxType()}, each(params, func(p param) jen.Code { return id(p.goType) })...)
	}
	declare(f, nil, jen.Func().Params(receiver).Id(name).Params(list...).Params(results...).Block(body...))
}

func zeroOf(goType string) jen.Code {
	switch goType {
	case "CustomerID":
		return text("")
	case "receipt":
		return id(goType).Values()
	}
	return jen.Nil()
}

func team(name string, args ...jen.Code) *jen.Statement {
	return id("a.team").Dot(name).Call(append([]jen.Code{id("ctx")}, args...)...)
}

// dispatch is a switch that returns from each case, or else the given values.
func dispatch(on string, cases []jen.Code, otherwise ...jen.Code) []jen.Code {
	return []jen.Code{jen.Switch(id(on)).Block(append(cases, jen.Default().Block(jen.Return(otherwise...)))...)}
}

func loadValues(variable, name string, args ...jen.Code) []jen.Code {
	return []jen.Code{
		jen.List(id(variable), jen.Err()).Op(":=").Add(team(name, args...)),
		jen.Return(jen.Op("&").Id(variable), jen.Err()),
	}
}

func (g *generator) adaptRecords(f *jen.File) {
	cases := each(g.Records, func(r *spec.Record) jen.Code {
		return jen.Case(recordConst(r)).Block(jen.Return(id("untyped").Call(team(r.GoLookup(), id(customer.name)))))
	})
	forward(f, len(cases) > 0, "records", []param{customer, {"id", "record"}}, "[]OnFile[parts]", dispatch("id", cases, jen.Nil(), jen.Nil())...)
}

func sentForRequest(f *spec.Factor) bool { return f.Sent && f.PerAction }

func (g *generator) adaptSend(f *jen.File) {
	var cases []jen.Code
	plain := true
	for _, factor := range g.Factors {
		if !factor.Sent {
			continue
		}
		args := []jen.Code{id(customer.name)}
		if factor.SentTo != nil {
			args = append(args, typedRecord(factor.SentTo.Record, id("order.to")))
		}
		if factor.PerAction {
			args = append(args, id("Approval").Add(cells{}.with("ID", id("order.approvalID")).with("Request", id("order.request.typed").Call()).inline()))
		}
		plain = plain && len(args) == 1
		cases = append(cases, jen.Case(id(factor.GoConst())).Block(jen.Return(team(factor.GoSend(), args...))))
	}
	params := []param{customer, {"factor", "Factor"}, param{"order", "codeOrder"}.unless(plain)}
	forward(f, len(cases) > 0, "send", params, "", dispatch("factor", cases, jen.Nil())...)
}

func (g *generator) adaptCheck(f *jen.File) {
	cases := each(g.Factors, func(factor *spec.Factor) jen.Code {
		args := []jen.Code{id(customer.name)}
		if sentForRequest(factor) {
			args = append(args, id("approvalID"))
		}
		return jen.Case(id(factor.GoConst())).Block(jen.Return(team(factor.GoCheck(), append(args, id("answer"))...)))
	})
	approvalID := param{"approvalID", "string"}.unless(!slices.ContainsFunc(g.Factors, sentForRequest))
	params := []param{customer, {"factor", "Factor"}, approvalID, {"answer", "Secret"}}
	forward(f, true, "check", params, "bool", dispatch("factor", cases, jen.False(), jen.Nil())...)
}

func (g *generator) adaptAct(f *jen.File) {
	cases := each(g.Actions, func(a *spec.Action) jen.Code {
		args := []jen.Code{id("permit")}
		if len(a.Inputs) > 0 {
			args = append(args, typedInput(a))
		}
		var results []jen.Code
		var receipt cells
		if len(a.Returns) > 0 {
			results = append(results, id("out"))
			receipt = receipt.with("returns", jen.Index().Any().Values(
				each(a.Returns, func(r *spec.Return) jen.Code { return id("out").Dot(r.GoName) })...))
		}
		if a.Irreversible {
			results, receipt = append(results, id("reference")), receipt.with("reference", id("reference"))
		}
		return jen.Case(actionConst(a)).Block(
			jen.List(append(results, jen.Err())...).Op(":=").Add(team(a.GoName, args...)),
			jen.Return(id("receipt").Add(receipt.inline()), jen.Err()),
		)
	})
	forward(f, len(cases) > 0, "act", []param{{"permit", "Permit"}, {"r", "request"}}, "receipt",
		dispatch("r.action", cases, zeroOf("receipt"), id("ErrRefused"))...)
}
