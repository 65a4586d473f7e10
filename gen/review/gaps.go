package review

import (
	"slices"
)

func (v *view) writeGaps(doc *document) {
	doc.paragraph(plain("These follow from the rules as they are written. To approve the spec is to accept them."))
	doc.list(slices.Concat(v.identityGaps(), v.factorGaps(), v.actionGaps(), v.storageGaps())...)
	doc.add(heading{3, "Limits of any spec"})
	doc.list(
		gap("The language model can be wrong.", "It decides whether an answer was a yes, and it can make things up. "+
			"Values are kept from it until they are earned, but what it says is not filtered."),
		gap("A caller can ring again.", "A no closes only that call, and the next one starts afresh."),
		gap("What was said is kept.", "It stays in the agent's conversation store after the call has closed."),
		gap("Delays are not hidden.", "How long an answer takes may hint at what was looked up."),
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
			if a.allows(c.standing, nil) && (c.base == nil || !a.allows(c.base.standing, nil)) {
				links = append(links, a.link())
			}
		}
		return allOf(firstFew(links, actionsTitle))
	}
	hears, does, open, name := heard(liar), done(liar), done(stranger), heard(honest)
	lie := allOf(present([]text{when(!hears.empty(), phrase("hears %", hears)), when(!does.empty(), phrase("can use %", does))}))
	return []text{
		when(!lie.empty(), gap("A false yes is believed.", "Whoever calls from the customer's number and says yes %.", lie)),
		when(!name.empty(), gap("The opening question gives something away.",
			"Whoever holds the phone, or fakes its number, hears % and learns that the number is a customer's.", name)),
		when(!open.empty(), gap("Some actions need no identity.", "Any caller can use %.", open)),
	}
}

func (v *view) factorGaps() []text {
	var alone, codeAlone, unplaced, fresh, spoken, guessable []text
	for _, c := range v.callers.knowing {
		f := c.factor()
		name, first := factorName(f), len(c.factors) == 1
		alone = append(alone, when(first && c.anyPhone && !f.Sent, name))
		guessable = append(guessable, when(first && c.anyPhone, name))
		codeAlone = append(codeAlone, when(first && f.Sent, name))
		unplaced = append(unplaced, when(!first && f.Sent && f.SentTo == nil, name))
		fresh = append(fresh, when(f.SentTo != nil && f.SentTo.CoolingOff == 0, name))
		spoken = append(spoken, when(f.Digits == 0, name))
	}
	about := func(factors []text, lead, format string, more ...text) text {
		factors = present(factors)
		return when(len(factors) > 0, gap(lead, format, append([]text{anyOf(factors)}, more...)...))
	}
	return []text{
		about(codeAlone, "A sent code is the only check.", "No other factor comes before %, so whoever receives the code passes, even on a stolen phone."),
		about(alone, "A known secret is enough.", "Anyone who learns the customer's identifier and % passes, from any phone."),
		about(unplaced, "A code may go to the wrong hands.", "The spec does not say where % is sent. If it goes to the calling phone, it is no obstacle to whoever holds that."),
		about(fresh, "A code may go to a new place.", "The record that % is sent to need not be of any age."),
		about(guessable, "A stranger can lock a customer out.", "Anyone with the identifier can fail % on purpose: after %, the customer cannot pass a factor for %.",
			count(v.Lockout.Attempts, "wrong answer"), duration(v.Lockout.Lasts)),
		about(spoken, "A spoken answer is overheard.", "The language model sees the answer to % once, and the conversation store keeps it."),
	}
}

func (v *view) storageGaps() []text {
	var masked, reworded []text
	for _, f := range v.Fields {
		if f.Masked && f.Memory != v.Never {
			masked = append(masked, fieldName(f))
		}
	}
	for _, r := range v.Responses {
		if r.Rephrase {
			reworded = append(reworded, code(r.Name))
		}
	}
	return []text{
		when(masked != nil, gap("Masking hides a value only from the language model.", "The agent's memory holds the real %.", allOf(firstFew(masked, fieldsTitle)))),
		when(reworded != nil, gap("Some wording is not fixed.", "The language model may reword %.", allOf(firstFew(reworded, scriptTitle)))),
	}
}
