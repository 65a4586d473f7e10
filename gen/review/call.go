package review

import (
	"slices"

	"disclosegen/templates/guard/policy"
)

func (v *view) writeCall(doc *document) {
	tiers := each(v.Tiers, code)
	doc.paragraph(phrase("A call's % decides what the caller may hear. Its % is how sure the agent is of who is calling, "+
		"and decides what they may do. The tiers, weakest first, are %. A % is a security check, and your own systems, "+
		"not the language model, judge the answer.", strong("stage"), strong("tier"), allOf(tiers), strong("factor")))
	doc.add(v.diagram())
	doc.paragraph(phrase("A closed call hears nothing more about the customer, and can do nothing. A call also closes when it "+
		"has been idle for %, or if the caller claims to be a joint holder after saying yes or passing a factor.", duration(v.Idle)))

	doc.add(heading{3, "Stages"})
	doc.paragraph(plain("Reaching a stage reaches all before it."))
	stages := newTable("Stage", "Reached when", "Said on arrival")
	for _, stage := range v.Stages[1:] {
		arrival := lines(said(stage.Say), when(stage.Say == "", aside(plain("Nothing"))))
		stages.row(code(stage.Name), lines(v.reachedWhen(stage), notes(&stage.Notes)), arrival)
	}
	doc.table(stages)

	doc.add(heading{3, "Factors"})
	factors := newTable("Factor", "Rule", "The question")
	for _, f := range v.Factors {
		factors.row(code(f.Name), lines(v.factorRule(f), notes(&f.Notes)), said(f.Ask))
	}
	doc.table(factors)
	doc.paragraph(v.lockoutRule())
}

func (v *view) reachedWhen(stage *policy.Stage) text {
	switch {
	case stage.On == policy.OnVerification:
		return phrase("The call holds tier %.", code(v.Tiers[stage.Tier]))
	case v.NameField() == nil:
		return plain("A later stage is reached. With no name to ask about, the calling number counts for nothing.")
	case stage.On == policy.OnLookup:
		return plain("The calling number matches a customer.")
	case stage.Tier > 0:
		return phrase("The caller says that they are that customer. This grants tier %.", code(v.Tiers[stage.Tier]))
	}
	return plain("The caller says that they are that customer.")
}

func (v *view) factorRule(f *policy.Factor) text {
	grants := phrase("Grants tier %.", code(v.Tiers[f.Grants]))
	if f.PerAction {
		grants = phrase("Grants tier % to one request with its exact details, and is then spent. The call's own tier stays as it was.", code(v.Tiers[f.Grants]))
	}
	entry := plain("The answer is spoken.")
	if f.Digits > 0 {
		entry = phrase("The answer is % on the keypad.", count(f.Digits, "digit"))
	}
	return sentences(
		when(v.callers.passing(f) == nil, strong("No call can try it.")),
		grants,
		when(f.Needs > 0, phrase("The call must hold % first.", code(v.Tiers[f.Needs]))),
		when(f.Sent, destination(f.SentTo)),
		entry,
	)
}

func destination(to *policy.Destination) text {
	switch {
	case to == nil:
		return plain("A code is sent, to wherever your systems choose.")
	case to.CoolingOff == 0:
		return phrase("A code is sent, only to the % on file.", code(to.Record))
	}
	return phrase("A code is sent, only to the % that has been on file for at least %.", code(to.Record), duration(to.CoolingOff))
}

func (v *view) lockoutRule() text {
	sends := slices.ContainsFunc(v.Factors, func(f *policy.Factor) bool { return f.Sent })
	return sentences(
		phrase("After % to one factor the call closes, and the customer is locked for %. Wrong answers count across calls, and each lock in a row is twice as long, up to a day.",
			count(v.Lockout.Attempts, "wrong answer"), duration(v.Lockout.Lasts)),
		when(sends, phrase("A factor stops sending after % in that time.", count(v.Lockout.Sends, "unanswered code"))),
	)
}
