package review

import (
	"slices"

	"disclosegen/guard/policy"
	"disclosegen/spec"
)

var occasions = map[policy.Line]string{
	policy.LineGreet:          "The call opens with no name question",
	policy.LineRepeat:         "The answer to the name question is unclear",
	policy.LineThanks:         "The caller says that they are not the customer",
	policy.LineClosed:         "A closed call asks about an account",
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
	policy.LineNoted:          "A caller who has passed no check makes a protective request",
}

func whenSaid(line policy.Line) text { return plain(occasions[line]) }

func neverSaid(canSay bool) text {
	return when(!canSay, strong(plain("Never said under these rules.")))
}

func (v *view) writeScript(doc *document) {
	doc.paragraph(plain("These are said word for word, with a value in place of each label in braces. A request's own line takes their place. " +
		"The agent also has short stock phrases, such as for silence. Those that you have reworded are here."))
	t := newTable("When", "The agent says")
	for _, line := range policy.Lines {
		if occasions[line] != "" && (v.written("script", string(line)) || v.canSay(line)) {
			t.row(whenSaid(line), lines(v.said(v.Script[line]), neverSaid(v.canSay(line))))
		}
	}
	t.row(plain("There is a reference"), v.said(v.Words.Reference))
	spec.Walk(&policy.Policy{Tiers: v.Tiers, Stages: v.Stages[:1], Words: v.Words}, func(e spec.Entry) {
		if e.Path[0] == "words" && e.Path[1] != "reference" && v.written(e.Path...) {
			t.row(phrase("Stock phrase: %", plain(called("", e.Path[1]))), quote(e.Value))
		}
	})
	doc.table(t)

	t = newTable("Text", "Says", "Otherwise")
	for _, r := range v.Responses {
		t.row(
			lines(title(called("", r.Name)), aside(v.from(r.Stage)), notes(&r.Notes)),
			lines(v.said(r.Text), when(r.Rephrase, strong(plain("The language model may reword it.")))),
			v.said(r.Otherwise),
		)
	}
	doc.titledTable("Texts for the rest of your agent", plain("The second is said if it is too early for the first, the call has closed, or a value is missing."), t)
}

func (v *view) canSay(line policy.Line) bool {
	checks := v.callers.knowing != nil || v.callers.informed != nil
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
