// Package sample is a guard.Backend over a few made-up customers, who are read from a
// YAML file or invented from the spec. docs/samples.md gives the format.
package sample

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/match"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// Sample is what a sample file holds. It does not change once it is read.
type Sample struct {
	Customers []*Customer
	Context   map[string]string // what the channel says of a call

	directory
	policy *policy.Policy
	facts  map[string]any
	prefix string // of each reference
}

// Customer is one made-up customer.
type Customer struct {
	ID, Number string
	Identifier policy.Answers
	Answers    map[string]policy.Answers // by factor
	Records    map[string][]policy.OnFile
	ActsFor    []guard.Subject

	fields  map[string]any
	replies map[string][]*reply // by action
}

// Backend returns a backend that starts from the sample, and remembers what is done to it.
func (s *Sample) Backend(now func() time.Time) guard.Backend {
	return &backend{Sample: s, now: now, references: map[string]string{}, saved: map[file][]policy.OnFile{}, requoted: map[*reply]int{}}
}

type backend struct {
	*Sample
	now func() time.Time

	mu         sync.Mutex
	references map[string]string // by idempotency key
	saved      map[file][]policy.OnFile
	requoted   map[*reply]int
}

type file struct{ customer, record string }

func (b *backend) Facts(context.Context) (guard.Fields, error) { return guard.FieldsOf(b.facts), nil }

// ByNumber finds nobody for a phone that is shared, since it does not say who is calling.
func (b *backend) ByNumber(_ context.Context, number string) (string, error) {
	owners := b.byNumber[number]
	if len(owners) != 1 {
		return "", nil
	}
	return owners[0].ID, nil
}

func (b *backend) ByIdentifier(_ context.Context, identifier policy.Answers) (string, error) {
	if found := b.identified(identifier); found != nil {
		return found[0].ID, nil
	}
	return "", nil
}

func (b *backend) Candidates(_ context.Context, identifier policy.Answers) (all []guard.Candidate, _ error) {
	for _, c := range b.identified(identifier) {
		all = append(all, guard.Candidate{Customer: c.ID, Fields: guard.FieldsOf(c.fields)})
	}
	return all, nil
}

func right(given, want policy.Answers) bool {
	for question, answer := range given {
		if !match.Secret(answer, want[question]) {
			return false
		}
	}
	return len(given) > 0
}

func (b *backend) Profile(_ context.Context, customer string) (guard.Fields, error) {
	return guard.FieldsOf(b.customer(customer).fields), nil
}

func (b *backend) Records(_ context.Context, customer, record string) ([]policy.OnFile, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.onFile(customer, record), nil
}

func (b *backend) onFile(customer, record string) []policy.OnFile {
	return slices.Concat(b.customer(customer).Records[record], b.saved[file{customer, record}])
}

// Send has nothing to do, since a sample's code is always the same.
func (*backend) Send(context.Context, guard.Challenge) error { return nil }

func (b *backend) Check(_ context.Context, c guard.Challenge, answer value.Secret) (bool, error) {
	given := policy.Answers{}
	for question, answer := range c.Answers {
		given[question] = answer.Reveal()
	}
	if len(given) == 0 {
		given[""] = answer.Reveal()
	}
	return right(given, b.customer(c.Customer).Answers[c.Factor]), nil
}

func (b *backend) Subjects(_ context.Context, customer string) ([]guard.Subject, error) {
	return b.customer(customer).ActsFor, nil
}

// Handoff has nobody to tell.
func (*backend) Handoff(context.Context, guard.Handoff) error { return nil }

func (b *backend) Act(_ context.Context, permit guard.Permit, r guard.Request) (guard.Receipt, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	a, c := b.policy.Action(r.Action), b.customer(permit.Customer())
	reply := b.replyTo(c, r)
	receipt := reply.receipt
	receipt.Reference = b.references[permit.Key()]
	if receipt.Decline != "" || receipt.Reference != "" {
		return receipt, nil
	}
	if b.requote(reply) {
		return guard.Receipt{Decline: policy.DeclineChanged}, nil
	}
	if a.Irreversible {
		receipt.Reference = b.prefix + strconv.Itoa(1001+len(b.references))
		b.references[permit.Key()] = receipt.Reference
	}
	for _, name := range a.Saves {
		record, parts := b.policy.Record(a.Input(name).Record), value.PartsOf(r.Inputs[name])
		if f := (file{c.ID, record.Name}); parts != nil && !record.Has(parts, b.onFile(c.ID, record.Name)) {
			b.saved[f] = append(b.saved[f], policy.OnFile{Parts: parts, Since: b.now()})
		}
	}
	return receipt, nil
}
