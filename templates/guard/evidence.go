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

// gather looks up the evidence for a job, and resolves its record inputs.
func (t *turn) gather(ctx context.Context, j *job) (evidence, error) {
	r, a := j.said, &t.policy.Actions[j.said.action]
	e := evidence{Inputs: make([]inputEvidence, len(a.Inputs)), When: make([]bool, len(a.When))}
	j.resolved = request{r.action, slices.Clone(r.inputs)}
	if !r.wellFormed() {
		for i, value := range r.inputs {
			if _, bad := value.(malformed); !bad {
				e.Inputs[i].Source = sourcePlain
			}
		}
		return e, nil
	}
	for i := range a.Inputs {
		in := &a.Inputs[i]
		if in.Type != kindRecord || r.inputs[i] == nil {
			e.Inputs[i].Source = sourcePlain
			continue
		}
		held, err := t.records(ctx, j.customer, in.Record)
		if err != nil {
			return e, err
		}
		j.resolved.inputs[i], e.Inputs[i] = t.policy.Records[in.Record].trace(r.inputs[i], held, t.now)
		if len(held) == 1 && e.Inputs[i].Source >= sourceDated {
			j.sole = append(j.sole, i)
		}
	}
	for i := range a.When {
		var err error
		if e.When[i], err = t.applies(ctx, &a.When[i], j); err != nil {
			return e, err
		}
	}
	return e, nil
}

// records returns what is on file, and then reads the call again, since a backend can be slow.
func (t *turn) records(ctx context.Context, customer CustomerID, id record) ([]OnFile[parts], error) {
	if customer == "" || t.state.Closed() {
		return nil, nil
	}
	held, err := t.backend.records(ctx, customer, id)
	if err != nil {
		return nil, failed("records", err)
	}
	return held, t.sync(ctx, nil)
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

func datedBefore(a, b time.Time) bool { return dated(a) && (!dated(b) || a.Before(b)) }

// dated also rejects the Unix epoch, which is how many systems write a missing date.
func dated(since time.Time) bool { return since.Unix() > 0 }

func ageOf(since, now time.Time) inputEvidence {
	if !dated(since) {
		return inputEvidence{Source: sourceUndated}
	}
	return inputEvidence{Source: sourceDated, Age: now.Sub(since)}
}

// applies reports whether a when row holds. A field or a date that is missing
// cannot show that it does not.
func (t *turn) applies(ctx context.Context, when *policyWhen, j *job) (bool, error) {
	switch {
	case when.Above != "":
		value := j.said.inputs[when.Input]
		return value != nil && compareTo(value, when.Above) > 0, nil
	case when.Field != "":
		id := t.policy.named().fields[when.Field]
		if t.policy.Fields[id].Speak != StageAlways && j.customer == "" {
			return true, nil
		}
		value := t.lookUp(ctx, id)
		return value == nil || compareTo(value, when.Is) == 0, t.err
	}
	held, err := t.records(ctx, j.customer, when.Changed)
	return slices.ContainsFunc(held, func(one OnFile[parts]) bool {
		return !dated(one.Since) || t.now.Sub(one.Since) < when.Within
	}), err
}
