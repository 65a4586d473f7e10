package audit_test

import (
	"strings"
	"testing"

	"disclosegen/guard/evidence"
	"disclosegen/internal/audit"
	"disclosegen/internal/test/spectest"
)

func TestAStorySaysWhyEachThingWasRefused(t *testing.T) {
	log := newGate(t, lender(t)).play(givesUp)
	p := spectest.Parse(t, lenderSource()+`
actions: extend: {
	about: "Extend a loan.", label: "extend the loan", tier: "known", irreversible: true
	quote: fee: type: "money"
	declines: too_late: "It is too late."
	when: costly: {quote: "fee", above: 50, tier: "never"}
}`).Policy
	for want, step := range map[string]evidence.Step{
		"was refused: fee is above 50":                           {Kind: "preview", Name: "extend", Result: "refused", Rule: "when.costly"},
		"by the backend: it gave the reason too late":            {Kind: "action", Name: "extend", Result: "declined", Rule: "declines.too_late"},
		"because its quote had changed":                          {Kind: "action", Name: "extend", Result: "read_back_required", Rule: "quote"},
		"No answer to the PIN could pass: the customer was lock": {Kind: "check", Name: "pin", Result: "refused", Rule: "lockout"},
		"Released to the caller: balance (needs the stage known": {Kind: evidence.Field, Name: "balance", Result: evidence.ToCaller},
	} {
		r := run(t, p, audit.Options{Call: "call-1"}, edited(log, func(e *evidence.Entry) { e.Steps = append(e.Steps, step) }))
		if told := r.Stories[0].Text(); !strings.Contains(told, want) {
			t.Errorf("the story does not say %q:\n%s", want, told)
		}
	}
}
