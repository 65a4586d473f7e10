package remote

import (
	"context"
	"encoding/json"
	"errors"

	"disclosegen/templates/guard"
	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/value"
)

func (b *Backend) call(context.Context) object { return object{} }

// Facts implements [guard.Backend].
func (b *Backend) Facts(ctx context.Context) (guard.Fields, error) {
	return b.fields(ctx, "facts", object{}, true)
}

// Profile implements [guard.Backend].
func (b *Backend) Profile(ctx context.Context, customer string) (guard.Fields, error) {
	return b.fields(ctx, "profile", object{"customer": customer}, false)
}

// fields passes over names that the spec lacks, so that a backend can be updated first.
func (b *Backend) fields(ctx context.Context, path string, request object, facts bool) (guard.Fields, error) {
	return post(ctx, b, path, request, func(reply struct {
		Fields object `json:"fields"`
	}) (_ guard.Fields, err error) {
		if reply.Fields == nil {
			return nil, missing("fields")
		}
		values := object{}
		for name, raw := range reply.Fields {
			if f := b.policy.Field(name); f != nil && f.IsFact() == facts {
				if values[name], err = readValue("fields."+name, f.Type, raw); err != nil {
					return nil, err
				}
			}
		}
		return guard.FieldsOf(values), nil
	})
}

// ByNumber implements [guard.Backend].
func (b *Backend) ByNumber(ctx context.Context, number string) (string, error) {
	return post(ctx, b, "by_number", object{"number": number}, readCustomer)
}

// ByIdentifier implements [guard.Backend].
func (b *Backend) ByIdentifier(ctx context.Context, identifier string) (string, error) {
	return post(ctx, b, "by_identifier", object{"identifier": identifier}, readCustomer)
}

func readCustomer(reply struct{ Customer json.RawMessage }) (customer string, err error) {
	if json.Unmarshal(reply.Customer, &customer) != nil {
		return "", errors.New("customer must be a string, or null for nobody")
	}
	return customer, nil
}

// Records implements [guard.Backend].
func (b *Backend) Records(ctx context.Context, customer, record string) ([]policy.OnFile, error) {
	return post(ctx, b, "records/"+record, object{"customer": customer}, func(reply struct {
		Records []onFile `json:"records"`
	}) (held []policy.OnFile, err error) {
		if reply.Records == nil {
			return nil, missing("records")
		}
		held = make([]policy.OnFile, len(reply.Records))
		for i, one := range reply.Records {
			if held[i], err = one.read(b.policy.Record(record)); err != nil {
				return nil, err
			}
		}
		return held, nil
	})
}

// Send implements [guard.Backend].
func (b *Backend) Send(ctx context.Context, c guard.Challenge) error {
	request, f := object{"customer": c.Customer}, b.policy.Factor(c.Factor)
	if f.SentTo != nil {
		request["to"] = writeParts(b.policy.Record(f.SentTo.Record).Parts, c.To)
	}
	if f.PerAction {
		request["approval"] = object{"id": c.ApprovalID, "action": c.Request.Action, "inputs": b.inputs(c.Request)}
	}
	_, err := post(ctx, b, "send/"+c.Factor, request, func(struct{}) (any, error) { return nil, nil })
	return err
}

// Check implements [guard.Backend].
func (b *Backend) Check(ctx context.Context, c guard.Challenge, answer value.Secret) (bool, error) {
	request := object{"customer": c.Customer, "answer": answer.Reveal()}
	if b.policy.Factor(c.Factor).PerAction {
		request["approval"] = object{"id": c.ApprovalID}
	}
	return post(ctx, b, "check/"+c.Factor, request, func(reply struct {
		Right *bool `json:"right"`
	}) (bool, error) {
		if reply.Right == nil {
			return false, missing("right")
		}
		return *reply.Right, nil
	})
}

// Act implements [guard.Backend].
func (b *Backend) Act(ctx context.Context, permit guard.Permit, r guard.Request) (guard.Receipt, error) {
	a := b.policy.Action(r.Action)
	request := object{"customer": permit.Customer(), "inputs": b.inputs(r)}
	if a.Irreversible {
		request["key"] = permit.Key()
	}
	return post(ctx, b, "actions/"+a.Name, request, func(reply receipt) (guard.Receipt, error) { return reply.read(b.policy, a) })
}

// inputs leaves out an optional input that was not given.
func (b *Backend) inputs(r guard.Request) object {
	written := object{}
	for _, in := range b.policy.Action(r.Action).Inputs {
		if v := r.Inputs[in.Name]; v != nil {
			written[in.Name] = b.policy.Written(in, v)
		}
	}
	return written
}
