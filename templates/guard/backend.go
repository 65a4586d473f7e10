package guard

import (
	"context"
	"errors"
	"fmt"
)

// CustomerID is the backend's own key for a customer. It is stored with each
// call, so it should say nothing about them. The empty ID is nobody.
type CustomerID string

// Permit is the guard's leave to do one action. Only the guard can fill one in.
type Permit struct {
	customer CustomerID
	key      string
}

// Customer returns whom the action is for. It is empty only for an action at the
// weakest tier, on a call that is not tied to a customer.
func (p Permit) Customer() CustomerID { return p.customer }

// Key returns the idempotency key of an irreversible action. Given a key that
// it has acted on before, a backend must do nothing and return the same reference.
func (p Permit) Key() string { return p.key }

// Approval is the request that a per-action code is sent for.
type Approval struct {
	// ID is passed again when the code is checked. A backend must accept a code
	// only under the ID that it was sent for.
	ID string
	// Request holds the action's input type, as the caller gave it. Show it
	// beside the code, so that the customer knows what they approve.
	Request Request
}

// Decline is an error with which a backend says that it did not act, and will
// not. After any other error, an irreversible action is taken to be pending.
type Decline string

func (d Decline) Error() string { return "declined: " + string(d) }

// ErrRefused is the Decline that any action may return. The result is ResultRefused.
const ErrRefused Decline = "refused"

// ErrNotFound is what a backend may return, in place of an empty CustomerID,
// when a number or an identifier matches nobody.
var ErrNotFound = errors.New("no such customer")

// backend is the team's Backend, by table index.
type backend interface {
	facts(ctx context.Context) (valueSet, error)
	byNumber(ctx context.Context, number string) (CustomerID, error)
	byIdentifier(ctx context.Context, identifier string) (CustomerID, error)
	profile(ctx context.Context, customer CustomerID) (valueSet, error)
	records(ctx context.Context, customer CustomerID, id record) ([]OnFile[parts], error)
	send(ctx context.Context, customer CustomerID, factor Factor, code codeOrder) error
	check(ctx context.Context, customer CustomerID, factor Factor, approvalID string, secret Secret) (bool, error)
	act(ctx context.Context, permit Permit, r request) (receipt, error)
}

// valueSet is a profile, or the facts of a call.
type valueSet interface {
	value(id field) any
}

// codeOrder is what sending a code needs, where its factor has a use for it.
type codeOrder struct {
	to         parts
	approvalID string
	request    request
}

// receipt is what an action gave back.
type receipt struct {
	reference string
	returns   []any
}

// backendError keeps the backend's own words out of the message, since they
// may hold a value. errors.Is and errors.As still reach them.
type backendError struct {
	doing string
	cause error
}

func (e *backendError) Error() string {
	return fmt.Sprintf("backend: %s failed with a %T", e.doing, e.cause)
}

func (e *backendError) Unwrap() error { return e.cause }

func failed(doing string, err error) error {
	if err == nil {
		return nil
	}
	return &backendError{doing, err}
}

// orNobody turns ErrNotFound into the empty ID.
func orNobody(customer CustomerID, err error) (CustomerID, error) {
	if errors.Is(err, ErrNotFound) {
		return "", nil
	}
	return customer, failed("finding the customer", err)
}
