package review

import (
	"disclosegen/guard/policy"
	"disclosegen/spec/reach"
)

func (v *view) writeActions(doc *document) {
	if len(v.actions) == 0 {
		doc.paragraph(plain("The agent takes no requests."))
		return
	}
	doc.paragraph(plain("A request is something that your systems do for a caller. Where several of its rules apply, the strictest decides."))
	for _, a := range v.actions {
		doc.add(heading{3, title(a.label()).String()})
		doc.paragraph(notes(&a.Notes))
		doc.list(
			sentences(capital(v.outcome(a, nil)), when(a.circumstances != nil, plain("The rules below can ask for more.")),
				v.forRoles(func(role string) bool { return reach.State{Role: role}.MayAsk(v.Policy, a.Action) })),
			when(a.Protective, phrase("% It works even after a no or a lockout. A caller who has passed no check must state each detail, and is not told whether it matched or was done before.",
				strong(plain("It is protective.")))),
			when(a.Irreversible, phrase("% It runs only after it is read back and the caller agrees.", strong(plain("It cannot be undone.")))),
			when(a.Irreversible, sentences(a.repeats(),
				when(a.Protective && !a.SearchesRecords(), plain("A caller who withholds their number and gives no identifier counts as new on each call.")))),
			when(len(a.Returns) > 0, lines(phrase("The caller is told: %.", allOf(each(a.Returns, returnLabel))),
				lines(each(a.Returns, func(r *policy.Return) text { return notes(&r.Notes) })...))),
		)
		doc.table(v.rules(a))
		doc.table(a.inputs())
		doc.table(v.actionLines(a))
	}
}

func (a *action) repeats() text {
	if a.Repeatable {
		return phrase("A caller who asks for the same again within % is told of the first, and may then have it repeated.", duration(a.OncePer))
	}
	return phrase("The same request is not done again within %.%", duration(a.OncePer),
		when(len(a.Saves) > 0, plain(" If another has put the same kind of record on file since, the caller is asked whether to repeat it.")))
}

func (v *view) rules(a *action) *table {
	t := newTable("If", "Then")
	for _, c := range a.circumstances {
		var why text
		if c.when != nil {
			why = lines(said(a.scope, c.when.Say), notes(&c.when.Notes))
		} else if row := c.row(); row != nil {
			why = notes(&row.Notes)
		}
		t.row(capital(c.clause), lines(capital(v.outcome(a, &c)), why))
	}
	return t
}

// outcome tells what comes of the easiest request, or the easiest in one circumstance.
func (v *view) outcome(a *action, c *circumstance) text {
	switch verdict := a.decide(aboveAll, c); {
	case verdict.Ruling == policy.CoolOff:
		return phrase("%, whatever checks are passed. So does a near miss of it.", strong(plain("it must wait")))
	case verdict.Ruling != policy.Allow || verdict.Needs > 0 && v.toTier[verdict.Needs].empty():
		return phrase("%, whatever checks are passed.", strong(plain("refused")))
	case verdict.Needs > 0:
		return phrase("% after %.", strong(plain("allowed")), v.toTier[verdict.Needs])
	case a.allows(v.callers.stranger.State, c) && (a.Protective || c == nil || c.input == nil || c.provenance == stated):
		return phrase("% for any caller.", strong(plain("allowed")))
	}
	return phrase("% after %.", strong(plain("allowed")), v.toCustomer)
}

func (a *action) inputs() *table {
	t := newTable("Detail", "What it is", "The agent asks")
	for _, in := range a.Inputs {
		t.row(lines(title(inputLabel(in)), notes(&in.Notes)), a.describeInput(in), said(a.scope, in.Ask))
	}
	return t
}

func (a *action) describeInput(in *policy.Input) text {
	what := kind(in.Form)
	if in.Record != "" {
		what = phrase("a record, compared with each % on file", plain(recordLabel(in.Record)))
	}
	least, most := "At least %.", "At most %."
	if in.Type.Chronological() {
		least, most = "No earlier than %.", "No later than %."
	}
	unbounded := in.Min == ""
	return sentences(phrase("%.", capital(what)),
		when(unbounded && in.Type.Base() == policy.TypeDecimal, plain("Above zero.")),
		when(unbounded && in.Type == policy.TypeInt, plain("Not negative.")),
		a.bound(least, in.Min, in.MinBy),
		a.bound(most, in.Max, in.MaxBy),
		when(in.Type.Base() == policy.TypeDecimal, phrase("Up to %.", count(in.Places, "decimal place"))),
		when(in.Optional, plain("It may be left out.")),
		when(a.saves(in), strong(plain("The request puts it on file."))),
	)
}

func (a *action) bound(format, literal string, by *policy.Bound) text {
	switch {
	case by == nil:
		return when(literal != "", phrase(format, plain(literal)))
	case by.Field != "":
		return phrase(format, theField(a.scope.Policy.Field(by.Field)))
	case by.Today > 0:
		return phrase(format, phrase("% after the call", count(by.Today, "day")))
	case by.Today < 0:
		return phrase(format, phrase("% before the call", count(-by.Today, "day")))
	}
	return phrase(format, plain("the day of the call"))
}

// actionLines has the read-back, and the lines that the action words itself.
func (v *view) actionLines(a *action) *table {
	t := newTable("When", "The agent says")
	for _, line := range policy.ActionLines {
		if a.Say[line] != "" || line == policy.LineReadBack && a.Irreversible {
			t.row(whenSaid(line), lines(said(a.scope, v.LineOf(a.Action, line)), neverSaid(a.CanSay(line) || line == policy.LineReadBack && a.SearchesRecords())))
		}
	}
	for _, d := range a.Declines {
		t.row(phrase("Your systems decline it: %", plain(called("", d.Name))), lines(said(a.scope, d.Say), notes(&d.Notes)))
	}
	return t
}
