package spec_test

import (
	"slices"
	"strings"
	"testing"

	"disclosegen/spec"
	"disclosegen/spec/load"
)

const walked = `name: "shop"
service: "Shop"
tiers: ["none", "high"]
stages: [{name: "verified", on: "verification", tier: "high"}]
factors: pin: {grants: "high", ask: "Your PIN?", digits: 4}
fields: plan: {speak: "verified", values: ["gold", "basic"]}
actions: pay: {
	about: "Pay."
	tier:  "high"
	irreversible: true
	once_per: minutes: 120
	inputs: amount: {type: "decimal", max: 100.50}
	when: gold: {field: "plan", is: "gold", tier: "never"}
}
`

func parseWalked(t *testing.T, edits ...string) *spec.Spec {
	t.Helper()
	s, findings := load.Source("shop.cue", []byte(strings.NewReplacer(edits...).Replace(walked)))
	if s == nil {
		t.Fatal(findings)
	}
	return s
}

func TestWalk(t *testing.T) {
	var got []string
	spec.Walk(parseWalked(t).Policy, func(e spec.Entry) {
		kind := [...]string{"thing", "setting", "reference", "prose"}[e.Kind]
		got = append(got, strings.TrimSpace(kind+" "+strings.Join(e.Path, ".")+" "+e.Value))
	})
	for _, want := range []string{
		"thing stages.verified", "reference stages.verified.tier high", "reference fields.plan.memory never",
		`setting fields.plan.values ["basic", "gold"]`, "setting tiers [none, high]", "setting lockout.attempts 3",
		"setting actions.pay.once_per 2 hours", "setting actions.pay.inputs.amount.max 100.5",
		`setting actions.pay.when.gold.is "gold"`, "prose factors.pin.ask Your PIN?", "prose words.yes yes",
	} {
		if !slices.Contains(got, want) {
			t.Errorf("the walk lacks %s", want)
		}
	}
	for _, entry := range got {
		if strings.Contains(entry, "stages.always") || strings.Contains(entry, "masked") {
			t.Errorf("the walk has %s, which is not set", entry)
		}
	}
}

func TestPositions(t *testing.T) {
	s := parseWalked(t)
	for path, want := range map[string]struct {
		line    int
		written bool
	}{
		"actions.pay.tier": {9, true}, "stages.verified.on": {4, true}, "tiers.high": {3, true},
		"fields.plan.memory": {6, false}, "script.greet": {1, false},
	} {
		keys := strings.Split(path, ".")
		if at, written := s.At(keys...), s.Written(keys...); at.Line != want.line || written != want.written {
			t.Errorf("%s is at %s, written %t; want %v", path, at, written, want)
		}
	}
}
