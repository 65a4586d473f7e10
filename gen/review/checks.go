package review

import (
	"slices"
	"time"

	"disclosegen/guard/compare"
	"disclosegen/guard/lockout"
	"disclosegen/guard/policy"
	"disclosegen/spec/reach"
)

func (v *view) writeChecks(doc *document) {
	doc.paragraph(sentences(
		phrase("Your own systems judge each answer%.", when(v.Compares(), plain(", except those that the agent compares with your records"))),
		claim("model-cannot-pass", "The language model cannot pass a check for a caller.")))
	t := newTable("Check", "Rule", "The agent asks")
	t.class = "checks"
	if name := v.NameField(); name != nil {
		t.row(tagged("name question", plain("Is this the customer?")), lines(
			sentences(claim("name-asked", "Asked if the call comes from a customer's phone. After a no, the agent stops discussing the account."),
				claim("joint-holder", "A caller who says that they are a joint holder starts again, as if from another phone. "+
					"They must give %, and pass the checks of the customer who is found that way.", v.identifier)),
			v.unless("number-ignored", "the calling number counts for nothing", v.lookupConditions()),
		), v.said(v.Script[policy.LineConfirm]))
	}
	t.row(tagged("identifier", capital(v.identifier)), lines(
		when(v.Identifier.Grants == 0, claim("identifier-earns-nothing", "It says who the caller claims to be, and proves nothing. The reply is the same whether or not there is such a customer.")),
		when(v.Identifier.Grants > 0, claim("identifier-is-a-check", "Finding the customer counts as a check. Finding nobody counts as a wrong answer on that call.")),
		when(v.Identifier.Compared(), claim("found-by-name", "The agent picks the customer from those whom your systems list, and allows for mishearing. "+
			"Someone who is nearly right can name a customer. If several customers match, nobody is found.")),
		notes(&v.Identifier.Notes),
	), v.questions(v.IdentifierQuestions()))
	for _, f := range v.Factors {
		barred := "nobody can pass this check, though the agent still asks for it"
		if f.Sent {
			barred = "no code is sent and nobody can pass this check, though the agent still asks for it"
		}
		rule := lines(v.factorRule(f), notes(&f.Notes), v.unless("factor-barred", barred, f.Unless))
		t.row(tagged("check "+f.Name, title(factorLabel(f))), rule, lines(when(f.Of != nil, v.said(f.Ask)), v.questions(f.Questions())))
	}
	doc.table(t)
	doc.list(v.closingRules()...)
	v.writeRoles(doc)
}

// lookupConditions returns those under which the customer's number matches nobody.
func (v *view) lookupConditions() []*policy.Condition {
	if name := v.NameField(); name != nil {
		return slices.Concat(v.Stages[name.Speak].Unless, name.Unless)
	}
	return nil
}

func (v *view) questions(all []*policy.Question) text {
	return lines(each(all, func(q *policy.Question) text { return lines(v.said(q.Ask), notes(&q.Notes)) })...)
}

func (v *view) canTry(f *policy.Factor) bool {
	return slices.ContainsFunc(v.states, func(s reach.State) bool { return s.MayTry(f) })
}

func (v *view) factorRule(f *policy.Factor) text {
	return sentences(
		when(!v.canTry(f), strong(claim("untried", "No call can try it."))),
		when(f.Needs > 0, claim("comes-after", "Before it is asked, the caller must %.", v.stepsWorded(v.doing, func(s reach.State) bool { return s.Tier >= f.Needs }))),
		when(f.Sent, sentTo(f.SentTo)),
		when(f.PerAction, claim("approves-one", "It approves one request with its exact details, and cannot be used again.")),
		when(f.PerAction && f.Needs < v.FirstVerifiedTier(), claim("stays-tied", "The caller counts as the customer for the rest of the call.")),
		when(f.Of != nil, claim("questions", "The caller must answer % of the %. They count as one attempt, and the caller is never told which was wrong.",
			number(f.Needed()), count(len(f.Of), "question"))),
		when(f.Compared(), v.tolerance(f)),
		when(f.Of == nil && f.Digits > 0, claim("keyed-answer", "The answer is %, said or keyed in.", count(f.Digits, "digit"))),
		when(f.Of == nil && f.Digits == 0, claim("spoken-answer", "The answer is spoken, as %.", kind(f.Form))),
	)
}

// tolerance says what a caller gains because the runtime allows for mishearing.
func (v *view) tolerance(f *policy.Factor) text {
	return sentences(
		plain("The agent compares each answer with your records, and allows for mishearing."),
		when(asksFor(f, policy.TypePostcode, policy.TypeCode), claim("one-slip", "A spoken postcode or code may have one character wrong, or two that sound alike.")),
		when(asksFor(f, policy.TypeName), claim("sounds-alike", "A name need only sound like the one on file.")),
		claim("values-tried", "An answer may have been misheard, so the agent tries up to % readings of it. A caller can therefore test up to % guesses at one question before the lock-out.", number(compare.MaxValues), number(compare.MaxValues*v.Lockout.Attempts)),
		when(v.Lockout.Attempts > 1, claim("match-kept", "An answer that has matched is kept for the call's later attempts.")),
	)
}

func asksFor(f *policy.Factor, types ...policy.Type) bool {
	return slices.ContainsFunc(f.Of, func(q *policy.Question) bool { return slices.Contains(types, q.Type) })
}

func sentTo(to *policy.Destination) text {
	switch {
	case to == nil:
		return claim("sent-anywhere", "A code is sent, to wherever your systems choose.")
	case to.CoolingOff == 0:
		return claim("sent-to-record", "A code is sent, only to % on file.", aRecord(to.Record))
	}
	return claim("sent-to-record", "A code is sent, only to % that has been on file for at least %.", aRecord(to.Record), duration(to.CoolingOff))
}

func (v *view) closingRules() []text {
	wrong, lasts := count(v.Lockout.Attempts, "wrong answer"), duration(v.Lockout.Lasts)
	return []text{
		sentences(
			claim("closes", "The agent stops discussing the account after % to one check, after % with no activity, or if the caller says that they are someone else.", wrong, duration(v.Idle)),
			claim("closed", "For the rest of that call it says nothing more about the customer, and takes no request%.",
				when(v.Protects(), claim("but-protective", " except one that is meant to protect the customer")))),
		when(len(v.Factors) > 0, sentences(
			claim("locks", "After % to one check, the customer is locked out for %, and can pass no check.", wrong, lasts),
			when(v.NameField() != nil, claim("locked-says-yes", "Meanwhile, a caller who rings again from the customer's phone and says yes still gets whatever needs no check.")),
			when(v.Lockout.Attempts > 1, claim("locks-across-calls", "Wrong answers on separate calls count together if they are less than % apart.", lasts)),
			when(v.Lockout.Lasts < 24*time.Hour, claim("lock-doubles", "Each further lock-out lasts twice as long, up to a day.")),
			claim("locked-for-good", "After % in a row to one check, over any number of calls, only your staff can unlock the customer.", count(lockout.MaxStreak, "wrong answer")))),
		when(slices.ContainsFunc(v.Factors, func(f *policy.Factor) bool { return f.Sent }),
			claim("sends", "Once the agent has sent % for one check without getting a right answer, it sends no more for %.", count(v.Lockout.Sends, "code"), lasts)),
		claim("number-limit", "Callers from one phone number may try to look up at most % in %. "+
			"A try counts even if it finds nobody, but not if the caller then passes a check. A withheld number has no such limit.", count(lockout.MaxIdentifiers, "customer"), duration(lockout.NumberWindow)),
	}
}

func (v *view) writeRoles(doc *document) {
	t := newTable("Role", "Who that is")
	for _, r := range v.Roles {
		t.row(title(roleLabel(r)), notes(&r.Notes))
	}
	doc.titledTable("Acting for someone else", sentences(
		claim("acting", "The caller first passes a check on their own account. Your systems then list whom they may act for. Wrong answers count against the caller."),
		claim("limits-by-subject", "Where a rule has a condition or a limit, it looks at the other person's account, not the caller's.")), t)
}
