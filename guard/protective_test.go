package guard_test

import (
	"fmt"
	"testing"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/lockout"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/internal/test/spectest"
)

var (
	noted        = reply{Result: guard.ResultNoted}
	wrongAnswers = policy.Answers{"postcode": "LS1 1AA", "joined": "2001-01-20"}
)

const thisNumber = "the account that goes with this phone number?"

func (c *clinic) lockPat() *steps {
	s := c.begin(patNumber, attested)
	s.answer(policy.AnswerYes)
	s.questions(wrongAnswers)
	want(c.t, s.questions(wrongAnswers), reply{Result: guard.ResultLockedOut})
	return s
}

func TestAProtectiveActionWorksAfterANoAndDuringALockout(t *testing.T) {
	c := newClinic(t)
	s := c.begin(patNumber, attested)
	s.answer(policy.AnswerNo)
	want(t, s.act("block_card", "card", "9931"), reply{Result: guard.ResultNoted, Closed: true})
	want(t, c.lockPat().act("stop_contact"), noted)
	c.ring(patNumber, attested).says("No.").asks(tool("block_card")).hears(thisNumber).says("Yes.").hears("Which card?").says("4417").hears("If those details match")
	c.hasDone("block_card for pat 9931", "stop_contact for pat", "block_card for pat 4417")
}

func TestAProtectiveRequestWithNoRecordSpeaksOfNoMatch(t *testing.T) {
	newClinic(t).ring("+15550999", nil).asks(tool("stop_contact")).hears("I've taken that down.")
	own := newClinic(t, "actions: {", `script: noted: "Duly noted."`+"\nactions: {")
	own.ring("+15550999", nil).asks(tool("stop_contact")).hears("Duly noted.")
}

func TestSomeoneOnABorrowedPhoneIsAskedWhoseRecordItIs(t *testing.T) {
	c := newClinic(t)
	borrowed := func(card string) *phone {
		return c.ring(patNumber, attested).says("No.").asks(tool("block_card", "card", card)).hears(thisNumber)
	}
	borrowed("5120").says("No.").hears("Your surname?").asks(tool(talk.ToolIdentify, "surname", "Smith", "born", "2020-07-21"))
	borrowed("9931").says("I don't know").asks(tool("block_card", "card", "4417")).hears("If those details match")
	c.hasDone("block_card for kim 5120", "block_card for pat 9931", "block_card for pat 4417")
}

func TestAnIdentifierThatComesTooLateForAProtectiveRequestIsNotDroppedInSilence(t *testing.T) {
	p := newClinic(t).ring(patNumber, attested).says("Yes.")
	p.asks(tool(talk.ToolIdentify, "surname", "Smith", "born", "2020-07-21"), tool("block_card", "card", "5120"))
	p.hears("This call is about the account of Pat.", "If those details match")
}

func TestASearchThatTheNumbersCapPreventsIsRefused(t *testing.T) {
	c := newClinic(t)
	const switchboard = "+15550999"
	for i := range lockout.MaxIdentifiers {
		c.begin(switchboard, nil).identify(fmt.Sprint("1980-03-14|Guess ", i))
	}
	s := c.begin(switchboard, nil)
	s.identify(patIdentifier)
	want(t, s.act("block_card", "card", "9931"), refused)
	want(t, s.act("stop_contact"), noted)
	c.ring(switchboard, nil).asks(tool("block_card", "card", "9931")).identifies("Smith").hears("put you through")
	s.identify("1980-03-14|Guess 0")
	want(t, s.act("block_card", "card", "9931"), noted)
	c.hasDone("stop_contact for ")
}

func TestAnIrreversibleRequestForNobodyRunsOnceForItsNumber(t *testing.T) {
	c := newClinic(t, `stop_contact: {`, `stop_contact: {irreversible: true, `)
	for _, number := range []string{"+15550999", "+15550999", "+15550888"} {
		c.ring(number, nil).asks(tool("stop_contact")).says("Yes.")
	}
	for range 2 {
		c.ring("", nil).asks(tool("stop_contact")).identifies("Nobody").says("Yes.")
	}
	equal(t, "the runs", len(c.done()), 4)
}

func TestALockedCustomerCanProtectByAnIdentifierThatGrants(t *testing.T) {
	c := newClinic(t, identifierGrants...)
	c.lockPat()
	s := c.begin("", nil)
	want(t, s.identify(patIdentifier), reply{Result: guard.ResultWrong, Tier: "none"})
	want(t, s.act("block_card", "card", "9931"), noted)
	c.ring("", nil).asks(tool("block_card", "card", "4417")).identifies("Smith")
	c.hasDone("block_card for pat 9931", "block_card for pat 4417")
}

func TestAProtectiveActionAsksWhoseRecordItIs(t *testing.T) {
	c := newClinic(t)
	s := c.begin("", nil)
	want(t, s.act("block_card", "card", "9931"), reply{Result: guard.ResultStepUpRequired, Next: guard.PromptIdentifier})
	s.identify(patIdentifier)
	want(t, s.act("block_card", "card", "9931"), noted)
	c.ring("", nil).asks(tool("block_card", "card", "4417")).identifies("Smith")
	c.hasDone("block_card for pat 9931", "block_card for pat 4417")
}

func TestAProtectiveActionWithNoInputsAsksAWithheldNumberWhoseItIs(t *testing.T) {
	c := newClinic(t)
	s := c.begin("", nil)
	want(t, s.act("stop_contact"), reply{Result: guard.ResultStepUpRequired, Next: guard.PromptIdentifier})
	s.identify(patIdentifier)
	want(t, s.act("stop_contact"), noted)
	c.hasDone("stop_contact for pat")
}

func TestAProtectiveActionIsForTheNumbersOwnerEvenWithNoNameToAsk(t *testing.T) {
	c := newClinic(t)
	delete(c.pat.Profile, "first_name")
	want(t, c.begin(patNumber, attested).act("stop_contact"), noted)
	c.ring(patNumber, attested).asks(tool("stop_contact"))
	c.ring(patNumber, nil).asks(tool("stop_contact"))
	c.hasDone("stop_contact for pat", "stop_contact for pat", "stop_contact for ")
}

func TestOneReplyCoversEveryOutcomeOfAProtectiveAction(t *testing.T) {
	sounds := func(change func(*clinic)) string {
		c := newClinic(t, `about:      "Stops a lost card."`, `about: "Stops a lost card.", irreversible: true`)
		change(c)
		s, p := c.begin(patNumber, attested), c.ring(patNumber, attested).says("Yes.")
		heard := s.act("block_card", "card", "9931").Body + s.act("block_card", "card", "9931").Body + s.act("block_card", "card", onFile).Body
		p.asks(tool("block_card", "card", onFile)).hears("Which card?").says("9931", "Yes.").told()
		return heard + p.all
	}
	stopped := sounds(func(*clinic) {})
	has(t, stopped, `"result":"noted"`)
	lacks(t, stopped, "REF", "R E F", "4417", "4 4 1 7")
	for outcome, change := range map[string]func(*clinic){
		"no card":     func(c *clinic) { c.pat.Records["card"] = nil },
		"a near miss": func(c *clinic) { c.pat.Records["card"] = []policy.OnFile{heldLong("9913")} },
		"a decline":   func(c *clinic) { c.Backend.After = func(string) error { return spectest.ErrRefused } },
		"a failure":   func(c *clinic) { c.Backend.After = func(string) error { return spectest.ErrInjected } },
	} {
		equal(t, outcome, sounds(change), stopped)
	}
}

func TestAProtectiveActionTakesAWholeValueIfItMayBeStated(t *testing.T) {
	c := newClinic(t)
	s := c.begin(patNumber, attested)
	for _, line := range []string{"2 Far Lane", "14 Wexley Row"} {
		want(t, s.act("report_hazard", "address", spectest.Stated{"line": line}), reply{Result: guard.ResultRefused, Invalid: "address"})
	}
	p := c.ring(patNumber, attested).says("Yes.").asks(tool("report_hazard", "address", spectest.Stated{"line": "2 Far Lane"})).hears("town")
	p.asks(tool("report_hazard", "address", spectest.Stated{"town": "Leeds"}))
	c.hasDone("report_hazard for pat 2 Far Lane")
}

func TestProtectiveTriesAreCapped(t *testing.T) {
	c := newClinic(t)
	for range 2 {
		s := c.begin(patNumber, attested)
		for i := range 5 {
			want(t, s.act("block_card", "card", fmt.Sprint(1000+i)), noted)
		}
		want(t, s.act("block_card", "card", "9931"), refused)
	}
	want(t, c.begin(patNumber, attested).act("block_card", "card", "9931"), refused)
	p := c.ring(patNumber, attested).says("No.").asks(tool("block_card", "card", "9931")).says("Yes.")
	equal(t, "the results", p.Results, []guard.Ended{{Action: "block_card", Result: "refused"}})

	s := c.begin("", nil)
	for i := range 5 {
		s.identify(fmt.Sprint("1980-03-14|Guess ", i))
		want(t, s.act("block_card", "card", "9931"), noted)
	}
	s.identify(patIdentifier)
	want(t, s.act("block_card", "card", "9931"), refused)
	c.hasDone()

	// The customer can get past a cap that someone else has used up.
	p = c.ring(patNumber, attested).says("Yes.").asks(tool("block_card", "card", "9931")).says("I don't know", "I don't know")
	equal(t, "the results", p.Results, []guard.Ended{{Action: "block_card", Result: "refused"}})
	c.ring(patNumber, attested).says("Yes.").asks(tool("block_card", "card", "9931")).answersQuestions()
	c.hasDone("block_card for pat 9931")
}

func TestAVerifiedCallerIsToldWhatAProtectiveActionDid(t *testing.T) {
	c := newClinic(t)
	s := c.verifiedSteps()
	want(t, s.act("block_card", "card", "9931"), done)
	want(t, s.act("block_card", "card", "1234"), reply{Invalid: "card"})
	c.verifiedPhone().asks(tool("block_card")).hears("ending 9 9 3 1", "ending 4 4 1 7")
}

func TestAHandoffTellsTheBackendFirst(t *testing.T) {
	c := newClinic(t)
	got := c.verifiedSteps().post(op{Kind: spectest.OpHandoff, Reason: guard.HandoffAsked})
	has(t, got.Body, "Putting you through.", `"transfer":{"to":"tel:+15550199","reason":"asked"}`)
	p := c.verifiedPhone().asks(tool("pay", "amount", "20"), tool("cancel")).says("Yes.", "Can I speak to a person?").hears("Putting you through.")
	equal(t, "the transfer", p.Transfer, &talk.Transfer{To: "tel:+15550199", Reason: guard.HandoffAsked})
	c.ring(patNumber, attested).says("Yes.").asks(tool("list")).says("I don't know", "I don't know")
	c.ring(patNumber, attested).says("Yes.").asks(tool("list")).says("L S 1 1 A A", "20 June 2015", "L S 1 1 A A", "20 June 2015")
	c.lockPat().post(op{Kind: spectest.OpHandoff, Reason: guard.HandoffLockedOut})
	equal(t, "the hand-offs", c.Backend.Handoffs(), []guard.Handoff{
		{Customer: "pat", Tier: "checked", Reason: "asked"},
		{Customer: "pat", Tier: "checked", Reason: "asked", Requests: []guard.Ended{{Action: "pay", Result: "ok", Reference: "REF-1"}, {Action: "cancel", Result: "not_done"}}},
		{Customer: "pat", Tier: "low", Reason: "cannot_answer", Requests: []guard.Ended{{Action: "list", Result: "not_done"}}},
		{Tier: "none", Reason: "locked_out", Requests: []guard.Ended{{Action: "list", Result: "refused"}}},
		{Tier: "none", Reason: "locked_out"},
	})
}

func TestACallerIsPutThroughWithTheBackendDown(t *testing.T) {
	c := newClinic(t, `on: "confirmation", tier: "low"`, `on: "confirmation", tier: "low", say: "Welcome, {first_name} of {town}."`,
		"tiers:", `fields: town: speak: "confirmed"`+"\ntiers:", `to: "tel`, `skill: "transfer", to: "tel`)
	s, p := c.begin(patNumber, attested), c.ring(patNumber, attested)
	c.Backend.Before = func(string) error { return spectest.ErrInjected }
	want(t, s.post(op{Kind: spectest.OpHandoff, Reason: guard.HandoffAsked}), reply{Say: say("Putting you through.")})
	p.says("Yes.").hears("can't reach").says("Can I speak to a person?").hears("Putting you through.")
	equal(t, "the skill", p.Skill, "transfer")
}

func TestOneReadBackCoversOneRunOfARepeatableProtectiveRequest(t *testing.T) {
	r := blockingRig(t, "irreversible: true, repeatable: true")
	l := r.claiming("call", jordanID)
	want(t, l.do(block), noted)
	r.clock.Advance(time.Second)
	want(t, l.post(block), noted) // The first reply was lost.
	equal(t, "runs after one read-back", len(r.backend.Deeds()), 1)
	want(t, l.do(block), noted)
	equal(t, "runs after another", len(r.backend.Deeds()), 2)
}
