package diff

import (
	"slices"
	"strings"

	"disclosegen/spec"
)

// knownKeys lists, for each struct of a policy, the keys that this package compares or
// knows to be harmless. A change to any other fails, until it is compared and listed.
var knownKeys = map[string]string{
	"Policy":      "name service service_from language currency time_zone tiers stages factors idle roles fields script responses records actions handoff exits",
	"Notes":       "about why cites",
	"Form":        "type values digits",
	"SignWords":   "positive zero negative",
	"Stage":       "on tier say notice unless",
	"Identifier":  "parts grants",
	"Question":    "field ask label",
	"Factor":      "grants needs ask sent per_action any of unless label",
	"Destination": "record cooling_off",
	"Lockout":     "attempts sends lasts",
	"Role":        "label",
	"Field":       "speak memory masked label say from unless roles",
	"Response":    "stage text otherwise rephrase",
	"Record":      "parts match on_file types optional speak label roles",
	"Action":      "was label tier irreversible repeatable protective roles once_per inputs returns when saves say declines exit quote notice",
	"Input":       "was label ask optional min max places record",
	"Provenance":  "on_file stated unknown",
	"Row":         "tier cooling_off",
	"Return":      "label record many",
	"QuoteValue":  "label",
	"When":        "tier say exit notice",
	"Decline":     "say",
	"Handoff":     "to say skill",
	"Exit":        "phrases key say then to transfer_failed",
	"Subject":     "input field quote stated changed total per",
}

// isKnown needs no list of the kinds of test, since each answers for itself.
func isKnown(e spec.Entry) bool {
	return e.IsTest || e.Path[0] == "words" || slices.Contains(strings.Fields(knownKeys[e.Struct]), e.Key)
}

// unknown returns a change for each key that differs and is not known.
func (e *edits) unknown() (changes Changes) {
	for _, one := range slices.Concat(e.after.entries, e.before.entries) {
		was, now := e.before.byPath[one.path], e.after.byPath[one.path]
		differs := was == nil || now == nil || one == now && was.Value != now.Value
		if differs && !isKnown(one.Entry) {
			changes = append(changes, Change{Verdict: Protection, Subject: one.path, Message: "diff cannot judge a change to " + one.path})
		}
	}
	return changes
}
