package guard

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"disclosegen/guard/policy"
)

// Status is what a step of a call has to say. [Call.Standing] tells where the call stands.
type Status struct {
	// Result is set by [Call.StepUp] and [Call.Verify].
	Result Result
	// Say holds lines to say now. A stage's line is given out once.
	Say []string
	// Arrivals are those at the start of Say that belong to a stage.
	Arrivals []Arrival
	// Next is what the call waits for, and Ask is the question for it.
	Next Prompt
	Ask  string
	// Questions are the parts of an identifier, or the questions of a factor, if it has several.
	Questions []Question
	// Round counts from 1 for a factor whose questions have fields. Questions then has those that the round has not had.
	Round int
	// Name is the name in the question, if Next is PromptConfirmation.
	Name string
	// Choices are the factors that would do, if Next is PromptFactor. Ask is for the first.
	Choices []*policy.Factor
	// Memory is set if [Call.WithMemory] is.
	Memory map[string]Value
}

// Question is one of several, in words.
type Question struct {
	Name string `json:"name"`
	Ask  string `json:"ask"`
}

// Prompt is what a call waits for.
type Prompt string

// The prompts.
const (
	PromptConfirmation Prompt = "confirmation"
	PromptIdentifier   Prompt = "identifier"
	PromptFactor       Prompt = "factor"
)

// Result is how a request ended.
type Result string

// The results, which the generated package describes.
const (
	ResultOK               Result = "ok"
	ResultDuplicate        Result = "duplicate"
	ResultPending          Result = "pending"
	ResultStepUpRequired   Result = "step_up_required"
	ResultCoolingOff       Result = "cooling_off"
	ResultRefused          Result = "refused"
	ResultDeclined         Result = "declined"
	ResultReadBackRequired Result = "read_back_required"
	ResultNoticeRequired   Result = "notice_required" // only for a call that reports playback
	ResultIncomplete       Result = "incomplete"
	ResultNoted            Result = "noted"
	ResultNotDone          Result = "not_done" // only in a hand-off, of a request that was still open
	ResultWrong            Result = "wrong"
	ResultLockedOut        Result = "locked_out"
)

// missingValueError names a line that cannot be said, because a value in it is missing.
type missingValueError string

func (e missingValueError) Error() string { return "a value is missing from " + string(e) }

// Status reports what the call waits for, and gives any stage's line that is due.
func (c *Call) Status(ctx context.Context) (Status, error) { return c.report(ctx, Status{}) }

// report completes the status of a step. All loading comes before the lines of newly
// reached stages, because those are given out only once.
func (c *Call) report(ctx context.Context, status Status) (Status, error) {
	if c.WithMemory {
		c.loadMemory(ctx)
	}
	if c.state.Phase == policy.Asking && status.Ask == "" {
		status.Next = PromptConfirmation
		status.Ask = c.nameQuestion(ctx)
	}
	if status.Next == PromptConfirmation {
		status.Name = c.Name(ctx)
	}
	if status.Next != "" && status.Ask == "" && c.loadErr == nil {
		c.loadErr = missingValueError("the question for the " + status.Next)
	}
	arrivals, err := c.announce(ctx)
	switch {
	case c.state.Closed(): // a "no" is acknowledged even with the backend down
		status = c.closedStatus(ctx, status)
		arrivals = slices.DeleteFunc(arrivals, func(a Arrival) bool { return err != nil || a.Stage != c.policy.StageName(policy.Always) })
	case err != nil:
		return Status{}, err
	}
	status.Arrivals = arrivals
	for i, a := range arrivals {
		status.Say = slices.Insert(status.Say, i, a.Text)
	}
	if c.WithMemory {
		status.Memory, _ = c.Memory(ctx) // it is loaded, so only a closed call can fail here
	}
	return status, nil
}

// nameQuestion returns the script's confirm line, or "" if it cannot be asked. A conversation
// drops a sentence whose value is missing, as long as the question about the name remains.
func (c *Call) nameQuestion(ctx context.Context) string {
	line := c.policy.Script[policy.LineConfirm]
	if whole, complete := c.fill(ctx, line, nil); complete || !c.Keeps {
		return whole
	}
	if rest, name := c.Say(ctx, line), c.Name(ctx); name != "" && strings.Contains(rest, name) && strings.Contains(rest, "?") {
		return rest
	}
	return ""
}

// closedStatus keeps only what a closed call may hear. The call may have closed
// since the status was worked out.
func (c *Call) closedStatus(ctx context.Context, status Status) Status {
	if status.Result == ResultIncomplete && status.Next == PromptIdentifier {
		return status // for a protective action
	}
	if status.Result != "" && status.Result != ResultLockedOut {
		status.Result, status.Say = ResultRefused, c.sayLine(ctx, policy.LineClosed)
	}
	return Status{Result: status.Result, Say: status.Say}
}

// withQuestions words what a status asks for. Ask is the first question.
func (c *Call) withQuestions(ctx context.Context, status Status, questions []*policy.Question) Status {
	if status.Next == PromptFactor && status.Choices[0].Compared() {
		status.Round, questions = c.state.toAsk(status.Choices[0])
	}
	for _, q := range questions {
		ask := c.Say(ctx, q.Ask)
		if way := anotherWay(&c.policy.Words, q.Form, c.state.roundOf(q, status)); way != "" && ask != "" {
			ask += " " + way
		}
		status.Ask = cmp.Or(status.Ask, ask)
		if q.Name != "" {
			status.Questions = append(status.Questions, Question{q.Name, ask})
		}
	}
	return status
}

func with[V any](m map[string]V, key string, v V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = v
	return m
}
