package golang

import (
	"github.com/dave/jennifer/jen"

	"disclosegen/spec"
)

// allViews returns the stages that have a view, in order.
func (g *generator) allViews() []*spec.Stage { return append([]*spec.Stage{g.Always}, g.Stages...) }

// views writes a type for each stage, which embeds the one before it.
func (g *generator) views(f *jen.File) {
	fields := groupBy(g.Fields, func(field *spec.Field) *spec.Stage { return field.Speak })
	responses := groupBy(g.Responses, func(r *spec.Response) *spec.Stage { return r.Stage })
	var previous *spec.Stage
	for _, stage := range g.allViews() {
		view(f, stage, previous)
		for _, field := range fields[stage] {
			declare(f, commentf("%s reads %s.", field.GoName, field.Name).about(field.Node),
				viewMethod(stage, field.GoName, goType(field.Type, false),
					id("readAs").Types(goType(field.Type, false)).Call(id("ctx"), id("v.call"), fieldConst(field))))
		}
		if !stage.Say.IsZero() {
			declare(f, commentf("%s returns the line for arriving at this stage: %q", stage.GoLine(), stage.Say),
				viewMethod(stage, stage.GoLine(), jen.String(), id("v.call.stageLine").Call(id("ctx"), id(stage.GoConst()))))
		}
		for _, r := range responses[stage] {
			declare(f, commentf("%s returns %q or, if that cannot be said, %q.", r.GoMethod(), r.Text, r.Otherwise).about(r.Node),
				viewMethod(stage, r.GoMethod(), jen.String(), id("v.call.respond").Call(id("ctx"), responseConst(r))))
		}
		previous = stage
	}
}

func view(f *jen.File, stage, previous *spec.Stage) {
	doc := commentf("%s reads what may be said to anyone, even after the call has closed.", stage.GoView())
	member, value := id("call").Id("*Call"), id("c")
	if previous != nil {
		doc = commentf("%s reads what may be said from [%s] on. It holds no data: each read checks the call, "+
			"and fails with [ErrWithheld] if it is early or the call has closed.", stage.GoView(), stage.GoConst())
		member, value = id(previous.GoView()), id("c").Dot(previous.GoName).Call()
	}
	declare(f, doc, jen.Type().Id(stage.GoView()).Struct(member))
	declare(f, commentf("%s returns the call's [%s]. Having one earns nothing.", stage.GoName, stage.GoView()),
		method("c", "*Call", stage.GoName).Params().Id(stage.GoView()).Block(jen.Return(id(stage.GoView()).Values(value))))
}

func viewMethod(stage *spec.Stage, name string, result, read jen.Code) jen.Code {
	return method("v", stage.GoView(), name).Params(ctxParam()).Params(result, jen.Error()).Block(jen.Return(read))
}

func groupBy[T any, K comparable](things []T, key func(T) K) map[K][]T {
	groups := map[K][]T{}
	for _, thing := range things {
		groups[key(thing)] = append(groups[key(thing)], thing)
	}
	return groups
}
