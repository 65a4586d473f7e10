// Package ledger remembers a customer's irreversible requests, so that each runs once.
// All of them are in one row, so one compare-and-swap decides a race.
package ledger

import (
	"encoding/json"
	"slices"
	"time"

	"disclosegen/guard/store"
	"disclosegen/guard/value"
)

// MaxRuns is how many requests one customer's ledger holds. More are refused.
const MaxRuns = 1000

// Ledger holds one customer's requests, oldest first.
type Ledger struct {
	Runs []*Run `json:"runs,omitempty"`
}

// Run is one approved request. Times are in Unix nanoseconds.
type Run struct {
	Action  string  `json:"action"`
	Wording Wording `json:"wording"`
	Key     string  `json:"key"`    // the idempotency key, for the backend
	Needed  string  `json:"needed"` // the tier that it needed, and so that a call needs to hear of it
	Call    string  `json:"call"`   // the call that made it
	At      int64   `json:"at"`     // when it was approved

	Amounts map[string]value.Decimal `json:"amounts,omitempty"` // of the inputs that a when row totals

	// Until its outcome is known, a run is kept for good.
	Inputs json.RawMessage   `json:"inputs,omitempty"` // what the backend was given, to give it again
	Quote  map[string]string `json:"quote,omitempty"`  // that the caller approved
	Lease  int64             `json:"lease,omitempty"`  // until when the process that took it may be at work

	Reference string `json:"reference,omitempty"` // set once it is done
	Ended     int64  `json:"ended,omitempty"`     // when that was learnt
	Until     int64  `json:"until,omitempty"`     // the end of the duplicate window
	Recent    int64  `json:"recent,omitempty"`    // until when a read-back of the same action tells of it
	Keep      int64  `json:"keep,omitempty"`      // when it may be forgotten

	Format1 string `json:"format1,omitempty"` // the row that an earlier release kept it in
}

// Wording identifies a request by a hash of each input, however it was typed.
type Wording map[string]Input

// Input is one input of a Wording.
type Input struct {
	Hash string `json:"hash,omitempty"`
	// OnFile is set in a request that asks for "the one on file", and in a run whose
	// record was the only one. They match, since the action may have replaced the record.
	OnFile bool `json:"on_file,omitempty"`
}

func (in Input) matches(ran Input) bool {
	return in.OnFile && ran.OnFile || in.Hash != "" && in.Hash == ran.Hash
}

// within reports whether a run had each of the request's inputs.
func (w Wording) within(run Wording) bool {
	for name, in := range w {
		if !in.matches(run[name]) {
			return false
		}
	}
	return true
}

// Done reports whether the backend is known to have acted.
func (r *Run) Done() bool { return r.Reference != "" }

// Running reports whether some process may be waiting for the backend's answer.
func (r *Run) Running(now time.Time) bool { return !r.Done() && now.UnixNano() < r.Lease }

// Stale reports whether a run has gone without an outcome for a whole duplicate window.
func (r *Run) Stale(window time.Duration, now time.Time) bool {
	return !r.Done() && now.Sub(r.Time()) >= window
}

// Time returns when the run was approved.
func (r *Run) Time() time.Time { return time.Unix(0, r.At) }

func (r *Run) keptAt(now time.Time) bool { return !r.Done() || now.UnixNano() < r.Keep }

// Same returns the latest run that this request would repeat, or nil.
func (l *Ledger) Same(action string, w Wording, now time.Time) *Run {
	return l.Latest(func(r *Run) bool { return r.stands(action, w, now) && len(w) == len(r.Wording) })
}

// Including returns the latest run that a request with these inputs, and perhaps others, could repeat.
func (l *Ledger) Including(action string, w Wording, now time.Time) *Run {
	return l.Latest(func(r *Run) bool { return r.stands(action, w, now) })
}

func (r *Run) stands(action string, w Wording, now time.Time) bool {
	return r.Action == action && (!r.Done() || now.UnixNano() < r.Until) && w.within(r.Wording)
}

// Latest returns the latest run that is wanted, or nil.
func (l *Ledger) Latest(wanted func(*Run) bool) *Run {
	for i := len(l.Runs) - 1; i >= 0; i-- {
		if wanted(l.Runs[i]) {
			return l.Runs[i]
		}
	}
	return nil
}

// WithKey returns the run that has an idempotency key, or nil.
func (l *Ledger) WithKey(key string) *Run { return l.Latest(func(r *Run) bool { return r.Key == key }) }

// Overtaken reports whether one of the runs that could undo a run may have acted after it.
func (l *Ledger) Overtaken(run *Run, undoes func(*Run) bool) bool {
	place := slices.IndexFunc(l.Runs, func(r *Run) bool { return r.Key == run.Key })
	for i, r := range l.Runs {
		// A run that was made earlier and settled later may have acted only on its retry.
		later := i > place && r.At >= run.At || r.Ended > max(run.At, run.Ended)
		if i != place && later && undoes(r) {
			return true
		}
	}
	return false
}

// Full reports whether the ledger can take no more runs.
func (l *Ledger) Full(now time.Time) bool {
	return len(l.Runs) >= MaxRuns && !slices.ContainsFunc(l.Runs, func(r *Run) bool { return !r.keptAt(now) })
}

// Remove forgets a run that the backend has not done.
func (l *Ledger) Remove(key string) {
	l.Runs = slices.DeleteFunc(l.Runs, func(r *Run) bool { return r.Key == key })
}

// Prune drops what may be forgotten, and returns how long the rest must be kept.
func (l *Ledger) Prune(now time.Time) time.Duration {
	kept := l.Runs[:0]
	ttl := time.Minute
	for _, r := range l.Runs {
		if r.keptAt(now) {
			kept, ttl = append(kept, r), max(ttl, time.Unix(0, r.Keep).Sub(now))
		}
	}
	l.Runs = kept
	if slices.ContainsFunc(kept, func(r *Run) bool { return !r.Done() }) {
		return store.Forever
	}
	return ttl
}
