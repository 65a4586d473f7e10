package guard

import (
	"context"
	"time"
)

// Holdings is what a store and a backend would answer about one call.
type Holdings struct {
	Standing Standing
	Values   Profile // facts and profile alike
	Records  func(record string) []OnFile[Parts]
	Now      time.Time
}

// Judge decides a request as a call would, and does nothing about it.
func (p *policy) Judge(r Request, held Tier, h Holdings) Verdict {
	state := callState{standing: h.Standing, customer: "sample", used: h.Now.Unix()}
	world := &frozen{holdings: h, call: p.encodeCall(&state)}
	t := &turn{Service: &Service{policy: p, backend: byName{p, world}, store: world}, call: &Call{}, now: h.Now, state: state}
	j := &job{said: p.checked(r.request())}
	if state.HasCustomer() {
		j.customer = state.customer
	}
	if err := t.judge(context.Background(), j, held); err != nil {
		panic(err) // nothing frozen can fail
	}
	return j.verdict
}

// frozen is as much of a backend and a store as judging reads.
type frozen struct {
	Backend
	Store
	holdings Holdings
	call     []byte
}

func (f *frozen) Get(context.Context, string) ([]byte, error) { return f.call, nil }

func (f *frozen) Facts(context.Context) (Profile, error) { return f.holdings.Values, nil }

func (f *frozen) Profile(context.Context, CustomerID) (Profile, error) { return f.holdings.Values, nil }

func (f *frozen) Records(_ context.Context, _ CustomerID, record string) ([]OnFile[Parts], error) {
	return f.holdings.Records(record), nil
}

// Allows reports whether a list of values lets a text through. No list lets any.
func Allows(values []string, text string) bool { return among(values, text) != nil }
