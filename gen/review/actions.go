package review

import (
	"disclosegen/templates/guard/policy"
)

func (a *action) title() string { return "Action " + a.Name }

func (a *action) link() text { return linkTo(a.title(), code(a.Name)) }

func (v *view) writeActions(doc *document) {
	if len(v.actions) == 0 {
		doc.paragraph(plain("The spec has no actions."))
	} else {
		doc.paragraph(plain("An action is something that your systems do at a caller's request. Where several of its rules apply, " +
			"the strictest decides. A caller below the tier that is needed is asked for a factor."))
	}
	if len(v.actions) > mostInSummary {
		doc.table(v.actionIndex())
	}
	for _, a := range v.actions {
		doc.add(heading{3, a.title()})
		doc.paragraph(notes(&a.Notes))
		doc.paragraph(sentences(
			when(a.Tier == 0, plain("Any caller may ask for it.")),
			when(a.Tier > 0, phrase("It needs at least tier %.", code(v.Tiers[a.Tier]))),
			when(a.Irreversible, phrase("% It is read back first, and the same request is not done again within %.",
				strong("It cannot be undone."), duration(a.OncePer))),
		))
		doc.table(v.rules(a))
		doc.table(inputs(a))
		doc.table(returns(a))
		doc.table(v.actionLines(a))
	}
	v.writeRecords(doc)
}

// actionIndex lists every action, since the first table shows only a few.
func (v *view) actionIndex() *table {
	t := newTable("Action", "At its easiest", "Open to callers")
	callers := v.callers.all()
	for _, a := range v.actions {
		var numbers []text
		for _, c := range callers {
			if a.allows(c.access, nil) {
				numbers = append(numbers, c.label())
			}
		}
		t.row(a.link(), v.outcome(a.decide(aboveAll, nil)), lines(allOf(numbers), when(numbers == nil, plain("None"))))
	}
	return t
}

func (v *view) rules(a *action) *table {
	t := newTable("If", "Then")
	for _, c := range a.circumstances {
		var why text
		if c.when != nil {
			why = notes(&c.when.Notes)
		} else if row := c.row(); row != nil {
			why = notes(&row.Notes)
		}
		verdict := a.decide(aboveAll, &c)
		logged := aside(phrase("· logged as %", code(a.Rule(verdict))))
		outcome := v.outcome(verdict)
		if verdict.Ruling == policy.Allow && verdict.Needs == 0 && c.input != nil && c.provenance != stated {
			outcome = phrase("% once the caller has said yes or passed a factor", strong("Allowed"))
		}
		t.row(a.clause(&c), lines(sentences(outcome, logged), why))
	}
	for _, in := range a.Inputs {
		if in.Provenance.Unknown != nil && in.CoolingOff() == 0 {
			t.row(a.clause(&circumstance{input: in, provenance: undated}), lines(
				phrase("% With no cooling-off, a record counts as on file whatever its date.", strong("This row has no effect.")),
				notes(&in.Provenance.Unknown.Notes),
			))
		}
	}
	return t
}

func (v *view) outcome(verdict policy.Verdict) text {
	switch {
	case verdict.Ruling == policy.Allow && verdict.Needs == 0:
		return phrase("% at every tier", strong("Allowed"))
	case verdict.Ruling == policy.Allow:
		return phrase("% from tier %", strong("Allowed"), code(v.Tiers[verdict.Needs]))
	case verdict.Ruling == policy.CoolOff:
		return phrase("% at every tier (cooling-off)", strong("Must wait"))
	}
	return phrase("% at every tier", strong("Refused"))
}

func inputs(a *action) *table {
	t := newTable("Asks for", "What it is", "The question")
	for _, in := range a.Inputs {
		t.row(code(in.Name), lines(a.describeInput(in), notes(&in.Notes)), said(in.Ask))
	}
	return t
}

func returns(a *action) *table {
	t := newTable("Tells the caller", "What it is")
	for _, r := range a.Returns {
		t.row(code(r.Name), lines(kind(r.Type, nil), notes(&r.Notes)))
	}
	return t
}

func (a *action) describeInput(in *policy.Input) text {
	what := phrase("%.", kind(in.Type, in.Values))
	if in.Record != "" {
		what = phrase("A record, compared with each % on file.", linkTo(recordsTitle, code(in.Record)))
	}
	least, most := in.Bounds()
	positive := in.Type == policy.TypeDecimal && in.Min == ""
	return sentences(what,
		when(positive, plain("It must be above zero.")),
		when(least != "" && !positive, phrase("Anything below % is refused.", plain(least))),
		when(most != "", phrase("Anything above % is refused.", plain(most))),
		when(in.Type == policy.TypeDecimal, phrase("It may have %.", count(in.Places, "decimal place"))),
		when(in.Optional, plain("It may be left out.")),
		when(a.saves(in), strong("The action puts it on file.")),
	)
}

// actionLines has the lines that differ from the shared ones.
func (v *view) actionLines(a *action) *table {
	t := newTable("When", "The action says")
	for _, line := range policy.ActionLines {
		own := v.written("actions", a.Name, "say", string(line))
		if words := v.LineOf(a.Action, line); own || a.CanSay(line) && words != v.Script[line] {
			t.row(whenSaid(line), lines(said(words), when(!a.CanSay(line), neverSaid())))
		}
	}
	for _, d := range a.Declines {
		t.row(phrase("Your systems decline with %", code(d.Name)), lines(said(d.Say), notes(&d.Notes)))
	}
	return t
}

const recordsTitle = "Records on file"

func (v *view) writeRecords(doc *document) {
	if len(v.Records) == 0 {
		return
	}
	doc.add(heading{3, recordsTitle})
	doc.paragraph(plain("What a caller says is compared with the customer's records, ignoring case, spacing and punctuation. On a match the action " +
		"uses the stored record, which is never read out. A caller may ask for the one on file if there is exactly one. " +
		"A record that is dated in the future counts as too recent. A near miss of a recent record waits too."))
	t := newTable("Record", "What must match", "The one on file is called")
	for _, r := range v.Records {
		var compared, ignored []text
		for i, part := range r.Parts {
			if r.Compares(i) {
				compared = append(compared, code(part))
			} else {
				ignored = append(ignored, code(part))
			}
		}
		match := phrase("%%", allOf(compared), when(ignored != nil, phrase(", but not %", anyOf(ignored))))
		if len(r.Parts) == 1 {
			match = plain("All of it")
		}
		t.row(lines(code(r.Name), notes(&r.Notes)), match, quote(r.OnFile))
	}
	doc.table(t)
}
