package guard

import (
	"context"
	"strings"

	"disclosegen/templates/guard/policy"
)

// ReadBack gives, in Say, the words to confirm before an irreversible action.
func (c *Call) ReadBack(ctx context.Context, given Request) (Outcome, error) {
	r, err := c.check(given)
	if err != nil {
		return Outcome{}, err
	}
	if c.state.Closed() || r.FirstInvalid() != nil {
		return c.outcome(ctx, r, ending{result: ResultRefused}), nil
	}
	if stage := c.stageToReadBack(r.Action); c.Stage() < stage {
		r.Inputs = nil
		return c.outcome(ctx, r, ending{result: ResultStepUpRequired, needs: c.policy.TierFor(stage)}), nil
	}
	text, complete := c.fill(ctx, r.Action.Say[policy.LineReadBack], &lineValues{Request: r})
	if c.loadErr != nil {
		return Outcome{}, c.loadErr
	}
	if c.state.Closed() {
		return c.outcome(ctx, r, endClosed), nil
	}
	if !complete || text == "" {
		text = c.plainReadBack(ctx, r)
	}
	return Outcome{Result: ResultOK, Say: text}, nil
}

// plainReadBack lists the inputs, so that a missing field never leaves a caller
// to confirm what they have not heard.
func (c *Call) plainReadBack(ctx context.Context, r policy.Request) string {
	var said []string
	for _, in := range r.Action.Inputs {
		if v := r.Inputs[in.Name]; v != nil {
			text, _, _ := c.spokenInput(in, "", v)
			said = append(said, text+".")
		}
	}
	return strings.Join(append(said, c.sayLine(ctx, policy.LineReadBack)...), " ")
}

// stageToReadBack returns the stage that the fields in an action's read-back need.
func (c *Call) stageToReadBack(a *policy.Action) policy.StageID {
	stage := policy.Always
	for _, name := range a.Say[policy.LineReadBack].Placeholders() {
		if f := c.policy.Field(name); f != nil && a.Input(name) == nil {
			stage = max(stage, f.Speak)
		}
	}
	return stage
}
