package guard

import (
	"context"
	"time"

	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/value"
)

// loaded is what one request has read from the backend. The call is read again
// after each load, since a "no" may come in while the backend works.
type loaded struct {
	facts, profile Fields
	profileOf      string // the call can move on to another customer during a request
	records        map[string][]policy.OnFile
	loadErr        error // why a value could not be loaded
}

func (fields Fields) get(f *policy.Field) any {
	if fields == nil {
		return nil
	}
	return value.Among(f.Values, value.Present(fields(f.Name)))
}

// release returns a field's value if the call has reached the stage, or else nil.
func (c *Call) release(ctx context.Context, f *policy.Field, from policy.StageID) any {
	if c.Stage() < from {
		return nil
	}
	v := c.lookUp(ctx, f)
	if c.Stage() < from || c.loadErr != nil && !f.IsFact() {
		return nil
	}
	return v
}

// lookUp returns a field's value, earned or not, or nil if it has none.
func (c *Call) lookUp(ctx context.Context, f *policy.Field) any {
	if f.IsFact() {
		if c.facts == nil && c.loadErr == nil {
			c.facts, c.loadErr = c.loadFacts(ctx)
		}
		return c.facts.get(f)
	}
	if (c.profile == nil || c.profileOf != c.state.Customer) && c.loadErr == nil {
		c.profileOf = c.state.Customer
		c.profile, c.loadErr = c.loadProfile(ctx)
	}
	if c.profileOf != c.state.Customer {
		return nil
	}
	return c.profile.get(f)
}

func (c *Call) loadFacts(ctx context.Context) (Fields, error) {
	facts, err := ask(ctx, c, "facts", c.backend.Facts)
	if err == nil && c.profile != nil {
		err = c.refresh(ctx)
	}
	if err != nil {
		return nil, err
	}
	return facts, nil
}

func (c *Call) loadProfile(ctx context.Context) (Fields, error) {
	if c.profileOf == "" {
		return nil, nil
	}
	profile, err := ask(ctx, c, "profile", func(ctx context.Context) (Fields, error) { return c.backend.Profile(ctx, c.profileOf) })
	if err != nil {
		return nil, err
	}
	return profile, c.refresh(ctx)
}

// loadRecords leaves it to its caller to read the call again.
func (c *Call) loadRecords(ctx context.Context, customer, record string) ([]policy.OnFile, error) {
	key := record + " of " + customer
	if held, loaded := c.records[key]; loaded || customer == "" || c.state.Closed() {
		return held, nil
	}
	held, err := ask(ctx, c, "records", func(ctx context.Context) ([]policy.OnFile, error) { return c.backend.Records(ctx, customer, record) })
	if err == nil {
		c.records = with(c.records, key, held)
	}
	return held, err
}

// holdings lets the policy's decisions read the backend. A failure is left in loadErr.
type holdings struct {
	ctx      context.Context
	call     *Call
	customer string // empty unless the call is tied to one
}

func (h holdings) Now() time.Time    { return h.call.now }
func (h holdings) HasCustomer() bool { return h.customer != "" }

func (h holdings) Field(f *policy.Field) any {
	if h.customer == "" && !f.IsFact() {
		return nil
	}
	return h.call.lookUp(h.ctx, f)
}

func (h holdings) Records(r *policy.Record) (held []policy.OnFile) {
	if h.call.loadErr == nil {
		held, h.call.loadErr = h.call.loadRecords(h.ctx, h.customer, r.Name)
	}
	return held
}
