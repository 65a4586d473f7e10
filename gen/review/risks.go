package review

import (
	"slices"

	"disclosegen/guard/compare"
	"disclosegen/guard/lockout"
	"disclosegen/guard/policy"
	"disclosegen/spec/reach"
)

// risk is something that this spec's rules still allow.
type risk struct {
	text
	actions []*action // The annex links each of these back to the risk.
}

// findRisks returns those that apply, worst first. The worst let the wrong person do what cannot be undone, or
// take over an account. Then come those that let them hear or learn something, and last those that are a nuisance.
func (v *view) findRisks() []risk {
	return slices.DeleteFunc([]risk{
		v.unchecked("unchecked-irreversible", true),
		v.avoidableWait(),
		v.codeToNewRecord(),
		v.newRecordTrusted(),
		v.codeRedirected(),
		v.codeIsEnough(),
		v.codeGoesAnywhere(),
		v.noEmergencyLine(),
		v.secretIsEnough(),
		v.nearlyRight(),
		v.splittableLimit(),
		v.identifierIsEnough(),
		v.phoneIsEnough(),
		v.unchecked("unchecked", false),
		v.quoteProbes(),
		v.inferableField(),
		v.testableRecord(),
		v.secretReachesModel(),
		v.rewordedRequest(),
		v.repeatableMax(),
		v.lockOut(),
		v.protectiveRequest(),
		v.protectiveTriesRunOut(),
		v.unmarkedRequest(),
		v.staff(),
	}, risk.empty)
}

func (v *view) writeRisks(doc *document) {
	if len(v.risks) > 0 {
		doc.paragraph(plain("These follow from the rules as they are written. The worst come first."))
		doc.add(list{items: each(v.risks, func(r risk) text { return r.text }), numbered: true})
	}
	trusted := present([]text{
		when(len(v.Factors) > 0, plain("Your code can let a caller skip the checks, such as one who has signed in to your app.")),
		when(slices.ContainsFunc(v.Actions, (*policy.Action).SearchesRecords), plain("Whatever is on file is believed, however it got there.")),
		plain("If your team gives the agent other tools or data, these rules do not cover them."),
	})
	doc.paragraph(plain("These risks remain whatever the rules are:"))
	doc.list(
		sentences(strong(plain("The language model can be wrong.")),
			plain("It is the AI that works out what a caller wants and words some replies. It can make things up. It cannot pass a check, or agree to a request that is read back."),
			when(v.NameField() != nil, claim("model-reads-yes", "When a caller is asked if they are the customer, it may mistake an unclear answer for a yes."))),
		sentences(strong(plain("Your own systems and code are trusted.")), sentences(trusted...)),
		sentences(strong(plain("What was said is kept,")), plain("in your agent's transcripts and in any recording.")),
	)
}

// newRisk puts the finding in bold before its explanation. It is empty unless it applies.
func newRisk(applies bool, id string, finding text, explanation ...text) risk {
	return risk{text: when(applies, tagged(id, sentences(strong(capital(finding)), sentences(explanation...))))}
}

// factorRisk is about the factors, of those that can be tried, that pass a test. The finding has a % for their names.
func (v *view) factorRisk(id string, test func(*policy.Factor) bool, finding string, explanation ...text) risk {
	names := present(each(v.Factors, func(f *policy.Factor) text { return when(v.canTry(f) && test(f), theFactor(f)) }))
	return newRisk(len(names) > 0, id, phrase(finding, anyOf(names)), append(explanation, checksSection.mark())...)
}

// byFactorAlone returns the ways that need one factor and no other.
func (v *view) byFactorAlone(f *policy.Factor) []*way {
	return easiest(v.ways, func(w *way) bool { return slices.Equal(w.factors(), []reach.Step{passes(f)}) })
}

func (v *view) codeToNewRecord() risk {
	return v.factorRisk("code-to-new-record", v.goesToNewRecord, "% can go to contact details that were changed minutes ago.",
		plain("Whoever can change those details receives the code."))
}

func (v *view) codeIsEnough() risk {
	return v.factorRisk("code-is-enough", func(f *policy.Factor) bool { return f.Sent && v.byFactorAlone(f) != nil },
		"whoever receives % is taken for the customer.", plain("No secret is asked for first."))
}

func (v *view) codeGoesAnywhere() risk {
	return v.factorRisk("code-goes-anywhere", func(f *policy.Factor) bool { return f.Sent && f.SentTo == nil },
		"a thief may receive %.", plain("The rules leave it to your systems where that is sent. If it goes to the customer's phone, whoever holds the phone gets it."))
}

func (v *view) secretIsEnough() risk {
	isEnough := func(f *policy.Factor) bool { return !f.Sent && v.byFactorAlone(f) != nil }
	var tries []text
	var triers []string
	for _, f := range v.Factors {
		var neededFirst [][]reach.Step
		for _, w := range v.byFactorAlone(f) {
			neededFirst = append(neededFirst, w.needs[:len(w.needs)-1])
		}
		if who := v.whoHas(neededFirst); isEnough(f) {
			tries, triers = append(tries, claim("can-try", "% can try %.", capital(who), theFactor(f))), append(triers, who.String())
		}
	}
	if len(slices.Compact(triers)) == 1 {
		tries = []text{claim("can-try", "% can try.", tries[0].values[0])}
	}
	return v.factorRisk("secret-is-enough", isEnough, "a relative or a thief who knows enough to pass % is taken for the customer.", tries...)
}

func (v *view) nearlyRight() risk {
	isLoose := func(f *policy.Factor) bool {
		return f.Compared() && asksFor(f, policy.TypePostcode, policy.TypeCode, policy.TypeName)
	}
	tries := phrase("The agent allows for mishearing, so each attempt can try % values for each answer.", number(compare.MaxValues))
	return risk{text: sentences(
		v.factorRisk("nearly-right", isLoose, "someone who is only nearly right can pass %.", tries).text,
		v.factorRisk("several-guesses", func(f *policy.Factor) bool { return f.Compared() && !isLoose(f) }, "a guesser gets extra tries at %.", tries).text,
	)}
}

func (v *view) secretReachesModel() risk {
	return v.factorRisk("secret-reaches-model", reachesModel, "the language model (the agent's AI) may see what a caller gives for %.",
		claim("secret-rewritten", "It is never shown an answer a second time. A recording of the call can still hold it."))
}

// heardOnlyWith names what a caller hears for having one thing, and would not hear without it.
func (v *view) heardOnlyWith(step reach.Step) text {
	i := slices.IndexFunc(v.ways, func(w *way) bool { return slices.Equal(w.needs, []reach.Step{step}) })
	if i < 0 {
		return text{}
	}
	var heard []text
	for _, g := range besides(v.heardIn(v.ways[i].best), v.callers[0].hears) {
		if g.id != "earlier" {
			heard = append(heard, tagged(g.id, g.what))
		}
	}
	return when(heard != nil, phrase(", and can hear: %", allOf(firstFew(heard, mostInRisk, fieldsSection))))
}

func (v *view) identifierIsEnough() risk {
	return newRisk(v.Identifier.Grants > 0, "identifier-is-enough",
		phrase("anyone with % learns that the account exists%.", v.identifier, v.heardOnlyWith(hasIdentifier)),
		plain("It is no secret, yet it counts as a check."), checksSection.mark())
}

func (v *view) phoneIsEnough() risk {
	name := v.NameField()
	if name == nil {
		return risk{}
	}
	return newRisk(true, "phone-is-enough",
		phrase("anyone with the customer's phone learns that its owner has an account with you%.", v.heardOnlyWith(hasPhone)),
		claim("name-before-answer", "They hear % before they answer anything.", theField(name)),
		claim("ring-again", "Asked if they are the customer, they need only say yes. If they say no, they can ring again."),
		claim("faked-number", "A faked caller ID works as well%.", v.unlessCaught()),
	)
}

func (v *view) unlessCaught() text {
	return when(v.lookupConditions() != nil, claim("fake-caught", ", unless the check in % catches it", checksSection.link()))
}

func (v *view) lockOut() risk {
	ways := easiest(v.ways, func(w *way) bool { return w.canLock })
	return newRisk(ways != nil, "lock-out", phrase("% can lock the customer out of phone checks for %.", v.who(ways), duration(v.Lockout.Lasts)),
		phrase("It takes % to a check. If they keep on, the lock-out grows, until only your staff can lift it.", count(v.Lockout.Attempts, "wrong answer")), checksSection.mark())
}

func (v *view) protectiveTriesRunOut() risk {
	return v.actionRisk("tries-run-out", func(a *action) []finding {
		return a.findIf(a.Protective && a.SearchesRecords(), text{}, text{})
	}, "someone else can use up the customer's tries to {requests}.",
		claim("tries-per-hour", "Without a check, each calling number gets % tries in %. Withheld numbers share that many for one customer. After that, the customer must pass a check, or wait.", number(lockout.MaxIdentifiers), duration(lockout.NumberWindow)))
}

func (v *view) noEmergencyLine() risk {
	return newRisk(v.Exit(policy.ExitEmergency) == nil, "no-emergency-line", plain("the agent has no built-in reply for a caller whose life is in danger."),
		plain("The rules turn it off."), exitsSection.mark())
}

func (v *view) staff() risk {
	return newRisk(v.Handoff != nil, "staff", plain("anyone can reach your staff, even after failing every check."),
		plain("These rules do not cover what your staff then say or do."), exitsSection.mark())
}

func reachesModel(f *policy.Factor) bool {
	return slices.ContainsFunc(f.Questions(), (*policy.Question).ReachesModel)
}

// goesToNewRecord reports whether neither a cooling-off nor an unless keeps the factor's code from a record that was just added.
func (v *view) goesToNewRecord(f *policy.Factor) bool {
	return f.SentTo != nil && f.SentTo.CoolingOff == 0 && !slices.ContainsFunc(f.Unless, func(c *policy.Condition) bool {
		return policy.Scope{Policy: v.Policy}.Implies(reach.JustAdded(f.SentTo.Record), c.Test)
	})
}
