package typed

import (
	"context"
	"database/sql"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"disclosegen/guard"
	guardgate "disclosegen/guard/gate"
	guardpolicy "disclosegen/guard/policy"
	guardstore "disclosegen/guard/store"
	guardtalk "disclosegen/guard/talk"
)

// Options configure a [Service].
type Options struct {
	// Store holds calls, lockouts and the ledger. It is required.
	Store Store
	// Key is a secret of at least 16 bytes, which only [NewMemoryStore] does without. It
	// seals what is stored, so every replica needs the same one. [Service.Rekey] changes it.
	Key []byte
	// Logger gets each decision, and never a value. The default is [slog.Default].
	Logger *slog.Logger
	// Now is the clock. The default is [time.Now].
	Now func() time.Time
	// Timeout bounds each call to the backend. The default is 30 seconds.
	Timeout time.Duration
}

// ErrOtherKey is why [New] refuses a store that is under another key.
var ErrOtherKey = guardstore.ErrOtherKey

// ErrPending is why [Service.Erase] refuses while a request's outcome is not known.
var ErrPending = guard.ErrPending

// Service enforces the spec for any number of calls. It is safe for concurrent use.
type Service struct {
	guardRedacted
	guard   *guard.Service
	talk    *guardtalk.Talk
	context map[string]string // for the fields that come from the call
}

func guardNew(ctx context.Context, backend guard.Backend, o Options) (*Service, error) {
	opts := guard.Options{Store: o.Store, Key: o.Key, Logger: o.Logger, Now: o.Now, Timeout: o.Timeout}
	s, err := guard.New(ctx, &guardPolicy, backend, opts)
	if err != nil {
		return nil, err
	}
	return &Service{guard: s, talk: guardtalk.New(s)}, nil
}

// Handler returns the gate: the service as JSON over HTTP, for the agent.
// Requests must carry the token as a bearer token. It needs 32 characters or more, such as
// "openssl rand -hex 32" prints; to replace one, give both, separated by a comma.
// The route is the last segment of the path, so it works under any prefix.
func (s *Service) Handler(token string) (http.Handler, error) { return guardgate.New(s.guard, token) }

// AuditKey returns the key with which "disclosegen audit" checks the log. It cannot open the store.
func (s *Service) AuditKey() string { return s.guard.AuditKey() }

// Call returns the call with this ID, on any replica. One that was never begun is closed.
func (s *Service) Call(id string) *Call { return &Call{service: s, id: id} }

// Begin starts a call from a number, which may be empty. The ID must be new for
// each phone call, and is logged. Beginning an ID again changes nothing.
func (s *Service) Begin(ctx context.Context, callID, number string) (*Call, error) {
	if _, err := s.guard.Begin(ctx, callID, guard.Start{Number: number, Context: s.context}); err != nil {
		return nil, err
	}
	return s.Call(callID), nil
}

// BeginSignedIn starts a call for a customer whom your own code has already
// authenticated to a tier. The gate cannot do this. See also [ParseTier].
func (s *Service) BeginSignedIn(ctx context.Context, callID string, customer CustomerID, tier Tier) (*Call, error) {
	if _, err := s.guard.BeginSignedInWith(ctx, callID, string(customer), guardpolicy.Tier(tier), s.context); err != nil {
		return nil, err
	}
	return s.Call(callID), nil
}

// RetryProtective runs until ctx ends, so start it in a goroutine of each process that serves calls.
// A caller who has passed no check is never told that a protective action failed. This tries each such
// request again for an hour, across restarts, and then logs it as an error for an operator.
func (s *Service) RetryProtective(ctx context.Context) { s.guard.RetryProtective(ctx) }

// CustomerReport is what an operator can see of a customer.
type CustomerReport struct {
	Locked bool
	// LockedUntil is zero if only [Service.Unlock] can end the lock.
	LockedUntil time.Time
	Pending     []PendingRequest
	// MayHaveMore is set if the store has held format 1, whose pending requests cannot be listed.
	MayHaveMore bool
}

// PendingRequest is a request whose outcome is not known.
type PendingRequest struct {
	Action string
	Key    string // the idempotency key that the backend was given
	Since  time.Time
}

// Show returns a customer's lock and pending requests.
func (s *Service) Show(ctx context.Context, customer CustomerID) (CustomerReport, error) {
	a, err := s.guard.Show(ctx, string(customer))
	pending := guardEach(a.Pending, func(p guard.Pending) PendingRequest { return PendingRequest(p) })
	return CustomerReport{Locked: a.Locked, LockedUntil: a.LockedUntil, Pending: pending, MayHaveMore: a.MayHaveMore}, err
}

// Unlock clears a customer's wrong answers and unanswered codes.
func (s *Service) Unlock(ctx context.Context, customer CustomerID) error {
	return s.guard.Unlock(ctx, string(customer))
}

// Settle records what became of a pending request: done, with your reference, or not done, with none.
func (s *Service) Settle(ctx context.Context, customer CustomerID, key, reference string) error {
	return s.guard.Settle(ctx, string(customer), key, reference)
}

// Erase removes what is held about a customer, and makes their live calls end at their next event.
// It keeps only what stops a request running twice or passing a limit, for as long as that is needed.
func (s *Service) Erase(ctx context.Context, customer CustomerID) error {
	_, err := s.guard.Erase(ctx, string(customer))
	return err
}

// Rekey makes newKey the only [Options.Key] with which [New] opens the store. Locks, duplicates,
// totals and pending requests survive. Running services work on until one starts with the new key.
func (s *Service) Rekey(ctx context.Context, newKey []byte) error { return s.guard.Rekey(ctx, newKey) }

// Store holds calls, lockouts and the ledger. Its keys are hashes and its values are
// sealed. Its methods must be atomic across every process that shares it.
type Store interface {
	// Get returns the value under key, or nil. The caller does not change it.
	Get(ctx context.Context, key string) ([]byte, error)
	// CompareAndSwap stores next if key still holds old, where nil means nothing,
	// and reports whether it did. The store should drop the value once ttl has
	// passed, and never before; a ttl of 0 keeps it for good.
	CompareAndSwap(ctx context.Context, key string, old, next []byte, ttl time.Duration) (bool, error)
}

// NewMemoryStore returns a Store for tests: it forgets lockouts and duplicates when the
// process ends. Values expire by the clock now, such as [time.Now].
func NewMemoryStore(now func() time.Time) Store { return guardstore.NewMemory(now) }

// NewSQLiteStore returns a Store for one machine, and creates its table. It puts
// the file in WAL mode and limits db to one connection, since SQLite has one writer.
func NewSQLiteStore(ctx context.Context, db *sql.DB) (Store, error) {
	return guardstore.NewSQLite(ctx, db)
}

// NewPostgresStore returns a Store that replicas can share, and creates its table if there is none.
// It uses two connections at most.
func NewPostgresStore(ctx context.Context, db *sql.DB) (Store, error) {
	return guardstore.NewPostgres(ctx, db)
}

// Tier is how sure a call is of who is calling. The zero Tier is the weakest.
type Tier int

// ParseTier reads a tier's name, ignoring case and surrounding space. Any other text is the weakest tier.
func ParseTier(text string) Tier {
	tier, _ := guardPolicy.TierNamed(strings.ToLower(strings.TrimSpace(text)))
	return Tier(tier)
}

// String returns the name in the spec.
func (t Tier) String() string { return guardPolicy.TierName(guardpolicy.Tier(t)) }

// Stage is how far a call has come, and so what it may hear.
type Stage int

// StageAlways is the stage of a call that has earned nothing, or has closed.
const StageAlways Stage = 0

// String returns the name in the spec.
func (s Stage) String() string { return guardPolicy.StageName(guardpolicy.StageID(s)) }

// Factor is a question whose right answer grants a tier. The zero Factor is none.
type Factor int

func guardFactor(name string) Factor {
	return Factor(1 + slices.Index(guardPolicy.Factors, guardPolicy.Factor(name)))
}

// String returns the name in the spec.
func (f Factor) String() string {
	if f < 1 || int(f) > len(guardPolicy.Factors) {
		return ""
	}
	return guardPolicy.Factors[f-1].Name
}
