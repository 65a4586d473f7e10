package spec_test

import (
	"testing"

	"disclosegen/guard/policy"
)

func TestEverySpecHasTheBuiltInExits(t *testing.T) {
	const handoff = `handoff: to: "tel:+15550199"` + "\n"
	for added, emergency := range map[string]struct {
		say  policy.Text
		then policy.Then
		to   string
	}{
		"":                  {"If you or anyone else is in danger, please call your local emergency number now.", policy.ThenContinue, ""},
		`language: "en-GB"`: {"If you or anyone else is in danger, please call 9 9 9 now.", policy.ThenContinue, ""},
		handoff + `language: "en-US"`: {
			"If you or anyone else is in danger, please call 9 1 1 now. I'll put you through to a colleague.", policy.ThenTransfer, "tel:+15550199",
		},
		handoff + `exits: emergency: {say: "Call for help.", then: "hang_up"}`: {"Call for help.", policy.ThenHangUp, ""},
	} {
		s := mustParse(t, plainBank(t)+added)
		got := s.Exit(policy.ExitEmergency)
		want(t, "the line", got.Say, emergency.say)
		want(t, "what follows", got.Then, emergency.then)
		want(t, "where to", got.To, emergency.to)
		want(t, "anyone can start bereavement", s.Exit(policy.ExitBereavement).OpenToAnyone(), true)
	}
}

func TestABuiltInExitCanBeTurnedOff(t *testing.T) {
	s := mustParse(t, plainBank(t)+"exits: bereavement: false")
	want(t, "the exit", s.Exit(policy.ExitBereavement), nil)
	want(t, "the same fingerprint", s.Fingerprint == mustParse(t, plainBank(t)).Fingerprint, false)
}
