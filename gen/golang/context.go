package golang

import (
	"github.com/dave/jennifer/jen"

	"disclosegen/guard/policy"
)

func isFromCall(f *policy.Field) bool { return f.From == policy.FromCall }

// callContext writes the type for the fields that come from the call, and the ways in and out for it.
func (g *generator) callContext(f *jen.File) {
	fields := filter(g.Fields, isFromCall)
	if len(fields) == 0 {
		return
	}
	valueStruct(f, commentf("CallContext is what the channel knows when a call begins. Never fill it in from what the caller "+
		"or the model says. It prints redacted."), "CallContext", fields)
	var untyped, typed cells
	for _, field := range fields {
		v := jen.Code(id("c." + goName(field.Name)))
		if field.Type.Base() != policy.TypeText {
			v = g.inValue("Text").Call(g.untyped(field.Type, jen.Add(v)))
		}
		untyped = untyped.with(quote(field.Name), v)
		typed = typed.with(goName(field.Name), g.fromText(field.Type, id("c.info.Context").Index(text(field.Name))))
	}
	declare(f, commentf("WithCallContext returns the service, for beginning one call that has this context."),
		method("s", "*Service", "WithCallContext").Params(id("c").Id("CallContext")).Id("*Service").Block(
			id("with := *s"), id("with.context = map[string]string").Add(rows(untyped...)), jen.Return(id("&with"))))
	declare(f, commentf("Context returns what the call was begun with."),
		method("c", "CallInfo", "Context").Params().Id("CallContext").Block(jen.Return(id("CallContext").Add(rows(typed...)))))
}
