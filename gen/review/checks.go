package review

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"disclosegen/guard/lockout"
	"disclosegen/guard/policy"
)

func (v *view) writeChecks(doc *document) {
	doc.paragraph(plain("Your own systems judge each answer. The language model cannot pass a check for a caller."))
	t := newTable("Check", "Rule", "The agent asks")
	t.class = "checks"
	if name := v.NameField(); name != nil {
		t.row(plain("Name question"), lines(
			plain("Asked if the calling number is a customer's. A no closes the call."),
			v.unless("The number counts for nothing", slices.Concat(v.Stages[name.Speak].Unless, name.Unless)),
		), v.said(v.Script[policy.LineConfirm]))
	}
	t.row(plain("Identifier"), lines(
		when(v.Identifier.Grants == 0, plain("Says who the caller claims to be, and earns nothing. One that nobody has gets the same reply.")),
		when(v.Identifier.Grants > 0, plain("Finding the customer counts as a check. A miss counts as a wrong answer on that call.")),
		notes(&v.Identifier.Notes),
	), v.questions(v.IdentifierQuestions()))
	for _, f := range v.Factors {
		rule := lines(v.factorRule(f), notes(&f.Notes), v.unless("It is asked, but nothing is sent and no answer passes,", f.Unless))
		t.row(title(factorLabel(f)), rule, lines(when(f.Of != nil, v.said(f.Ask)), v.questions(f.Questions())))
	}
	doc.table(t)
	doc.list(v.closingRules()...)
	v.writeStages(doc)
	v.writeRoles(doc)
	if h := v.Handoff; h != nil {
		doc.add(heading{3, "Reaching a person"})
		doc.paragraph(phrase("A caller who asks for a person, is locked out or cannot answer is put through to %. The agent says % "+
			"Your systems are first told what the caller has passed, and what was and was not done. A closed call is handed over as unchecked.",
			plain(h.To), v.said(cmp.Or(h.Say, policy.Text(v.Words.PuttingThrough)))))
		doc.paragraph(notes(&h.Notes))
	}
}

func (v *view) questions(all []*policy.Question) text {
	return lines(each(all, func(q *policy.Question) text { return lines(v.said(q.Ask), notes(&q.Notes)) })...)
}

func (v *view) factorRule(f *policy.Factor) text {
	return sentences(
		when(!slices.ContainsFunc(v.callers.knowing, func(c *caller) bool { return c.factor() == f }), strong(plain("No call can try it."))),
		when(f.Needs > 0, phrase("It comes only after %.", v.toTier[f.Needs])),
		when(f.Sent, destination(f.SentTo)),
		when(f.PerAction, plain("It approves one request with its exact details, and is then spent.")),
		when(f.PerAction && f.Needs < v.FirstVerifiedTier(), plain("The call stays tied to the customer after that.")),
		when(f.Of != nil, phrase("The caller must answer % of the %. They count as one attempt, and the caller is never told which was wrong.",
			plain(strconv.Itoa(f.Needed())), count(len(f.Of), "question"))),
		when(f.Of == nil && f.Digits > 0, phrase("The answer is %, said or keyed in.", count(f.Digits, "digit"))),
		when(f.Of == nil && f.Digits == 0, phrase("The answer is spoken, as %.", kind(f.Form))),
	)
}

func destination(to *policy.Destination) text {
	switch {
	case to == nil:
		return plain("A code is sent, to wherever your systems choose.")
	case to.CoolingOff == 0:
		return phrase("A code is sent, only to % on file.", the(recordLabel(to.Record)))
	}
	return phrase("A code is sent, only to % that has been on file for at least %.", the(recordLabel(to.Record)), duration(to.CoolingOff))
}

func (v *view) closingRules() []text {
	wrong, sends := count(v.Lockout.Attempts, "wrong answer"), slices.ContainsFunc(v.Factors, func(f *policy.Factor) bool { return f.Sent })
	return []text{
		phrase("A call closes after % to one check, or % idle. It also closes when the caller says that they are someone else.", wrong, duration(v.Idle)),
		phrase("A closed call hears nothing more about the customer. It can do nothing%.", when(v.Protects(), plain(" but make a protective request"))),
		when(len(v.Factors) > 0, phrase("After % to one check%, the customer is locked for %.% After % in a row to one check, only your staff can unlock them.",
			wrong, when(v.Lockout.Attempts > 1, phrase(", on one call or several and less than % apart", duration(v.Lockout.Lasts))), duration(v.Lockout.Lasts),
			when(v.Lockout.Lasts < 24*time.Hour, plain(" Each lock in a row is twice as long, up to a day.")),
			count(lockout.MaxStreak, "wrong answer"))),
		when(sends, phrase("After % for one check, no more are sent for %.", count(v.Lockout.Sends, "unanswered code"), duration(v.Lockout.Lasts))),
		phrase("One calling number may try % in %. A withheld number has no such limit.", count(lockout.MaxIdentifiers, "identifier"), duration(lockout.NumberWindow)),
	}
}

func (v *view) writeStages(doc *document) {
	t := newTable("When", "The agent says")
	for i, stage := range v.Stages {
		notice := lines(phrase("% %", strong(plain("Notice:")), v.said(stage.Notice)),
			aside(plain("It is said in full, and again until it has been heard. The call gets no further until then.")))
		says, why := lines(when(stage.Notice != "", notice), v.said(stage.Say)), notes(&stage.Notes)
		if !says.empty() || !why.empty() {
			t.row(lines(v.from(policy.StageID(i)), why), lines(says, when(says.empty(), aside(plain("Nothing fixed")))))
		}
	}
	doc.titledTable("Notices and greetings", text{}, t)
}

func (v *view) writeRoles(doc *document) {
	t := newTable("Role", "Who that is")
	for _, r := range v.Roles {
		t.row(title(roleLabel(r)), notes(&r.Notes))
	}
	doc.titledTable("Acting for someone else", plain("The caller first passes a check as themself. Your systems then list whom they may act for. "+
		"Checks and locks go by the caller. Conditions and limits go by the person acted for."), t)
}
