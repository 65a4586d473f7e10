package golang

import (
	"github.com/dave/jennifer/jen"

	"disclosegen/guard/policy"
)

// views writes a type for each stage, which embeds the one before it.
func (g *generator) views(f *jen.File) {
	fields := groupBy(g.Fields, func(field *policy.Field) policy.StageID { return field.Speak })
	responses := groupBy(g.Responses, func(r *policy.Response) policy.StageID { return r.Stage })
	var previous *policy.Stage
	for i, stage := range g.Stages {
		view(f, stage, previous)
		for _, field := range fields[policy.StageID(i)] {
			result := goType(field.Type, false)
			declare(f, commentf("%s reads %s.", goName(field.Name), field.Name).about(field.Notes),
				viewMethod(stage, goName(field.Name), result, id("guardRead").Types(result).Call(id("ctx, v.call"), text(field.Name))))
		}
		if stage.Say != "" {
			declare(f, commentf("%s returns the line for arriving at this stage: %q", lineMethod(stage), stage.Say),
				viewMethod(stage, lineMethod(stage), jen.String(), id("v.call.stageLine").Call(id("ctx"), id(stageConst(stage)))))
		}
		for _, r := range responses[policy.StageID(i)] {
			declare(f, commentf("%s returns %q or, if that cannot be said, %q.", respondMethod(r), r.Text, r.Otherwise).about(r.Notes),
				viewMethod(stage, respondMethod(r), jen.String(), id("v.call.respond").Call(id("ctx"), text(r.Name))))
		}
		previous = stage
	}
}

func view(f *jen.File, stage, previous *policy.Stage) {
	doc := commentf("%s reads what may be said to anyone, even after the call has closed.", viewType(stage))
	member, value := id("call").Id("*Call"), id("c")
	if previous != nil {
		doc = commentf("%s reads what may be said from [%s] on. It holds no data: each read checks the call, "+
			"and fails with [ErrWithheld] if it is early or the call has closed.", viewType(stage), stageConst(stage))
		member, value = id(viewType(previous)), id("c").Dot(goName(previous.Name)).Call()
	}
	declare(f, doc, jen.Type().Id(viewType(stage)).Struct(member))
	declare(f, commentf("%s returns the call's [%s].", goName(stage.Name), viewType(stage)),
		method("c", "*Call", goName(stage.Name)).Params().Id(viewType(stage)).Block(jen.Return(id(viewType(stage)).Values(value))))
}

func viewMethod(stage *policy.Stage, name string, result, read jen.Code) jen.Code {
	return method("v", viewType(stage), name).Params(ctxParam()).Params(result, jen.Error()).Block(jen.Return(read))
}
