package guard

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"disclosegen/guard/ledger"
	"disclosegen/guard/store"
)

// ErrPending is why [Service.Erase] refuses. With its run forgotten, the request could be done twice.
var ErrPending = errors.New("the customer has a request whose outcome is not known, so nothing was erased")

// Erasure says what [Service.Erase] removed, and what remains.
type Erasure struct {
	Attempts bool // whether they had attempts or a lock, which are now gone
	Removed  int  // how many requests are gone
	// Kept counts the requests that a duplicate window or a total still needs. The last is needed until KeptUntil.
	Kept      int
	KeptUntil time.Time
	// CallsUntil is when the row of a call that has no further event expires.
	CallsUntil time.Time
	// MayHaveMore is set if the store has held format 1, whose requests cannot be found by customer.
	MayHaveMore bool
}

// Erase removes what is held about a customer, and makes their live calls end at their next
// event. It keeps only what stops a request running twice or passing a limit.
func (s *Service) Erase(ctx context.Context, customer string) (Erasure, error) {
	var e Erasure
	err := s.eraseRetries(ctx, customer)
	if err == nil {
		e, err = s.eraseLedger(ctx, customer)
	}
	if err == nil {
		e.CallsUntil, e.MayHaveMore = s.clock().Add(s.policy.Idle+callRetention), s.db.HasFormat1
		err = s.erasureOf(customer).Update(ctx, func(id *string) time.Duration {
			*id = store.RandomID()
			return s.policy.Idle + callRetention
		})
	}
	if err == nil {
		e.Attempts, err = s.clearTally(ctx, customer)
	}
	return e, s.logAdmin(ctx, "erase", customer, err)
}

func (s *Service) eraseLedger(ctx context.Context, customer string) (e Erasure, err error) {
	now := s.clock()
	err = s.ledgerOf(customer).TryUpdate(ctx, func(l *ledger.Ledger) (time.Duration, error) {
		if slices.ContainsFunc(l.Runs, func(r *ledger.Run) bool { return !r.Done() }) {
			return 0, ErrPending
		}
		before := len(l.Runs)
		l.Erase(now)
		e = Erasure{Removed: before - len(l.Runs), Kept: len(l.Runs)}
		for _, run := range l.Runs {
			if keep := time.Unix(0, run.Keep); keep.After(e.KeptUntil) {
				e.KeptUntil = keep
			}
		}
		return l.Prune(now), nil
	})
	return e, err
}

// A store cannot list a customer's calls. So Erase leaves a random ID under the customer's
// hash, and each request of a call looks for one. A call that comes to the customer later
// notes the ID and goes on. No clocks are compared.

func (s *Service) erasureOf(customer string) *store.Row[string] {
	return store.NewRow[string](s.db, s.db.Key("erased", customer))
}

// people returns each customer whom a call holds something about. An identifier that nobody
// has stands in for one, so that it takes as long.
func (s *callState) people() []string {
	people := []string{s.Owner}
	if to := s.pointer(); to != nil {
		people = append(people, cmp.Or(to.Customer, to.Claim))
	}
	if s.ActingFor != nil {
		people = append(people, s.ActingFor.Customer)
	}
	slices.Sort(people)
	return slices.DeleteFunc(slices.Compact(people), func(customer string) bool { return customer == "" })
}

// unnotedErasures returns the IDs of these people's erasures that a call has not noted.
func (c *Call) unnotedErasures(ctx context.Context, s *callState, people []string) (ids []string, err error) {
	for _, customer := range people {
		row := c.erasureOf(customer)
		if err := row.Read(ctx); err != nil {
			return nil, err
		}
		if row.Exists() && !slices.Contains(s.Erasures, row.Value) {
			ids = append(ids, row.Value)
		}
	}
	return ids, nil
}

// noteErasures notes the past erasures of anyone whom a call has just come to.
func (c *Call) noteErasures(ctx context.Context, s *callState, before []string) error {
	added := slices.DeleteFunc(s.people(), func(customer string) bool { return slices.Contains(before, customer) })
	ids, err := c.unnotedErasures(ctx, s, added)
	s.Erasures = append(s.Erasures, ids...)
	return err
}

// wasErased reports whether someone whom a call is about has been erased since it came to them.
// It asks the store once in each request.
func (c *Call) wasErased(ctx context.Context) (bool, error) {
	if !c.checkedErasure {
		ids, err := c.unnotedErasures(ctx, c.state, c.state.people())
		if err != nil {
			return false, err
		}
		c.checkedErasure, c.erased = true, len(ids) > 0
	}
	return c.erased, nil
}
