package ledger

import "time"

// erased stands in for the reference of a run that is kept only for a total.
const erased = "erased"

// Erase reduces the ledger to what stops a request running twice or passing a limit. Every run must be done.
func (l *Ledger) Erase(now time.Time) {
	var kept []*Run
	for _, r := range l.Runs {
		if least := r.least(now); least != nil {
			kept = append(kept, least)
		}
	}
	l.Runs = kept
}

// least returns as much of a run as its duplicate window and any total still need, or nil.
// It names what is kept, so that a field added later is erased by default.
func (r *Run) least(now time.Time) *Run {
	least := &Run{Action: r.Action, Key: r.Key, Needed: r.Needed, At: r.At, Amounts: r.Amounts, Reference: erased, Keep: r.Keep}
	switch {
	case now.UnixNano() < max(r.Until, r.Recent):
		// A duplicate is answered with the reference, and a read-back of the same action tells of it.
		least.Wording, least.Reference, least.Ended, least.Until, least.Recent = r.Wording, r.Reference, r.Ended, r.Until, r.Recent
	case !r.keptAt(now):
		return nil
	}
	return least
}
