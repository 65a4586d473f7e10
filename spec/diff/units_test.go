package diff_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"disclosegen/internal/test/spectest"
	"disclosegen/spec/diff"
)

func TestChangesOfTypeAndUnit(t *testing.T) {
	const source = `
name: "air", service: "Air", tiers: ["none", "known"], currency: "USD", time_zone: "America/Chicago"
stages: [{name: "known", on: "verification", tier: "known"}]
factors: pin: {grants: "known", ask: "PIN?"}
records: trip: {parts: ["number", "fare"], match: ["number"], types: {number: digits: 4, fare: values: ["basic", "flex"]}}
actions: refund_trip: {
	about: "Refunds.", tier: "known"
	inputs: trip: {record: "trip", provenance: on_file: tier: "known"}
	inputs: amount: {type: "decimal", max: 100}
	inputs: day: {type: "date", max: today: 0}
	inputs: time: {type: "time", max: "17:00"}
	inputs: zip: digits: 5
	when: basic: {input: "trip.fare", is: "basic", tier: "never"}
}
`
	for _, edit := range []struct {
		old, next string
		fails     bool
	}{
		{`type: "decimal"`, `type: "money"`, false},
		{`"17:00"`, `"16:59"`, false},
		{`"17:00"`, `"17:01"`, true},
		{`"USD"`, `"GBP"`, true},
		{"America/Chicago", "Asia/Tokyo", true},
		{`zip: digits: 5`, `zip: {}`, true},
		{`["basic", "flex"]`, `["basic", "flex", "award"]`, true},
	} {
		before, after := spectest.Parse(t, source), spectest.Parse(t, strings.Replace(source, edit.old, edit.next, 1))
		changes := diff.Compare(before, after, time.Now())
		fails := slices.ContainsFunc(changes, func(c diff.Change) bool { return c.Verdict == diff.Wider || c.Verdict == diff.Protection })
		if fails != edit.fails {
			t.Errorf("from %s to %s, diff found %v", edit.old, edit.next, changes.Findings())
		}
	}
}
