package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"
)

// Options configure a [Service]. The zero Options suit tests and a first try.
type Options struct {
	// Store holds calls, lockouts and the ledger. The default is in memory: it
	// serves one process, and forgets lockouts and duplicates when that ends.
	Store Store
	// Key is a secret of at least 16 bytes, required with Store. It keys the
	// hashes in the store, so every replica needs the same one, for good.
	Key []byte
	// Logger gets each decision, and never a value. The default is [slog.Default].
	Logger *slog.Logger
	// Now is the clock. The default is [time.Now].
	Now func() time.Time
	// Timeout bounds work that a caller's hanging up does not cancel: an action,
	// or a request to the gate. The default is 30 seconds.
	Timeout time.Duration
}

// Service enforces the spec for any number of calls. It is safe for concurrent use.
type Service struct {
	redacted
	policy  *policy
	backend backend
	store   Store
	keys    *keyring
	logger  *slog.Logger
	clock   func() time.Time
	timeout time.Duration
}

const (
	minKeyBytes    = 16
	maxCallIDBytes = 256
	defaultTimeout = 30 * time.Second
)

var (
	errNoBackend = errors.New("the Backend is nil")
	errShortKey  = fmt.Errorf("a Store needs an Options.Key of at least %d bytes", minKeyBytes)
	errCallID    = fmt.Errorf("a call ID is 1 to %d bytes", maxCallIDBytes)
	errNoCall    = errors.New("a Call must come from a Service")
)

func newService(ctx context.Context, p *policy, b backend, opts Options) (*Service, error) {
	if opts.Now == nil {
		opts.Now = time.Now
	}
	if opts.Store == nil {
		opts.Store, opts.Key = NewMemoryStore(opts.Now), []byte(randomID())
	}
	if len(opts.Key) < minKeyBytes {
		return nil, errShortKey
	}
	s := &Service{
		policy:  p,
		backend: b,
		store:   opts.Store,
		keys:    newKeyring(p.Name, opts.Key),
		logger:  cmp.Or(opts.Logger, slog.Default()),
		clock:   opts.Now,
		timeout: cmp.Or(max(opts.Timeout, 0), defaultTimeout),
	}
	if err := s.checkKey(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

// Call returns the call with this ID, on any replica. One that was never begun is closed.
func (s *Service) Call(id string) *Call {
	return &Call{service: s, id: id, key: s.keys.hash("call", id)}
}

// Begin starts a call from a number, which may be empty. The ID must be new for
// each phone call, and is logged. Beginning an ID again changes nothing.
func (s *Service) Begin(ctx context.Context, callID, number string) (*Call, error) {
	return s.begin(ctx, callID, func() (callState, error) {
		customer, err := s.match(ctx, number)
		return callState{standing: s.policy.Start(customer != ""), customer: customer}, err
	})
}

// BeginSignedIn starts a call for a customer whom the team's own code has already
// authenticated to a tier. The gate cannot do this. See also [ParseTier].
func (s *Service) BeginSignedIn(ctx context.Context, callID string, customer CustomerID, tier Tier) (*Call, error) {
	return s.begin(ctx, callID, func() (callState, error) {
		if customer == "" {
			return callState{standing: s.policy.Start(false)}, nil
		}
		return callState{standing: s.policy.SignedIn(tier), customer: customer}, nil
	})
}

func (s *Service) begin(ctx context.Context, id string, start func() (callState, error)) (*Call, error) {
	if id == "" || len(id) > maxCallIDBytes {
		return nil, errCallID
	}
	t := &turn{Service: s, call: s.Call(id), now: s.clock()}
	err := s.update(ctx, t.call.key, func(old []byte) (next []byte, ttl time.Duration, err error) {
		if old != nil {
			t.state, err = s.policy.decodeCall(old)
			return old, 0, err
		}
		t.state, err = start()
		t.state.used = t.now.Unix()
		return s.policy.encodeCall(&t.state), s.callTTL(), err
	})
	if err != nil {
		return nil, err
	}
	t.log(ctx, "begin", "", ResultOK, "stages")
	return t.call, nil
}

// match returns the customer whom a number points to, if there is a name to ask about.
func (s *Service) match(ctx context.Context, number string) (CustomerID, error) {
	if s.policy.CallerName == "" || !sayable(number) {
		return "", nil
	}
	customer, err := orNobody(s.backend.byNumber(ctx, number))
	if customer == "" || err != nil {
		return "", err
	}
	profile, err := s.backend.profile(ctx, customer)
	if err != nil || s.policy.valueIn(profile, s.policy.named().fields[s.policy.CallerName]) == nil {
		return "", failed("profile", err)
	}
	return customer, nil
}

// detach returns a context that outlives a caller who hangs up or interrupts.
func (s *Service) detach(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), s.timeout)
}
