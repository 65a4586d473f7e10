package review

import (
	"slices"

	"disclosegen/templates/guard/policy"
)

func (v *view) writeGaps(doc *document) {
	doc.paragraph(plain("These follow from the rules as they are written. To approve the spec is to accept them."))
	doc.list(slices.Concat(v.identityGaps(), v.factorGaps(), v.actionGaps(), v.lesserGaps())...)
	doc.add(heading{3, "Limits of any spec"})
	doc.list(
		gap("The language model can be wrong.", "It decides whether an answer was a yes, and it can make things up. "+
			"Values are kept from it until they are earned, but what it says is not filtered."),
		gap("A caller can ring again.", "A no closes only that call, and the next one starts afresh."),
		gap("What was said is kept.", "It stays in the agent's conversation store after the call has closed."),
		gap("Delays are only partly hidden.", "A skipped check takes as long as a real one, but your own lookups may be quicker for an unknown identifier."),
		gap("Your own systems are trusted.", "They judge the factors, date the records, and can start a call at any tier for a customer who has "+
			"signed in. Whatever else your team gives the agent is outside these rules."),
	)
}

func gap(lead, format string, values ...text) text {
	return phrase("% %", strong(lead), phrase(format, values...))
}

func (v *view) identityGaps() []text {
	stranger, honest, liar := v.callers.stranger, v.callers.honest, v.callers.liar
	heard := func(c *caller) text { return allOf(firstFew(each(v.newlyHeard(c), fieldName), fieldsTitle)) }
	done := func(c *caller) text {
		var links []text
		for _, a := range v.actions {
			if a.allows(c.access, nil) && (c.base == nil || !a.allows(c.base.access, nil)) {
				links = append(links, a.link())
			}
		}
		return allOf(firstFew(links, actionsTitle))
	}
	hears, does := heard(liar), done(liar)
	lie := joined(present([]text{when(!hears.empty(), phrase("hears %", hears)), when(!does.empty(), phrase("can use %", does))}), "", ", and ")
	return []text{
		gapIn(lie, "A false yes is believed.", "Whoever calls from the customer's number and says yes %."),
		gapIn(heard(honest), "The opening question gives something away.",
			"Whoever holds the phone, or fakes its number, hears % and learns that the number is a customer's."),
		gapIn(done(stranger), "Some actions need no identity.", "Any caller can use %."),
	}
}

// factorsWhere names the factors, of those that can be tried, that pass a test.
func (v *view) factorsWhere(test func(*caller, *policy.Factor) bool) text {
	return anyOf(present(each(v.callers.knowing, func(c *caller) text { return when(test(c, c.factor()), factorName(c.factor())) })))
}

// gapIn is a gap that exists only if the things that it is about do.
func gapIn(things text, lead, format string, more ...text) text {
	return when(!things.empty(), gap(lead, format, append([]text{things}, more...)...))
}

func (v *view) factorGaps() []text {
	return []text{
		gapIn(v.factorsWhere(func(c *caller, f *policy.Factor) bool { return len(c.factors) == 1 && f.Sent }),
			"A sent code can be the only check.", "No other factor need come before %, so whoever receives the code passes."),
		gapIn(v.factorsWhere(func(c *caller, f *policy.Factor) bool { return c.opensFromAnyPhone() && !f.Sent }),
			"A known secret is enough.", "Whoever knows the answer to % needs only the customer's identifier, and can call from any phone."),
		gapIn(v.factorsWhere(func(_ *caller, f *policy.Factor) bool { return f.Sent && f.SentTo == nil }),
			"A code may reach the wrong hands.", "The spec does not say where % is sent. If it goes to the calling phone, it is no obstacle to whoever holds that."),
		gapIn(v.factorsWhere(func(_ *caller, f *policy.Factor) bool { return f.SentTo != nil && f.SentTo.CoolingOff == 0 }),
			"A code may go to a new place.", "With no cooling-off, % can be sent to a record that was added minutes ago."),
		gapIn(v.factorsWhere(v.redirectable),
			"A cooling-off can be waited out.", "A caller who has not passed % can change where it is sent, and then call back when the record is old enough."),
	}
}

// redirectable reports whether only a cooling-off keeps a weaker caller from receiving the factor's code.
func (v *view) redirectable(_ *caller, f *policy.Factor) bool {
	return f.SentTo != nil && f.SentTo.CoolingOff > 0 && slices.ContainsFunc(v.actions, func(a *action) bool {
		return slices.ContainsFunc(a.Inputs, func(in *policy.Input) bool {
			return a.saves(in) && in.Record == f.SentTo.Record && in.Provenance.Stated != nil && a.with(in, stated).Needs < f.Grants
		})
	})
}

func (c *caller) opensFromAnyPhone() bool { return len(c.factors) == 1 && c.anyPhone }

func (v *view) lesserGaps() []text {
	masked := each(v.Fields, func(f *policy.Field) text { return when(f.Masked && f.Memory != policy.Never, fieldName(f)) })
	responses := each(v.Responses, func(r *policy.Response) text { return when(r.Rephrase, code(r.Name)) })
	results := each(v.actions, func(a *action) text { return when(a.leavesReturnsToModel(), phrase("what % gives back", a.link())) })
	return []text{
		gapIn(v.factorsWhere(func(c *caller, _ *policy.Factor) bool { return c.opensFromAnyPhone() }),
			"A stranger can lock a customer out.", "Anyone with the identifier can fail % on purpose. After %, the customer can pass no factor for %, and for longer if it happens again.",
			count(v.Lockout.Attempts, "wrong answer"), duration(v.Lockout.Lasts)),
		gapIn(v.factorsWhere(func(_ *caller, f *policy.Factor) bool { return f.Digits == 0 }),
			"A spoken answer is not private.", "The language model sees the answer to % once, and the conversation store keeps it."),
		gapIn(allOf(firstFew(present(masked), fieldsTitle)),
			"Masking hides a value only from the language model.", "The agent's memory holds the real %."),
		gapIn(allOf(slices.Concat(firstFew(present(responses), scriptTitle), firstFew(present(results), actionsTitle))),
			"Some wording is not fixed.", "The language model may reword %."),
	}
}

// leavesReturnsToModel reports whether the action gives back something that its ok line does not say.
func (a *action) leavesReturnsToModel() bool {
	said := a.Say[policy.LineOK].Placeholders()
	return slices.ContainsFunc(a.Returns, func(r *policy.Return) bool { return !slices.Contains(said, r.Name) })
}
