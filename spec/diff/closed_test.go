package diff

import (
	"strings"
	"testing"
	"time"

	"disclosegen/internal/test/spectest"
	"disclosegen/spec"
)

func with(t *testing.T, rest string) *spec.Spec {
	return spectest.Parse(t, `name: "a", service: "A", tiers: ["none", "low"], factors: pin: {grants: "low", ask: "PIN?"}
stages: [{name: "known", on: "verification", tier: "low"}]
`+rest)
}

func TestASearchThatGivesUpFailsOnlyAnEdit(t *testing.T) {
	usual := maxTries
	t.Cleanup(func() { maxTries = usual })
	maxTries = 1

	const action = `actions: pay: {about: "Pay.", label: "pay", tier: "low", inputs: n: {type: "int", max: 5}}`
	before := with(t, action)
	if findings := Compare(before, with(t, strings.Replace(action, `"pay"`, `"pay up"`, 1)), time.Now()).Findings(); findings.Failed() {
		t.Errorf("a rewording fails: %v", findings)
	}
	if findings := Compare(before, with(t, strings.Replace(action, "5", "6", 1)), time.Now()).Findings(); !findings.Failed() {
		t.Errorf("a higher max passes: %v", findings)
	}
}

func TestAnUnknownKeyFailsClosed(t *testing.T) {
	known := knownKeys["Field"]
	t.Cleanup(func() { knownKeys["Field"] = known })
	knownKeys["Field"] = strings.Replace(known, "label", "", 1)

	versions := []*spec.Spec{
		with(t, ""), with(t, `fields: plan: {speak: "never", label: "plan"}`), with(t, `fields: plan: {speak: "never", label: "tariff"}`),
	}
	for i, before := range versions {
		for j, after := range versions {
			if findings := Compare(before, after, time.Now()).Findings(); findings.Failed() != (i != j) {
				t.Errorf("from %d to %d: %v", i, j, findings)
			}
		}
	}
}
