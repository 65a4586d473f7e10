package talk_test

import (
	"fmt"
	"testing"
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

func TestWordsThatMayMeanAnExitReachTheModelAtATypedQuestion(t *testing.T) {
	r := newRig(t, `exits: gas: {about: "The caller smells gas.", phrases: ["smell gas"], say: "Go outside.", then: "continue"}`)
	for words, want := range map[string]string{
		"I'm smelling gas":                                     "I'm smelling gas",
		"there is smoke in the kitchen":                        "there is smoke in the kitchen",
		"two four, Tommy, it stinks of gas":                    "[secret], [secret], it stinks of gas",
		"two four, hang on, the kitchen stinks of rotten eggs": "[secret], [secret], the kitchen stinks of rotten eggs",
		"jeden dwa, and there is smoke in the hall":            "[secret], and there is smoke in the hall",
		"it's jeden dwa trzy":                                  "",
		"Tom Gaskell":                                          "",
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
