package talk_test

import (
	"fmt"
	"strings"
	"testing"

	"disclosegen/guard/talk"
)

func TestAHandOffIsToldOfAProtectiveRequestThatCameWithTheExitsPhrase(t *testing.T) {
	r := newRig(t, handoff, stopCard)
	r.dial(t, jordanRings, says("This is his wife. He's died, so please stop his card."), uses("stop", `{}`)).hears("sorry for your loss")
	told := r.backend.Handoffs()
	if len(told) != 1 {
		t.Fatalf("the backend is told of %d hand-offs, want 1", len(told))
	}
	if got, want := fmt.Sprintf("%s %v", told[0].Reason, told[0].Requests), "bereavement [{stop not_done }]"; got != want {
		t.Errorf("the backend is told %s, want %s", got, want)
	}
}

func TestANameIsKeptFromTheModelThoughItSharesAWordWithAnExit(t *testing.T) {
	p := comparedPolicy(t, byQuestions+`
exits: outage: {about: "The caller has no power.", phrases: ["power cut", "smell gas"], say: "We know of it.", then: "continue"}`)
	atName := func() *caller { return philippaRings(t, p, nil).do(presses("100200"), says("NF5 2ZM")) }
	atName().do(says("My name is Dana Power, I think")).hides("Power")
	if c := atName().do(says("I'm smelling gas")); c.reply.Model == nil {
		t.Errorf("the model does not get a remark, and the caller hears %q", c.heard())
	}
}

func TestWordsThatMayMeanAnExitReachTheModelAtATypedQuestion(t *testing.T) {
	r := newRig(t, `exits: gas: {about: "The caller smells gas.", phrases: ["smell gas"], say: "Go outside.", then: "continue"}`)
	for words, want := range map[string]string{
		"I'm smelling gas":                            "[secret] smelling gas",
		"there is smoke in the kitchen":               "there is smoke [secret] [secret] kitchen",
		"two four, the kitchen stinks of rotten eggs": "[secret], [secret] kitchen stinks of rotten [secret]",
		"dau pedwar chwech, and there is smoke":       "[secret] [secret] [secret], [secret] there is smoke",
		"it's dau pedwar chwech wyth on my phone":     "",
		"246, and then it is ate won":                 "",
		"two four fire six":                           "",
	} {
		c := r.verifiedAsks(t, "reissue_card", `{"address":{"line1":"2 Sample Lane","city":"Leeds","postcode":"LS1 1AA"}}`).do(says(words))
		got := ""
		if c.reply.Model != nil {
			got = c.reply.Model.Text
		}
		if got != want {
			t.Errorf("for %q the model gets %q, want %q", words, got, want)
		}
	}
}

func TestADangerToLifeComesBeforeAnExitThatIsForSomethingElse(t *testing.T) {
	r := newRig(t, `exits: gas: {phrases: ["carbon monoxide"], say: "Go outside.", then: "continue"}
exits: crisis: {phrases: ["suicidal"], say: "Please ring the crisis line.", then: "continue"}`)
	for words, want := range map[string]string{
		"I think it's carbon monoxide.":                           "Go outside",
		"My husband is not breathing, it may be carbon monoxide.": "emergency number",
		"I'm suicidal, I want to kill myself.":                    "crisis line",
		"My son is suicidal, and he has taken an overdose.":       "emergency number",
		"I smell carbon monoxide, and I want to kill myself.":     "emergency number",
	} {
		r.dial(t, jordanRings, says(words)).hears(want)
	}
}

func TestNothingFollowsTheAdviceAfterAFailedTransfer(t *testing.T) {
	r := newRig(t, handoff, `script: notice: "This call is recorded."`)
	c := r.dial(t, jordanRings).overlap(says("He is not breathing!")).do(talk.Event{Type: talk.EventTransferFailed})
	if said := c.reply.Say; !strings.Contains(said[len(said)-1].Text, "emergency number") {
		t.Errorf("the caller hears %q", c.heard())
	}
}

// Our own relays send nothing while they try a transfer, so this cannot be a saved call.
func TestTheAdviceAfterAFailedTransferOutlastsTheCallersWords(t *testing.T) {
	r := newRig(t, handoff, `exits: gas: {phrases: ["smell gas"], say: "Go outside.", then: "transfer", transfer_failed: "Ring the gas line."}`)
	c := r.dial(t, jordanRings, says("I smell gas."), says("Hello? Is anyone there?"), talk.Event{Type: talk.EventResume, Said: "One moment."})
	c.do(talk.Event{Type: talk.EventTransferFailed}).hears("Ring the gas line.")
}
