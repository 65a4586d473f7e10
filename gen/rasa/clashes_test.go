package rasa_test

import (
	"strings"
	"testing"

	"disclosegen/spec/load"
)

func TestNameClashes(t *testing.T) {
	const base = `name: "x", service: "X", tiers: ["none", "high"]
		factors: pin: {grants: "high", ask: "PIN?"}
		`
	const stages = `stages: [{name: "verified", on: "verification", tier: "high"}]` + "\n"
	for source, want := range map[string]string{
		stages + `fields: disclosure_closed: speak: "verified"`:            `the field "disclosure_closed" starts with disclosure_`,
		stages + `responses: disclosure_x: {stage: "always", text: "Hi."}`: `the response "disclosure_x" starts with disclosure_`,
		stages + `actions: disclosure_answer: {about: "A.", tier: "high"}`: `the action "disclosure_answer" starts with disclosure_`,
		`stages: [{name: "tier_high", on: "verification", tier: "high"}]`:  `would both be the Rasa precondition tier_high`,
	} {
		_, findings := load.Source("spec.cue", []byte(base+source))
		if len(findings) != 1 || findings[0].Rule != "name-clash" || !strings.Contains(findings[0].Message, want) {
			t.Errorf("want one clash with %q, got %v", want, findings)
		}
	}
}
