package guard

import (
	"context"
	"time"

	"disclosegen/guard/ledger"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// loaded is what one request has read from the backend. The call is read again
// before any of it is given out, since a "no" may come in while the backend works.
type loaded struct {
	fetched map[source]fetched
	loadErr error // why a value could not be loaded
}

// release returns someone's value of a field, if the call has earned it, or else nil.
// A field that an unless withholds is like one with no value, and so then is an empty list.
func (c *Call) release(ctx context.Context, f *policy.Field, who func() Subject, earned func() bool) any {
	person := who()
	if !earned() || f.InProfile() && !f.Roles.Allow(person.Role) {
		return nil
	}
	h := holdings{ctx: ctx, call: c, customer: person.Customer}
	v := h.Field(f)
	list, isList := v.([]string)
	if v == nil || c.policy.AnyHolds(f.Unless, h) != nil || isList && len(list) == 0 && len(f.Unless) > 0 {
		v = nil
	}
	if !f.IsFact() || len(c.fetched) > 1 {
		if err := c.refresh(ctx); err != nil {
			c.fail(err)
			return nil // even a fact, or the line that it is in would go out unchecked
		}
	}
	if !earned() || !f.IsFact() && (c.loadErr != nil || who() != person) {
		return nil
	}
	return v
}

// from returns the test of whether the call may hear what is spoken from a stage.
func (c *Call) from(stage policy.StageID) func() bool {
	return func() bool { return c.Stage() >= stage }
}

func (c *Call) fail(err error) {
	if c.loadErr == nil {
		c.loadErr = err
	}
}

// lookUp returns a customer's value of a field, earned or not, or nil if it has none.
func (c *Call) lookUp(ctx context.Context, f *policy.Field, customer string) any {
	if f.From == policy.FromCall {
		return f.Value(c.state.Context[f.Name])
	}
	from, fromBackend := sourceOf(f, customer)
	if _, have := c.fetched[from]; !fromBackend || !have && c.loadErr != nil {
		return nil // A request that has failed already waits for nothing more.
	}
	reply := c.fetch(ctx, from)
	c.fail(reply.err)
	return c.fieldOf(reply.fields, f)
}

func (c *Call) loadRecords(ctx context.Context, customer, record string) ([]policy.OnFile, error) {
	if customer == "" {
		return nil, nil
	}
	reply := c.fetch(ctx, source{customer, record})
	return reply.records, reply.err
}

// holdings lets the policy's decisions read the backend. A failure is left in loadErr.
type holdings struct {
	ctx      context.Context
	call     *Call
	customer string        // empty if there is none to look up
	runs     []*ledger.Run // that a total counts
}

func (h holdings) Now() time.Time            { return h.call.now }
func (h holdings) HasCustomer() bool         { return h.customer != "" }
func (h holdings) Field(f *policy.Field) any { return h.call.lookUp(h.ctx, f, h.customer) }

func (h holdings) Records(r *policy.Record) (held []policy.OnFile) {
	if h.call.loadErr == nil {
		held, h.call.loadErr = h.call.loadRecords(h.ctx, h.customer, r.Name)
	}
	return held
}

func (h holdings) Total(a *policy.Action, input string, per time.Duration) (value.Decimal, bool) {
	return ledger.Total(h.call.policy, h.runs, a, input, h.call.now.Add(-per)), true
}

// barred reports whether one of a customer's conditions holds. A failure is returned and
// not kept, since it may have to be concealed.
func (c *Call) barred(ctx context.Context, conditions []*policy.Condition, customer, subject string) (bool, error) {
	if len(conditions) == 0 || c.loadErr != nil {
		return c.loadErr != nil, c.loadErr
	}
	held := c.policy.AnyHolds(conditions, holdings{ctx: ctx, call: c, customer: customer})
	if held != nil {
		c.log("unless", subject, ResultRefused, "unless."+held.Name)
	}
	err := c.loadErr
	c.loadErr = nil
	return held != nil, err
}
