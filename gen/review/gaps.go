package review

import (
	"slices"

	"disclosegen/guard"
	"disclosegen/guard/lockout"
	"disclosegen/guard/policy"
)

func (v *view) writeGaps(doc *document) {
	doc.paragraph(plain("These follow from the rules as they are written. To approve the rules is to accept them."))
	doc.list(slices.Concat(v.identityGaps(), v.factorGaps(), v.actionGaps())...)
	doc.add(heading{3, "Under any rules"})
	doc.list(
		gap("The language model can be wrong.", "It works out what a caller wants, and words the replies that are not fixed. "+
			"It can make things up, and what it says is not filtered. It cannot pass a check, or agree to a request that is read back.%",
			when(v.NameField() != nil, plain(" It can take an unusual answer to the name question for a yes."))),
		gap("A caller can ring again.", "A no closes only that call."),
		gap("What was said is kept.", "It stays in your agent's records, and in any recording, after the call has closed."),
		gap("Delays are only partly hidden.", "Your own systems may answer sooner for an identifier that nobody has."),
		gap("Your own systems are trusted.", "They judge the answers and date the records. They can vouch for a customer who has signed in. "+
			"If your own code leads a call, it must say each line and get the caller's agreement itself. Whatever else your team gives the agent is outside these rules."),
	)
}

func gap(lead, format string, values ...text) text {
	return phrase("% %", strong(plain(lead)), phrase(format, values...))
}

// gapIn is a gap that exists only if the things that it is about do.
func gapIn(things text, lead, format string, more ...text) text {
	return when(!things.empty(), gap(lead, format, append([]text{things}, more...)...))
}

func (v *view) identityGaps() []text {
	open := func(protective bool) text {
		return allOf(firstFew(present(each(v.actions, func(a *action) text {
			return when(a.Protective == protective && a.allows(v.callers.stranger.State, nil), a.named())
		})), actionsTitle))
	}
	gaps := []text{
		gapIn(open(true), "A stranger can make a protective request.", "That is one that only makes things safer. Anyone can ask for %, even after a no or a lockout. "+
			"It is done for the customer whose % they have.", v.pointers()),
		when(v.Protects(), gap("Protective requests can run out.", "Without a check, a call gets %%.", count(guard.MaxBlindTries, "request"), v.lookUpLimit())),
		gapIn(open(false), "Some requests need no check.", "Any caller can ask for %."),
	}
	if c := v.callers.informed; c != nil {
		gaps = append(gaps, gap("The identifier is no secret, yet it counts as a check.", "Whoever knows it gets all that caller % does. "+
			"The reply also shows who is a customer, to anyone who tries an identifier.", c.label()))
	}
	if c := v.callers.liar; c != nil {
		gaps = append(gaps,
			gap("The name question gives something away.", "Whoever holds the phone hears %, and learns that the number is a customer's. "+
				"So does whoever fakes the number%.", theField(v.NameField()), when(v.Stages[v.NameField().Speak].Unless != nil, plain(", if no condition catches that"))),
			when(len(v.newlyHeard(c))+len(v.newlyDone(c)) > 0, gap("A false yes is believed.", "Whoever says yes to that question gets all that caller % does.", c.label())))
	}
	return append(gaps, when(v.Handoff != nil, gap("Anyone can reach your staff.", "That includes a caller who has failed every check. These rules end there.")))
}

// lookUpLimit tells of the limit that outlasts a call. It counts only the protective requests that search records.
func (v *view) lookUpLimit() text {
	return when(slices.ContainsFunc(v.actions, func(a *action) bool { return a.Protective && a.SearchesRecords() }),
		phrase(", and a number or an identifier % in %. Someone else can use those up. The customer must then pass a check, or wait",
			count(lockout.MaxIdentifiers, "record look-up"), duration(lockout.NumberWindow)))
}

// factorsWhere names the factors, of those that can be tried, that pass a test.
func (v *view) factorsWhere(test func(*caller, *policy.Factor) bool) text {
	return anyOf(present(each(v.callers.knowing, func(c *caller) text { return when(test(c, c.factor()), theFactor(c.factor())) })))
}

func (v *view) factorGaps() []text {
	return []text{
		gapIn(v.factorsWhere(func(c *caller, f *policy.Factor) bool { return len(c.factors) == 1 && f.Sent }),
			"A sent code can be the only check.", "No other need come before %, so whoever receives the code passes."),
		gapIn(v.factorsWhere(func(c *caller, f *policy.Factor) bool { return c.opensFromAnyPhone() && !f.Sent }),
			"A known secret is enough.", "Whoever knows the identifier and can answer % passes, from any phone."),
		gapIn(v.factorsWhere(func(_ *caller, f *policy.Factor) bool { return f.Sent && f.SentTo == nil }),
			"A code may reach the wrong hands.", "The rules do not say where % is sent. If it goes to the calling phone, whoever holds that gets it."),
		gapIn(v.factorsWhere(v.goesToNewRecord),
			"A code may go to a new place.", "A record that was added minutes ago can receive %."),
		gapIn(v.factorsWhere(v.redirectable),
			"A wait can be sat out.", "A caller who has not passed % can change where it is sent. They can ring back when that record is old enough."),
		gapIn(v.factorsWhere(func(c *caller, _ *policy.Factor) bool { return c.opensFromAnyPhone() }),
			"A stranger can lock a customer out.", "Anyone with the identifier can fail % on purpose. The customer can then pass no check for %, or longer if it goes on.",
			duration(v.Lockout.Lasts)),
		gapIn(v.factorsWhere(func(_ *caller, f *policy.Factor) bool { return reachesModel(f) }),
			"A secret in free words is not private.", "The language model may see an answer to % once. It is then taken out of the model's history."),
	}
}

func (c *caller) opensFromAnyPhone() bool { return len(c.factors) == 1 && c.anyPhone }

// reachesModel reports whether a factor has an answer that the runtime cannot pick out of speech itself.
func reachesModel(f *policy.Factor) bool {
	return slices.ContainsFunc(f.Questions(), func(q *policy.Question) bool { return !q.Typed() })
}

// goesToNewRecord reports whether neither a cooling-off nor an unless keeps the factor's code from a record that was just added.
func (v *view) goesToNewRecord(_ *caller, f *policy.Factor) bool {
	return f.SentTo != nil && f.SentTo.CoolingOff == 0 && !slices.ContainsFunc(f.Unless, func(c *policy.Condition) bool {
		return policy.Scope{Policy: v.Policy}.Implies(justAdded(f.SentTo.Record), c.Test)
	})
}

// redirectable reports whether only a cooling-off keeps a weaker caller from receiving the factor's code.
func (v *view) redirectable(_ *caller, f *policy.Factor) bool {
	return f.SentTo != nil && f.SentTo.CoolingOff > 0 && slices.ContainsFunc(v.actions, func(a *action) bool {
		return slices.ContainsFunc(a.Inputs, func(in *policy.Input) bool {
			return a.saves(in) && in.Record == f.SentTo.Record && in.Provenance.Stated != nil && a.with(in, stated).Needs < f.Grants
		})
	})
}
