package guard_test

import (
	"testing"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/internal/test/spectest"
)

var hiddenParts = []string{"apt-", "Oak", "booked"}

func onDay(date string) spectest.Stated { return spectest.Stated{"day": date} }

func TestARecordIsCalledByItsLabelAlone(t *testing.T) {
	c := newClinic(t)
	s := c.verifiedSteps()
	listed, read := s.act("list"), s.post(request("cancel", "appointment", onDay("2030-01-15")).ReadBack())
	has(t, listed.Returns["appointments"].Spoken, "Tuesday, 15 January at 9:30", "Tuesday, 22 January at 14:00")
	has(t, read.Ask, "cancel an appointment", "Tuesday, 15 January at 9:30")
	lacks(t, listed.Body+read.Body, hiddenParts...)

	p := c.verifiedPhone().asks(tool("list")).hears("Tuesday, 15 January at 9:30", "Tuesday, 22 January at 14:00")
	p.asks(tool("cancel")).hears("9:30", "14:00").says("the second one").hears("Tuesday, 22 January at 14:00").told()
	p.says("Yes.")
	lacks(t, p.all, hiddenParts...)
	c.hasDone("list for pat", "list for pat", "cancel for pat apt-2")
}

func TestALabelWaitsForItsStage(t *testing.T) {
	c := newClinic(t)
	s := c.begin(patNumber, attested)
	s.answer("yes")
	lacks(t, s.post(request("cancel", "appointment", onDay("2030-01-15")).ReadBack()).Body, "9:30")
	lacks(t, c.ring(patNumber, attested).says("Yes.").asks(tool("cancel")).all, "9:30")
}

func TestTheRecordThatIsPickedIsTheOneActedOn(t *testing.T) {
	c := newClinic(t)
	c.pat.Records["appointment"][1].Parts[1] = "2030-01-15" // all that is matched is now the same
	c.verifiedPhone().asks(tool("cancel")).says("the second one").hears("14:00").says("Yes.")
	c.hasDone("cancel for pat apt-2")
}

func TestTheOtherPartsAreAskedForIfAValueMayBeStated(t *testing.T) {
	c := newClinic(t)
	farLane := spectest.Stated{"line": "2 Far Lane"}
	want(t, c.verifiedSteps().act("post_notes", "address", farLane), reply{Result: guard.ResultRefused, Invalid: "address"})

	p := c.verifiedPhone().asks(tool("post_notes", "address", farLane)).hears("town")
	p.asks(tool("post_notes", "address", spectest.Stated{"town": "Leeds"})).hears("The code?").says(c.Backend.SecretOf("pat", "sms"))
	p.asks(tool("post_notes", "address", spectest.Stated{"line": "14 wexley row"}))
	c.hasDone("post_notes for pat 2 Far Lane", "post_notes for pat 14 Wexley Row")
}

func TestAPartIsMatchedByItsType(t *testing.T) {
	c := newClinic(t)
	s := c.verifiedSteps()
	want(t, s.act("block_card", "card", "99 31"), done)
	want(t, s.act("cancel", "appointment", onDay("the Ides")), reply{Result: guard.ResultRefused, Invalid: "appointment"})
	c.verifiedPhone().asks(tool("block_card")).says("double four one seven")
	c.hasDone("block_card for pat 9931", "block_card for pat 4417")
}

func TestAnAnswerBesideADigressionIsForTheOpenQuestion(t *testing.T) {
	c := newClinic(t)
	p := c.verifiedPhone().asks(tool("pay")).asks(fieldTool("balance"), tool(talk.ToolAnswer, "meaning", "value", "value", "20")).hears("3,000", "20")
	p.asks(fieldTool("doctor"), tool(talk.ToolAnswer, "meaning", "no"))
	equal(t, "the results", p.Results, []guard.Ended{{Action: "pay", Result: "cancelled"}})
}

func TestAnAmountInARecordGoesByItsValue(t *testing.T) {
	l := newRig(t, "records: {", `records: {
	entry: types: value: "decimal"`, "actions: {", `actions: {
	dispute: {about: "Dispute an entry.", tier: "medium", irreversible: true, inputs: entry: {record: "entry", provenance: on_file: tier: "medium"}}`).verified("call")
	l.jordan.Records["entry"] = []policy.OnFile{l.held(day, "12.50"), l.held(day, "-12.50")}
	dispute := func(amount string) op {
		return op{Kind: spectest.OpAction, Action: "dispute", Inputs: map[string]any{"entry": amount}}
	}
	l.post(readBack(dispute("12.5")))
	want(t, l.post(dispute("-12.5")), reply{Result: guard.ResultReadBackRequired})
	want(t, l.do(dispute("12.5")), done)
	want(t, l.do(dispute("-12.5")), done)
	want(t, l.do(dispute("-12.50")), reply{Result: guard.ResultDuplicate})
}
