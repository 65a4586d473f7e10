package review

import (
	"slices"
	"strings"

	"disclosegen/templates/guard/policy"
)

func whenSaid(line policy.Line) text {
	return plain(map[policy.Line]string{
		policy.LineGreet:          "The call opens with no name to ask about",
		policy.LineConfirm:        "The calling number matches a customer",
		policy.LineRepeat:         "The answer to that is unclear",
		policy.LineThanks:         "The caller says that they are not the customer",
		policy.LineClosed:         "A closed call asks about an account",
		policy.LineIdentify:       "The agent needs the customer's identifier",
		policy.LineRetry:          "The answer to a factor is wrong",
		policy.LineLockedOut:      "The attempts are used up",
		policy.LineUnavailable:    "Your systems cannot be reached",
		policy.LineReadBack:       "The request is read back",
		policy.LineOK:             "It is done",
		policy.LineDuplicate:      "It was done before",
		policy.LinePending:        "It is not known whether it was done",
		policy.LineStepUpRequired: "A higher tier is needed",
		policy.LineCoolingOff:     "A record is too recent",
		policy.LineRefused:        "It is refused",
	}[line])
}

func neverSaid() text { return strong("Never said under these rules.") }

func (v *view) writeScript(doc *document) {
	doc.paragraph(plain("These lines are said word for word, with a value in place of each name in braces. " +
		"Other lines stand beside their stage, factor or action above."))
	call, shared := newTable("When", "The agent says"), newTable("When", "An action says")
	for _, line := range policy.Lines {
		t := call
		if slices.Contains(policy.ActionLines, line) {
			t = shared
		}
		// A spec in another language is refused if it could say an English default.
		language, _, _ := strings.Cut(v.Language, "-")
		if words := v.Script[line]; v.written("script", string(line)) || language == "en" && v.canSay(line) {
			t.row(whenSaid(line), lines(said(words), when(!v.canSay(line), neverSaid())))
		}
	}
	for _, between := range [][2]string{
		{"A request is finished", v.Words.AnythingElse},
		{"The caller drops a request", v.Words.Cancelled},
		{"The caller is silent", v.Words.StillThere},
		{"The agent cannot help with something", v.Words.CannotHelp},
		{"A request was interrupted", v.Words.Resume},
		{"The call ends", v.Words.Goodbye},
	} {
		call.row(plain(between[0]), quote(between[1]))
	}
	doc.table(call)

	doc.add(heading{3, "Shared lines for actions"})
	doc.paragraph(plain("An action says these where it has no words of its own, or a value in them is missing."))
	doc.table(shared)
	v.writeResponses(doc)
	v.writeWords(doc)
}

func (v *view) canSay(line policy.Line) bool {
	switch line {
	case policy.LineConfirm, policy.LineRepeat:
		return v.Stages[v.callers.honest.stage].On == policy.OnLookup
	case policy.LineRetry:
		return v.callers.knowing != nil && v.Lockout.Attempts > 1
	case policy.LineLockedOut:
		return v.callers.knowing != nil
	case policy.LineRefused:
		return true
	}
	return !slices.Contains(policy.ActionLines, line) || slices.ContainsFunc(v.actions, func(a *action) bool { return a.CanSay(line) })
}

func (v *view) writeResponses(doc *document) {
	if len(v.Responses) == 0 {
		return
	}
	doc.add(heading{3, "Responses"})
	doc.paragraph(plain("Fixed texts for the rest of the agent to use. The second is said before the stage, after the call closes, or if a value is missing."))
	t := newTable("Response", "Says", "Otherwise")
	for _, r := range v.Responses {
		from := phrase("From stage %.", code(v.StageName(r.Stage)))
		if r.Stage == policy.Always {
			from = plain("To any caller.")
		}
		t.row(
			lines(code(r.Name), aside(from), notes(&r.Notes)),
			lines(said(r.Text), when(r.Rephrase, strong("The language model may reword it."))),
			said(r.Otherwise),
		)
	}
	doc.table(t)
}

func (v *view) writeWords(doc *document) {
	w := &v.Words
	doc.add(heading{3, "How values are spoken"})
	t := newTable("Value", "Words")
	t.row(plain("Yes or no"), anyOf([]text{quote(w.Yes), quote(w.No)}))
	t.row(plain("A list"), phrase("% before the last item, and % if it is empty", quote(w.And), quote(w.None)))
	t.row(plain("A decimal number"), quote("2"+w.GroupMark+"150"+w.DecimalMark+"00"))
	t.row(plain("A date"), lines(quote(string(w.Date)), aside(joined(each(w.Months, plain), ", ", ", "))))
	t.row(plain("A reference"), quote(string(w.Reference)))
	doc.table(t)
}
