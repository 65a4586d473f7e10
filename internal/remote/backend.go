package remote

import (
	"context"
	"fmt"
	"strings"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// Facts implements [guard.Backend].
func (b *Backend) Facts(ctx context.Context) (guard.Fields, error) {
	return b.fields(ctx, "facts", object{}, (*policy.Field).IsFact)
}

// Profile implements [guard.Backend].
func (b *Backend) Profile(ctx context.Context, customer string) (guard.Fields, error) {
	return b.fields(ctx, "profile", object{"customer": customer}, (*policy.Field).InProfile)
}

func (b *Backend) fields(ctx context.Context, path string, request object, belongs func(*policy.Field) bool) (guard.Fields, error) {
	return post(ctx, b, path, request, func(reply struct {
		Fields object `json:"fields"`
	}) (guard.Fields, error) {
		return b.readFields(reply.Fields, belongs)
	})
}

// readFields passes over names that the spec lacks, so that a backend can be updated first.
func (b *Backend) readFields(given object, belongs func(*policy.Field) bool) (_ guard.Fields, err error) {
	if given == nil {
		return nil, missing("fields")
	}
	values := object{}
	for name, raw := range given {
		if f := b.policy.Field(name); f == nil {
			err = b.misspelt(name, given, belongs)
		} else if belongs(f) {
			values[name], err = readValue("fields."+name, f.Type, raw)
		}
		if err != nil {
			return nil, err
		}
	}
	return guard.FieldsOf(values), nil
}

// misspelt fails if a name such as firstName stands in for first_name, which would seem to have no value.
func (b *Backend) misspelt(name string, given object, belongs func(*policy.Field) bool) error {
	if f := b.loose[looseName(name)]; f != nil && belongs(f) {
		if _, present := given[f.Name]; !present {
			return fmt.Errorf("fields.%s is spelt another way", f.Name)
		}
	}
	return nil
}

func looseName(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// ByNumber implements [guard.Backend].
func (b *Backend) ByNumber(ctx context.Context, number string) (string, error) {
	return post(ctx, b, "by_number", object{"number": number}, readCustomer)
}

// ByIdentifier implements [guard.Backend].
func (b *Backend) ByIdentifier(ctx context.Context, identifier policy.Answers) (string, error) {
	request := object{"identifier": identifier}
	if len(b.policy.Identifier.Parts) == 0 {
		request["identifier"] = identifier[""]
	}
	return post(ctx, b, "by_identifier", request, readCustomer)
}

// Candidates implements [guard.Backend].
func (b *Backend) Candidates(ctx context.Context, identifier policy.Answers) ([]guard.Candidate, error) {
	return post(ctx, b, "by_identifier", object{"identifier": identifier}, func(reply struct {
		Candidates list[candidate] `json:"candidates"`
	}) (all []guard.Candidate, err error) {
		if reply.Candidates == nil {
			return nil, missing("candidates")
		}
		all = make([]guard.Candidate, len(reply.Candidates))
		for i, one := range reply.Candidates {
			if one.Customer == "" {
				return nil, missing("customer")
			}
			all[i].Customer = one.Customer
			if all[i].Fields, err = b.readFields(one.Fields, (*policy.Field).InProfile); err != nil {
				return nil, err
			}
		}
		return all, nil
	})
}

type candidate struct {
	Customer string `json:"customer"`
	Fields   object `json:"fields"`
}

// found is the reply to a lookup. Its customer is null, or left out, for nobody.
type found struct {
	Customer string `json:"customer"`
}

func readCustomer(reply found) (string, error) { return reply.Customer, nil }

// Records implements [guard.Backend].
func (b *Backend) Records(ctx context.Context, customer, record string) ([]policy.OnFile, error) {
	return post(ctx, b, "records/"+record, object{"customer": customer}, func(reply struct {
		Records list[onFile] `json:"records"`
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
		request["to"] = writeParts(b.policy.Record(f.SentTo.Record), c.To)
	}
	if f.PerAction {
		request["approval"] = object{"id": c.ApprovalID, "action": c.Request.Action, "inputs": b.inputs(c.Request)}
	}
	return b.tell(ctx, "send/"+c.Factor, request)
}

// tell sends a request whose reply is {}.
func (b *Backend) tell(ctx context.Context, path string, request object) error {
	_, err := post(ctx, b, path, request, func(reply struct{}) (any, error) { return reply, nil })
	return err
}

// Check implements [guard.Backend].
func (b *Backend) Check(ctx context.Context, c guard.Challenge, answer value.Secret) (bool, error) {
	request, answers := object{"customer": c.Customer}, object{}
	for question, answer := range c.Answers {
		answers[question] = answer.Reveal()
	}
	if len(answers) > 0 {
		request["answers"] = answers
	} else {
		request["answer"] = answer.Reveal()
	}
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
	request := object{"customer": orNull(permit.Customer()), "inputs": b.inputs(r)}
	if a.Irreversible {
		request["key"] = permit.Key()
	}
	if a.Quoted {
		request["quote"] = writeQuote(r.Quote)
	}
	return post(ctx, b, "actions/"+a.Name, request, func(reply receipt) (guard.Receipt, error) { return reply.read(b.policy, a) })
}

// inputs leaves out an optional input that was not given.
func (b *Backend) inputs(r guard.Request) object {
	written := object{}
	for _, in := range b.policy.Action(r.Action).Inputs {
		if v := r.Inputs[in.Name]; value.PartsOf(v) != nil {
			written[in.Name] = writeParts(b.policy.Record(in.Record), value.PartsOf(v))
		} else if v != nil {
			written[in.Name] = b.policy.Written(in, v)
		}
	}
	return written
}

// Subjects implements [guard.Backend].
func (b *Backend) Subjects(ctx context.Context, customer string) ([]guard.Subject, error) {
	return post(ctx, b, "subjects", object{"customer": customer}, func(reply struct {
		Subjects list[guard.Subject] `json:"subjects"`
	}) ([]guard.Subject, error) {
		if reply.Subjects == nil {
			return nil, missing("subjects")
		}
		return reply.Subjects, nil
	})
}

// Handoff implements [guard.Backend].
func (b *Backend) Handoff(ctx context.Context, h guard.Handoff) error {
	return b.tell(ctx, "handoff", object{"customer": orNull(h.Customer), "reason": h.Reason, "requests": append([]guard.Ended{}, h.Requests...)})
}
