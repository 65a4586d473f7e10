package review

import (
	"slices"

	"disclosegen/guard"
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
		doc.add(a.section.heading(3))
		doc.paragraph(lines(v.backLinks(a), reasons(a.Notes)))
		doc.list(
			sentences(capital(tagged("easiest", v.outcome(a, nil))), when(a.circumstances != nil, plain("The table below shows any case that needs a further check, or is refused.")),
				v.forRoles(func(role string) bool { return reach.State{Role: role}.MayAsk(v.Policy, a.Action) })),
			when(a.Protective, v.protectiveRules(a)),
			when(a.Notice != "", phrase("% %", strong(plain("Notice:")), said(a.scope, a.Notice))),
			when(a.Quoted, a.quoteRules()),
			when(a.Irreversible, claim("read-back-first", "% It runs only after it is read back and the caller agrees.", strong(plain("It cannot be undone.")))),
			when(a.Irreversible, sentences(a.repeats(), when(a.Protective && len(a.Inputs) > 0 && !a.SearchesRecords(),
				claim("new-each-call", "A caller who withholds their number and does not say who they are counts as new on each call.")))),
			when(len(a.Returns) > 0, lines(claim("returns", "The caller is told: %.", allOf(each(a.Returns, returnLabel))),
				lines(each(a.Returns, func(r *policy.Return) text { return notes(&r.Notes) })...))),
			when(a.Exit != "", claim("exit-after", "Once it is done, the agent leaves the script: see % in %.", quote(called("", a.Exit)), exitsSection.link())),
		)
		doc.table(v.rules(a))
		doc.table(a.inputs())
		doc.table(v.actionLines(a))
	}
}

// backLinks says where the signed pages speak of an action.
func (v *view) backLinks(a *action) text {
	var rows, risks []text
	for _, c := range v.callers {
		rows = append(rows, when(a.allows(c.State, nil), number(c.number)))
	}
	for i, r := range v.risks {
		risks = append(risks, when(slices.Contains(r.actions, a), number(i+1)))
	}
	some := func(one, many string, numbers []text, in section) text {
		numbers = present(numbers)
		if len(numbers) == 1 {
			many = one
		}
		return when(len(numbers) > 0, phrase(many+" % in %", allOf(numbers), in.link()))
	}
	places := present([]text{some("row", "rows", rows, callersSection), some("risk", "risks", risks, risksSection)})
	return when(len(places) > 0, aside(phrase("See %.", joined(places, "", ", and "))))
}

func (v *view) protectiveRules(a *action) text {
	return sentences(
		strong(plain("It is meant to protect the customer,")), plain("so it works even after the agent has stopped discussing the account."),
		claim("blind", "A caller who has passed no check must state each detail, and is not told whether it matched or was done before."),
		when(len(a.Inputs) == 0, claim("withheld-identifies", "It goes by the calling number. A caller who withholds that, or has borrowed the phone, must give %.", v.identifier)),
		claim("blind-tries", "They can make % of this kind on one call.", count(guard.MaxBlindTries, "request")),
		when(a.SearchesRecords(), phrase("If your systems fail, they are not told that either. The request is tried again for %, and then logged for your staff.", duration(guard.RetryFor))),
	)
}

func (a *action) quoteRules() text {
	all := a.quoted(func(*policy.QuoteValue) bool { return true })
	unsaid := a.quoted(func(q *policy.QuoteValue) bool { return !a.saysQuoted(q) })
	return lines(sentences(
		claim("quoted", "% They change nothing yet, and can decline the request before the caller is asked to agree.", strong(plain("Your systems check it first."))),
		when(a.Quote != nil, claim("requoted", "They work out: %. If that changes before the request is done, the caller must agree again.", all)),
		when(!unsaid.empty(), tagged("unsaid", phrase("No line reads out: %.", unsaid))),
	), lines(each(a.Quote, func(q *policy.QuoteValue) text { return notes(&q.Notes) })...))
}

func (a *action) repeats() text {
	if a.Repeatable {
		return claim("repeatable", "A caller who asks for the same again within % is told of the first, and may then have it repeated.", duration(a.OncePer))
	}
	return sentences(claim("once", "The same request is not done again within %.", duration(a.OncePer)),
		when(len(a.Saves) > 0, claim("again-after-change", "A later request may have replaced what this one put on file. In that case, the caller is asked whether to do this one again.")))
}

// rules has one row for each circumstance. A when row that only tests whether an input is new shares the row for that.
func (v *view) rules(a *action) *table {
	t, rowOf := newTable("If", "Then"), map[string][]text{}
	for _, c := range a.circumstances {
		var more text
		if w := c.when; w != nil {
			leaves := claim("exit-on-refusal", "The agent then leaves the script: see % in %.", quote(called("", w.Exit)), exitsSection.link())
			more = lines(when(w.Notice != "", phrase("% %", strong(plain("Notice:")), said(a.scope, w.Notice))), said(a.scope, w.Say), when(w.Exit != "", leaves), notes(&w.Notes))
		} else if row := c.row(); row != nil {
			more = notes(&row.Notes)
		}
		if same := a.butFor(&c); same != nil && len(c.when.Test.Subjects()) == 1 {
			cells := rowOf[same.id()]
			cells[1] = lines(cells[1], more)
			continue
		}
		t.row(tagged(c.id(), capital(c.clause)), lines(capital(v.outcome(a, &c)), more))
		rowOf[c.id()] = t.rows[len(t.rows)-1]
	}
	return t
}

// outcome tells what comes of the easiest request, or the easiest in one circumstance.
func (v *view) outcome(a *action, c *circumstance) text {
	allowed, needsFile := strong(plain("allowed")), c != nil && c.input != nil && c.provenance != stated
	switch verdict := a.decide(aboveAll, c); {
	case verdict.Ruling == policy.CoolOff:
		return claim("waits", "%, whatever checks are passed. The wait also applies if the caller gives % that differs from it only slightly.",
			strong(plain("refused for now")), aRecord(a.Inputs[verdict.Index].Record))
	case verdict.Ruling != policy.Allow || verdict.Needs > 0 && v.toTier[verdict.Needs].empty():
		return claim("refused", "%, whatever checks are passed.", strong(plain("refused")))
	case verdict.Needs > 0:
		return claim("allowed-after", "% after %.", allowed, v.toTier[verdict.Needs])
	case a.allows(v.ways[0].best, c) && !needsFile:
		return claim("allowed-for-all", "% for any caller.", allowed)
	case a.Protective:
		return claim("allowed-if-pointed", "% for %.", allowed, v.whoCan(func(s reach.State) bool { return s.Phase != policy.Anonymous }))
	}
	return claim("allowed-after", "% after %.", allowed, v.toCustomer)
}

func (a *action) inputs() *table {
	t := newTable("Detail", "What it is", "The agent asks")
	for _, in := range a.Inputs {
		t.row(tagged("input "+in.Name, lines(title(inputLabel(in)), notes(&in.Notes))), a.describeInput(in), said(a.scope, in.Ask))
	}
	return t
}

func (a *action) describeInput(in *policy.Input) text {
	what := kind(in.Form)
	if in.Record != "" {
		what = phrase("compared with each % on file", plain(recordLabel(in.Record)))
	}
	least, most := "At least %.", "At most %."
	if in.Type.Chronological() {
		least, most = "No earlier than %.", "No later than %."
	}
	unbounded := in.Min == ""
	return sentences(phrase("%.", capital(what)),
		when(unbounded && in.Type.Base() == policy.TypeDecimal, claim("positive", "Above zero.")),
		when(unbounded && in.Type == policy.TypeInt, claim("not-negative", "Not negative.")),
		when(!unbounded || in.MinBy != nil, claim("min", least, a.bound(in, in.Min, in.MinBy))),
		when(in.Max != "" || in.MaxBy != nil, claim("max", most, a.bound(in, in.Max, in.MaxBy))),
		when(in.Type.Base() == policy.TypeDecimal, claim("places", "Up to %.", count(in.Places, "decimal place"))),
		when(in.Optional, claim("optional", "It may be left out.")),
		when(a.saves(in), strong(plain("The request puts it on file."))),
	)
}

func (a *action) bound(in *policy.Input, written string, by *policy.Bound) text {
	switch {
	case by == nil:
		return literal(written, in.Type == policy.TypeMoney, in.Currency)
	case by.Field != "":
		return tagged("field "+by.Field, theField(a.scope.Policy.Field(by.Field)))
	case by.Today > 0:
		return claim("days-after", "% after the call", count(by.Today, "day"))
	case by.Today < 0:
		return claim("days-before", "% before the call", count(-by.Today, "day"))
	}
	return claim("today", "the day of the call")
}

// actionLines has the read-back, and the lines that the action words itself.
func (v *view) actionLines(a *action) *table {
	t := newTable("When", "The agent says")
	for _, line := range policy.ActionLines {
		if a.Say[line] != "" || line == policy.LineReadBack && a.Irreversible {
			t.row(whenSaid(line), lines(said(a.scope, v.LineOf(a.Action, line)), neverSaid(a.CanSay(line))))
		}
	}
	for _, d := range a.Declines {
		t.row(tagged("occasion decline "+d.Name, phrase("Your systems decline it: %", plain(called("", d.Name)))), lines(said(a.scope, d.Say), notes(&d.Notes)))
	}
	return t
}
