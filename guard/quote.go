package guard

import (
	"context"
	"maps"
	"slices"
	"time"

	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
	"disclosegen/guard/store"
	"disclosegen/guard/value"
)

// A request is quoted once, just before it is first read back. The call keeps that quote until the
// backend says that it has changed, so every read-back of the request and every yes are about the same one.

const (
	// MaxQuotes is how many quotes a customer gets within QuoteWindow, since a payee check can be used to probe.
	MaxQuotes = 20
	// QuoteWindow is how long a quote counts against a customer.
	QuoteWindow = time.Hour
)

// heldQuote is the quote for one request of a call.
type heldQuote struct {
	Request string            `json:"request"` // a hash of its exact inputs
	Values  map[string]string `json:"values"`
	// Withdrawn is set once the backend has said that these values no longer hold.
	Withdrawn bool `json:"withdrawn,omitempty"`
	// Changed is set if an earlier quote for the request was approved, and then withdrawn.
	Changed bool `json:"changed,omitempty"`
	// Explained is set if the caller is told of that change before the request's notices, so the read-back leaves it out.
	Explained bool `json:"explained,omitempty"`
}

const errSameQuote SafeError = "it declined the request as changed, and then gave the same quote"

var endQuoteChanged = ending{result: ResultReadBackRequired, rule: "quote"}

func (s *callState) heldQuote(request string) heldQuote {
	if i := slices.IndexFunc(s.Quotes, func(q heldQuote) bool { return q.Request == request }); i >= 0 {
		return s.Quotes[i]
	}
	return heldQuote{Request: request}
}

// quoteOf returns the quote that a job was given, or nil.
func (s *callState) quoteOf(j *job) map[string]any {
	held := s.heldQuote(j.binding)
	if quote, whole := j.ReadQuote(held.Values); whole && held.Values != nil && !held.Withdrawn && j.Quoted {
		return quote
	}
	return nil
}

func (s *callState) forgetQuote(request string) {
	s.Quotes = slices.DeleteFunc(s.Quotes, func(q heldQuote) bool { return q.Request == request })
}

// holdQuote replaces a request's quote. A read-back or a per-action code was for the old one, and so lapses.
func (s *callState) holdQuote(q heldQuote) {
	s.forgetQuote(q.Request)
	s.Quotes = append(s.Quotes[max(0, len(s.Quotes)+1-maxReadBacks):], q)
	s.ReadBacks = slices.DeleteFunc(s.ReadBacks, func(r readBack) bool { return r.Request == q.Request })
	if q.Changed {
		s.spendApprovalOf(q.Request)
	}
}

func (s *callState) spendApprovalOf(request string) {
	if s.Approval != nil && s.Approval.Request == request {
		s.Approval.Spent = true
	}
}

// quote gives a job the quote to read back. If the request is to go no further, it returns how that ends.
func (c *Call) quote(ctx context.Context, j *job, h *history, read *readBack) (*ending, error) {
	switch run, isSame := c.earlier(j, h); {
	case read.Retry:
		j.said.Quote, _ = j.ReadQuote(run.Quote)
		return nil, nil
	case isSame && run.Done() && !read.Again:
		return new(c.duplicate(j, h, run)), nil
	}
	if j.said.Quote == nil && c.allowedButForCode(j) {
		if end, err := c.askForQuote(ctx, j); end != nil || err != nil {
			return end, err
		}
		if err := c.judge(ctx, j, nil); err != nil {
			return nil, err
		}
		c.judgeTotals(ctx, j, h)
	}
	if !c.allowedButForCode(j) {
		return new(c.denial(j)), c.loadErr
	}
	return nil, c.loadErr
}

// allowedButForCode reports whether a job is allowed, or lacks only the per-action code that follows its read-back.
func (c *Call) allowedButForCode(j *job) bool {
	v := j.verdict
	return v.Ruling == policy.Allow || v.Ruling == policy.StepUp && c.state.Tier >= c.policy.DecidingTier(v.Needs)
}

func (c *Call) askForQuote(ctx context.Context, j *job) (*ending, error) {
	if counted, err := c.countQuote(ctx, j.customer); !counted {
		return &ending{result: ResultRefused, rule: "quote"}, err
	}
	got, err := ask(ctx, c, "quoting "+j.Name, func(ctx context.Context) (Quote, error) {
		got, err := c.backend.Quote(ctx, j.customer, Request{Action: j.Name, Inputs: j.resolved.Inputs})
		if err != nil || got.Decline != "" {
			return got, err
		}
		got.Values, err = checkQuote(j.Action, got.Values)
		return got, err
	})
	if err != nil {
		return nil, err
	}
	if got.Decline != "" {
		return new(declined(j.Action, got.Decline)), nil
	}
	unchanged := false
	err = c.update(ctx, func(s *callState) {
		held := s.heldQuote(j.binding)
		unchanged = held.Withdrawn && sameQuote(held.Values, got.Values)
		switch {
		case unchanged: // Another yes would only be declined again.
			s.forgetQuote(j.binding)
		case s.quoteOf(j) == nil && !c.stopped(j): // If a rival has a quote already, the caller may be hearing that one.
			s.holdQuote(heldQuote{Request: j.binding, Values: policy.WriteQuote(got.Values), Changed: held.Values != nil})
		}
	})
	if err == nil && unchanged {
		return nil, &backendError{"quoting " + j.Name, errSameQuote}
	}
	if j.said.Quote = c.state.quoteOf(j); j.said.Quote == nil {
		return &endClosed, err
	}
	c.noteRequest(j.said, evidence.Step{Kind: evidence.Quote, Result: string(ResultOK), Rule: "quote"})
	return nil, nil
}

// checkQuote returns a quote's values in their written forms. Each that a caller is to approve must be there.
func checkQuote(a *policy.Action, given map[string]any) (map[string]any, error) {
	values := make(map[string]any, len(a.Quote))
	for _, q := range a.Quote {
		v := q.FitHeld(given[q.Name])
		if v == nil && a.MayLack(q) {
			continue
		}
		if v == nil || value.IsInvalid(v) || q.Value(value.Text(v)) == nil {
			return nil, misfit("the quote's "+q.Name, q.Form)
		}
		values[q.Name] = v
	}
	return values, nil
}

func (c *Call) countQuote(ctx context.Context, customer string) (counted bool, err error) {
	err = store.NewRow[[]int64](c.db, c.db.Key("quotes", customer)).Update(ctx, func(times *[]int64) time.Duration {
		*times = slices.DeleteFunc(*times, func(at int64) bool { return c.now.Sub(time.Unix(at, 0)) >= QuoteWindow })
		if counted = len(*times) < MaxQuotes; !counted {
			return store.Unchanged
		}
		*times = append(*times, c.now.Unix())
		return QuoteWindow
	})
	return counted && err == nil, err
}

// withdrawQuote has a request quoted afresh. If that cannot be stored, the backend will decline the old quote again.
func (c *Call) withdrawQuote(ctx context.Context, j *job) {
	c.updateOrLog(ctx, func(s *callState) {
		// A rival may have withdrawn it already, and the caller may be hearing the new one.
		if held := s.heldQuote(j.binding); s.quoteOf(j) != nil && sameQuote(held.Values, j.said.Quote) {
			s.holdQuote(heldQuote{Request: j.binding, Values: held.Values, Withdrawn: true, Changed: true})
		}
	})
}

// dropQuote forgets the quote of a request that has ended. Asking again is then quoted afresh, with no word of a change.
func (c *Call) dropQuote(ctx context.Context, j *job) {
	c.updateOrLog(ctx, func(s *callState) {
		s.forgetQuote(j.binding)
		s.spendApprovalOf(j.binding) // A per-action code for this quote must not cover the next.
	})
}

// explainChange records that the caller is about to be told of a changed quote, ahead of its notices.
// If they talk over that, the notices are not heard either, and both are said again.
func (c *Call) explainChange(ctx context.Context, j *job) {
	c.updateOrLog(ctx, func(s *callState) {
		for i, held := range s.Quotes {
			if held.Request == j.binding && !held.Withdrawn && sameQuote(held.Values, j.said.Quote) {
				s.Quotes[i].Explained = true
			}
		}
	})
}

// updateOrLog is for a change that the call can safely go on without.
func (c *Call) updateOrLog(ctx context.Context, change func(*callState)) {
	if err := c.update(ctx, change); err != nil {
		c.LogFailure(ctx, c.id, err)
	}
}

func sameQuote(written map[string]string, quote map[string]any) bool {
	return maps.Equal(written, policy.WriteQuote(quote))
}
