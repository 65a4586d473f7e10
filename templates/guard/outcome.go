package guard

import (
	"context"
	"slices"

	"disclosegen/templates/guard/policy"
)

// Outcome is the answer to a request.
type Outcome struct {
	Result Result
	// Reference comes with ResultOK and ResultDuplicate of an irreversible action.
	Reference string
	// Returns come with ResultOK. One that has no value is nil.
	Returns map[string]any
	// Needs comes with ResultStepUpRequired.
	Needs policy.Tier
	// Decline comes with ResultDeclined.
	Decline string
	// Say is the result in the spec's fixed words.
	Say string
}

// ending is an Outcome before it is put in words.
type ending struct {
	Receipt
	result  Result
	needs   policy.Tier
	decline *policy.Decline
	rule    string // for the log
}

// outcome puts an ending in words. It cannot fail, so that an action which was
// done is never reported as an error.
func (c *Call) outcome(ctx context.Context, r policy.Request, end ending) Outcome {
	out := Outcome{Result: end.result, Reference: end.Reference, Returns: end.Returns, Needs: end.needs}
	if end.result == ResultStepUpRequired && end.needs == r.Action.Tier {
		r.Inputs = nil // below the action's tier, the words are the same for any input
	}
	line := policy.Line(end.result) // a result's line has its name
	own := r.Action.Say[line]
	if end.decline != nil {
		out.Decline, own, line = end.decline.Name, end.decline.Say, policy.LineRefused
	}
	if c.state.Closed() && end.result == ResultRefused {
		own, line = "", policy.LineClosed
	}
	out.Say = c.sayFor(ctx, own, line, &lineValues{r, end.Receipt})
	if c.loadErr != nil {
		c.LogFailure(ctx, c.id, c.loadErr)
	}
	return out
}

// Unsaid returns an action's returns that have a value, and that its own ok line does not say.
func (s *Service) Unsaid(a *policy.Action, returns map[string]any) map[string]Value {
	said := a.Say[policy.LineOK].Placeholders()
	values := make(map[string]Value, len(returns))
	for name, v := range returns {
		if v != nil && !slices.Contains(said, name) {
			values[name] = Value{Value: v, Spoken: s.policy.Words.Speak(v)}
		}
	}
	return values
}
