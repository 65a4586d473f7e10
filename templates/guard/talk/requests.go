package talk

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"disclosegen/templates/guard"
	"disclosegen/templates/guard/policy"
)

// maxPasses bounds the work of one event, should a rival keep undoing a step.
const maxPasses = 4 * maxQueue

var errStuck = errors.New("a request is getting nowhere")

// advance works on the requests in turn, until there is a question for the caller. The
// question is worked out afresh each time, so it is right whatever has happened since.
func (t *turn) advance(ctx context.Context) (err error) {
	t.ModelOn = false
	confirming := t.Question.Expects == ExpectsConfirmation
	for pass := 0; len(t.Queue) > 0 && !t.waiting() && err == nil; pass++ {
		switch r := t.Queue[0]; {
		case pass == maxPasses:
			return errStuck
		case t.call.Standing().Closed():
			t.refuseClosed(ctx)
		case r.Action != "":
			err = t.pursue(ctx, r)
		case r.Field != "":
			err = t.giveField(ctx, r)
		default:
			err = t.meetNeed(ctx, r)
		}
	}
	if err != nil || t.waiting() {
		return err
	}
	if confirming && !t.hasEnded && t.call.Standing().Phase == policy.Asking {
		_, err = t.reach(ctx, &request{}, guard.Goal{Tier: 1})
	}
	return err
}

// waiting reports whether this event has given the floor to the caller, the model or a skill.
func (t *turn) waiting() bool {
	return t.toModel != nil || t.reply.Skill != "" || len(t.lines) > 0 && t.lines[len(t.lines)-1].kind == asking
}

func (t *turn) refuseClosed(ctx context.Context) {
	closed := t.call.SayLine(ctx, policy.LineClosed)
	if !t.wasClosed {
		t.closeWith(closed, t.words.NextStep)
		return
	}
	t.end(guard.ResultRefused, "", "the call is closed", closed, t.words.NextStep)
	t.hasEnded = false
}

// reach asks the next question on the way to a goal, and reports whether it is met.
func (t *turn) reach(ctx context.Context, r *request, goal guard.Goal) (met bool, err error) {
	if t.askAnew {
		// A misheard identifier sounds like a wrong answer, so both are asked for again.
		if err := t.call.Unidentify(ctx); err != nil {
			return false, err
		}
		t.askAnew = false
	}
	goal.Except, goal.Resend, t.resend = t.Unknown, t.resend, false
	if t.Question.Expects == ExpectsFactor {
		goal.Prefer = t.Question.About
	}
	status, err := t.call.StepUp(ctx, goal)
	switch {
	case err != nil || t.call.Standing().Closed():
		return false, err
	case status.Result == guard.ResultRefused && len(t.Unknown) > 0:
		t.giveUp("the caller could not answer the security question")
		return false, nil
	case status.Result == guard.ResultRefused && len(t.Queue) > 0:
		t.end(guard.ResultRefused, "", "no check on this line can allow it", append(status.Say, t.words.NextStep)...)
		return false, nil
	}
	if t.tell(status); status.Next == "" {
		return true, nil
	}
	q := question{Expects: Expects(status.Next), Text: status.Ask}
	for _, f := range status.Choices {
		q.Others = append(q.Others, f.Name)
	}
	if status.Next == guard.PromptFactor {
		q.About, q.Others = q.Others[0], q.Others[1:]
	}
	if status.Next == guard.PromptConfirmation && t.Question.Expects == ExpectsConfirmation {
		q.Text = t.repeatName(ctx, q.Text)
	} else if status.Next != guard.PromptConfirmation && !r.Warned {
		r.Warned = true
		t.say(t.call.Warning(ctx, r.Action))
	}
	if !t.put(q) {
		t.Unknown = append(t.Unknown, q.About)
		if len(q.Others) == 0 {
			t.giveUp("the caller gave no answer that could be used")
		} else {
			t.say(t.words.AnotherWay)
		}
	}
	return false, nil
}

// repeatName returns the script's shorter form of the name question. Its apology is only for an unclear answer.
func (t *turn) repeatName(ctx context.Context, first string) string {
	again := t.call.SayLine(ctx, policy.LineRepeat)
	switch apology := withoutClosingQuestion(again); {
	case apology == again:
		return first
	case t.unclear:
		return again
	default:
		return strings.TrimSpace(again[len(apology):])
	}
}

// meetNeed reaches the stage or tier of a team's skill, and then gives it the floor.
func (t *turn) meetNeed(ctx context.Context, r *request) error {
	var goal guard.Goal
	goal.Stage, _ = t.policy.StageNamed(r.Stage)
	goal.Tier, _ = t.policy.TierNamed(r.Tier)
	if met, err := t.reach(ctx, r, goal); !met {
		return err
	}
	t.end(guard.ResultOK, "", "")
	if t.reply.Skill = r.Skill; r.Skill == "" {
		t.toModel = &Model{}
	}
	return nil
}

// giveField reaches a field's stage, and has the model word it. If a request is waiting
// the runtime says it, so that the call goes on at once.
func (t *turn) giveField(ctx context.Context, r *request) error {
	f := t.policy.Field(r.Field)
	if f == nil || f.Speak == policy.Never {
		t.end(guard.ResultRefused, "", "it may never be said", t.call.SayLine(ctx, policy.LineRefused))
		return nil
	}
	if t.call.Stage() < f.Speak {
		_, err := t.reach(ctx, r, guard.Goal{Stage: f.Speak})
		return err
	}
	v, err := t.call.Field(ctx, f.Name)
	open := t.Question
	switch others := slices.ContainsFunc(t.Queue, func(r *request) bool { return r.Field == "" }); {
	case errors.Is(err, guard.ErrWithheld):
		return nil // the call has just closed
	case errors.Is(err, guard.ErrMissing):
		t.end(guard.ResultRefused, "", "it has no value", t.words.NoValue)
	case err != nil:
		return err
	case others:
		t.end(guard.ResultOK, "", "", t.policy.Sentence(f.Label, f.Name, v.Value))
		t.Question = open
	default:
		t.end(guard.ResultOK, "", v.Spoken)
		if t.Question = open; len(t.Queue) == 0 {
			t.toModel = &Model{}
		}
	}
	return nil
}

// takeRequests adds what the model has asked for, and reports whether that changed the request being worked on.
func (t *turn) takeRequests(asked []asked) (changed bool) {
	var touched []*request
	for _, a := range asked {
		i := slices.IndexFunc(t.Queue, func(r *request) bool { return a.names(r) && (a.Action == "" || !slices.Contains(touched, r)) })
		r := &a.request
		switch {
		case i >= 0:
			r = t.Queue[i]
		case t.Declined != nil && a.names(t.Declined):
			r, t.Declined = t.Declined, nil
			fallthrough
		default:
			t.enqueue(r)
		}
		touched, r.All = append(touched, r), cmp.Or(a.All, r.All)
		if t.amend(r, a.inputs) && i == 0 {
			changed, t.Question.Played = true, false
		}
	}
	return changed
}

// enqueue puts a request last, but a field that can be given now first: it is a digression.
func (t *turn) enqueue(r *request) {
	f := t.policy.Field(r.Field)
	switch {
	case len(t.Queue) >= maxQueue:
		t.say(t.words.NotDone)
	case f != nil && (f.Speak <= t.call.Stage() || f.Speak == policy.Never):
		t.Queue = slices.Insert(t.Queue, 0, r)
	default:
		if len(t.Queue) == 0 {
			t.Unknown = nil // the caller may have found the answer since
		}
		t.Queue = append(t.Queue, r)
	}
	t.Question.Asked = max(t.Question.Asked-1, 0) // the caller was not failing to answer
}
