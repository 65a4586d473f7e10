package talk

import (
	"context"
	"slices"

	"disclosegen/guard"
	"disclosegen/guard/policy"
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
	if withdraws := s.kind == stepDecline || s.kind == stepCancel; withdraws || s.kind == stepHandOver || s.kind == stepHangUp {
		if told, err := t.tellIfTried(ctx); err != nil || told && withdraws {
			return err
		}
	}
	switch s.kind {
	case stepAskAgain:
		t.unclear = s.move.kind != moveRepeat
	case stepAskShort:
		t.askShort = true
	case stepKeepPart:
		t.goOn, t.Question.Partial = false, s.value
	case stepAnswer:
		if t.wasClosed && (len(t.Queue) > 0 || t.event.Type == EventTools && t.Handed == nil) {
			return nil // the model's reading of words that have closed the call already
		}
		t.Question, t.NameOpen = question{}, false
		return t.answer(ctx, policy.Answer(s.value))
	case stepWhose:
		if t.Question, t.Borrowed = (question{}), false; s.move.kind == moveNo {
			return t.call.ForgetNumber(ctx)
		}
	case stepCollect:
		return t.collectAnswer(ctx, s.value)
	case stepResend:
		t.resend = true
	case stepPassOn:
		t.Unknown = append(t.Unknown, q.About)
	case stepFill:
		t.fill(ctx, s.move)
	case stepOffer:
		offer := t.offer(q.About, s.options)
		q.Text, q.Options = offer.Text, offer.Options
		t.Question.Asked = 0 // the answer was whole
		t.goOn = !t.put(q)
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
		t.askForPerson()
	case stepHangUp:
		t.endAll(ResultCancelled, "the call ended")
		t.say(t.words.Goodbye)
		t.goOn, t.reply.HangUp, t.HandOff = false, true, ""
	}
	return nil
}

func (t *turn) answer(ctx context.Context, answer policy.Answer) error {
	status, err := t.call.Answer(ctx, answer)
	switch {
	case err != nil:
		return err
	case t.call.Standing().Closed():
		if !slices.ContainsFunc(t.Queue, t.isProtective) {
			status.Say = append(status.Say, t.words.RingBack)
		}
		t.closeWith(status.Say...)
		t.Borrowed = true
	case answer == policy.AnswerJointHolder:
		t.reply.Forget, t.Notes = true, nil // the name in the question is not this caller's
		fallthrough
	default:
		t.tell(status)
		t.prompt()
	}
	return nil
}

// closeWith ends all that waits but what is protective, and says only why the call has closed.
func (t *turn) closeWith(lines ...string) {
	t.endAllBut(t.isProtective, guard.ResultRefused, "the call closed")
	t.lines, t.closing, t.NameOpen = nil, lines, false
	for i := range t.Done {
		t.Done[i].Reference = ""
	}
	for _, r := range t.Queue {
		r.Picked, r.Approved = nil, false
	}
	t.say(lines...)
}

func (t *turn) cancel() {
	if len(t.Queue) > 0 {
		t.end(ResultCancelled, "", "the caller withdrew it", t.words.Cancelled)
	}
	t.hasEnded = true
}

// giveUp ends the request that is being worked on, and gives the caller a way out.
func (t *turn) giveUp(why string) {
	t.NameOpen = t.NameOpen && t.Question.Expects != ExpectsConfirmation
	if t.Question = (question{}); len(t.Queue) > 0 {
		t.end(ResultCancelled, "", why, t.words.NotDone)
	}
	t.wayOut(guard.HandoffCannotAnswer)
}

// wayOut has the caller put through, once any protective request is done, or else tells them where to go.
func (t *turn) wayOut(reason string) {
	if t.policy.Handoff == nil {
		t.say(t.words.NextStep)
		return
	}
	t.endAllBut(t.isProtective, ResultCancelled, "the caller was put through")
	t.HandOff, t.NameOpen = reason, false
}

// askForPerson ends all that waits, but for what came in the same breath and needs no check.
func (t *turn) askForPerson() {
	stays := func(r *request) bool {
		return slices.Contains(t.touched, r) && (t.isProtective(r) || t.isReadyField(r))
	}
	t.endAllBut(stays, ResultCancelled, "the caller asked for a person")
	t.HandOff, t.NameOpen, t.hasEnded = guard.HandoffAsked, false, true
}

func (t *turn) putThrough(ctx context.Context) error {
	if t.policy.Handoff == nil {
		t.say(t.words.NoPerson, t.words.NextStep)
		t.HandOff = ""
		return nil
	}
	say, err := t.call.HandOff(ctx, t.HandOff, t.Done)
	if err == nil {
		t.say(say)
		t.reply.Transfer, t.reply.Skill = &Transfer{t.policy.Handoff.To, t.HandOff}, t.policy.Handoff.Skill
		t.HandOff = ""
	}
	return err
}

// fail tells the caller that the backend is down. Nothing is left waiting on it, and a hand-off does not need it.
func (t *turn) fail(ctx context.Context, err error) error {
	t.service.LogFailure(ctx, t.call.ID(), err)
	t.say(t.call.SayLine(ctx, policy.LineUnavailable))
	t.endAll(ResultUnavailable, "our systems could not be reached")
	if t.toModel, t.hasEnded = nil, false; t.HandOff != "" {
		return t.putThrough(ctx)
	}
	return nil
}

// end ends the first request, with the lines that tell the caller so.
func (t *turn) end(result guard.Result, reference, why string, lines ...string) {
	r := t.Queue[0]
	t.Queue, t.Question, t.hasEnded = slices.Delete(t.Queue, 0, 1), question{}, true
	t.say(lines...)
	if r.Action != "" {
		ended := guard.Ended{Action: r.Action, Result: string(result), Reference: reference}
		t.reply.Results, t.Done = append(t.reply.Results, ended), appendLast(t.Done, ended, maxQueue)
	}
	t.note(describeEnd(r, result, why, lines))
	if r.ActFor && result != guard.ResultOK {
		t.endAll(result, "it was for someone else")
	}
}

func (t *turn) endAllBut(keep func(*request) bool, result guard.Result, why string) {
	kept := slices.DeleteFunc(slices.Clone(t.Queue), func(r *request) bool { return !keep(r) })
	t.Queue = slices.DeleteFunc(t.Queue, keep)
	t.endAll(result, why)
	t.Queue = kept
}

func (t *turn) isProtective(r *request) bool {
	return r.Action != "" && t.policy.Action(r.Action).Protective
}

func (t *turn) endAll(result guard.Result, why string) {
	if len(t.Queue) > 0 {
		t.say(t.words.NotDone)
	}
	for t.Question = (question{}); len(t.Queue) > 0; {
		t.end(result, "", why)
	}
}
