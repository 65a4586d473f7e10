package ledger

import (
	"testing"
	"time"
)

func TestALedgerIsFullUntilARunMayBeForgotten(t *testing.T) {
	now := time.Unix(1000, 0)
	l := Ledger{Runs: []*Run{{Key: "pending"}}}
	for len(l.Runs) < MaxRuns {
		if l.Full(now) {
			t.Fatalf("it is full at %d runs", len(l.Runs))
		}
		l.Runs = append(l.Runs, &Run{Reference: "REF", Keep: now.UnixNano() + 1})
	}
	if !l.Full(now) || l.Full(now.Add(1)) {
		t.Errorf("full now: %t; once runs have expired: %t", l.Full(now), l.Full(now.Add(1)))
	}
}
