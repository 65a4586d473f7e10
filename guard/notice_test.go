package guard_test

import (
	"testing"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/internal/test/spectest"
)

const notice = "This is Sample Clinic. You owe 3,000."

var withNotice = []string{
	`on: "verification", tier: "checked"`, `on: "verification", tier: "checked", notice: "This is {service}. You owe {balance}."`,
	"tiers:", "service_from: \"verified\"\ntiers:",
}

func TestAStagesValuesAndActionsWaitForItsNotice(t *testing.T) {
	c := newClinic(t, withNotice...)
	s := c.begin(patNumber, attested)
	s.answer(policy.AnswerYes)
	want(t, s.questions(patsAnswers), reply{Stage: "verified", Say: say(notice)})
	equal(t, "lines said again", s.post(op{Kind: spectest.OpStatus}).Say, nil)

	p := c.ring(patNumber, attested).says("Yes.").asks(tool("list")).answersQuestions().hears(notice)
	want(t, p.field("doctor"), reply{Result: guard.ResultStepUpRequired})
	want(t, p.act("list"), reply{Result: guard.ResultStepUpRequired})
	p.unplayed = nil
	lacks(t, p.says("Yes.").hears(notice).all, "Doctor", "9:30")
	c.hasDone()
	lacks(t, p.says("Yes.").hears("9:30").heard(), notice)
}

func TestANoticeWithAValueMissingLeavesOnlyTheWaysOut(t *testing.T) {
	c := newClinic(t, withNotice...)
	delete(c.pat.Profile, "balance")
	s := c.begin(patNumber, attested)
	s.answer(policy.AnswerYes)
	want(t, s.questions(patsAnswers), unavailable)
	want(t, s.field("doctor"), reply{Result: guard.ResultStepUpRequired})
	want(t, s.act("stop_contact"), done)

	p := c.ring(patNumber, attested).says("Yes.").asks(tool("list")).answersQuestions().hears("can't reach")
	p.asks(tool("block_card", "card", "9931"))
	equal(t, "the results", p.Results, []guard.Ended{{Action: "block_card", Result: "ok"}})
	lacks(t, p.says("Can I speak to a person?").hears("Putting you through.").all, "Sample Clinic", "Doctor")
	c.hasDone("stop_contact for pat", "block_card for pat 9931")
}

func TestTheServicesNameWaitsForItsStage(t *testing.T) {
	c := newClinic(t, withNotice...)
	for _, number := range []string{patNumber, ""} {
		s, p := c.begin(number, attested), c.ring(number, attested)
		p.told()
		p.says("Yes.").send(talk.Event{Type: talk.EventResume}).says("This is his wife.")
		lacks(t, s.opening.Body+s.answer(policy.AnswerUnclear).Body+s.answer(policy.AnswerNo).Body+p.all, "Clinic")
	}
}
