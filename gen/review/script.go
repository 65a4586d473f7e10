package review

import (
	"slices"

	"disclosegen/guard/policy"
	"disclosegen/spec"
)

var occasions = map[policy.Line]string{
	policy.LineGreet:          "The call opens, and the agent has no name to ask about",
	policy.LineRepeat:         "It is unclear whether the caller says that they are the customer",
	policy.LineThanks:         "The caller says that they are not the customer",
	policy.LineClosed:         "A caller asks about an account after the agent has stopped discussing it",
	policy.LineRetry:          "The answer to a check is wrong",
	policy.LineLockedOut:      "The attempts are used up",
	policy.LineUnavailable:    "Your systems cannot be reached",
	policy.LineReadBack:       "A request is read back",
	policy.LineOK:             "A request is done",
	policy.LineDuplicate:      "It was done before",
	policy.LinePending:        "It is not known whether it was done",
	policy.LineStepUpRequired: "A check is needed",
	policy.LineCoolingOff:     "A record is too recent",
	policy.LineRefused:        "A request is refused",
	policy.LineNoted:          "A caller who has passed no check asks for something that is meant to protect the customer",
}

func whenSaid(line policy.Line) text { return tagged("occasion "+string(line), plain(occasions[line])) }

func neverSaid(canSay bool) text {
	return when(!canSay, strong(claim("never-said", "Never said under these rules.")))
}

func (v *view) writeScript(doc *document) {
	doc.paragraph(plain("These are said word for word, unless a request has its own line for the occasion. " +
		"The agent also has short stock phrases, such as for silence. A stock phrase is listed only if your team has reworded it."))
	t := newTable("When", "The agent says")
	for _, line := range policy.Lines {
		if occasions[line] != "" && (v.written("script", string(line)) || v.canSay(line)) {
			t.row(whenSaid(line), lines(v.scriptLine(line), neverSaid(v.canSay(line))))
		}
	}
	t.row(plain("There is a reference"), v.said(v.Words.Reference))
	spec.Walk(&policy.Policy{Tiers: v.Tiers, Stages: v.Stages[:1], Words: v.Words}, func(e spec.Entry) {
		if e.Path[0] == "words" && e.Path[1] != "reference" && v.written(e.Path...) {
			t.row(phrase("Stock phrase: %", plain(called("", e.Path[1]))), quoteLine(policy.Text(e.Value), func(name string) string { return called("", name) }))
		}
	})
	doc.table(t)
	v.writeStages(doc)

	t = newTable("Text", "Says", "Otherwise")
	for _, r := range v.Responses {
		t.row(
			tagged("response "+r.Name, lines(title(called("", r.Name)), aside(v.from(r.Stage)), notes(&r.Notes))),
			lines(v.said(r.Text), when(r.Rephrase, strong(plain("The language model may reword it.")))),
			v.said(r.Otherwise),
		)
	}
	doc.titledTable("Texts for the rest of your agent",
		claim("otherwise", "The agent says the second text if it is too early for the first, it has stopped discussing the account, or a value is missing."), t)
}

// scriptLine quotes a line as callers hear it. The default for a request that is done names the request, where it can.
func (v *view) scriptLine(line policy.Line) text {
	asWritten := func(a *action) bool { return v.ScriptLine(a.Action, line) == v.Script[line] }
	if !slices.ContainsFunc(v.actions, func(a *action) bool { return !asWritten(a) }) {
		return v.said(v.Script[line])
	}
	return lines(
		quoteLine(v.Words.Done, func(string) string { return "the request" }),
		when(slices.ContainsFunc(v.actions, asWritten), phrase("Where it does not name the request: %", v.said(v.Script[line]))),
	)
}

func (v *view) writeStages(doc *document) {
	t := newTable("When", "The agent says")
	for i, stage := range v.Stages {
		says, why := lines(when(stage.Notice != "", phrase("% %", strong(plain("Notice:")), v.said(stage.Notice))), v.said(stage.Say)), notes(&stage.Notes)
		if !says.empty() || !why.empty() {
			t.row(tagged("stage "+stage.Name, lines(v.from(policy.StageID(i)), why)), lines(says, when(says.empty(), aside(plain("Nothing fixed")))))
		}
	}
	doc.titledTable("As the call goes further", text{}, t)
}

func (v *view) canSay(line policy.Line) bool {
	checks := slices.ContainsFunc(v.Factors, v.canTry) || v.Identifier.Grants > 0
	switch line {
	case policy.LineRepeat:
		return v.NameField() != nil
	case policy.LineRetry:
		return checks && v.Lockout.Attempts > 1
	case policy.LineLockedOut:
		return checks
	case policy.LineRefused, policy.LineStepUpRequired:
		return true
	}
	return !slices.Contains(policy.ActionLines, line) || slices.ContainsFunc(v.actions, func(a *action) bool { return a.CanSay(line) })
}
