package guard

import (
	"context"
	"errors"
	"time"

	"disclosegen/guard/evidence"
	"disclosegen/guard/ledger"
	"disclosegen/guard/lockout"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// Report is what an operator can see of a customer.
type Report struct {
	Locked      bool
	LockedUntil time.Time // zero if only an operator can end the lock
	Pending     []Pending
	// MayHaveMore is set if the store has held format 1, whose pending requests cannot be listed.
	MayHaveMore bool
}

// Pending is a request whose outcome is not known.
type Pending struct {
	Action string
	Key    string // the idempotency key that the backend was given, or "" for a protective request that is being retried
	Since  time.Time
}

// Errors from settling a request.
var (
	ErrNotPending = errors.New("the customer has no pending request with that key")
	ErrRunning    = errors.New("that request may still be running; try again in a minute")
)

// Show returns a customer's lock and pending requests.
func (s *Service) Show(ctx context.Context, customer string) (report Report, err error) {
	tally, runs, retries := s.tallyOf(customer, s.clock()), s.ledgerOf(customer), s.retries()
	if err := errors.Join(tally.row.Read(ctx), runs.Read(ctx), retries.Read(ctx)); err != nil {
		return Report{}, err
	}
	report.MayHaveMore = s.db.HasFormat1
	report.LockedUntil, report.Locked = tally.LockedUntil(&tally.row.Value)
	for _, run := range runs.Value.Runs {
		if !run.Done() {
			report.Pending = append(report.Pending, Pending{run.Action, run.Key, run.Time()})
		}
	}
	for _, r := range retries.Value.Requests {
		if r.Customer == customer {
			report.Pending = append(report.Pending, Pending{Action: r.Action, Since: time.Unix(0, r.Since)})
		}
	}
	return report, s.logAdmin(ctx, "show", customer, nil)
}

// Unlock clears a customer's wrong answers and unanswered codes.
func (s *Service) Unlock(ctx context.Context, customer string) error {
	_, err := s.clearTally(ctx, customer)
	return s.logAdmin(ctx, "unlock", customer, err)
}

func (s *Service) clearTally(ctx context.Context, customer string) (found bool, err error) {
	err = s.tallyOf(customer, s.clock()).row.Update(ctx, func(t *lockout.Tally) time.Duration {
		found, *t = len(t.Factors) > 0, lockout.Tally{}
		return time.Second
	})
	return found, err
}

// Settle records what became of a pending request: done, with the backend's reference,
// or not done, with none.
func (s *Service) Settle(ctx context.Context, customer, key, reference string) error {
	var ended ledger.Run
	now := s.clock()
	err := s.ledgerOf(customer).TryUpdate(ctx, func(l *ledger.Ledger) (time.Duration, error) {
		l.Rename(s.policy)
		run := l.WithKey(key)
		switch {
		case run == nil || run.Done():
			return 0, ErrNotPending
		case run.Running(now):
			return 0, ErrRunning
		case value.Blank(reference):
			l.Remove(key)
		case s.policy.Action(run.Action) == nil:
			finish(run, &policy.Action{}, reference, true, now)
		default:
			a := s.policy.Action(run.Action)
			finish(run, a, reference, run.Stale(a.OncePer, now), now)
		}
		ended = *run
		return l.Prune(now), nil
	})
	if err == nil && ended.Format1 != "" {
		err = ledger.CloseFormat1(ctx, s.db, ended, now)
	}
	return s.logAdmin(ctx, "settle", customer, err, settled(&ended, reference))
}

// Rekey makes newKey the only key with which a Service starts on this store. Those that
// are running, this one included, work on until one has started with it.
func (s *Service) Rekey(ctx context.Context, newKey []byte) error {
	if len(newKey) < minKeyBytes {
		return errShortKey
	}
	return s.logAdmin(ctx, "rekey", "", s.db.Rekey(ctx, newKey))
}

// logAdmin logs an operator's command, and what else came of it, unless it failed. It returns err.
func (s *Service) logAdmin(ctx context.Context, command, customer string, err error, more ...evidence.Step) error {
	if err == nil {
		s.recordOutsideCall(ctx, customer, append([]evidence.Step{{Kind: evidence.Admin, Name: command}}, more...)...)
	}
	return err
}
