package guard

import (
	"context"
	"errors"
	"fmt"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// Backend is a team's own systems, by the names in the spec. It holds no policy.
// A customer is the backend's own key for one; the empty key is nobody. A plain identifier is the
// answer with no name. Each method can read the call with [CallFrom].
type Backend interface {
	Facts(ctx context.Context) (Fields, error)
	ByNumber(ctx context.Context, number string) (customer string, err error)
	ByIdentifier(ctx context.Context, identifier policy.Answers) (customer string, err error)
	// Candidates is called in place of ByIdentifier if a part of the identifier has a field. It gets the other parts.
	Candidates(ctx context.Context, identifier policy.Answers) ([]Candidate, error)
	Profile(ctx context.Context, customer string) (Fields, error)
	Records(ctx context.Context, customer, record string) ([]policy.OnFile, error)
	Send(ctx context.Context, c Challenge) error
	Check(ctx context.Context, c Challenge, answer value.Secret) (bool, error)
	Quote(ctx context.Context, customer string, r Request) (Quote, error)
	Act(ctx context.Context, permit Permit, r Request) (Receipt, error)
	Subjects(ctx context.Context, customer string) ([]Subject, error)
	Handoff(ctx context.Context, h Handoff) error
}

// Fields is a profile, or the facts of a call. It is not a map, so that a large
// profile need not be copied to read one field.
type Fields func(name string) any

// FieldsOf returns the values in a map as Fields.
func FieldsOf(values map[string]any) Fields { return func(name string) any { return values[name] } }

// Request is an action and its inputs, by name.
type Request struct {
	Action string
	Inputs map[string]any
	// Quote holds the values that the caller approved. The runtime sets it for the backend, and takes none from a client.
	Quote map[string]any
	// Again is the reference of an earlier run that the caller wants repeated.
	Again string
}

// Quote is what the backend works out for a request, before its read-back. Asking for one changes nothing.
type Quote struct {
	Values map[string]any
	// Decline is set if the backend would not do the request.
	Decline string
}

// Challenge is a factor that a customer is asked for.
type Challenge struct {
	Customer string
	Factor   string
	// To is where to send a code, if the factor has a sent_to.
	To value.Parts
	// ApprovalID is set for a per-action factor. Its code is good only under this ID.
	ApprovalID string
	// Request is what a per-action code is sent for.
	Request Request
	// Answers is set, in place of the one answer, for a factor with several questions.
	// It has those that were answered, all of which must be right.
	Answers map[string]value.Secret
}

// Subject is someone for whom a customer may act.
type Subject struct {
	Customer string `json:"customer"`
	Role     string `json:"role"`
	Label    string `json:"label"`
}

// Handoff is what a person is told of a caller who is put through to them.
type Handoff struct {
	Customer string // who the caller was shown to be, if anyone
	Tier     string
	Reason   string // asked, locked_out or cannot_answer
	Requests []Ended
}

// Ended is how a request ended.
type Ended struct {
	Action    string `json:"action"`
	Result    string `json:"result"`
	Reference string `json:"reference,omitempty"`
}

// CallInfo is what a backend can know of the call that it is asked about.
type CallInfo struct {
	ID      string            `json:"id"`
	Number  string            `json:"number"`
	Context map[string]string `json:"context"`
	Tier    string            `json:"tier"`
	Passed  []string          `json:"passed"` // the factors
	Caller  string            `json:"caller"` // the customer whom the call is tied to, if any
	Role    string            `json:"role"`
}

type callKey struct{}

// CallFrom returns the call for which the runtime has called a Backend's method.
func CallFrom(ctx context.Context) CallInfo {
	info, _ := ctx.Value(callKey{}).(CallInfo)
	return info
}

// Permit is the runtime's leave to do one action. Only this package can fill one in.
type Permit struct {
	customer string
	key      string
}

// Customer returns whom the action is for.
func (p Permit) Customer() string { return p.customer }

// Key returns the idempotency key of an irreversible action.
func (p Permit) Key() string { return p.key }

// Receipt is what an action gave back.
type Receipt struct {
	Reference string
	Returns   map[string]any // a record is [value.Parts], and many are a slice of those
	// Decline is set if the backend did not act, and will not. A name that the spec
	// does not list is a plain refusal.
	Decline string
}

// ErrNotFound is what a backend may return, in place of an empty customer, when a
// number or an identifier matches nobody.
var ErrNotFound = errors.New("no such customer")

// SafeError is an error whose text holds no value, and so may be logged.
type SafeError string

func (e SafeError) Error() string { return string(e) }

// backendError keeps the backend's own words out of the message, since they
// may hold a value. errors.Is and errors.As still reach them.
type backendError struct {
	doing string
	cause error
}

func (e *backendError) Error() string {
	if safe, isSafe := errors.AsType[SafeError](e.cause); isSafe {
		return fmt.Sprintf("backend: %s failed: %s", e.doing, safe)
	}
	return fmt.Sprintf("backend: %s failed with a %T", e.doing, e.cause)
}

func (e *backendError) Unwrap() error { return e.cause }

// IsBackendError tells a failure of the backend from one of the store.
func IsBackendError(err error) bool {
	_, failed := errors.AsType[*backendError](err)
	_, missing := errors.AsType[missingValueError](err)
	return failed || missing
}

// ask is the only way to the backend. It bounds the time, and turns a panic into an error.
// The stored call is out of date afterwards, since a "no" may have come in meanwhile.
func ask[T any](ctx context.Context, c *Call, doing string, request func(context.Context) (T, error)) (reply T, err error) {
	ctx, cancel := context.WithTimeout(context.WithValue(ctx, callKey{}, c.info()), c.timeout)
	defer func() {
		cancel()
		c.row.Expire()
		if cause := recover(); cause != nil {
			err = SafeError(fmt.Sprintf("it panicked with a %T", cause))
		}
		if err != nil {
			var none T
			reply, err = none, &backendError{doing, err}
		}
	}()
	return request(ctx)
}

// findCustomer asks the backend for a customer, and takes ErrNotFound for nobody.
func findCustomer[By any](ctx context.Context, c *Call, find func(context.Context, By) (string, error), by By) (string, error) {
	customer, err := ask(ctx, c, "finding the customer", func(ctx context.Context) (string, error) { return find(ctx, by) })
	if errors.Is(err, ErrNotFound) {
		return "", nil
	}
	return customer, err
}
