package guard

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"sync"
	"time"

	"disclosegen/guard/store"
)

// A caller who has passed no check cannot be told that their protective request failed, since that would
// show that the record exists. So the request is kept, and tried again until it has an outcome.

// RetryFor is how long a protective request that failed behind "noted" is tried again.
const RetryFor = time.Hour

const (
	retryEvery    = 15 * time.Second
	maxRetryWait  = 5 * time.Minute
	maxRetries    = 1000 // No more requests than this are kept waiting.
	retriesAtOnce = 16
	// retriesKept is how long the requests are stored if no process takes them up.
	retriesKept = 30 * 24 * time.Hour
)

// failedRequest is a protective request that is waiting to be tried again. Times are in Unix nanoseconds.
type failedRequest struct {
	ID       string            `json:"id"` // a hash of the customer and the request
	Customer string            `json:"customer"`
	Action   string            `json:"action"`
	Inputs   json.RawMessage   `json:"inputs"`
	Call     string            `json:"call"`
	Number   string            `json:"number,omitempty"`
	Context  map[string]string `json:"context,omitempty"`
	Since    int64             `json:"since"`
	Next     int64             `json:"next"` // No process tries it before then.
}

func (r failedRequest) overAt(now time.Time) bool { return now.Sub(time.Unix(0, r.Since)) >= RetryFor }

type retryQueue struct {
	Requests []failedRequest `json:"requests,omitempty"`
}

func (s *Service) retries() *store.Row[retryQueue] {
	return store.NewRow[retryQueue](s.db, s.db.Key("retries", ""))
}

func (s *Service) updateRetries(ctx context.Context, change func(*retryQueue)) error {
	return s.retries().Update(ctx, func(q *retryQueue) time.Duration {
		wasEmpty := len(q.Requests) == 0
		change(q)
		if wasEmpty && len(q.Requests) == 0 {
			return store.Unchanged
		}
		return retriesKept
	})
}

// keepForRetry stores a job that failed. If it cannot be stored, an operator is told at once.
func (c *Call) keepForRetry(ctx context.Context, j *job) {
	ctx, cancel := c.Detach(ctx)
	defer cancel()
	failed := failedRequest{
		ID: c.db.Key("retry", j.customer, c.policy.Identity(j.said)...), Customer: j.customer, Action: j.Name, Inputs: c.policy.EncodeInputs(j.said),
		Call: c.id, Number: c.state.Number, Context: c.state.Context, Since: c.now.UnixNano(), Next: c.now.Add(retryEvery).UnixNano(),
	}
	kept := false
	err := c.updateRetries(ctx, func(q *retryQueue) {
		q.Requests = slices.DeleteFunc(q.Requests, func(r failedRequest) bool { return r.ID == failed.ID })
		kept = len(q.Requests) < maxRetries
		if kept {
			q.Requests = append(q.Requests, failed)
		}
	})
	if err != nil {
		c.LogFailure(ctx, c.id, err)
	}
	if err != nil || !kept {
		c.logAbandoned(ctx, failed)
	}
}

// RetryProtective tries again each protective request that failed without its caller being told. It does so
// for an hour, and then logs the request for an operator. It runs until ctx ends, on any number of replicas.
func (s *Service) RetryProtective(ctx context.Context) {
	ticker := time.NewTicker(retryEvery)
	defer ticker.Stop()
	for {
		if err := s.RetryDue(ctx); err != nil && ctx.Err() == nil {
			s.LogFailure(ctx, "", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

// RetryDue is one round of [Service.RetryProtective].
func (s *Service) RetryDue(ctx context.Context) error {
	for start := s.clock(); ctx.Err() == nil; {
		due, err := s.claimRetries(ctx, start)
		if err != nil || len(due) == 0 {
			return err
		}
		if err := s.retryAll(ctx, due); err != nil {
			return err
		}
	}
	return nil
}

// claimRetries takes some of the requests that were due by a time, and keeps other replicas off them meanwhile.
func (s *Service) claimRetries(ctx context.Context, by time.Time) (due []failedRequest, err error) {
	err = s.updateRetries(ctx, func(q *retryQueue) {
		due = nil
		for i, r := range q.Requests {
			if r.Next <= by.UnixNano() && len(due) < retriesAtOnce {
				q.Requests[i].Next = s.clock().Add(2 * s.Lease()).UnixNano()
				due = append(due, r)
			}
		}
	})
	return due, err
}

func (s *Service) retryAll(ctx context.Context, due []failedRequest) error {
	finished := make([]bool, len(due))
	var tries sync.WaitGroup
	for i, r := range due {
		tries.Go(func() { finished[i] = s.retry(ctx, r) })
	}
	tries.Wait()
	ctx, cancel := s.Detach(ctx)
	defer cancel()
	now := s.clock()
	return s.updateRetries(ctx, func(q *retryQueue) {
		for i, tried := range due {
			at := slices.IndexFunc(q.Requests, func(r failedRequest) bool { return r.ID == tried.ID && r.Since == tried.Since })
			switch {
			case at < 0: // The caller has asked again since, and that request stands.
			case finished[i]:
				q.Requests = slices.Delete(q.Requests, at, at+1)
			default:
				wait := min(max(now.Sub(time.Unix(0, tried.Since))/2, retryEvery), maxRetryWait)
				q.Requests[at].Next = now.Add(wait).UnixNano()
			}
		}
	})
}

// retry makes one try, and reports whether the request needs no other.
func (s *Service) retry(ctx context.Context, r failedRequest) (finished bool) {
	// The call may be long over, so the request is decided on what was kept of it.
	c := s.Call("")
	c.id, c.state = r.Call, &callState{Number: r.Number, Context: r.Context, Pointed: &pointer{Customer: r.Customer}}
	if r.overAt(c.now) {
		s.logAbandoned(ctx, r)
		return true
	}
	a := s.policy.ActionThatWas(r.Action)
	if a == nil || !a.Protective {
		return false // Another replica may still have it.
	}
	defer c.Record(ctx)
	j := &job{Action: a, customer: r.Customer, said: s.policy.Check(a, s.policy.DecodeInputs(a, r.Inputs)), blind: true, failedAt: r.Since}
	if j.said.FirstInvalid() != nil {
		return false
	}
	end, err := c.decideAndAct(ctx, j)
	c.log("protect", j.Name, end.result, end.rule)
	if err != nil {
		s.LogFailure(ctx, r.Call, err)
	}
	return err == nil && end.result != ResultPending
}

// eraseRetries drops a customer's requests whose hour is over. It refuses while one may still be done.
func (s *Service) eraseRetries(ctx context.Context, customer string) error {
	waiting := false
	err := s.updateRetries(ctx, func(q *retryQueue) {
		q.Requests = slices.DeleteFunc(q.Requests, func(r failedRequest) bool { return r.Customer == customer && r.overAt(s.clock()) })
		waiting = slices.ContainsFunc(q.Requests, func(r failedRequest) bool { return r.Customer == customer })
	})
	if err == nil && waiting {
		return ErrPending
	}
	return err
}

// logAbandoned is the only log record with a customer's key in it, since someone must now act for that customer.
func (s *Service) logAbandoned(ctx context.Context, r failedRequest) {
	s.logger.LogAttrs(ctx, slog.LevelError, "disclosure protective request not done",
		slog.String("policy", s.policy.Fingerprint),
		slog.String("call", r.Call),
		slog.String("action", r.Action),
		slog.String("customer", r.Customer),
		slog.Time("since", time.Unix(0, r.Since).UTC()),
	)
}
