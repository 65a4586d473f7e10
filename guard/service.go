// Package guard enforces a policy on phone calls: it takes each step of a call
// over a store and a backend. A generated package is a thin typed layer over it,
// and is the supported way to use it: this API may change with any release.
package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"disclosegen/guard/evidence"
	"disclosegen/guard/lockout"
	"disclosegen/guard/policy"
	"disclosegen/guard/store"
	"disclosegen/guard/value"
)

// Options configure a [Service]. The generated package's Options describe them.
type Options struct {
	Store   store.Store
	Key     []byte
	Logger  *slog.Logger
	Now     func() time.Time
	Timeout time.Duration
}

// Service enforces a policy for any number of calls. It is safe for concurrent use.
type Service struct {
	value.Redacted
	policy   *policy.Policy
	backend  Backend
	db       *store.DB
	pace     lockout.Pace
	logger   *slog.Logger
	auditKey *evidence.Key
	clock    func() time.Time
	timeout  time.Duration
}

const (
	minKeyBytes    = 16
	maxCallIDBytes = 256
	defaultTimeout = 30 * time.Second
)

// Errors in how a Service is used.
var (
	ErrNoBackend = errors.New("the Backend is nil")
	ErrNoCall    = errors.New("a Call must come from a Service")
	ErrCallID    = fmt.Errorf("a call ID is 1 to %d bytes", maxCallIDBytes)
	errNoStore   = errors.New("no Options.Store: give it a database or, for tests, NewMemoryStore, which forgets lockouts and duplicates at each restart")
	errShortKey  = fmt.Errorf("a Store needs an Options.Key of at least %d random bytes, such as 'openssl rand -hex 32' prints", minKeyBytes)
)

// UnknownError names a kind of thing, such as "action", when the spec has none of the given name.
type UnknownError string

func (e UnknownError) Error() string { return "the spec has no such " + string(e) }

// New returns a Service that enforces a policy over a backend.
func New(ctx context.Context, p *policy.Policy, backend Backend, opts Options) (*Service, error) {
	if backend == nil {
		return nil, ErrNoBackend
	}
	return newService(ctx, p, backend, opts, store.Open)
}

// Attach returns a Service for an operator's commands, which takes no calls. Unlike
// [New] it writes nothing, and so does not take the store over from running gates.
func Attach(ctx context.Context, p *policy.Policy, opts Options) (*Service, error) {
	return newService(ctx, p, nil, opts, store.Attach)
}

type opener func(ctx context.Context, s store.Store, scope string, key []byte) (*store.DB, error)

func newService(ctx context.Context, p *policy.Policy, backend Backend, opts Options, open opener) (*Service, error) {
	if opts.Now == nil {
		opts.Now = time.Now
	}
	if opts.Store == nil {
		return nil, errNoStore
	}
	if opts.Key == nil {
		opts.Key = store.OwnKey(opts.Store)
	}
	if len(opts.Key) < minKeyBytes {
		return nil, errShortKey
	}
	db, err := open(ctx, opts.Store, p.Name, opts.Key)
	if err != nil {
		return nil, err
	}
	return &Service{
		policy:   p,
		backend:  backend,
		db:       db,
		logger:   cmp.Or(opts.Logger, slog.Default()),
		auditKey: evidence.NewKey(db.AuditKey()),
		clock:    opts.Now,
		timeout:  cmp.Or(max(opts.Timeout, 0), defaultTimeout),
	}, nil
}

// Policy returns what the service enforces.
func (s *Service) Policy() *policy.Policy { return s.policy }

// Health reports whether the store can be written.
func (s *Service) Health(ctx context.Context) error { return s.db.Health(ctx) }

// Detach returns a context that outlives a caller who hangs up or interrupts. It has time
// for the backend, and as much again for the store, so that a timeout can be recorded.
func (s *Service) Detach(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), s.Lease())
}

// Lease is how long a piece of work stays with the process that took it.
func (s *Service) Lease() time.Duration { return 2 * s.timeout }

// hash returns a keyed hash of a text. It is a row's key less its purpose, for a value that names no row.
func (s *Service) hash(purpose, subject string, details ...string) string {
	return strings.TrimPrefix(s.db.Key(purpose, subject, details...), purpose+"/")
}

// Clock returns the time.
func (s *Service) Clock() time.Time { return s.clock() }

// ValidCallID reports whether a call could be begun with this ID.
func ValidCallID(id string) bool { return id != "" && len(id) <= maxCallIDBytes }
