// Package spectest runs any spec on the real runtime, with no generated code,
// for tests.
package spectest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// Customer is a sample customer.
type Customer struct {
	ID         string
	Number     string
	Identifier string // one with parts is written as Joined does
	Profile    map[string]any
	// Secrets holds the answer to each factor, or to each question as "factor.question". A sent factor with none gets a
	// new code each time, good once and only for the approval that it was sent for.
	Secrets map[string]string
	Records map[string][]policy.OnFile
	// Subjects are those for whom the customer may act.
	Subjects []guard.Subject
}

// Code is a code that the backend sent.
type Code struct {
	Customer   string
	Factor     string
	To         value.Parts
	ApprovalID string
	Text       string
}

// Deed is one time that the backend was told to act, even under a key that it had seen.
type Deed struct {
	Customer string
	Action   string
	Key      string
	Inputs   map[string]any
	Quote    map[string]any
}

// Backend is a guard.Backend over sample data, which remembers what it was asked.
// Set its fields before use.
type Backend struct {
	CallFacts map[string]any
	Customers []*Customer
	// Returns holds what each action gives back.
	Returns map[string]map[string]any
	// Quotes holds the values that each action is quoted at. A request that was approved at others is declined as changed.
	Quotes map[string]map[string]any
	// Before, if set, runs first in each method with the method's name or, for
	// Act, the action's. If it returns an error, so does the method.
	Before func(name string) error
	// After, if set, runs once Act has acted. If it returns an error, the outcome is lost.
	After func(action string) error

	mu         sync.Mutex
	asked      []string
	codes      []Code
	unused     map[[3]string]string
	deeds      []Deed
	right      []guard.Challenge
	handoffs   []guard.Handoff
	references map[string]string
}

// Asked returns the names that Before has been, or would have been, called with.
func (b *Backend) Asked() []string { return snapshot(b, &b.asked) }

// Codes returns the codes sent so far.
func (b *Backend) Codes() []Code { return snapshot(b, &b.codes) }

// Deeds returns the actions done so far.
func (b *Backend) Deeds() []Deed { return snapshot(b, &b.deeds) }

// ReferenceOf returns the reference of what was done under a key.
func (b *Backend) ReferenceOf(key string) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.references[key]
}

// Handoffs returns the hand-offs so far.
func (b *Backend) Handoffs() []guard.Handoff { return snapshot(b, &b.handoffs) }

func snapshot[T any](b *Backend, list *[]T) []T {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(*list)
}

func (b *Backend) enter(name string) error {
	b.mu.Lock()
	b.asked = append(b.asked, name)
	b.mu.Unlock()
	return run(b.Before, name)
}

// SecretOf returns a customer's answer to a factor, or else the last code that they were sent for it.
func (b *Backend) SecretOf(id string, factor string) string {
	if secret, fixed := b.customer(id).Secrets[factor]; fixed {
		return secret
	}
	for _, code := range slices.Backward(b.Codes()) {
		if code.Customer == id && code.Factor == factor {
			return code.Text
		}
	}
	return "999999" // no code came
}

func (b *Backend) find(matches func(*Customer) bool) *Customer {
	if i := slices.IndexFunc(b.Customers, matches); i >= 0 {
		return b.Customers[i]
	}
	return &Customer{}
}

func (b *Backend) customer(id string) *Customer {
	return b.find(func(c *Customer) bool { return c.ID == id })
}

// Facts implements guard.Backend.
func (b *Backend) Facts(context.Context) (guard.Fields, error) {
	return guard.FieldsOf(b.CallFacts), b.enter("Facts")
}

// ByNumber implements guard.Backend.
func (b *Backend) ByNumber(_ context.Context, number string) (string, error) {
	return b.find(func(c *Customer) bool { return c.Number == number }).ID, b.enter("ByNumber")
}

// ByIdentifier implements guard.Backend.
func (b *Backend) ByIdentifier(_ context.Context, identifier policy.Answers) (string, error) {
	return b.find(func(c *Customer) bool { return c.Identifier == Joined(identifier) }).ID, b.enter("ByIdentifier")
}

// Candidates implements guard.Backend.
func (b *Backend) Candidates(_ context.Context, exact policy.Answers) (found []guard.Candidate, _ error) {
	for _, c := range b.Customers {
		parts := strings.Split(c.Identifier, "|")
		if !slices.ContainsFunc(slices.Collect(maps.Values(exact)), func(part string) bool { return !slices.Contains(parts, part) }) {
			found = append(found, guard.Candidate{Customer: c.ID, Fields: guard.FieldsOf(c.Profile)})
		}
	}
	return found, b.enter("ByIdentifier")
}

// Joined returns the parts of an identifier as one text, in the order of their names.
func Joined(identifier policy.Answers) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(identifier)) {
		parts = append(parts, identifier[name])
	}
	return strings.Join(parts, "|")
}

// Split is the inverse of Joined.
func Split(p *policy.Policy, identifier string) policy.Answers {
	parts := policy.Answers{}
	for _, q := range p.IdentifierQuestions() {
		parts[q.Name] = ""
	}
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		parts[name], identifier, _ = strings.Cut(identifier, "|")
	}
	return parts
}

// Subjects implements guard.Backend.
func (b *Backend) Subjects(_ context.Context, id string) ([]guard.Subject, error) {
	return b.customer(id).Subjects, b.enter("Subjects")
}

// Handoff implements guard.Backend.
func (b *Backend) Handoff(_ context.Context, h guard.Handoff) error {
	b.mu.Lock()
	b.handoffs = append(b.handoffs, h)
	b.mu.Unlock()
	return b.enter("Handoff")
}

// Profile implements guard.Backend.
func (b *Backend) Profile(_ context.Context, id string) (guard.Fields, error) {
	return guard.FieldsOf(b.customer(id).Profile), b.enter("Profile")
}

// Records implements guard.Backend.
func (b *Backend) Records(_ context.Context, id string, record string) ([]policy.OnFile, error) {
	err := b.enter("Records")
	return b.customer(id).Records[record], err
}

// Send implements guard.Backend.
func (b *Backend) Send(_ context.Context, c guard.Challenge) error {
	if err := b.enter("Send"); err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	text, fixed := b.customer(c.Customer).Secrets[c.Factor]
	if !fixed {
		text = fmt.Sprint(730001 + len(b.codes))
	}
	b.unused = with(b.unused, [3]string{c.Customer, c.Factor, c.ApprovalID}, text)
	b.codes = append(b.codes, Code{c.Customer, c.Factor, c.To, c.ApprovalID, text})
	return nil
}

// Check implements guard.Backend.
func (b *Backend) Check(_ context.Context, c guard.Challenge, secret value.Secret) (bool, error) {
	if err := b.enter("Check"); err != nil {
		return false, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	right := b.isRight(c, secret)
	if right {
		b.right = append(b.right, c)
	}
	return right, nil
}

func (b *Backend) isRight(c guard.Challenge, secret value.Secret) bool {
	secrets := b.customer(c.Customer).Secrets
	if c.Answers != nil {
		for question, answer := range c.Answers {
			if !answer.Matches(secrets[c.Factor+"."+question]) {
				return false
			}
		}
		return true
	}
	if want, fixed := secrets[c.Factor]; fixed {
		return secret.Matches(want)
	}
	key := [3]string{c.Customer, c.Factor, c.ApprovalID}
	right := secret.Matches(b.unused[key])
	if right {
		delete(b.unused, key)
	}
	return right
}

// Quote implements guard.Backend. Before can make it decline.
func (b *Backend) Quote(_ context.Context, _ string, r guard.Request) (guard.Quote, error) {
	err := b.enter("Quote")
	if decline, ok := errors.AsType[Declined](err); ok {
		return guard.Quote{Decline: string(decline)}, nil
	}
	return guard.Quote{Values: b.Quotes[r.Action]}, err
}

// Act implements guard.Backend. References are REF-1, REF-2 and so on, one for each key.
func (b *Backend) Act(_ context.Context, permit guard.Permit, r guard.Request) (guard.Receipt, error) {
	var reference string
	err := b.enter(r.Action)
	if err == nil && b.ReferenceOf(permit.Key()) == "" && !maps.Equal(r.Quote, b.Quotes[r.Action]) {
		err = Declined(policy.DeclineChanged)
	}
	if err == nil {
		reference = b.record(permit, r)
		err = run(b.After, r.Action)
	}
	if decline, ok := errors.AsType[Declined](err); ok {
		return guard.Receipt{Decline: string(decline)}, nil
	} else if err != nil {
		return guard.Receipt{}, err
	}
	return guard.Receipt{Reference: reference, Returns: b.Returns[r.Action]}, nil
}

// Declined is the error with which Before or After makes an action decline.
type Declined string

// ErrRefused is a decline that no spec lists.
const ErrRefused Declined = "refused"

func (d Declined) Error() string { return "declined: " + string(d) }

func (b *Backend) record(permit guard.Permit, r guard.Request) (reference string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.deeds = append(b.deeds, Deed{permit.Customer(), r.Action, permit.Key(), r.Inputs, r.Quote})
	if key := permit.Key(); key != "" && b.references[key] == "" {
		b.references = with(b.references, key, fmt.Sprintf("REF-%d", len(b.references)+1))
	}
	return b.references[permit.Key()]
}
