package talk

import (
	"context"
	"slices"

	"disclosegen/templates/guard"
	"disclosegen/templates/guard/policy"
)

func (t *turn) move(ctx context.Context, m move) error {
	return t.apply(ctx, next(&t.Question, m, t.words))
}

// apply takes the step that a transition chose.
func (t *turn) apply(ctx context.Context, s step) error {
	t.say(s.say)
	q := t.Question
	if s.kind == stepStay {
		t.goOn = t.goOn && s.move.kind == moveNone
		return nil
	}
	t.goOn, t.ModelOn, t.Question.Partial = true, false, ""
	switch s.kind {
	case stepAskAgain:
		t.unclear = s.move.kind != moveRepeat
	case stepAskShort:
		t.askShort = true
	case stepKeepPart:
		t.goOn, t.Question.Partial = false, s.value
	case stepAnswer:
		t.Question = question{}
		return t.answer(ctx, policy.Answer(s.value))
	case stepIdentify:
		t.Question = question{}
		return t.told(t.call.Identify(ctx, s.value))
	case stepVerify:
		return t.verify(ctx, q.About, s.value)
	case stepResend:
		t.resend = true
	case stepPassOn:
		t.Unknown = append(t.Unknown, q.About)
	case stepFill:
		t.fill(s.move)
	case stepOffer:
		t.goOn, q.Options = false, s.options
		q.Text = t.words.Which.With("choices", t.words.SpeakOr(labels(s.options)))
		t.put(q)
	case stepApprove:
		t.Queue[0].Approved, t.Question = true, question{}
	case stepDecline:
		declined := t.Queue[0]
		t.end(ResultCancelled, "", "the caller said no at the read-back", t.words.Cancelled)
		t.Declined = declined
	case stepCancel:
		t.cancel()
	case stepGiveUp:
		t.giveUp("the caller could not answer")
	case stepHandOver:
		t.handOver()
	case stepHangUp:
		t.endAll(ResultCancelled, "the call ended")
		t.say(t.words.Goodbye)
		t.goOn, t.reply.HangUp = false, true
	}
	return nil
}

// told says what a step of the guard has to say.
func (t *turn) told(status guard.Status, err error) error {
	if err == nil {
		t.tell(status)
	}
	return err
}

func (t *turn) answer(ctx context.Context, answer policy.Answer) error {
	status, err := t.call.Answer(ctx, answer)
	switch {
	case err != nil:
		return err
	case t.call.Standing().Closed():
		t.closeWith(append(status.Say, t.words.RingBack)...)
	case answer == policy.AnswerJointHolder:
		t.reply.Forget, t.Notes = true, nil // the name in the question is not this caller's
		fallthrough
	default:
		t.tell(status)
		t.prompt()
	}
	return nil
}

func (t *turn) verify(ctx context.Context, factor, secret string) error {
	status, err := t.call.Verify(ctx, t.event.ID, factor, secret)
	switch {
	case err != nil:
		return err
	case t.call.Standing().Closed():
		t.closeWith(append(status.Say, t.words.NextStep)...)
		return nil
	case status.Result == guard.ResultWrong:
		t.note("The caller's answer to a security question was not accepted.")
		t.askAnew = t.call.Standing().Phase == policy.Claimed
		t.Question.Asked = 0
	case status.Result == guard.ResultOK:
		t.Question, t.Unknown = question{}, nil
	}
	t.tell(status)
	return nil
}

// closeWith ends all that waits, and says only why the call has closed.
func (t *turn) closeWith(lines ...string) {
	t.endAll(guard.ResultRefused, "the call closed")
	t.lines, t.closing, t.goOn = nil, lines, false
	t.say(lines...)
}

func (t *turn) cancel() {
	if len(t.Queue) > 0 {
		t.end(ResultCancelled, "", "the caller withdrew it", t.words.Cancelled)
	}
	t.hasEnded = true
}

// giveUp ends the request that is being worked on, and tells the caller what they can do next.
func (t *turn) giveUp(why string) {
	if t.Question = (question{}); len(t.Queue) > 0 {
		t.end(ResultCancelled, "", why, t.words.NotDone)
	}
	t.say(t.words.NextStep)
}

func (t *turn) handOver() {
	t.endAll(ResultCancelled, "the caller asked for a person")
	t.say(t.words.NoPerson, t.words.NextStep)
	t.hasEnded = true
}

// fail tells the caller that the backend is down. Nothing is left waiting on it.
func (t *turn) fail(ctx context.Context, err error) {
	t.service.LogFailure(ctx, t.call.ID(), err)
	t.say(t.call.SayLine(ctx, policy.LineUnavailable))
	t.endAll(ResultUnavailable, "our systems could not be reached")
	t.toModel, t.hasEnded = nil, false
}

// end ends the first request, with the lines that tell the caller so.
func (t *turn) end(result guard.Result, reference, why string, lines ...string) {
	r := t.Queue[0]
	t.Queue, t.Question, t.hasEnded = slices.Delete(t.Queue, 0, 1), question{}, true
	t.say(lines...)
	if r.Action != "" {
		t.reply.Results = append(t.reply.Results, Result{r.Action, string(result), reference})
	}
	t.note(describeEnd(r, result, why, lines))
}

func (t *turn) endAll(result guard.Result, why string) {
	if len(t.Queue) > 0 {
		t.say(t.words.NotDone)
	}
	for t.Question = (question{}); len(t.Queue) > 0; {
		t.end(result, "", why)
	}
}
