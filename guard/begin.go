package guard

import (
	"context"
	"slices"
	"time"

	"disclosegen/guard/evidence"
	"disclosegen/guard/match"
	"disclosegen/guard/policy"
	"disclosegen/guard/store"
	"disclosegen/guard/value"
)

// Start is what the channel knows when a call begins.
type Start struct {
	Number  string
	Context map[string]string
	// Unmatched skips the lookup of the number.
	Unmatched bool
	// WithFacts loads the facts while the number is looked up, for a greeting on the Call that is returned.
	WithFacts bool
}

// Begin starts a call. Beginning an ID again changes nothing.
func (s *Service) Begin(ctx context.Context, id string, start Start) (*Call, error) {
	return s.begin(ctx, id, func(c *Call) (first callState, err error) {
		first.Number, first.Context = match.Number(start.Number, s.policy.Region()), s.declared(start.Context)
		if !start.Unmatched {
			stored := c.state
			c.state = &first // The backend may read the call before it is stored.
			var sources []source
			if start.WithFacts && slices.ContainsFunc(s.policy.Fields, (*policy.Field).IsFact) {
				sources = append(sources, facts)
			}
			c.fetchDuring(ctx, sources, func() { err = c.lookUpNumber(ctx) })
			c.state = stored
		}
		first.moveTo(s.policy, s.policy.Start(first.Customer != ""))
		return first, err
	})
}

// BeginSignedIn starts a call for a customer whom the team's own code has authenticated to a tier.
func (s *Service) BeginSignedIn(ctx context.Context, id, customer string, tier policy.Tier) (*Call, error) {
	return s.BeginSignedInWith(ctx, id, customer, tier, nil)
}

// BeginSignedInWith is BeginSignedIn with the channel's context, as in [Start].
func (s *Service) BeginSignedInWith(ctx context.Context, id, customer string, tier policy.Tier, channel map[string]string) (*Call, error) {
	return s.begin(ctx, id, func(*Call) (first callState, _ error) {
		first.Context = s.declared(channel)
		first.Customer = customer
		if customer == "" {
			first.moveTo(s.policy, s.policy.Start(false))
		} else {
			first.moveTo(s.policy, s.policy.SignedIn(tier))
		}
		return first, nil
	})
}

func (s *Service) begin(ctx context.Context, id string, start func(*Call) (callState, error)) (*Call, error) {
	if !ValidCallID(id) {
		return nil, ErrCallID
	}
	c := s.Call(id)
	if err := c.touch(ctx); err != nil || c.row.Exists() {
		return c, err
	}
	first, err := start(c)
	if err != nil {
		return nil, err
	}
	first.Used, first.Began = c.now.Unix(), c.now.Unix()
	if err := c.noteErasures(ctx, &first, nil); err != nil {
		return nil, err
	}
	created := false
	err = c.row.Update(ctx, func(stored *callState) time.Duration {
		created = !c.row.Exists()
		if !created {
			return store.Unchanged
		}
		*stored = first
		stored.Logged = 1
		return c.policy.Idle + callRetention
	})
	c.state.resolve(c.policy)
	if created && err == nil && c.logs {
		c.recordBeginning(ctx)
	}
	return c, err
}

// recordBeginning logs a new call's first entry, whose number came with its row.
func (c *Call) recordBeginning(ctx context.Context) {
	step := evidence.Step{Kind: evidence.Begin, Name: c.policy.TierName(c.state.Tier), Result: evidence.SignedIn, Rule: "stages"}
	switch c.state.Phase {
	case policy.Asking:
		step.Result = evidence.Matched
	case policy.Anonymous:
		step.Result = evidence.Unmatched
	}
	c.Note(step)
	c.trail.n = 1
	c.Record(ctx)
}

// declared keeps the keys of a channel's context that the spec has a field for.
func (s *Service) declared(context map[string]string) (kept map[string]string) {
	for name, text := range context {
		if f := s.policy.Field(name); f != nil && f.From == policy.FromCall && value.Sayable(text) {
			kept = with(kept, name, text)
		}
	}
	return kept
}

// lookUpNumber finds whose number it is, if there is a name to ask about and the number can be trusted.
func (c *Call) lookUpNumber(ctx context.Context) error {
	name := c.policy.NameField()
	if name == nil || c.state.Number == "" {
		return nil
	}
	owner, err := findCustomer(ctx, c, c.backend.ByNumber, c.state.Number)
	if owner == "" {
		return err
	}
	lookup := c.policy.Stages[name.Speak]
	if barred, err := c.barred(ctx, lookup.Unless, owner, lookup.Name); barred || err != nil {
		return err
	}
	c.state.Owner = owner
	if withheld, err := c.barred(ctx, name.Unless, owner, name.Name); withheld || err != nil {
		return err
	}
	if c.lookUp(ctx, name, owner) != nil {
		c.state.Customer = owner
	}
	return c.loadErr
}
