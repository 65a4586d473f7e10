package talk

import (
	"context"
	"slices"

	"disclosegen/guard"
	"disclosegen/guard/policy"
)

// leaveFrame hangs up or puts the caller through, once no request waits. The relay does that only
// if the last line is played to its end, so the frame stays to decide about words that cut it.
type leaveFrame struct {
	// Reason is why the caller is put through. Without one, the agent hangs up.
	Reason string `json:"reason,omitempty"`
	To     string `json:"to,omitempty"` // if it is not the hand-off's own number
	Line   line   `json:"line,omitzero"`
	// Firm is set if the caller cannot keep the call going by talking over the line.
	Firm bool `json:"firm,omitempty"`
	// Times counts how often the relay has been told to leave.
	Times int `json:"times,omitempty"`
}

func (*leaveFrame) name() string { return "leave" }

func handOffFor(reason string) frame { return &leaveFrame{Reason: reason, Firm: true} }

// leaveAfterRequests puts the frame in place of any other that belongs to the call.
func (t *turn) leaveAfterRequests(f frame) {
	t.dropIf(func(e *entry) bool { return e.Request == 0 })
	t.Stack = slices.Insert(t.Stack, 0, &entry{frame: f})
}

func (t *turn) isLeaving() bool { return find[*leaveFrame](t) != nil }

// wasToldToLeave reports whether a reply has already had the transfer or the hang-up in it.
func (t *turn) wasToldToLeave() bool {
	f := find[*leaveFrame](t)
	return f != nil && f.Times > 0
}

// leaveNow does not wait for the requests.
func (t *turn) leaveNow(ctx context.Context) error { return find[*leaveFrame](t).resume(ctx, t) }

func (t *turn) hangUp(ctx context.Context, _ command) error {
	f := &leaveFrame{Line: t.word(&t.words.Goodbye), Firm: t.Stalled > maxStalled}
	t.abandonRequests(ResultCancelled, "the call ended")
	t.leaveAfterRequests(f)
	return t.leaveNow(ctx)
}

// leaveByExit hangs up or transfers as an exit says.
func (t *turn) leaveByExit(exit *policy.Exit, l line) {
	f := &leaveFrame{Line: l, Firm: true}
	if exit.Then == policy.ThenTransfer {
		f.Reason, f.To = exit.Name, exit.To
	}
	t.leaveAfterRequests(f)
}

// wayOut has the caller put through, once any protective request is done, or else tells them where to go.
func (t *turn) wayOut(reason string) {
	if t.policy.Handoff == nil {
		t.say(t.word(&t.words.NextStep))
		return
	}
	t.endRequests(t.notProtective, guard.ResultNotDone, "the caller was put through")
	t.leaveAfterRequests(handOffFor(reason))
}

// askForPerson ends all that waits, but for what came in the same breath and needs no check.
// If there is nobody to put the caller through to, their requests stay.
func (t *turn) askForPerson(context.Context, command) error {
	comesFirst := func(r *request) bool {
		return slices.Contains(t.touched, r) && (t.isProtective(r) || t.isReadyField(r))
	}
	switch {
	case t.policy.Handoff != nil:
		t.endRequests(func(r *request) bool { return !comesFirst(r) }, guard.ResultNotDone, "the caller asked for a person")
	case !slices.ContainsFunc(t.Queue, comesFirst):
		t.cannotTransfer()
		return nil
	}
	t.leaveAfterRequests(handOffFor(guard.HandoffAsked))
	return nil
}

func (t *turn) cannotTransfer() {
	t.say(t.word(&t.words.NoPerson), t.word(&t.words.NextStep))
	if is[*idleFrame](t.top()) {
		t.Closing = closeWithOffer
		t.replan()
	}
}

func (t *turn) onTransferFailed(ctx context.Context) error {
	advice := t.adviceWithoutTransfer(ctx, t.Transfer)
	t.drop(&leaveFrame{})
	t.Said, t.Transfer = nil, ""
	t.note("The caller could not be put through, and has been told so.")
	if advice.Text == "" {
		t.cannotTransfer()
		return nil
	}
	t.say(t.word(&t.words.NoPerson), advice)
	if len(t.Queue) == 0 {
		t.endOnAdvice()
	}
	return nil
}

func (f *leaveFrame) resume(ctx context.Context, t *turn) error {
	if f.Reason != "" && t.policy.Handoff == nil {
		t.drop(f)
		t.cannotTransfer()
		return nil
	}
	if f.Reason != "" && f.Times == 0 {
		if err := f.tellBackend(ctx, t); err != nil {
			return err
		}
	}
	t.open(nil, f)
	t.replan()
	f.Times++
	if f.Times <= 2 {
		if f.Line.Kind != advisory { // Nothing delays an exit's line.
			t.sayMissed()
		}
		l := f.Line
		l.NoBargeIn = f.Times == 2
		t.say(l)
	}
	if f.Reason == "" {
		t.reply.HangUp = true
	} else {
		t.Transfer = f.Reason
		t.reply.Transfer, t.reply.Skill = &Transfer{To: t.policy.Handoff.To, Reason: f.Reason}, t.policy.Handoff.Skill
		if f.To != "" {
			t.reply.Transfer.To = f.To
		}
	}
	t.Closing = closeQuietly
	t.endTurn()
	return nil
}

// tellBackend passes on what was done, and any protective request that could not be finished first.
func (f *leaveFrame) tellBackend(ctx context.Context, t *turn) error {
	requests := slices.Clone(t.Done)
	for _, r := range t.Queue {
		requests = append(requests, guard.Ended{Action: r.Action, Result: string(guard.ResultNotDone)})
	}
	say, err := t.call.HandOff(ctx, f.Reason, requests)
	if say != "" {
		f.Line = line{Text: say, Key: "handoff.say"}
	}
	return err
}

// keeps reports whether the agent still leaves. A caller who talks over a goodbye, or over a transfer that
// they asked for and no longer want, goes on with the call.
func (f *leaveFrame) keeps(t *turn, u *utterance) bool {
	switch {
	case f.Times == 0:
		return true
	case !t.wasCut() || t.Model.HasTurn:
		return false
	case u == nil:
		return t.event.Type == EventKeys || t.event.Type == EventSilence
	case f.Reason == guard.HandoffAsked && (u.plain == cmdCancel || u.plain == cmdWait || u.plain != cmdPerson && t.ear.Negates(u.text)):
		return false
	}
	return f.Firm || t.ear.IsBackchannel(u.text) || slices.Contains(farewells, u.plain)
}

var farewells = []commandKind{cmdGoodbye, cmdNoAndGoodbye, cmdBareGoodbye, cmdBackchannel, cmdSilence}

func (*leaveFrame) question(*turn) question { return question{} }

func (*leaveFrame) read(_ *turn, u utterance) reading {
	if u.plain != "" {
		return reading{command: command{kind: u.plain}, kept: u.text}
	}
	return reading{command: command{kind: cmdBackchannel}, kept: masked} // They may still be answering the last question.
}

func (f *leaveFrame) take(ctx context.Context, t *turn, c command) (outcome, error) {
	newExit := c.kind == cmdExit && c.value != f.Reason && f.Line.Key != exitKey(c.value)
	if f.Times == 0 || c.kind == cmdPlayed || c.disowns() || c.kind == cmdRequest || newExit {
		return passOn, nil
	}
	return proceed, f.resume(ctx, t)
}
