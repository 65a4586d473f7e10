package guard_test

import (
	"testing"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/internal/test/spectest"
)

const recorded = "This call is recorded."

var withWarnings = adding(
	`actions: pay: {notice: "`+guarantee+`", when: large: {input: "amount", above: 100, notice: "`+warning+`"}}`,
	`actions: list: notice: "Others may overhear this."`,
	`actions: block_card: notice: "A stopped card cannot be used again."`,
)

// played reports the latest lines as played, as a relay does as soon as they end.
func (p *phone) played() *phone { return p.send(talk.Event{Type: talk.EventPlayed}) }

// cut has the caller talk over the latest lines.
func (p *phone) cut() *phone {
	p.unplayed = nil
	return p
}

func TestTheScriptsNoticeOpensEveryCallAndHoldsItUp(t *testing.T) {
	c := newClinic(t, adding(`script: notice: "`+recorded+`"`)...)
	s := c.begin(patNumber, attested)
	equal(t, "the opening", s.opening.Say, say(recorded))
	has(t, s.opening.Ask, "Pat")
	lacks(t, s.answer(policy.AnswerYes).Body, recorded)

	p := c.ring(patNumber, attested).hears(recorded, "Pat")
	p.cut().says("Yes.").hears(recorded)
	equal(t, "the stage", p.Stage, "matched")
	lacks(t, p.says("Yes.").heard(), recorded)
	equal(t, "the stage once it was played", p.Stage, "confirmed")

	c.ring(patNumber, attested).cut().says("No.").hears(recorded)
}

func TestOnTheStepRoutesARequestsNoticesArePartOfItsReadBack(t *testing.T) {
	c := newClinic(t, withWarnings...)
	s := c.verifiedSteps()
	lacks(t, s.post(request("pay", "amount", "20").ReadBack()).Ask, warning)
	for range 2 { // The first reply may have been lost.
		has(t, s.post(request("pay", "amount", "200").ReadBack()).Ask, guarantee+" "+warning)
	}
	want(t, s.post(request("pay", "amount", "200")), done)

	want(t, s.post(request("list")), unread)
	has(t, s.post(request("list").ReadBack()).Ask, "overhear")
	want(t, s.post(request("list")), done)
}

func TestARowThatComesToHoldAfterTheReadBackIsHeardFirst(t *testing.T) {
	c := newClinic(t, adding(`actions: pay: when: swapped: {field: "sim_swapped", is: true, notice: "`+warning+`"}`)...)
	s := c.verifiedSteps()
	s.post(request("pay", "amount", "20").ReadBack())
	c.pat.Profile["sim_swapped"] = true
	want(t, s.post(request("pay", "amount", "20")), unread)
	want(t, s.act("pay", "amount", "20"), done)
}

func TestARequestWaitsUntilItsNoticesHaveBeenPlayed(t *testing.T) {
	c := newClinic(t, withWarnings...)
	p := c.verifiedPhone().asks(tool("pay", "amount", "200")).hears(guarantee, warning)
	equal(t, "an approval is expected", p.Expects == talk.ExpectsApproval, false)
	p.cut().says("Yes.").hears(guarantee, warning)
	lacks(t, p.says("Yes.").hears("200").heard(), warning)
	c.hasDone()
	p.says("Yes.")
	equal(t, "deeds", len(c.done()), 1)

	p.asks(tool("pay", "amount", "300")).hears(warning) // A warning about one payment does not stand for the next.
}

func TestWithPlaybackReportedARequestGoesOnByItselfAfterItsNotice(t *testing.T) {
	c := newClinic(t, withWarnings...)
	p := &phone{steps: &steps{clinic: c, id: "call"}}
	p.send(talk.Event{Type: talk.EventStart, Number: patNumber, Context: attested, ReportsPlayed: true})
	p.says("Yes.").asks(tool("list")).answersQuestions()
	equal(t, "what is said", p.heard(), "Others may overhear this.")
	c.hasDone()
	p.played().hears("9:30")
}

func TestANoticeDoesNotShowWhatCameOfAProtectiveRequest(t *testing.T) {
	c := newClinic(t, withWarnings...)
	heard := func(card string) string {
		s := c.begin(patNumber, attested)
		return s.post(request("block_card", "card", card)).Body + s.act("block_card", "card", card).Body + s.post(request("block_card", "card", card)).Body
	}
	equal(t, "the replies", heard("1111"), heard("9931"))
	has(t, heard("4417"), string(guard.ResultReadBackRequired), string(guard.ResultNoted))
}

func TestANoticeThatLacksAValueStopsItsRequest(t *testing.T) {
	c := newClinic(t, adding(`actions: list: {roles: ["self", "parent"], notice: "You owe {balance}."}`)...)
	s := c.verifiedSteps()
	delete(c.pat.Profile, "balance")
	want(t, s.post(op{Kind: spectest.OpReadBack, Action: "list"}), unavailable)
	want(t, s.post(request("list")), unavailable)
	c.hasDone()
}

func TestARequestThatIsRepeatedHasItsNoticesAgain(t *testing.T) {
	c := newClinic(t, withWarnings...)
	p := c.verifiedPhone()
	for range 2 {
		p.asks(tool("list")).hears("overhear").says("Okay.").hears("9:30")
	}
}
