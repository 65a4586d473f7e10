// Package guard is the runtime of every generated package: the logic that reads
// a policy's tables. Its files are copied beside the generated ones, with only
// the header and the package clause changed.
//
// The standin files are not copied. They stand in for what is generated, by name
// where that is by type, so that any policy can be run without compiling it.
package guard

import "context"

// Profile stands in for the generated Profile and Facts: values by field name.
type Profile map[string]any

// Backend stands in for the generated interface. A record is its parts in order.
type Backend interface {
	Facts(ctx context.Context) (Profile, error)
	ByNumber(ctx context.Context, number string) (CustomerID, error)
	ByIdentifier(ctx context.Context, identifier string) (CustomerID, error)
	Profile(ctx context.Context, customer CustomerID) (Profile, error)
	Records(ctx context.Context, customer CustomerID, record string) ([]OnFile[Parts], error)
	Send(ctx context.Context, customer CustomerID, factor string, to Parts, approvalID string) error
	Check(ctx context.Context, customer CustomerID, factor, approvalID string, secret Secret) (bool, error)
	Act(ctx context.Context, permit Permit, action string, inputs map[string]any) (reference string, returns map[string]any, err error)
}

// New stands in for the generated constructor.
func New(ctx context.Context, p *Policy, b Backend, opts Options) (*Service, error) {
	if b == nil {
		return nil, errNoBackend
	}
	return newService(ctx, p, byName{p, b}, opts)
}

// Parts is a record as an input, or on file.
type Parts = parts

// TheOneOnFile is the input for a record that the caller does not state.
type TheOneOnFile = theOneOnFile

// NewRequest stands in for the generated input types. The action must exist.
func (p *policy) NewRequest(name string, inputs map[string]any) Request {
	id, known := p.named().actions[name]
	if !known {
		panic("no action " + name)
	}
	r := request{id, make([]any, len(p.Actions[id].Inputs))}
	for i, in := range p.Actions[id].Inputs {
		r.inputs[i] = inputs[in.Name]
	}
	return r
}

// Speak returns a value in the policy's words.
func (p *policy) Speak(value any) string { return p.Words.speak(value) }

// Perform stands in for an action's own method.
func (c *Call) Perform(ctx context.Context, r Request) (map[string]any, Outcome, error) {
	values, outcome, err := c.perform(ctx, r.request())
	returns := map[string]any{}
	for i, value := range values {
		returns[c.service.policy.Actions[r.request().action].Returns[i]] = value
	}
	return returns, outcome, err
}

// Respond stands in for a response's own method. The response must exist.
func (c *Call) Respond(ctx context.Context, name string) (string, error) {
	id, known := c.service.policy.named().responses[name]
	if !known {
		panic("no response " + name)
	}
	return c.respond(ctx, id)
}

type byName struct {
	*policy
	team Backend
}

type namedValues struct {
	*policy
	values Profile
}

func (v namedValues) value(id field) any { return v.values[v.Fields[id].Name] }

func (b byName) facts(ctx context.Context) (valueSet, error) {
	values, err := b.team.Facts(ctx)
	return namedValues{b.policy, values}, err
}

func (b byName) byNumber(ctx context.Context, number string) (CustomerID, error) {
	return b.team.ByNumber(ctx, number)
}

func (b byName) byIdentifier(ctx context.Context, identifier string) (CustomerID, error) {
	return b.team.ByIdentifier(ctx, identifier)
}

func (b byName) profile(ctx context.Context, customer CustomerID) (valueSet, error) {
	values, err := b.team.Profile(ctx, customer)
	return namedValues{b.policy, values}, err
}

func (b byName) records(ctx context.Context, customer CustomerID, id record) ([]OnFile[parts], error) {
	return b.team.Records(ctx, customer, b.Records[id].Name)
}

func (b byName) send(ctx context.Context, customer CustomerID, f Factor, order codeOrder) error {
	return b.team.Send(ctx, customer, b.Factors[f].Name, order.to, b.approvalFor(f, order.approvalID))
}

func (b byName) check(ctx context.Context, customer CustomerID, f Factor, approvalID string, secret Secret) (bool, error) {
	return b.team.Check(ctx, customer, b.Factors[f].Name, b.approvalFor(f, approvalID), secret)
}

func (b byName) approvalFor(f Factor, id string) string {
	if !b.Factors[f].PerAction {
		return ""
	}
	return id
}

func (b byName) act(ctx context.Context, permit Permit, r request) (receipt, error) {
	a := &b.Actions[r.action]
	inputs := make(map[string]any, len(a.Inputs))
	for i, in := range a.Inputs {
		inputs[in.Name] = r.inputs[i]
	}
	reference, returns, err := b.team.Act(ctx, permit, a.Name, inputs)
	var got receipt
	if a.irreversible() {
		got.reference = reference
	}
	for _, name := range a.Returns {
		got.returns = append(got.returns, returns[name])
	}
	return got, err
}
