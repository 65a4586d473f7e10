package guard

import (
	"context"
	"slices"
	"time"
)

// OnFile is a record that is held for a customer.
type OnFile[T any] struct {
	redacted
	Record T
	// Since is when the record was added or last changed. Leave it zero if that
	// is not known: the record is then never taken for an old one.
	Since time.Time
}

// gather looks up the evidence for a checked request. It also returns the
// request as the backend would get it, with stored records in place of the
// caller's words.
func (t *turn) gather(ctx context.Context, r request) (evidence, request, error) {
	a := &t.policy.Actions[r.action]
	e := evidence{Inputs: make([]inputEvidence, len(a.Inputs)), When: make([]bool, len(a.When))}
	resolved := request{r.action, slices.Clone(r.inputs)}
	if !r.wellFormed() {
		for i, value := range r.inputs {
			if _, bad := value.(malformed); !bad {
				e.Inputs[i].Source = sourcePlain
			}
		}
		return e, resolved, nil
	}
	for i := range a.Inputs {
		in := &a.Inputs[i]
		if in.Type != kindRecord || r.inputs[i] == nil {
			e.Inputs[i].Source = sourcePlain
			continue
		}
		held, err := t.records(ctx, in.Record)
		if err != nil {
			return e, resolved, err
		}
		resolved.inputs[i], e.Inputs[i] = t.policy.Records[in.Record].trace(r.inputs[i], held, t.now)
	}
	for i := range a.When {
		var err error
		if e.When[i], err = t.applies(ctx, &a.When[i], r); err != nil {
			return e, resolved, err
		}
	}
	return e, resolved, nil
}

// records returns what is on file. A call that is not tied to a customer has
// nothing on file, whoever its number or identifier points to.
func (t *turn) records(ctx context.Context, id record) ([]OnFile[parts], error) {
	if !t.state.HasCustomer() {
		return nil, nil
	}
	held, err := t.backend.records(ctx, t.state.customer, id)
	return held, failed("records", err)
}

// trace finds where a record input comes from.
func (r *policyRecord) trace(input any, held []OnFile[parts], now time.Time) (any, inputEvidence) {
	said, stated := input.(parts)
	if !stated {
		if len(held) != 1 || !r.searchable(held[0].Record) {
			return malformed{}, inputEvidence{}
		}
		return held[0].Record, ageOf(held[0].Since, now)
	}
	var oldest *OnFile[parts]
	for i := range held {
		if r.matches(said, held[i].Record) && (oldest == nil || datedBefore(held[i].Since, oldest.Since)) {
			oldest = &held[i]
		}
	}
	switch {
	case oldest != nil:
		return oldest.Record, ageOf(oldest.Since, now)
	case allSayable(said):
		return input, inputEvidence{Source: sourceStated}
	}
	return input, inputEvidence{} // enough to look for, but not enough to act on
}

func (r *policyRecord) matches(said, stored parts) bool {
	for i, part := range r.Parts {
		if part.Match && fold(said[i]) != fold(stored[i]) {
			return false
		}
	}
	return true
}

func datedBefore(a, b time.Time) bool { return !a.IsZero() && (b.IsZero() || a.Before(b)) }

func ageOf(since, now time.Time) inputEvidence {
	if since.IsZero() {
		return inputEvidence{Source: sourceUndated}
	}
	return inputEvidence{Source: sourceDated, Age: now.Sub(since)}
}

// applies reports whether a when row holds. A field or a date that is missing
// cannot show that it does not.
func (t *turn) applies(ctx context.Context, when *policyWhen, r request) (bool, error) {
	switch {
	case when.Above != "":
		value := r.inputs[when.Input]
		return value != nil && compareTo(value, when.Above) > 0, nil
	case when.Field != "":
		id := t.policy.named().fields[when.Field]
		if t.policy.Fields[id].Speak != StageAlways && !t.state.HasCustomer() {
			return true, nil
		}
		value := t.lookUp(ctx, id)
		return value == nil || compareTo(value, when.Is) == 0, t.err
	}
	held, err := t.records(ctx, when.Changed)
	return slices.ContainsFunc(held, func(one OnFile[parts]) bool {
		return one.Since.IsZero() || t.now.Sub(one.Since) < when.Within
	}), err
}
