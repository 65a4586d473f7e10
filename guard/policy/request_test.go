package policy_test

import (
	"testing"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// The field may be zero or negative, as a minimum payment is when the customer is in credit.
func TestAMinByFieldKeepsAnAmountAboveZero(t *testing.T) {
	p, amount := &policy.Policy{}, &policy.Input{Form: policy.Form{Type: policy.TypeDecimal}, Places: 2, MinBy: &policy.Bound{Field: "due"}}
	for cents, want := range map[int64]bool{-100: false, 0: false, 1: true} {
		if got := p.Accepts(amount, value.Cents(cents)); got != want {
			t.Errorf("%d cents: accepted is %v", cents, got)
		}
	}
}
