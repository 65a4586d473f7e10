package golang

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"disclosegen/guard/policy"
)

// testBackend writes the test that plays the rows, and the fake Backend that it plays them over.
func (g *generator) testBackend(f *jen.File) {
	// No name in a spec becomes a Go name with an underscore.
	declare(f, nil, jen.Func().Id("Test_guardRows").Params(id("t").Op("*").Qual("testing", "T")).Block(
		g.inTest("Play").Call(id("t, guardRows"), jen.Func().Params(id("w").Op("*").Add(g.inTest("World"))).Params(jen.Any(), jen.Error()).Block(
			id("opts := Options{Store: NewMemoryStore(w.Now), Key: w.Key, Logger: w.Logger, Now: w.Now}"),
			jen.Return(id("New").Call(jen.Qual("context", "Background").Call(), id("guardFake{w}, opts")))))))
	declare(f, commentf("guardFake is a Backend with one sample customer."),
		jen.Type().Id("guardFake").Struct(id("w").Op("*").Add(g.inTest("World"))))

	// The context and the customer go unused, so a method names only the parameters that it reads.
	fake := func(name, params, results, body string, args ...any) {
		declare(f, nil, method("f", "guardFake", name).Params(id("_").Add(ctxType()), id(params)).Id(results).Block(id(fmt.Sprintf(body, args...))))
	}
	facts, profile := g.splitFields()
	if len(facts) > 0 {
		fake("Facts", "", "(Facts, error)", "return guardtest.Fields[Facts](f.w), nil")
	}
	if g.NameField() != nil {
		fake("ByNumber", "number string", "(CustomerID, error)", "return CustomerID(f.w.Find(number)), nil")
	}
	parts := written(g.Identifier.ExactParts(), func(q *policy.Question) string { return "guardtest.Text(identifier." + goName(q.Name) + ")" })
	results, body := "(CustomerID, error)", "return CustomerID(f.w.Identify(%s)), nil"
	if g.Identifier.Compared() {
		results, body = "([]Candidate, error)", "return guardtest.Candidates[Candidate](f.w, %s), nil"
	}
	fake("ByIdentifier", "identifier "+g.identifierType(), results, body, cmp.Or(strings.Join(parts, ", "), "identifier"))
	if len(profile) > 0 {
		fake("Profile", "_ CustomerID", "(Profile, error)", "return guardtest.Fields[Profile](f.w), nil")
	}
	for _, factor := range g.backendChecked() {
		sendParams, checkParams, to := "_ CustomerID", "_ CustomerID", "nil"
		if factor.SentTo != nil {
			sendParams, to = sendParams+", to "+goName(factor.SentTo.Record), "to"
		}
		if factor.Sent && factor.PerAction {
			sendParams, checkParams = sendParams+", _ Approval", checkParams+", _ string"
		}
		if factor.Sent {
			fake(sendMethod(factor), sendParams, "error", "return f.w.Send(%q, %s)", factor.Name, to)
		}
		answer, check := fakeCheck(factor)
		fake(checkMethod(factor), checkParams+", "+answer, "(bool, error)", "return %s, nil", check)
	}
	for _, r := range g.Records {
		onFile := "OnFile[" + goName(r.Name) + "]"
		fake(recordsMethod(r), "_ CustomerID", "([]"+onFile+", error)", "return guardtest.Records[%s](f.w, %q), nil", onFile, r.Name)
	}
	for _, a := range g.Actions {
		switch params := "_ CustomerID" + only(len(a.Inputs) > 0, ", _ "+inputType(a)); {
		case len(a.Quote) > 0:
			fake(quoteMethod(a), params, "("+quoteType(a)+", error)", "return guardtest.Quote[%s](f.w)", quoteType(a))
		case a.Quoted:
			fake(quoteMethod(a), params, "error", "_, err := guardtest.Quote[struct{}](f.w)\nreturn err")
		}
		params, results, body := fakeAction(a)
		fake(goName(a.Name), params, results, "%s", body)
	}
	if len(g.Roles) > 0 {
		fake("Subjects", "_ CustomerID", "([]Subject, error)", "return guardtest.Subjects[Subject](f.w), nil")
	}
	if g.Handoff != nil {
		fake("Handoff", "h Handoff", "error", "return f.w.Handoff(string(h.Customer), h.Tier)")
	}
}

func fakeCheck(f *policy.Factor) (param, check string) {
	if !hasQuestions(f) {
		return "answer Secret", "answer.Matches(" + quote(sampleText("", f.Questions()[0].Form, 0, true)) + ")"
	}
	var right entries
	for i, q := range f.Of {
		right = right.with(goName(q.Name), textLiteral(q.Type, sampleText(q.Name, q.Form, i, true)))
	}
	return "answers " + answersType(f), "answers.Match(" + right.inline(onFileType(f)) + ")"
}

func fakeAction(a *policy.Action) (params, results, body string) {
	params, request := "permit Permit", inputType(a)+"{}"
	if len(a.Inputs) > 0 {
		params, request = params+", in "+inputType(a), "in"
	}
	approved := ""
	if len(a.Quote) > 0 {
		params, approved = params+", quote "+quoteType(a), "f.w.Approved(quote)\n"
	}
	act := fmt.Sprintf("f.w.Act(%q, string(permit.Customer()), permit.Key(), %s)", a.Name, request)
	if a.Irreversible && len(a.Returns) == 0 {
		return params, "(string, error)", approved + "return " + act
	}
	reference, returned := "_", ""
	if len(a.Returns) > 0 {
		results, returned = outputType(a)+", ", "guardtest.Returns["+outputType(a)+"](f.w), "
	}
	if a.Irreversible {
		reference, results, returned = "reference", results+"string, ", returned+"reference, "
	}
	return params, "(" + results + "error)", approved + reference + ", err := " + act + "\nreturn " + returned + "err"
}
