package typed

import (
	"context"

	"disclosegen/guard"
	guardpolicy "disclosegen/guard/policy"
)

// Call is a handle on one phone call. It holds no data: each method reads the
// stored state, so a "no" on one replica counts on all. It is safe for concurrent use.
type Call struct {
	guardRedacted
	service *Service
	id      string
	again   string
}

// ID returns the ID that the call was begun with.
func (c *Call) ID() string { return c.id }

// guardStep opens the call, and takes one step on it.
func guardStep[T any](ctx context.Context, c *Call, step func(*guard.Call) (T, error)) (none T, _ error) {
	if c == nil || c.service == nil {
		return none, guard.ErrNoCall
	}
	call, err := c.service.guard.Open(ctx, c.id)
	if err != nil {
		return none, err
	}
	defer call.Record(ctx)
	return step(call)
}

// Status is where a call stands, and what to say next.
type Status struct {
	Stage  Stage
	Tier   Tier
	Closed bool

	// Result is set by [Call.StepUp] and [Call.Verify], and sometimes by [Call.Identify].
	Result Result
	// Say holds lines to say now, in order and word for word. A stage's line is
	// given out once, in the first Status after the stage is reached.
	Say []string
	// Next is what the call waits for, and Ask is the question for it.
	Next Prompt
	Ask  string
	// Questions are those of an identifier or a factor that has several. Ask is the first.
	Questions []struct{ Name, Ask string }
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

// The results. Only ResultOK and ResultDuplicate say for certain that something was done.
const (
	ResultOK               Result = "ok"
	ResultDuplicate        Result = "duplicate"          // it was done before
	ResultPending          Result = "pending"            // it may have been done; asking again is safe
	ResultStepUpRequired   Result = "step_up_required"   // see [Call.StepUp]
	ResultCoolingOff       Result = "cooling_off"        // a record is too recent
	ResultReadBackRequired Result = "read_back_required" // see [Call.ReadBack]
	ResultRefused          Result = "refused"
	ResultDeclined         Result = "declined"    // the backend said no
	ResultNoted            Result = "noted"       // a protective action, whatever came of it, before a factor is passed
	ResultIncomplete       Result = "incomplete"  // the answer was not a whole one, and cost no attempt
	ResultWrong            Result = "wrong"       // the answer to a factor was not accepted
	ResultLockedOut        Result = "locked_out"  // nor was the last attempt, and the call has closed
	ResultCancelled        Result = "cancelled"   // only from [Call.Turn]: the caller said no, or could not go on
	ResultUnavailable      Result = "unavailable" // only from [Call.Turn]: the backend failed
	ResultNotDone          Result = "not_done"    // only in a hand-off: the request was still open
)

func (c *Call) status(ctx context.Context, step func(*guard.Call) (guard.Status, error)) (Status, error) {
	return guardStep(ctx, c, func(call *guard.Call) (Status, error) {
		s, err := step(call)
		if err != nil {
			return Status{}, err
		}
		status := Status{
			Stage: Stage(call.Stage()), Tier: Tier(call.Standing().Tier), Closed: call.Standing().Closed(),
			Result: Result(s.Result), Say: s.Say, Next: Prompt(s.Next), Ask: s.Ask,
		}
		for _, f := range s.Choices {
			status.Choices = append(status.Choices, guardFactor(f.Name))
		}
		for _, q := range s.Questions {
			status.Questions = append(status.Questions, struct{ Name, Ask string }(q))
		}
		return status, nil
	})
}

// Status reports where the call stands.
func (c *Call) Status(ctx context.Context) (Status, error) {
	return c.status(ctx, func(call *guard.Call) (guard.Status, error) { return call.Status(ctx) })
}

// Greet gives the opening of the call: the name question, or the greeting.
func (c *Call) Greet(ctx context.Context) (Status, error) {
	return c.status(ctx, func(call *guard.Call) (guard.Status, error) { return call.Greet(ctx) })
}

// Answer is the caller's reply to "Am I talking to ...?".
type Answer string

// The answers. Any other counts as AnswerUnclear.
const (
	AnswerYes         Answer = "yes"
	AnswerNo          Answer = "no"
	AnswerUnclear     Answer = "unclear"
	AnswerJointHolder Answer = "joint_holder"
)

// Answer records the reply to the name question. AnswerNo closes the call at any
// point, and so does AnswerJointHolder once the call is tied to a customer.
func (c *Call) Answer(ctx context.Context, answer Answer) (Status, error) {
	return c.status(ctx, func(call *guard.Call) (guard.Status, error) { return call.Answer(ctx, guardpolicy.Answer(answer)) })
}

// Identify records who the caller says they are, such as by a customer number.
// Unless the spec's identifier grants a tier, its answer is the same whether or not that
// customer exists. Once the call is about a customer, the Result is ResultRefused.
func (c *Call) Identify(ctx context.Context, identifier string) (Status, error) {
	return c.status(ctx, func(call *guard.Call) (guard.Status, error) {
		return call.Identify(ctx, "", guardpolicy.Answers{"": identifier})
	})
}

// Goal is what a call should get to. It is met when both Tier and Stage are held.
type Goal struct {
	Tier  Tier
	Stage Stage
	// Factor is asked if it is among the choices. Alone, it means the tier that it grants.
	Factor Factor
	// Request is what needs the tier. A per-action factor is asked only with one,
	// and approves exactly that.
	Request Request
	// Resend asks for a fresh code. Otherwise a code is sent once.
	Resend bool
}

// StepUp says what to ask next on the way to a goal, and sends a code if one is
// due. The Result is ResultOK if the goal is met, ResultStepUpRequired with a
// question, or ResultRefused. Call it again after each answer.
func (c *Call) StepUp(ctx context.Context, goal Goal) (Status, error) {
	g := guard.Goal{
		Tier: guardpolicy.Tier(goal.Tier), Stage: guardpolicy.StageID(goal.Stage),
		Factor: goal.Factor.String(), Request: guardRequestOf(goal.Request), Resend: goal.Resend,
	}
	return c.status(ctx, func(call *guard.Call) (guard.Status, error) { return call.StepUp(ctx, g) })
}

// Verify checks the caller's answer to a factor. The Result is ResultOK,
// ResultWrong or ResultLockedOut; or ResultIncomplete or, if the factor may not be
// tried now, ResultRefused, which count no attempt. A sent or per-action factor must have
// been asked by [Call.StepUp].
//
// An unknown identifier and a locked customer sound like a wrong answer.
func (c *Call) Verify(ctx context.Context, factor Factor, secret string) (Status, error) {
	return c.VerifyOnce(ctx, "", factor, secret)
}

// VerifyOnce is Verify for an answer that may be delivered more than once.
// Deliveries with the same attemptID count once, and get the first one's result.
func (c *Call) VerifyOnce(ctx context.Context, attemptID string, factor Factor, secret string) (Status, error) {
	return c.status(ctx, func(call *guard.Call) (guard.Status, error) {
		return call.Verify(ctx, attemptID, factor.String(), guardpolicy.Answers{"": secret})
	})
}

// Request is an action with its inputs. Each action's input type implements it.
type Request interface {
	guardRequest() guard.Request
}

func guardRequestOf(r Request) guard.Request {
	if r == nil {
		return guard.Request{}
	}
	return r.guardRequest()
}

// Outcome is the answer to a request.
type Outcome struct {
	Result Result
	// Reference comes with ResultOK and ResultDuplicate of an irreversible action.
	Reference string
	// Needs comes with ResultStepUpRequired.
	Needs Tier
	// NeedsIdentifier is set in place of Needs if a protective action has no customer yet.
	NeedsIdentifier bool
	// Decline comes with ResultDeclined.
	Decline Decline
	// Invalid names the input that was refused, once the call holds the action's tier.
	Invalid string
	// Again is set if the request repeats one that is repeatable, or whose saved record has been changed since. See [Call.Repeating].
	Again string
	// Say is the result in the spec's fixed words.
	Say string
	// Exit is set if the call is to leave the script once Say has been said.
	Exit *TakenExit
}

// TakenExit is one of the spec's exits. Say its line, and then do as it says.
type TakenExit struct {
	Name, Say string
	// Then is "transfer", "hang_up" or "continue".
	Then string
	// To is where a transfer goes. First pass Name to the call's HandOff, as the reason.
	To string
}

func guardOutcome(o guard.Outcome) Outcome {
	outcome := Outcome{
		Result: Result(o.Result), Reference: o.Reference, Needs: Tier(o.Needs), NeedsIdentifier: o.Identify,
		Decline: Decline(o.Decline), Invalid: o.Invalid, Again: o.Again, Say: o.Say,
	}
	if o.Exit != nil {
		outcome.Exit = &TakenExit{o.Exit.Name, o.ExitLine, string(o.Exit.Then), o.Exit.To}
	}
	return outcome
}

// ReadBack gives, in Say, the words to confirm before an irreversible action, which does
// not run without that. The Result is ResultOK; ResultRefused for an invalid input;
// or ResultStepUpRequired if the words hold a value that the call has not earned. If they lack
// a value, it is an error. They include any notice of the request. An action with a quote may also get
// any other result here, since the backend is asked for that first.
// If they change before the request is made, that gives ResultReadBackRequired.
func (c *Call) ReadBack(ctx context.Context, r Request) (Outcome, error) {
	o, err := guardStep(ctx, c, func(call *guard.Call) (guard.Outcome, error) { return call.ReadBack(ctx, guardRequestOf(r)) })
	return guardOutcome(o), err
}

// Do decides any request and, if it is allowed, has the backend do it. Each
// action also has a method of its own, which gives what the action returns.
func (c *Call) Do(ctx context.Context, r Request) (Outcome, error) {
	o, err := c.perform(ctx, r)
	return guardOutcome(o), err
}

func (c *Call) perform(ctx context.Context, r Request) (guard.Outcome, error) {
	return guardStep(ctx, c, func(call *guard.Call) (guard.Outcome, error) {
		request := guardRequestOf(r)
		request.Again = c.again
		return call.Do(ctx, request)
	})
}

// Repeating returns the call, for a request that repeats an earlier one. Use it once the caller
// has said yes to a read-back, with that read-back's Outcome.Again.
func (c *Call) Repeating(again string) *Call {
	return &Call{service: c.service, id: c.id, again: again}
}

// Errors from reading a field.
var (
	// ErrWithheld means that the call has not reached the field's stage, or has closed.
	ErrWithheld = guard.ErrWithheld
	// ErrMissing means that the field may be spoken, but has no value.
	ErrMissing = guard.ErrMissing
)

// Field reads a field by its name in the spec, for tools that cannot use the
// typed views. An unknown name is withheld.
func (c *Call) Field(ctx context.Context, name string) (Value, error) {
	v, err := guardStep(ctx, c, func(call *guard.Call) (guard.Value, error) { return call.Field(ctx, name) })
	return guardValue(v), err
}

// Memory returns, by name, the fields that may be in the agent's memory by now.
func (c *Call) Memory(ctx context.Context) (map[string]Value, error) {
	memory, err := guardStep(ctx, c, func(call *guard.Call) (map[string]guard.Value, error) { return call.Memory(ctx) })
	return guardValues(memory), err
}

// guardRead reads a field whose Go type is T.
func guardRead[T any](ctx context.Context, c *Call, name string) (T, error) {
	v, err := c.Field(ctx, name)
	typed, _ := v.Value.(T)
	return typed, err
}

func (c *Call) respond(ctx context.Context, name string) (string, error) {
	return guardStep(ctx, c, func(call *guard.Call) (string, error) { return call.Respond(ctx, name) })
}

func (c *Call) stageLine(ctx context.Context, s Stage) (string, error) {
	return guardStep(ctx, c, func(call *guard.Call) (string, error) { return call.StageLine(ctx, guardpolicy.StageID(s)) })
}
