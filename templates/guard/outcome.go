package guard

import (
	"context"
	"errors"
	"strings"
)

// Outcome is the answer to a request.
type Outcome struct {
	Result Result
	// Reference comes with ResultOK and ResultDuplicate of an irreversible action.
	Reference string
	// Needs comes with ResultStepUpRequired.
	Needs Tier
	// Decline comes with ResultDeclined.
	Decline Decline
	// Say is the result in the spec's fixed words.
	Say string
}

// ending is an Outcome before it is put in words.
type ending struct {
	receipt
	result  Result
	needs   Tier
	decline *policyDecline
	rule    string // for the log
}

var resultLines = map[Result]line{
	ResultOK:             lineOK,
	ResultDuplicate:      lineDuplicate,
	ResultPending:        linePending,
	ResultStepUpRequired: lineStepUpRequired,
	ResultCoolingOff:     lineCoolingOff,
	ResultRefused:        lineRefused,
	ResultDeclined:       lineRefused,
}

// outcome puts an ending in words. It cannot fail, so that an action which was
// done is never reported as an error.
func (t *turn) outcome(ctx context.Context, r request, end ending) Outcome {
	a := &t.policy.Actions[r.action]
	out := Outcome{Result: end.result, Reference: end.reference, Needs: end.needs}
	if end.result == ResultStepUpRequired && end.needs == a.Tier {
		r.inputs = nil // below the action's tier, the words are the same for any input
	}
	fallback := resultLines[end.result]
	own := a.Say[fallback]
	if end.decline != nil {
		out.Decline, own = end.decline.Name, end.decline.Say
	}
	if t.state.Closed() && end.result == ResultRefused {
		own, fallback = "", lineClosed
	}
	out.Say = t.sayFor(ctx, own, fallback, &occasion{r, end.receipt})
	if t.err != nil {
		t.logFailure(ctx, t.call.id, t.err)
	}
	return out
}

var errNoRequest = errors.New("the Request is nil")

// ReadBack gives, in Say, the words to confirm before an irreversible action. It
// looks up no record. The Result is ResultOK; ResultRefused for an invalid input;
// or ResultStepUpRequired if the words hold a field that the call has not earned.
func (c *Call) ReadBack(ctx context.Context, r Request) (Outcome, error) {
	if r == nil {
		return Outcome{}, errNoRequest
	}
	t, err := c.open(ctx, nil)
	if err != nil {
		return Outcome{}, err
	}
	return t.readBack(ctx, r.request())
}

func (t *turn) readBack(ctx context.Context, r request) (Outcome, error) {
	r = t.policy.checked(r)
	if t.state.Closed() || !r.wellFormed() {
		return t.outcome(ctx, r, ending{result: ResultRefused}), nil
	}
	a := &t.policy.Actions[r.action]
	if stage := t.policy.stageToSay(a, lineReadBack); t.stage() < stage {
		r.inputs = nil
		return t.outcome(ctx, r, ending{result: ResultStepUpRequired, needs: t.policy.tierFor(stage)}), nil
	}
	o := &occasion{request: r}
	text, complete := t.fill(ctx, a.Say[lineReadBack], o)
	if t.err != nil {
		return Outcome{}, t.err
	}
	if t.state.Closed() {
		return t.outcome(ctx, r, endClosed), nil
	}
	if !complete || text == "" {
		text = t.plainReadBack(ctx, o)
	}
	return Outcome{Result: ResultOK, Say: text}, nil
}

// plainReadBack lists the inputs, so that a missing field never leaves a caller
// to confirm what they have not heard.
func (t *turn) plainReadBack(ctx context.Context, o *occasion) string {
	var said []string
	for i, value := range o.request.inputs {
		if value != nil {
			text, _, _ := t.policy.spokenInput(&t.policy.Actions[o.request.action].Inputs[i], "", value)
			said = append(said, text+".")
		}
	}
	return strings.Join(append(said, t.sayLine(ctx, lineReadBack)...), " ")
}

// stageToSay returns the stage that the fields in one of an action's lines need.
func (p *policy) stageToSay(a *policyAction, id line) Stage {
	stage := StageAlways
	for _, name := range placeholders(a.Say[id]) {
		if f, isField := p.named().fields[name]; isField && a.inputNamed(name) < 0 {
			stage = max(stage, p.Fields[f].Speak)
		}
	}
	return stage
}

func (a *policyAction) inputNamed(name string) int {
	for i := range a.Inputs {
		if a.Inputs[i].Name == name {
			return i
		}
	}
	return -1
}
