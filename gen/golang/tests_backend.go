package golang

import (
	"github.com/dave/jennifer/jen"

	"disclosegen/spec"
)

// fakeBackend writes a Backend whose methods forward to the harness.
func (g *generator) fakeBackend(f *jen.File) {
	declare(f, commentf("harnessBackend gives the harness's fake backend the types of this spec."),
		jen.Type().Id("harnessBackend").Struct(id("world").Id("*harnessWorld")))
	declare(f, nil, jen.Func().Id("harnessStart").Params(id("w *harnessWorld"), id("opts Options")).Params(id("*Service"), jen.Error()).Block(
		jen.Return(id("New").Call(id("w.ctx"), id("harnessBackend{w}"), id("opts")))))

	facts, profile := g.splitFields()
	if len(facts) > 0 {
		fakeFill(f, "Facts", nil, id("Facts"), "FillFacts")
	}
	if g.NameField() != nil {
		fakeFind(f, "ByNumber", "number")
	}
	fakeFind(f, "ByIdentifier", "identifier")
	if len(profile) > 0 {
		fakeFill(f, "Profile", customerParam(), id("Profile"), "FillProfile", id("customer"))
	}
	for _, factor := range g.Factors {
		fakeFactor(f, factor)
	}
	for _, r := range g.Records {
		fakeFill(f, r.GoLookup(), customerParam(), id("[]OnFile["+r.GoName+"]"), "FillRecords", text(r.Name), id("customer"))
	}
	for _, a := range g.Actions {
		fakeAction(f, a)
	}
}

func fakeMethod(name string, params ...jen.Code) *jen.Statement {
	return method("b", "harnessBackend", name).Params(append([]jen.Code{id("_").Add(ctxType())}, params...)...)
}

func world(method string, args ...jen.Code) *jen.Statement {
	return id("b.world." + method).Call(args...)
}

func fakeFind(f *jen.File, name, by string) {
	declare(f, nil, fakeMethod(name, id(by).String()).Params(id("CustomerID"), jen.Error()).Block(
		jen.Return(world("Find", text(by), id(by)))))
}

func fakeFill(f *jen.File, name string, param, result jen.Code, fill string, args ...jen.Code) {
	declare(f, nil, fakeMethod(name, param).Params(id("out").Add(result), jen.Err().Error()).Block(
		jen.Err().Op("=").Add(world(fill, append(args, id("&out"))...)),
		jen.Return(id("out"), jen.Err())))
}

func fakeFactor(f *jen.File, factor *spec.Factor) {
	sendParams, checkParams := []jen.Code{customerParam()}, []jen.Code{customerParam()}
	to, approval, approvalID := jen.Nil(), id("Approval{}"), text("")
	if factor.SentTo != nil {
		sendParams, to = append(sendParams, id("to").Id(factor.SentTo.Record.GoName)), id("to")
	}
	if sentForRequest(factor) {
		sendParams, approval = append(sendParams, id("approval Approval")), id("approval")
		checkParams, approvalID = append(checkParams, id("approvalID").String()), id("approvalID")
	}
	if factor.Sent {
		declare(f, nil, fakeMethod(factor.GoSend(), sendParams...).Error().Block(
			jen.Return(world("Send", id(factor.GoConst()), id("customer"), to, approval))))
	}
	declare(f, nil, fakeMethod(factor.GoCheck(), append(checkParams, id("answer Secret"))...).Params(jen.Bool(), jen.Error()).Block(
		jen.Return(world("Check", id(factor.GoConst()), id("customer"), approvalID, id("answer")))))
}

func fakeAction(f *jen.File, a *spec.Action) {
	params, in := []jen.Code{ctxParam(), id("permit Permit")}, id(a.GoInput()+"{}")
	if len(a.Inputs) > 0 {
		params, in = append(params, id("in").Id(a.GoInput())), id("in")
	}
	var results, returned []jen.Code
	out, reference := jen.Nil(), id("_")
	if len(a.Returns) > 0 {
		results, returned, out = append(results, id("out").Id(a.GoOutput())), append(returned, id("out")), id("&out")
	}
	if a.Irreversible {
		reference = id("reference")
		results, returned = append(results, id("reference").String()), append(returned, reference)
	}
	declare(f, nil, method("b", "harnessBackend", a.GoName).Params(params...).Params(append(results, jen.Err().Error())...).Block(
		jen.List(reference, jen.Err()).Op("=").Add(world("Act", id("ctx"), text(a.Name), id("permit"), in, out)),
		jen.Return(append(returned, jen.Err())...)))
}
