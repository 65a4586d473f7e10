package guard_test

import (
	"testing"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/internal/test/spectest"
)

func TestPeopleAreListedOnlyToAVerifiedCaller(t *testing.T) {
	c := newClinic(t)
	s := c.begin(patNumber, attested)
	s.answer(policy.AnswerYes)
	want(t, s.post(op{Kind: spectest.OpPeople}), reply{Result: guard.ResultStepUpRequired, Needs: "checked"})
	s.questions(patsAnswers)
	people := s.post(op{Kind: spectest.OpPeople}).People
	equal(t, "the people", people, []guard.Person{{Who: people[0].Who, Role: "parent", Label: "Kim"}})
	for _, who := range []string{"kim", people[0].Who} {
		want(t, c.verifiedSteps().post(op{Kind: spectest.OpActFor, Who: who}), refused)
	}

	p := c.ring(patNumber, attested).says("Yes.").asks(tool(talk.ToolActFor, "who", "my daughter"))
	lacks(t, p.all, "Kim")
	p.answersQuestions().hears("Kim")
}

func TestARoleReachesOnlyWhatListsIt(t *testing.T) {
	c := newClinic(t)
	s := c.verifiedSteps()
	s.actForKim()
	want(t, s.field("medicines"), reply{Spoken: "inhaler"})
	want(t, s.field("doctor"), refused)
	want(t, s.act("book", "on", "2030-01-20"), refused)
	want(t, s.act("cancel", "appointment", onDay("2030-01-15")), reply{Invalid: "appointment"})
	equal(t, "memory", s.post(op{Kind: spectest.OpStatus}).Memory["doctor"].Spoken, "Doctor of Pat")
	s.post(op{Kind: spectest.OpActFor, Who: policy.Self})
	want(t, s.field("medicines"), reply{Spoken: "aspirin"})

	p := c.verifiedPhone().asks(forKim, fieldTool("doctor"), tool("book"), tool("cancel")).hears("Tuesday, 5 February").says("Yes.")
	equal(t, "memory", p.Memory["doctor"].Spoken, "Doctor of Pat")
	lacks(t, p.all, "Doctor of Kim")
	c.hasDone("cancel for kim apt-3")
}

func TestAnApprovalCodeDoesNotStandInForARole(t *testing.T) {
	c := newClinic(t)
	s := c.verifiedSteps()
	s.post(stepUpFor(request("consent")))
	want(t, s.post(op{Kind: spectest.OpVerify, Factor: "approval", Customer: "pat"}), done)
	want(t, s.act("consent"), refused)
	s.actForKim()
	want(t, s.act("consent"), reply{Result: guard.ResultStepUpRequired}) // the code was for another person's request

	p := c.verifiedPhone().asks(tool("consent"))
	equal(t, "the results", p.Results, []guard.Ended{{Action: "consent", Result: "refused"}})
	p.asks(forKim, tool("consent")).says("Yes.").hears("The approval code?").says(c.Backend.SecretOf("pat", "approval"))
	c.hasDone("consent for kim")
}

func TestAChangeOfPersonDropsWhatWasAboutTheLast(t *testing.T) {
	c := newClinic(t)
	p := c.verifiedPhone().asks(fieldTool("medicines"))
	has(t, p.told(), "aspirin")
	p.asks(tool("cancel")).says("the first one").hears("9:30").asks(forKim).hears("11:00")
	equal(t, "forget", p.Forget, true)
	lacks(t, p.heard()+p.told(), "aspirin", "9:30")
}

func TestAYesForOnePersonIsNotAYesForAnother(t *testing.T) {
	c := newClinic(t, `roles: ["parent"]`, `roles: ["self", "parent"]`)
	p := c.verifiedPhone().asks(tool("consent")).says("Yes.").hears("The approval code?").asks(forKim)
	equal(t, "the question", p.Expects, talk.ExpectsApproval)
}

func TestAProtectiveRequestStaysWithItsPerson(t *testing.T) {
	c := newClinic(t)
	c.kim.Records["card"] = c.pat.Records["card"]
	p := c.verifiedPhone().asks(tool("pay", "amount", "20")).asks(forKim, tool("block_card", "card", "9931"))
	p.says("Yes.")
	c.hasDone("pay for pat 20", "block_card for kim 9931")
}

func TestNoCheckIsAskedForAFieldThatTheRoleCannotHear(t *testing.T) {
	c := newClinic(t, `doctor: {speak: "verified", memory: "verified"}`, `doctor: {speak: "coded"}`,
		`on: "verification", tier: "checked"},`, `on: "verification", tier: "checked"}, {name: "coded", on: "verification", tier: "high"},`)
	p := c.verifiedPhone().asks(forKim, fieldTool("doctor")).hears("can't do that")
	equal(t, "the question", p.Expects, "")
	p.asks(tool(talk.ToolActFor, "who", "self"), fieldTool("doctor")).hears("The code?")
}

func TestAWithheldListSoundsLikeAnEmptyOne(t *testing.T) {
	sounds := func(medicines []string, confidential bool) string {
		c := newClinic(t, `medicines: {`, `medicines: {type: "list", `)
		c.kim.Profile["medicines"], c.kim.Profile["confidential"] = medicines, confidential
		return c.verifiedPhone().asks(forKim, fieldTool("medicines")).all
	}
	equal(t, "the call", sounds([]string{}, false), sounds([]string{"inhaler"}, true))
}

func TestConditionsGoByThePersonAndFactorsByTheCaller(t *testing.T) {
	c := newClinic(t)
	c.kim.Profile["confidential"], c.kim.Profile["sim_swapped"] = true, true
	s := c.verifiedSteps()
	want(t, s.act("pay", "amount", "2000"), done)
	s.actForKim()
	want(t, s.field("medicines"), reply{Result: "missing"})
	want(t, s.act("pay", "amount", "2500.01"), reply{Invalid: "amount"})
	want(t, s.act("pay", "amount", "2000"), done)
	s.post(op{Kind: spectest.OpStepUp, Tier: "high"})
	want(t, s.post(op{Kind: spectest.OpVerify, Factor: "sms", Customer: "pat"}), reply{Tier: "high"})

	c.verifiedPhone().asks(forKim, tool("pay", "amount", "2600")).hears("2,500").says("one dollar").hears("daily limit")
	c.hasDone("pay for pat 2,000", "pay for kim 2,000")
}
