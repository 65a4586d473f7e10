package golang

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"disclosegen/guard/policy"
)

// adapter writes the runtime's by-name backend over the typed one. It converts and
// dispatches, and decides nothing.
func (g *generator) adapter(f *jen.File) {
	declare(f, commentf("guardBackend lets the runtime call a Backend by the names in the spec."),
		jen.Type().Id("guardBackend").Struct(id("team").Id("Backend")))
	facts, profile := g.splitFields()
	customer, fields := param{"customer", jen.String()}, g.inGuard("Fields")
	forward(f, len(facts) > 0, "Facts", nil, result{fields, jen.Nil()}, loadFields("Facts")...)
	forward(f, g.NameField() != nil, "ByNumber", []param{{"number", jen.String()}}, aCustomer, findCustomer("ByNumber", id("number"))...)
	identifier := []param{{"identifier", g.inPolicy("Answers")}}
	forward(f, !g.Identifier.Compared(), "ByIdentifier", identifier, aCustomer, findCustomer("ByIdentifier", g.typedIdentifier())...)
	forward(f, g.Identifier.Compared(), "Candidates", identifier, result{jen.Index().Add(g.inGuard("Candidate")), jen.Nil()}, g.findCandidates()...)
	forward(f, len(profile) > 0, "Profile", []param{customer}, result{fields, jen.Nil()}, loadFields("Profile", customerID("customer"))...)
	forward(f, len(g.Records) > 0, "Records", []param{customer, {"record", jen.String()}},
		result{jen.Index().Add(g.inPolicy("OnFile")), jen.Nil()}, dispatch("record", each(g.Records, g.recordsCase), jen.Nil(), jen.Nil()))

	challenge := param{"c", g.inGuard("Challenge")}
	sent := filter(g.Factors, func(f *policy.Factor) bool { return f.Sent })
	forward(f, len(sent) > 0, "Send", []param{challenge}, result{jen.Null(), jen.Null()}, dispatch("c.Factor", each(sent, g.sendCase), jen.Nil()))
	forward(f, len(g.backendChecked()) > 0, "Check", []param{challenge, {"answer", g.inValue("Secret")}}, result{jen.Bool(), jen.False()},
		dispatch("c.Factor", each(g.backendChecked(), checkCase), jen.False(), jen.Nil()))

	quote := result{g.inGuard("Quote"), g.inGuard("Quote").Values()}
	forward(f, len(g.quoted()) > 0, "Quote", []param{customer, {"r", g.inGuard("Request")}}, quote,
		dispatch("r.Action", each(g.quoted(), g.quoteCase), quote.zero, id("ErrRefused")))
	receipt := result{g.inGuard("Receipt"), g.inGuard("Receipt").Values()}
	forward(f, len(g.Actions) > 0, "Act", []param{{"permit", g.inGuard("Permit")}, {"r", g.inGuard("Request")}}, receipt,
		dispatch("r.Action", each(g.Actions, g.actCase), receipt.zero, id("ErrRefused")))

	forward(f, len(g.Roles) > 0, "Subjects", []param{customer}, result{jen.Index().Add(g.inGuard("Subject")), jen.Nil()},
		jen.Return(id("guardSubjects").Call(team("Subjects", customerID("customer")))))
	forward(f, g.Handoff != nil, "Handoff", []param{{"h", g.inGuard("Handoff")}}, result{jen.Null(), jen.Null()},
		jen.Return(team("Handoff", id("guardHandoff(h)"))))

	g.fieldMethod(f, "Facts", facts)
	g.fieldMethod(f, "Profile", profile)
	g.fieldMethod(f, "Candidate", g.candidateFields())
	for _, r := range g.Records {
		g.convertRecord(f, r)
	}
	for _, a := range g.Actions {
		g.convertRequest(f, a)
	}
	if slices.ContainsFunc(sent, func(f *policy.Factor) bool { return f.PerAction }) {
		cases := each(g.Actions, func(a *policy.Action) jen.Code { return when(a.Name, jen.Return(typedInput(a))) })
		declare(f, nil, jen.Func().Id("guardTypedRequest").Params(id("r").Add(g.inGuard("Request"))).Id("Request").
			Block(dispatch("r.Action", cases, jen.Nil())))
	}
}

type param struct {
	name   string
	goType jen.Code
}

// result is what a method returns beside its error, if anything.
type result struct{ goType, zero jen.Code }

var aCustomer = result{jen.String(), text("")}

// forward declares a method of the adapter. If the spec has no use for it, it returns zero values.
func forward(f *jen.File, used bool, name string, params []param, r result, body ...jen.Code) {
	var doc comment
	receiver := id("b").Id("guardBackend")
	list := append([]jen.Code{ctxParam()}, each(params, func(p param) jen.Code { return id(p.name).Add(p.goType) })...)
	if !used {
		doc = commentf("%s has nothing to do in this spec.", name)
		receiver, body = id("guardBackend"), []jen.Code{jen.Return(jen.List(r.zero, jen.Nil()))}
		list = append([]jen.Code{ctxType()}, each(params, func(p param) jen.Code { return p.goType })...)
	}
	declare(f, doc, jen.Func().Params(receiver).Id(name).Params(list...).Params(r.goType, jen.Error()).Block(body...))
}

func team(name string, args ...jen.Code) *jen.Statement {
	return id("b.team").Dot(name).Call(append([]jen.Code{id("ctx")}, args...)...)
}

func customerID(variable string) jen.Code { return id("CustomerID").Call(id(variable)) }

// dispatch is a switch that returns from each case, or else the given values.
func dispatch(on string, cases []jen.Code, otherwise ...jen.Code) jen.Code {
	return jen.Switch(id(on)).Block(append(cases, jen.Default().Block(jen.Return(otherwise...)))...)
}

func when(name string, body ...jen.Code) jen.Code { return jen.Case(text(name)).Block(body...) }

func loadFields(name string, args ...jen.Code) []jen.Code {
	return []jen.Code{id("fields, err :=").Add(team(name, args...)), jen.Return(id("fields.guardField, err"))}
}

func findCustomer(name string, by jen.Code) []jen.Code {
	return []jen.Code{id("customer, err :=").Add(team(name, by)), jen.Return(id("string(customer), err"))}
}

func (g *generator) recordsCase(r *policy.Record) jen.Code {
	return when(r.Name, jen.Return(id("guardRecords").Call(team(recordsMethod(r), customerID("customer")))))
}

func (g *generator) sendCase(f *policy.Factor) jen.Code {
	args := []jen.Code{customerID("c.Customer")}
	if f.SentTo != nil {
		args = append(args, typedRecord(f.SentTo.Record, id("c.To")))
	}
	if f.PerAction {
		args = append(args, id("Approval{ID: c.ApprovalID, Request: guardTypedRequest(c.Request)}"))
	}
	return when(f.Name, jen.Return(team(sendMethod(f), args...)))
}

func checkCase(f *policy.Factor) jen.Code {
	args := []jen.Code{customerID("c.Customer")}
	if f.Sent && f.PerAction {
		args = append(args, id("c.ApprovalID"))
	}
	return when(f.Name, jen.Return(team(checkMethod(f), append(args, typedAnswers(f))...)))
}

func (g *generator) actCase(a *policy.Action) jen.Code {
	args := []jen.Code{id("Permit(permit)")}
	if len(a.Inputs) > 0 {
		args = append(args, typedInput(a))
	}
	if len(a.Quote) > 0 {
		args = append(args, g.typedQuote(a))
	}
	var results []jen.Code
	reference, returns := jen.Code(text("")), jen.Code(jen.Nil())
	if len(a.Returns) > 0 {
		results = append(results, id("out"))
		returns = byName(each(a.Returns, func(r *policy.Return) jen.Code {
			return text(r.Name).Op(":").Add(g.untypedReturn(r))
		}))
	}
	if a.Irreversible {
		reference = id("reference")
		results = append(results, reference)
	}
	return when(a.Name,
		jen.List(append(results, jen.Err())...).Op(":=").Add(team(goName(a.Name), args...)),
		jen.Return(id("guardReceipt").Call(reference, returns, jen.Err())),
	)
}
