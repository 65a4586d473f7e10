package guard_test

import (
	"context"
	"testing"

	"disclosegen/guard"
)

func TestANoToARetryIsNotToldThatNothingWasDone(t *testing.T) {
	for _, words := range []string{"No.", "Cancel that.", "Goodbye.", "Put me through to a person."} {
		c := newClinic(t)
		c.Backend.After = func(string) error { return context.DeadlineExceeded }
		p := c.verifiedPhone().asks(tool("pay", "amount", "20")).says("Yes.").hears("can't tell yet")
		p.asks(tool("pay", "amount", "20")).hears("won't be done twice").says(words).hears("can't tell yet")
		equal(t, "the results of "+words, p.Results, []guard.Ended{{Action: "pay", Result: "pending"}})
		p = c.verifiedPhone().asks(tool("pay", "amount", "30")).says("No.")
		equal(t, "the results for another amount", p.Results, []guard.Ended{{Action: "pay", Result: "cancelled"}})
		c.hasDone("pay for pat 20")
	}
}

func TestANoToAReadBackThatHasBeenActedOnIsToldSo(t *testing.T) {
	c := newClinic(t)
	p := c.verifiedPhone().asks(tool("pay", "amount", "20"))
	c.verifiedPhone().asks(tool("pay", "amount", "20")).says("Yes.")
	equal(t, "the results", p.says("No.").Results, []guard.Ended{{Action: "pay", Result: "duplicate", Reference: "REF-1"}})
	p.asks(tool("pay", "amount", "20")).says("No.")
	equal(t, "the results of a no to a second one", p.Results, []guard.Ended{{Action: "pay", Result: "cancelled"}})
}
