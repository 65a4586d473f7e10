package guard

import (
	"context"
	"slices"

	"disclosegen/guard/policy"
)

// Screen judges a request of which only some inputs are known, so that a caller is not asked for the
// rest in vain. If those inputs already decide a refusal, it returns that. Otherwise the Result is empty.
func (c *Call) Screen(ctx context.Context, given Request) (Outcome, error) {
	j, err := c.newJob(given)
	if err != nil || j.blind || c.stopped(j) || c.NoticeDue() || !c.RoleAllows(j.Action) || !c.decides(j) {
		return Outcome{}, err
	}
	whole := j.Action
	j.Action = whole.Only(given.Inputs)
	j.said = c.policy.Check(j.Action, given.Inputs)
	if !j.CanRefuse() || j.said.FirstInvalid() != nil {
		return Outcome{}, nil
	}
	h, err := c.assess(ctx, j)
	if err != nil {
		return Outcome{}, err
	}
	// A record that is still to come could need a higher tier than this call may hear a cooling-off at.
	awaitsRecord := slices.ContainsFunc(whole.Inputs, func(in *policy.Input) bool { return in.Record != "" && j.Input(in.Name) == nil })
	refused := j.verdict.Ruling == policy.Refuse && j.verdict.Basis == policy.ByWhen || j.verdict.Ruling == policy.CoolOff && !awaitsRecord
	// If the rest could make it the same as an earlier request, the caller must hear what came of that one.
	if !refused || h != nil && h.Value.Including(j.Name, c.wording(j, false), c.now) != nil {
		return Outcome{}, nil
	}
	if err := c.refresh(ctx); err != nil {
		return Outcome{}, err
	}
	end := c.denial(j)
	c.log("preview", j.Name, end.result, end.rule)
	return c.outcome(ctx, c.labelled(j), end), nil
}
