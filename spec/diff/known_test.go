package diff

import (
	"strings"
	"testing"
	"time"

	"disclosegen/spec"
	"disclosegen/spec/spectest"
)

func TestAnUnknownKeyFailsClosed(t *testing.T) {
	known := knownKeys["Field"]
	t.Cleanup(func() { knownKeys["Field"] = known })
	knownKeys["Field"] = strings.Replace(known, "label", "", 1)

	with := func(field string) *spec.Spec {
		return spectest.Parse(t, `name: "a", service: "A", tiers: ["none", "low"], factors: pin: {grants: "low", ask: "PIN?"}
stages: [{name: "known", on: "verification", tier: "low"}]
`+field)
	}
	versions := []*spec.Spec{
		with(""), with(`fields: plan: {speak: "never", label: "plan"}`), with(`fields: plan: {speak: "never", label: "tariff"}`),
	}
	for i, before := range versions {
		for j, after := range versions {
			if findings := Compare(before, after, time.Now()).Findings(); findings.Failed() != (i != j) {
				t.Errorf("from %d to %d: %v", i, j, findings)
			}
		}
	}
}
