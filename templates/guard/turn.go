package guard

import (
	"context"
	"log/slog"
	"time"
)

// turn is one use of a call. It loads the profile at most once, and ends with
// the method that made it.
type turn struct {
	*Service
	call  *Call
	now   time.Time
	state callState

	facts, profile valueSet
	profileOf      CustomerID // the call can move on to another customer during a turn
	err            error      // why a value could not be loaded
}

// open starts a turn on the call's stored state, after applying change to it if
// that is not nil.
func (c *Call) open(ctx context.Context, change func(*policy, *callState)) (*turn, error) {
	if c == nil || c.service == nil {
		return nil, errNoCall
	}
	t := &turn{Service: c.service, call: c, now: c.service.clock()}
	return t, t.sync(ctx, change)
}

// sync reads the stored state again and applies change, which may be nil, and may
// run more than once. A call that is unknown or has gone idle is closed first.
func (t *turn) sync(ctx context.Context, change func(*policy, *callState)) error {
	return t.update(ctx, t.call.key, func(old []byte) (next []byte, ttl time.Duration, err error) {
		t.state = callState{}
		if old != nil {
			if t.state, err = t.policy.decodeCall(old); err != nil {
				return nil, 0, err
			}
		}
		now, last := t.now.Unix(), t.state.used
		if change == nil && old != nil && (now <= last || t.state.Closed()) {
			return old, 0, nil
		}
		if now-last >= int64(t.policy.Idle/time.Second) {
			t.state.moveTo(standing{})
		}
		if change != nil {
			change(t.policy, &t.state)
		}
		if old == nil {
			return nil, 0, nil
		}
		t.state.used = max(now, last)
		return t.policy.encodeCall(&t.state), t.callTTL(), nil
	})
}

func (t *turn) stage() Stage { return t.policy.StageOf(t.state.standing) }

// release returns a field's value if the call has reached the stage, or else nil.
func (t *turn) release(ctx context.Context, id field, from Stage) any {
	if t.stage() < from {
		return nil
	}
	value := t.lookUp(ctx, id)
	if t.stage() < from {
		return nil // a "no" came in while the backend was working
	}
	return value
}

// lookUp returns a field's value, earned or not, or nil if it has none.
func (t *turn) lookUp(ctx context.Context, id field) any {
	if t.policy.Fields[id].Speak == StageAlways {
		if t.facts == nil && t.err == nil {
			t.facts, t.err = t.loadFacts(ctx)
		}
		return t.policy.valueIn(t.facts, id)
	}
	if (t.profile == nil || t.profileOf != t.state.customer) && t.err == nil {
		t.profileOf = t.state.customer
		t.profile, t.err = t.loadProfile(ctx)
	}
	if t.profileOf != t.state.customer {
		return nil
	}
	return t.policy.valueIn(t.profile, id)
}

func (t *turn) loadFacts(ctx context.Context) (valueSet, error) {
	facts, err := t.backend.facts(ctx)
	if err != nil {
		return nil, failed("facts", err)
	}
	if t.profile != nil {
		if err := t.sync(ctx, nil); err != nil { // as in loadProfile
			return nil, err
		}
	}
	return facts, nil
}

// loadProfile reads the call again afterwards, since a backend can be slow.
func (t *turn) loadProfile(ctx context.Context) (valueSet, error) {
	if t.profileOf == "" {
		return nil, nil
	}
	profile, err := t.backend.profile(ctx, t.profileOf)
	if err != nil {
		return nil, failed("profile", err)
	}
	if err := t.sync(ctx, nil); err != nil {
		return nil, err
	}
	return profile, nil
}

func (p *policy) valueIn(set valueSet, id field) any {
	if set == nil {
		return nil
	}
	return among(p.Fields[id].Values, present(set.value(id)))
}

// log records a decision. Its arguments are names from the spec, never values.
func (t *turn) log(ctx context.Context, event, subject string, result Result, rule string) {
	if !t.logger.Enabled(ctx, slog.LevelInfo) {
		return
	}
	t.logger.LogAttrs(ctx, slog.LevelInfo, "disclosure decision",
		slog.String("policy", t.policy.Fingerprint),
		slog.String("call", t.call.id),
		slog.String("event", event),
		slog.String("subject", subject),
		slog.String("result", string(result)),
		slog.String("rule", rule),
		slog.String("stage", t.policy.stageName(t.stage())),
		slog.String("tier", t.policy.tierName(t.state.Tier)),
		slog.Bool("closed", t.state.Closed()),
	)
}

// logFailure records an error that is not returned to anyone.
func (s *Service) logFailure(ctx context.Context, callID string, err error) {
	s.logger.LogAttrs(ctx, slog.LevelError, "disclosure failure",
		slog.String("policy", s.policy.Fingerprint),
		slog.String("call", callID),
		slog.String("error", err.Error()),
	)
}
