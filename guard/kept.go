package guard

import (
	"context"
	"fmt"
	"maps"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// kept holds values that a conversation has already been given, so that a turn which needs nothing new
// asks the backend nothing. They serve the agent's memory and the script's lines. No decision reads them.
type kept struct {
	// Facts and Profile hold each value as text, or as a list's items. A field with no value is nil.
	Facts   map[string][]string `json:"facts,omitempty"`
	Profile map[string][]string `json:"profile,omitempty"`
	// Customer is whose profile it is.
	Customer string `json:"customer,omitempty"`
	// Outdated is set after an action or a change of person. The profile is then read again before anyone uses it.
	Outdated bool `json:"outdated,omitempty"`
}

// of returns what is kept, less the profile of anyone but this customer.
func (k kept) of(customer string) kept {
	if k.Customer != customer {
		return kept{Facts: k.Facts, Customer: customer}
	}
	return k
}

// keeping returns this event's own copy of what is kept, which [Call.Finish] stores.
func (c *Call) keeping() *kept {
	if c.kept == nil {
		stored := c.state.Kept
		c.kept = &kept{maps.Clone(stored.Facts), maps.Clone(stored.Profile), stored.Customer, stored.Outdated}
	}
	*c.kept = c.kept.of(c.state.Customer)
	return c.kept
}

// use says what a value is wanted for, and so how fresh it must be.
type use bool

const (
	// repeating gives the agent what it holds already, and that may be outdated.
	repeating use = false
	// telling says a value to the caller or the model, so a condition on it is tested afresh.
	telling use = true
)

// get returns a field's kept value, if there is one that will do.
func (k *kept) get(f *policy.Field, purpose use) (v any, found bool) {
	texts, found := k.Facts[f.Name]
	if f.InProfile() {
		texts, found = k.Profile[f.Name]
	}
	switch {
	case purpose == telling && (f.InProfile() && k.Outdated || len(f.Unless) > 0):
		return nil, false
	case texts == nil:
		return nil, found
	case f.Type == policy.TypeList:
		return texts, true
	case len(texts) != 1:
		return nil, false // The spec has given the field another type since.
	}
	v = f.Fit(f.Type.ParseText(texts[0]))
	return v, !value.IsInvalid(v)
}

func (k *kept) put(f *policy.Field, v any) {
	var texts []string
	if list, isList := v.([]string); isList {
		texts = append([]string{}, list...)
	} else if v != nil {
		texts = []string{fmt.Sprint(v)}
	}
	if f.IsFact() {
		k.Facts = with(k.Facts, f.Name, texts)
		return
	}
	k.Profile = with(k.Profile, f.Name, texts)
}

// own returns the caller's own value of a field, if the call has earned it. A conversation keeps it for later events.
func (c *Call) own(ctx context.Context, f *policy.Field, earned func() bool, purpose use) any {
	if !c.Keeps || f.From == policy.FromCall {
		return c.release(ctx, f, c.self, earned)
	}
	if err := c.refresh(ctx); err != nil || !earned() {
		c.fail(err)
		return nil
	}
	k := c.keeping()
	if v, found := k.get(f, purpose); found {
		return v
	}
	if f.IsFact() && c.factsFailed(ctx) {
		k.put(f, nil)
		return nil
	}
	if f.InProfile() && k.Outdated {
		k.Profile, k.Outdated = nil, false
	}
	v := c.release(ctx, f, c.self, earned)
	if c.loadErr == nil && earned() {
		k.put(f, v)
	}
	return v
}

// factsFailed reports whether the facts cannot be loaded. They then have no value for the rest of the
// conversation's own lines, since a backend that hangs on them would otherwise hold up every turn.
func (c *Call) factsFailed(ctx context.Context) bool {
	err := c.fetch(ctx, facts).err
	if err != nil && len(c.keeping().Facts) == 0 {
		c.LogFailure(ctx, c.id, err)
	}
	return err != nil
}

// outdate marks the kept profile as no longer good.
func (c *Call) outdate(ctx context.Context) {
	switch {
	case c.Keeps:
		c.keeping().Outdated = true
	case len(c.state.Kept.Profile) > 0: // A single step was taken beside a conversation.
		if err := c.update(ctx, func(s *callState) { s.Kept.Outdated = true }); err != nil {
			c.LogFailure(ctx, c.id, err)
		}
	}
}
