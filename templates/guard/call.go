package guard

import (
	"context"
	"time"

	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/store"
	"disclosegen/templates/guard/value"
)

// Call is a phone call as one request sees it. Open one for each request, and keep
// none: it reads the stored state, so that a "no" on one replica counts on all, and
// loads the profile at most once. It is not safe for concurrent use.
type Call struct {
	*Service
	// WithMemory makes each Status carry the fields that may be in memory.
	WithMemory bool

	id, key string
	now     time.Time
	state   callState
	loaded
}

func (s *Service) call(id string) *Call {
	return &Call{Service: s, id: id, key: s.keys.Hash("call", id), now: s.clock()}
}

// Open returns the call with this ID, on any replica. One that was never begun is closed.
func (s *Service) Open(ctx context.Context, id string) (*Call, error) {
	if s == nil {
		return nil, ErrNoCall
	}
	c := s.call(id)
	return c, c.refresh(ctx)
}

// Begin starts a call from a number, which may be empty. Beginning an ID again changes nothing.
func (s *Service) Begin(ctx context.Context, id, number string) (*Call, error) {
	return s.begin(ctx, id, func() (callState, error) {
		customer, err := s.lookUpNumber(ctx, number)
		return callState{Standing: s.policy.Start(customer != ""), customer: customer}, err
	})
}

// BeginSignedIn starts a call for a customer whom the team's own code has authenticated to a tier.
func (s *Service) BeginSignedIn(ctx context.Context, id, customer string, tier policy.Tier) (*Call, error) {
	return s.begin(ctx, id, func() (callState, error) {
		if customer == "" {
			return callState{Standing: s.policy.Start(false)}, nil
		}
		return callState{Standing: s.policy.SignedIn(tier), customer: customer}, nil
	})
}

func (s *Service) begin(ctx context.Context, id string, start func() (callState, error)) (*Call, error) {
	if !ValidCallID(id) {
		return nil, ErrCallID
	}
	c := s.call(id)
	err := store.Update(ctx, s.store, c.key, func(old []byte) (next []byte, ttl time.Duration, err error) {
		if old != nil {
			return old, 0, nil
		}
		c.state, err = start()
		c.state.used = c.now.Unix()
		return c.state.encode(s.policy), s.callTTL(), err
	})
	if err == nil {
		err = c.refresh(ctx)
	}
	if err != nil {
		return nil, err
	}
	c.log(ctx, "begin", "", ResultOK, "stages")
	return c, nil
}

// lookUpNumber returns the customer whom a number points to, if there is a name to ask about.
func (s *Service) lookUpNumber(ctx context.Context, number string) (string, error) {
	name := s.policy.NameField()
	if name == nil || !value.Sayable(number) {
		return "", nil
	}
	customer, err := orNobody(s.backend.ByNumber(ctx, number))
	if customer == "" || err != nil {
		return "", err
	}
	profile, err := s.backend.Profile(ctx, customer)
	if err != nil || profile.get(name) == nil {
		return "", failed("profile", err)
	}
	return customer, nil
}

// Standing returns what the call had earned when it was last read.
func (c *Call) Standing() policy.Standing { return c.state.Standing }

// Stage returns the stage that the call had reached when it was last read.
func (c *Call) Stage() policy.StageID { return c.policy.StageOf(c.state.Standing) }

// refresh reads the stored state again.
func (c *Call) refresh(ctx context.Context) error { return c.update(ctx, nil) }

// update reads the stored state again and applies change, which may run more than
// once. A call that is unknown or has gone idle is closed first.
func (c *Call) update(ctx context.Context, change func(*callState)) error {
	return store.Update(ctx, c.store, c.key, func(old []byte) (next []byte, ttl time.Duration, err error) {
		c.state = callState{}
		if old != nil {
			if c.state, err = decodeCall(c.policy, old); err != nil {
				return nil, 0, err
			}
		}
		now, last := c.now.Unix(), c.state.used
		if change == nil && old != nil && (now <= last || c.state.Closed()) {
			return old, 0, nil
		}
		if now-last >= int64(c.policy.Idle/time.Second) {
			c.state.moveTo(policy.Standing{})
		}
		if change != nil {
			change(&c.state)
		}
		if old == nil {
			return nil, 0, nil
		}
		c.state.used = max(now, last)
		return c.state.encode(c.policy), c.callTTL(), nil
	})
}
