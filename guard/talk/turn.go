package talk

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/hear"
	"disclosegen/guard/policy"
)

// Talk holds the conversations of a service. It is safe for concurrent use.
type Talk struct {
	service *guard.Service
	policy  *policy.Policy
	ears    ears
	tools   func() []Tool
	recent  recentWords
}

// New returns the conversations of a service.
func New(s *guard.Service) *Talk {
	p := s.Policy()
	return &Talk{
		service: s,
		policy:  p,
		ears:    ears{hear.New(p.Language, p.Words.Yes, p.Words.No), p},
		tools:   sync.OnceValue(func() []Tool { return Tools(p) }),
	}
}

// turn is the work on one event.
type turn struct {
	*Talk
	state
	call  *guard.Call
	words *policy.Words
	event *Event
	reply Reply

	lines     []line
	touched   []*request // by the model's calls
	goOn      bool       // to the next question, or the next request
	hasEnded  bool       // a request
	toModel   *Model     // with no context yet
	askShort  bool       // for a plain yes or no, in place of the read-back that has been heard
	resend    bool
	unclear   bool // the caller gave an answer that could not be used
	leaving   bool // the caller said goodbye along with a yes or a request
	wasClosed bool
	closing   []string // what this event's own step said in closing the call
}

// Turn takes one event of a call. Events of one call are taken one at a time, on any replica.
func (talk *Talk) Turn(ctx context.Context, callID string, e Event) (Reply, error) {
	if err := e.check(talk.policy); err != nil {
		return Reply{}, err
	}
	ctx, cancel := talk.service.Detach(ctx)
	defer cancel()
	t := &turn{Talk: talk, words: &talk.policy.Words, event: &e}
	if err := t.open(ctx, callID); err != nil {
		return Reply{}, err
	}
	fresh, err := t.admit(ctx)
	if err == nil && fresh {
		err = t.take(ctx)
	}
	if err != nil {
		return Reply{}, err
	}
	return t.complete(ctx), nil
}

// open begins the call at its first event. If the number cannot be looked up, the caller
// is told, and can still identify themself once the backend is back.
func (t *turn) open(ctx context.Context, id string) (err error) {
	if t.call = t.service.Call(id); t.event.Type == EventStart {
		start := guard.Start{Number: t.event.Number, Context: t.event.Context}
		if t.call, err = t.service.Begin(ctx, id, start); guard.IsBackendError(err) {
			t.service.LogFailure(ctx, id, err)
			start.Unmatched = true
			if t.call, err = t.service.Begin(ctx, id, start); err == nil {
				t.say(t.call.SayLine(ctx, policy.LineUnavailable))
			}
		}
	}
	if err == nil {
		t.call.Aloud, t.call.ReportsPlayback = true, true
	}
	return err
}

var errBusy = errors.New("an earlier event of this call is still being worked on")

// admit takes the call's lease for this event, and reports whether there is work to do.
// A hang-up does not wait for the lease, since it must stop what is under way.
func (t *turn) admit(ctx context.Context) (fresh bool, err error) {
	if t.event.Type == EventEnd {
		return false, t.call.End(ctx, t.edit(func(stored *state) bool {
			t.Handed = stored.Handed
			t.blankPassphrase()
			t.state = state{events: events{Ended: true, ClosedAt: t.event.ID}}
			return true
		}))
	}
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		busy := false
		err := t.call.Converse(ctx, t.edit(func(stored *state) bool {
			t.state, t.wasClosed = *stored, t.call.Standing().Closed()
			if t.wasClosed && t.ClosedAt == "" {
				t.state = state{events: t.events} // a step route, or idleness, has closed it
			}
			repeat := t.Ended || slices.Contains(t.Seen, shortHash(t.event.ID))
			busy = !repeat && t.service.Clock().UnixNano() < t.LeaseEnd
			if fresh = !repeat && !busy; fresh {
				t.LeaseEnd = t.service.Clock().Add(t.service.Lease()).UnixNano()
			}
			return fresh
		}))
		if err != nil || !busy {
			return fresh, err
		}
		select {
		case <-ctx.Done():
			return false, errBusy
		case <-time.After(pause):
		}
	}
}

// edit reads the stored state for change, which reports whether t.state is to replace it.
func (t *turn) edit(change func(stored *state) bool) func(json.RawMessage) json.RawMessage {
	return func(data json.RawMessage) json.RawMessage {
		var stored state
		_ = json.Unmarshal(data, &stored) // it is sealed, so it is what was written, or nothing
		if change(&stored) {
			data, _ = json.Marshal(&t.state) // plain data cannot fail
		}
		return data
	}
}

func shortHash(id string) string {
	sum := sha256.Sum256([]byte(id))
	return base64.RawStdEncoding.EncodeToString(sum[:6])
}

// take does the event's work, and stores the state that it leaves.
func (t *turn) take(ctx context.Context) error {
	lease := t.LeaseEnd
	err := t.handle(ctx)
	if guard.IsBackendError(err) {
		err = t.fail(ctx, err)
	}
	if err != nil {
		// Nothing of this event is kept, so that it can be repeated at once.
		return errors.Join(err, t.call.Converse(ctx, t.edit(func(stored *state) bool {
			t.state = *stored
			t.LeaseEnd = 0
			return stored.LeaseEnd == lease
		})))
	}
	t.finishLines(ctx)
	t.Seen, t.LeaseEnd = appendLast(t.Seen, shortHash(t.event.ID), maxSeen), 0
	t.Latest = &latest{t.event.ID, t.reply}
	if t.Handed != nil && t.Handed.Secret && t.reply.Model != nil {
		t.Latest.Reply.Model = &Model{}
	}
	return t.call.Converse(ctx, t.edit(func(stored *state) bool {
		if t.call.Standing().Closed() {
			t.close(stored)
			return true
		}
		return stored.LeaseEnd == lease
	}))
}

// close keeps only what a closed call needs. If something else closed the call while
// this event was under way, its lines are not for the caller any more.
func (t *turn) close(stored *state) {
	if !t.wasClosed && t.closing == nil {
		t.reply, t.Queue, t.Question = Reply{Results: t.reply.Results, Rewrite: t.reply.Rewrite}, nil, question{}
	}
	if stored.Ended {
		t.state = *stored
		return
	}
	if t.Latest = nil; t.ClosedAt == "" {
		t.state = state{events: t.events, Queue: t.Queue, Question: t.Question, HandOff: t.HandOff}
		t.ClosedAt = t.event.ID
	}
}

// complete adds to the reply what is never stored: where the call stands, and all that the model may know.
func (t *turn) complete(ctx context.Context) Reply {
	reply := t.reply
	if t.Latest != nil && t.Latest.ID == t.event.ID && reply.Model == nil {
		reply = t.Latest.Reply
		if reply.Model != nil && t.Handed != nil && t.Handed.Secret {
			reply.Model = &Model{Text: t.event.Text}
		}
	}
	reply.Memory, _ = t.call.Memory(ctx) // with the backend down, the model is told less
	standing := t.call.Standing()
	if standing.Closed() && t.ClosedAt == "" {
		t.state, reply = state{}, Reply{Forget: true, Results: reply.Results, Rewrite: reply.Rewrite}
	}
	reply.Stage, reply.Tier, reply.Closed = t.policy.StageName(t.call.Stage()), t.policy.TierName(standing.Tier), standing.Closed()
	reply.Expects, reply.Forget = t.Question.Expects, reply.Forget || t.ClosedAt == t.event.ID
	if t.Question.takesValue() {
		reply.Question = cmp.Or(t.Question.Part, t.Question.About)
	}
	if reply.Model != nil {
		reply.Model = &Model{reply.Model.Text, t.context(ctx, reply.Memory)}
	}
	if t.event.Type == EventStart {
		reply.Tools = t.tools()
	}
	return reply
}
