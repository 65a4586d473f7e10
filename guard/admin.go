package guard

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"disclosegen/guard/ledger"
	"disclosegen/guard/lockout"
	"disclosegen/guard/policy"
	"disclosegen/guard/store"
	"disclosegen/guard/value"
)

// Report is what an operator can see of a customer.
type Report struct {
	Locked      bool
	LockedUntil time.Time // zero if only an operator can end the lock
	Pending     []Pending
}

// Pending is a request whose outcome is not known.
type Pending struct {
	Action string
	Key    string // the idempotency key that the backend was given
	Since  time.Time
}

// Errors from settling a request.
var (
	ErrNotPending = errors.New("the customer has no pending request with that key")
	ErrRunning    = errors.New("that request may still be running; try again in a minute")
)

// Show returns a customer's lock and pending requests.
func (s *Service) Show(ctx context.Context, customer string) (report Report, err error) {
	tally, runs := s.tallyOf(customer, s.clock()), s.ledgerOf(customer)
	if err := errors.Join(tally.row.Read(ctx), runs.Read(ctx)); err != nil {
		return Report{}, err
	}
	report.LockedUntil, report.Locked = tally.LockedUntil(&tally.row.Value)
	for _, run := range runs.Value.Runs {
		if !run.Done() {
			report.Pending = append(report.Pending, Pending{run.Action, run.Key, run.Time()})
		}
	}
	return report, s.logAdmin(ctx, "show", customer, nil)
}

// Unlock clears a customer's wrong answers and unanswered codes.
func (s *Service) Unlock(ctx context.Context, customer string) error {
	return s.logAdmin(ctx, "unlock", customer, s.clearTally(ctx, customer))
}

func (s *Service) clearTally(ctx context.Context, customer string) error {
	return s.tallyOf(customer, s.clock()).row.Update(ctx, func(t *lockout.Tally) time.Duration {
		*t = lockout.Tally{}
		return time.Second
	})
}

// Settle records what became of a pending request: done, with the backend's reference,
// or not done, with none.
func (s *Service) Settle(ctx context.Context, customer, key, reference string) error {
	var refusal error
	var settled ledger.Run
	now := s.clock()
	err := s.ledgerOf(customer).Update(ctx, func(l *ledger.Ledger) time.Duration {
		run := l.WithKey(key)
		switch refusal = nil; {
		case run == nil || run.Done():
			refusal = ErrNotPending
			return store.Unchanged
		case run.Running(now):
			refusal = ErrRunning
			return store.Unchanged
		case value.Blank(reference):
			l.Remove(key)
		case s.policy.Action(run.Action) == nil:
			finish(run, &policy.Action{}, reference, true, now)
		default:
			a := s.policy.Action(run.Action)
			finish(run, a, reference, run.Stale(a.OncePer, now), now)
		}
		settled = *run
		return l.Prune(now)
	})
	if err == nil && refusal == nil && settled.Format1 != "" {
		err = ledger.CloseFormat1(ctx, s.db, settled, now)
	}
	return s.logAdmin(ctx, "settle", customer, errors.Join(err, refusal))
}

// Erase removes a customer's ledger and lock.
func (s *Service) Erase(ctx context.Context, customer string) error {
	err := s.ledgerOf(customer).Update(ctx, func(l *ledger.Ledger) time.Duration {
		*l = ledger.Ledger{}
		return time.Second
	})
	return s.logAdmin(ctx, "erase", customer, errors.Join(err, s.clearTally(ctx, customer)))
}

func (s *Service) logAdmin(ctx context.Context, event, customer string, err error) error {
	s.logger.LogAttrs(ctx, slog.LevelInfo, "disclosure admin",
		slog.String("policy", s.policy.Fingerprint),
		slog.String("event", event),
		slog.String("customer", customer),
		slog.Bool("ok", err == nil),
	)
	return err
}
