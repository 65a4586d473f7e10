package golang

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"disclosegen/guard/policy"
)

// doc writes the package comment, with a first call in the spec's own names.
func (g *generator) doc(f *jen.File) {
	intro := commentf("Package %s decides what the phone agent of %s may say, remember and do, and for whom.", g.Name, g.Service).about(g.Notes)
	f.PackageComment(append(intro,
		"Implement [Backend], pass it to [New], and serve [Service.Handler] to the agent, or relay its events to [Call.Turn]. "+
			"Code with no model can take the steps itself:",
	).String())
	f.PackageComment("//")
	for _, line := range g.sampleCall() {
		f.PackageComment("//\t" + line)
	}
	f.PackageComment("//")
	views := written(g.Stages, func(stage *policy.Stage) string { return "[" + viewType(stage) + "]" })
	f.PackageComment(comment{
		"Each stage has a view, with a method for each field that may be spoken by then: " + strings.Join(views, ", ") +
			". Each action is a method of [Call], and answers with an [Outcome]. Neither takes a tier or a provenance: " +
			"the tier is the call's own, and provenance is looked up in the customer's records.",
		"The spec itself is the table in policy_gen.go. The runtime, package guard, is the same for every spec.",
	}.String())
}

func (g *generator) sampleCall() []string {
	lines := []string{
		fmt.Sprintf("svc, err := %s.New(ctx, backend, %[1]s.Options{Store: store, Key: key})", g.Name),
		"call, err := svc.Begin(ctx, callID, callerNumber)",
		"status, err := call.Greet(ctx) // say status.Say, then status.Ask",
	}
	switch {
	case g.NameField() != nil:
		lines = append(lines, fmt.Sprintf("status, err = call.Answer(ctx, %s.AnswerYes)", g.Name))
	case len(g.Identifier.Parts) > 0:
		lines = append(lines, "status, err = call.IdentifyBy(ctx, parts)")
	default:
		lines = append(lines, "status, err = call.Identify(ctx, identifier)")
	}
	lines = append(lines, fmt.Sprintf("status, err = call.StepUp(ctx, %s.Goal{Stage: %[1]s.%s})", g.Name, stageConst(g.Stages[len(g.Stages)-1])))
	switch {
	case len(g.Factors) == 0:
		return lines
	case hasQuestions(g.Factors[0]):
		return append(lines, "status, err = call.VerifyAnswers(ctx, attemptID, status.Choices[0], answers)")
	}
	return append(lines, "status, err = call.Verify(ctx, status.Choices[0], answer)")
}
