package golang

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
)

// backend writes what a team implements, and the types that it fills in.
func (g *generator) backend(f *jen.File) {
	declare(f, commentf("New returns a Service that enforces the spec over a backend."),
		jen.Func().Id("New").Params(ctxParam(), id("backend").Id("Backend"), id("opts").Id("Options")).
			Params(id("*Service"), jen.Error()).Block(
			jen.If(id("backend").Op("==").Nil()).Block(jen.Return(jen.Nil(), g.inGuard("ErrNoBackend"))),
			jen.Return(id("guardNew(ctx, guardBackend{backend}, opts)")),
		))

	declare(f, commentf("Backend is the team's own systems. It holds no policy: the guard decides what a call may "+
		"hear and do. It must be safe for concurrent use. Each method can read the call with [CallInfoFrom]."),
		jen.Type().Id("Backend").Interface(g.backendMethods()...))

	facts, profile := g.splitFields()
	const missing = "A field that is empty or nil has no value, and is never spoken."
	valueStruct(f, commentf("Facts are about the call, not the customer. %s", missing), "Facts", facts)
	valueStruct(f, commentf("Profile is what is known of a customer. %s It prints redacted.", missing), "Profile", profile)
	for _, r := range g.Records {
		declare(f, commentf("%s is a record on file, or as a caller states it.", goName(r.Name)).about(r.Notes),
			jen.Type().Id(goName(r.Name)).Struct(append([]jen.Code{id("guardRedacted")}, partFields(r)...)...))
	}
	g.identifier(f)
	for _, factor := range g.backendChecked() {
		if hasQuestions(factor) {
			g.answers(f, factor)
		}
	}
	g.callContext(f)
}

func (g *generator) splitFields() (facts, profile []*policy.Field) {
	return filter(g.Fields, (*policy.Field).IsFact), filter(g.Fields, (*policy.Field).InProfile)
}

func valueStruct(f *jen.File, doc comment, name string, fields []*policy.Field) {
	if len(fields) == 0 {
		return
	}
	members := each(fields, func(field *policy.Field) jen.Code {
		return withForm(notes(field.Notes), field.Form).over(id(goName(field.Name)).Add(goType(field.Type, true)))
	})
	if !fields[0].IsFact() {
		members = append([]jen.Code{id("guardRedacted")}, members...)
	}
	declare(f, doc, jen.Type().Id(name).Struct(members...))
}

func withForm(doc comment, form policy.Form) comment {
	remark := formInWords(form)
	if remark == "" {
		return doc
	}
	return append(doc, strings.ToUpper(remark[:1])+remark[1:]+".")
}

// formInWords says what a value's Go type does not.
func formInWords(form policy.Form) string {
	switch {
	case len(form.Values) > 0:
		return "one of " + strings.Join(written(form.Values, quote), ", ")
	case form.Type == policy.TypeMoney:
		return "in " + form.Currency
	case form.Typed() && form.Type.Base() == policy.TypeText:
		return form.Describe()
	}
	return ""
}

func partFields(r *policy.Record) (fields []jen.Code) {
	for i, part := range r.Parts {
		field := id(goName(part)).Add(goType(r.Form(i).Type, true))
		var remarks []string
		if remark := formInWords(r.Form(i)); remark != "" {
			remarks = append(remarks, remark)
		}
		if !r.Compares(i) {
			remarks = append(remarks, "not compared")
		}
		if !r.Requires(i) {
			remarks = append(remarks, "optional")
		}
		if remarks != nil {
			field.Comment(strings.Join(remarks, ", "))
		}
		fields = append(fields, field)
	}
	return fields
}

func customerParam() *jen.Statement { return id("customer").Id("CustomerID") }

func (g *generator) backendMethods() (methods []jen.Code) {
	add := func(doc comment, signature jen.Code) { methods = append(methods, doc.over(signature)) }
	facts, profile := g.splitFields()
	if len(facts) > 0 {
		add(commentf("Facts returns what may be said to anyone."),
			id("Facts").Params(ctxParam()).Params(id("Facts"), jen.Error()))
	}
	if g.NameField() != nil {
		add(commentf("ByNumber returns the one customer with this number, or [ErrNotFound]."),
			id("ByNumber").Params(ctxParam(), id("number").String()).Params(id("CustomerID"), jen.Error()))
	}
	if g.Identifier.Compared() {
		add(candidatesSignature())
	} else {
		add(commentf("ByIdentifier returns the customer whom a caller names, or [ErrNotFound]."),
			id("ByIdentifier").Params(ctxParam(), id("identifier").Id(g.identifierType())).Params(id("CustomerID"), jen.Error()))
	}
	if len(profile) > 0 {
		add(commentf("Profile returns a customer's fields. It may be called several times in one call."),
			id("Profile").Params(ctxParam(), customerParam()).Params(id("Profile"), jen.Error()))
	}
	methods = append(methods, jen.Empty())
	for _, factor := range g.backendChecked() {
		if factor.Sent {
			add(sendSignature(factor))
		}
		add(checkSignature(factor))
	}
	methods = append(methods, jen.Empty())
	for _, r := range g.Records {
		add(commentf("%s returns each [%s] that is on file for a customer.", recordsMethod(r), goName(r.Name)),
			id(recordsMethod(r)).Params(ctxParam(), customerParam()).Params(jen.Index().Id("OnFile").Types(id(goName(r.Name))), jen.Error()))
	}
	methods = append(methods, jen.Empty())
	for _, a := range g.Actions {
		if a.Quoted {
			add(quoteSignature(a))
		}
		add(actSignature(a))
	}
	methods = append(methods, jen.Empty())
	if len(g.Roles) > 0 {
		add(commentf("Subjects returns those for whom a customer may act."),
			id("Subjects").Params(ctxParam(), customerParam()).Params(id("[]Subject"), jen.Error()))
	}
	if g.Handoff != nil {
		add(commentf("Handoff is told of a caller who is about to be put through. They are put through even if it fails."),
			id("Handoff").Params(ctxParam(), id("handoff").Id("Handoff")).Error())
	}
	return methods
}

func sendSignature(f *policy.Factor) (comment, jen.Code) {
	doc := sendMethod(f) + " sends the customer a fresh code"
	params := []jen.Code{ctxParam(), customerParam()}
	if f.SentTo != nil {
		doc += ", at the given record and nowhere else"
		params = append(params, id("to").Id(goName(f.SentTo.Record)))
	}
	if f.PerAction {
		doc += ", for one request"
		params = append(params, id("approval").Id("Approval"))
	}
	return comment{doc + "."}, id(sendMethod(f)).Params(params...).Error()
}

func checkSignature(f *policy.Factor) (comment, jen.Code) {
	doc := checkMethod(f) + " reports whether the answer is right. The guard counts attempts."
	params, answer := []jen.Code{ctxParam(), customerParam()}, id("answer").Id("Secret")
	if hasQuestions(f) {
		doc = checkMethod(f) + " reports whether every answer that was given is right, as [" + answersType(f) + ".Match] does. The guard counts attempts."
		answer = id("answers").Id(answersType(f))
	}
	if f.Sent {
		doc += " A code should be good once, and for minutes."
	}
	if f.PerAction && f.Sent {
		doc += " It must be the one sent for this [Approval] ID."
		params = append(params, id("approvalID").String())
	}
	return comment{doc}, id(checkMethod(f)).Params(append(params, answer)...).Params(jen.Bool(), jen.Error())
}

func actSignature(a *policy.Action) (comment, jen.Code) {
	doc := goName(a.Name) + " is called once the guard has allowed it."
	if a.Protective {
		doc += " The caller may be anyone."
	}
	params := []jen.Code{ctxParam(), id("permit").Id("Permit")}
	if len(a.Inputs) > 0 {
		params = append(params, id("in").Id(inputType(a)))
	}
	if len(a.Quote) > 0 {
		params = append(params, id("quote").Id(quoteType(a)))
	}
	var results []jen.Code
	if len(a.Returns) > 0 {
		results = append(results, id(outputType(a)))
	}
	results = append(results, jen.Error())
	if a.Irreversible {
		doc += " It must act at most once for each [Permit.Key], and return that act's reference."
		results = []jen.Code{id("reference").String(), id("err").Error()}
		if len(a.Returns) > 0 {
			results = append([]jen.Code{id("out").Id(outputType(a))}, results...)
		}
	}
	if len(a.Quote) > 0 {
		doc += " If the quote that the caller approved no longer holds, it must return [ErrQuoteChanged]."
	}
	if len(a.Declines) > 0 {
		links := written(a.Declines, func(d *policy.Decline) string { return "[" + declineConst(d) + "]" })
		doc += " It may return " + prose.Or(links) + "."
	}
	return comment{doc}, id(goName(a.Name)).Params(params...).Params(results...)
}
