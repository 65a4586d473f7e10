package talk

import (
	"context"
	"errors"
	"slices"

	"disclosegen/guard"
	"disclosegen/guard/policy"
)

// maxPasses bounds the work of one event, should a rival keep undoing a step.
const maxPasses = 6 * maxQueue

var errStuck = errors.New("a request is getting nowhere")

// advance goes on until there is a question for the caller, or the model has the turn.
func (t *turn) advance(ctx context.Context) error {
	if t.listening || t.ended {
		return nil
	}
	if !t.call.NoticeDue() || !slices.ContainsFunc(t.Queue, t.isProtective) {
		if err := t.announce(ctx); err != nil {
			return err
		}
	}
	for range maxPasses {
		var err error
		switch {
		case t.ended:
			return nil
		case t.Current:
			err = t.ask(ctx)
		case len(t.Queue) > 0:
			err = t.pursue(ctx)
		default:
			err = t.resumeCall(ctx)
		}
		if err != nil {
			return err
		}
	}
	return errStuck
}

// endTurn ends the runtime's turn. The caller has the next, unless the reply gives it to the model.
func (t *turn) endTurn() { t.ended, t.Model.HasTurn, t.Model.Asked = true, false, false }

// pursue takes the first request one step further. That opens a frame, or ends the request.
func (t *turn) pursue(ctx context.Context) error {
	t.protectFirst()
	switch r := t.Queue[0]; {
	case t.closedTo(r):
		t.refuseClosed(ctx, r)
		return nil
	case t.call.NoticeDue() && (!t.isProtective(r) || r.needsOffer() && t.call.Verified()):
		return t.waitForNotice(ctx, r)
	case r.Action != "":
		return t.pursueAction(ctx, r)
	case r.ActFor:
		return t.changePerson(ctx, r)
	case r.Field != "":
		return t.giveField(ctx, r)
	default:
		return t.meetNeed(ctx, r)
	}
}

// resumeCall gives the turn to the top frame that belongs to the call, now that no request waits.
func (t *turn) resumeCall(ctx context.Context) error {
	if t.call.NoticeDue() {
		if err := t.announce(ctx); err != nil {
			return err
		}
	}
	top := t.top().frame
	if f, ok := top.(resumer); ok {
		return f.resume(ctx, t)
	}
	t.drop(top)
	return nil
}

// closedTo reports whether the call has closed to a request.
func (t *turn) closedTo(r *request) bool {
	return t.call.Standing().Closed() && (!t.isProtective(r) || !t.call.Blind(t.policy.Action(r.Action)))
}

func (t *turn) refuseClosed(ctx context.Context, r *request) {
	lines := []line{t.script(ctx, policy.LineClosed), t.nextStep()}
	if t.Borrowed {
		lines = slices.Insert(lines, 1, t.word(&t.words.CallAgain))
	}
	if !t.wasClosed && !t.closedHere {
		t.closeWith(lines...)
		return
	}
	t.end(r, guard.ResultRefused, "the call is closed", lines...)
	t.Closing = closeQuietly
}

// closeWith ends all that waits but what is protective, forgets all that was about the customer,
// and says only why the call has closed.
func (t *turn) closeWith(lines ...line) {
	t.endRequests(t.notProtective, guard.ResultRefused, "the call closed")
	for i := range t.Done {
		t.Done[i].Reference = ""
	}
	for _, r := range t.Queue {
		r.Picked, r.ApprovedBy = nil, ""
	}
	t.Model.answered()
	t.state = state{Queue: t.Queue, LastID: t.LastID, Model: t.Model, facts: facts{Done: t.Done, Exits: t.Exits, Transfer: t.Transfer}}
	t.lines, t.closedHere = nil, true
	t.say(lines...)
}
