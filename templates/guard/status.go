package guard

import (
	"context"
	"errors"
)

// Status is where a call stands, and what to say next.
type Status struct {
	Stage  Stage
	Tier   Tier
	Closed bool

	// Result is set by [Call.StepUp] and [Call.Verify].
	Result Result
	// Say holds lines to say now, in order and word for word. A stage's line is
	// given out once, in the first Status after the stage is reached.
	Say []string
	// Next is what the call waits for, and Ask is the question for it.
	Next Prompt
	Ask  string
	// Choices are the factors that would do if Next is PromptFactor. Ask is for the first.
	Choices []Factor
}

// Prompt is what a call waits for.
type Prompt string

// The prompts, and the methods that take their answers.
const (
	PromptConfirmation Prompt = "confirmation" // [Call.Answer]
	PromptIdentifier   Prompt = "identifier"   // [Call.Identify]
	PromptFactor       Prompt = "factor"       // [Call.Verify]
)

// Result is how a request ended.
type Result string

// The results. Only ResultOK and ResultDuplicate mean that something was done.
const (
	ResultOK             Result = "ok"
	ResultDuplicate      Result = "duplicate"        // it was done before
	ResultPending        Result = "pending"          // it may have been done; asking again is safe
	ResultStepUpRequired Result = "step_up_required" // see [Call.StepUp]
	ResultCoolingOff     Result = "cooling_off"      // a record is too recent
	ResultRefused        Result = "refused"
	ResultDeclined       Result = "declined"   // the backend said no
	ResultWrong          Result = "wrong"      // the answer to a factor was not accepted
	ResultLockedOut      Result = "locked_out" // nor was the last attempt, and the call has closed
)

var errNoQuestion = errors.New("a value that the next question needs is missing")

// report completes the status that a step returned. It comes last in a turn,
// because the lines of newly reached stages are given out only once.
func (t *turn) report(ctx context.Context, status Status, err error) (Status, error) {
	if err != nil {
		return Status{}, err
	}
	if t.state.Phase == phaseAsking && status.Ask == "" {
		status.Next = PromptConfirmation
		status.Ask, _ = t.fill(ctx, t.policy.Script[lineConfirm], nil)
	}
	if status.Next != "" && status.Ask == "" && t.err == nil {
		t.err = errNoQuestion
	}
	arrivals, err := t.announce(ctx)
	if t.state.Closed() { // a "no" is acknowledged even with the backend down
		return t.closedStatus(ctx, status), nil
	}
	if err != nil {
		return Status{}, err
	}
	status.Say = append(arrivals, status.Say...)
	status.Stage, status.Tier = t.stage(), t.state.Tier
	return status, nil
}

// closedStatus keeps only what a closed call may hear. The call may have closed
// since the status was worked out.
func (t *turn) closedStatus(ctx context.Context, status Status) Status {
	if status.Result != "" && status.Result != ResultLockedOut {
		status.Result, status.Say = ResultRefused, t.sayLine(ctx, lineClosed)
	}
	return Status{Closed: true, Result: status.Result, Say: status.Say}
}

// announce returns the lines of the stages reached since it last succeeded. A
// line may be a legal notice, so a failing backend delays it and does not lose it.
func (t *turn) announce(ctx context.Context) ([]string, error) {
	told, reached := t.state.told, t.stage()
	var lines []string
	for stage := told + 1; stage <= reached; stage++ {
		lines = append(lines, t.sayText(ctx, t.policy.Stages[stage].Say)...)
	}
	if t.err != nil || reached <= told {
		return nil, t.err
	}
	first := false
	err := t.sync(ctx, func(p *policy, s *callState) {
		if first = s.told == told && p.StageOf(s.standing) >= reached; first {
			s.told = reached
		}
	})
	if !first {
		return nil, err
	}
	return lines, err
}
