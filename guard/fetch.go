package guard

import (
	"context"
	"slices"
	"sync"

	"disclosegen/guard/policy"
	"disclosegen/guard/store"
)

// source is one thing that the backend can be asked for without changing anything.
// The zero source is the facts, and one with no record is the customer's profile.
type source struct{ customer, record string }

var facts source

// fetched is the backend's reply for a source. A failure is kept too, so that a request waits for it only once.
type fetched struct {
	fields  Fields
	records []policy.OnFile
	err     error
}

// sourceOf returns where a field comes from, if that is the backend.
func sourceOf(f *policy.Field, customer string) (_ source, fromBackend bool) {
	if f.IsFact() {
		return facts, true
	}
	return source{customer: customer}, f.InProfile() && customer != ""
}

// fetch returns a source, which it asks the backend for once in each request.
func (c *Call) fetch(ctx context.Context, from source) fetched {
	if _, have := c.fetched[from]; !have {
		c.keepFetched(from, c.askFor(ctx, from))
	}
	return c.fetched[from]
}

func (c *Call) keepFetched(from source, reply fetched) {
	if c.fetched == nil {
		c.fetched = map[source]fetched{}
	}
	c.fetched[from] = reply
	c.row.Expire()
}

func (c *Call) askFor(ctx context.Context, from source) (reply fetched) {
	switch {
	case from == facts:
		reply.fields, reply.err = ask(ctx, c, "facts", c.backend.Facts)
	case from.record == "":
		reply.fields, reply.err = ask(ctx, c, "profile", func(ctx context.Context) (Fields, error) { return c.backend.Profile(ctx, from.customer) })
	default:
		reply.records, reply.err = ask(ctx, c, "records", func(ctx context.Context) ([]policy.OnFile, error) {
			held, err := c.backend.Records(ctx, from.customer, from.record)
			if err != nil {
				return nil, err
			}
			return held, checkRecords(c.policy.Record(from.record), held)
		})
	}
	return reply
}

// snapshot returns a copy of the call, through which another goroutine can ask the backend.
func (c *Call) snapshot() *Call {
	row := &store.Row[callState]{Value: *c.state}
	return &Call{Service: c.Service, id: c.id, row: row, state: &row.Value}
}

// fetchDuring asks for several sources at once, while work runs, so that the caller waits only for the slowest.
func (c *Call) fetchDuring(ctx context.Context, sources []source, work func()) {
	var missing []source
	for _, from := range sources {
		if _, have := c.fetched[from]; !have && !slices.Contains(missing, from) {
			missing = append(missing, from)
		}
	}
	replies := make([]fetched, len(missing))
	var wg sync.WaitGroup
	for i, from := range missing {
		asker := c.snapshot()
		wg.Go(func() { replies[i] = asker.askFor(ctx, from) })
	}
	work()
	wg.Wait()
	for i, from := range missing {
		c.keepFetched(from, replies[i])
	}
}

// Prefetch loads, all at once, what deciding a request and reading it back will need.
func (c *Call) Prefetch(ctx context.Context, r Request) { c.PrefetchDuring(ctx, r, func() {}) }

// PrefetchDuring is Prefetch, while a step that does not depend on the request runs, such as a factor's check.
// It loads nothing below the action's tier, nor while a plain input is still to be asked for.
func (c *Call) PrefetchDuring(ctx context.Context, r Request, step func()) {
	var sources []source
	a := c.policy.Action(r.Action)
	awaited := func(in *policy.Input) bool { return in.Record == "" && !in.Optional && r.Inputs[in.Name] == nil }
	if a != nil && c.state.HasCustomer() && c.state.Tier >= c.policy.DecidingTier(a.Tier) && !c.NoticeDue() && c.RoleAllows(a) && !slices.ContainsFunc(a.Inputs, awaited) {
		sources = c.sourcesOf(a, c.subject().Customer)
	}
	c.fetchDuring(ctx, sources, step)
}

func (c *Call) sourcesOf(a *policy.Action, customer string) (sources []source) {
	fields := a.Say[policy.LineReadBack].Placeholders()
	for _, in := range a.Inputs {
		if in.Record != "" {
			sources = append(sources, source{customer, in.Record})
		}
		for _, b := range []*policy.Bound{in.MinBy, in.MaxBy} {
			if b != nil {
				fields = append(fields, b.Field)
			}
		}
	}
	for _, row := range a.When {
		for _, s := range row.Test.Subjects() {
			fields = append(fields, s.Field)
			if s.Changed != "" {
				sources = append(sources, source{customer, s.Changed})
			}
		}
	}
	for _, name := range fields {
		if f := c.policy.Field(name); f != nil {
			if from, fromBackend := sourceOf(f, customer); fromBackend {
				sources = append(sources, from)
			}
		}
	}
	return sources
}
