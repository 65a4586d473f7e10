package talk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"disclosegen/guard"
	"disclosegen/guard/evidence"
	"disclosegen/guard/hear"
	"disclosegen/guard/policy"
)

// Talk holds the conversations of a service. It is safe for concurrent use.
type Talk struct {
	service  *guard.Service
	policy   *policy.Policy
	words    *policy.Words
	wordKeys map[any]string
	ear      *hear.Ear
	repairs  map[commandKind]repair
	tools    func() []Tool
	recent   recentWords
}

// New returns the conversations of a service.
func New(s *guard.Service) *Talk {
	p := s.Policy()
	return &Talk{
		service:  s,
		policy:   p,
		words:    &p.Words,
		wordKeys: keysOfWords(&p.Words),
		ear:      hear.New(p.Language, p.Words.Yes, p.Words.No),
		repairs:  newRepairs(&p.Words),
		tools:    sync.OnceValue(func() []Tool { return Tools(p) }),
	}
}

// turn is the work on one event.
type turn struct {
	*Talk
	state
	log   eventLog
	call  *guard.Call
	event *Event
	reply Reply
	lines []line

	listening bool // The last command needs nothing more said.
	ended     bool // The agent's turn is over, and the caller's or the model's begins.
	resend    bool // The next code that is asked for is to be a new one.
	leaving   bool // The caller said goodbye along with a yes or a request.
	// modelOwesField is set once a field has been released for the model to word.
	modelOwesField bool

	touched []*request // the requests that the model's calls have named
	amended bool       // They have changed the one that is being worked on.

	wasClosed  bool // The call had closed before this event.
	closedHere bool // This event's own step closed it.
}

// Turn takes one event of a call. Events of one call are taken one at a time, on any replica.
func (talk *Talk) Turn(ctx context.Context, callID string, e Event) (Reply, error) {
	if err := e.check(talk.policy); err != nil {
		return Reply{}, err
	}
	ctx, cancel := talk.service.Detach(ctx)
	defer cancel()
	t := &turn{Talk: talk, event: &e}
	if err := t.begin(ctx, callID); err != nil {
		return Reply{}, err
	}
	defer t.call.Record(ctx)
	fresh, err := t.admit(ctx)
	if err == nil && fresh {
		err = t.work(ctx)
	}
	if err != nil {
		return Reply{}, err
	}
	return t.complete(ctx, fresh), nil
}

// begin begins the call at its first event. If the number cannot be looked up, the caller
// is told, and can still identify themself once the backend is back.
func (t *turn) begin(ctx context.Context, id string) (err error) {
	t.call = t.service.Call(id)
	if t.event.Type == EventStart {
		start := guard.Start{Number: t.event.Number, Context: t.event.Context, WithFacts: true}
		t.call, err = t.service.Begin(ctx, id, start)
		if guard.IsBackendError(err) {
			t.service.LogFailure(ctx, id, err)
			start.Unmatched = true
			if t.call, err = t.service.Begin(ctx, id, start); err == nil {
				t.say(t.script(ctx, policy.LineUnavailable))
			}
		}
	}
	if err == nil {
		t.call.Aloud, t.call.ReportsPlayback, t.call.Keeps = true, true, true
	}
	return err
}

// work does what a new event asks, and stores the state that it leaves.
func (t *turn) work(ctx context.Context) error {
	stop := t.holdLease(ctx)
	defer stop()
	t.call.Note(evidence.Step{Kind: evidence.Event, Name: t.event.Type})
	err := t.handle(ctx)
	if guard.IsBackendError(err) {
		err = t.fail(ctx, err)
	}
	if err != nil {
		return errors.Join(err, t.abandon(ctx))
	}
	t.finishLines()
	t.call.Recall(ctx, t.reply.Model != nil || t.reply.Skill != "" || t.reply.Transfer != nil)
	t.Basis = t.basis()
	return t.store(ctx)
}

// handlers has what each type of event does.
var handlers = map[string]func(*turn, context.Context) error{
	EventStart:          (*turn).onStart,
	EventSpeech:         (*turn).onSpeech,
	EventKeys:           (*turn).onKeys,
	EventSilence:        (*turn).onSilence,
	EventPlayed:         (*turn).onPlayed,
	EventTools:          (*turn).onTools,
	EventNeed:           (*turn).onNeed,
	EventResume:         (*turn).onResume,
	EventTransferFailed: (*turn).onTransferFailed,
	EventEnd:            func(*turn, context.Context) error { return nil }, // The call was closed as the event was admitted.
}

func (t *turn) handle(ctx context.Context) error {
	if seq := t.event.Seq; seq != 0 && seq < t.log.Seq {
		return t.onLate(ctx)
	}
	t.log.Seq = max(t.log.Seq, t.event.Seq)
	if err := t.notePlayed(ctx); err != nil {
		return err
	}
	t.followSpec(ctx)
	if err := handlers[t.event.Type](t, ctx); err != nil {
		return err
	}
	return t.advance(ctx)
}

// basis changes when a new spec is deployed under the call, or a step route moves it.
func (t *turn) basis() string {
	return fmt.Sprint(t.policy.Fingerprint, t.call.Standing())
}

func (t *turn) onStart(ctx context.Context) error {
	if t.log.Started {
		t.listening = true
		return nil
	}
	t.log.Started, t.log.ReportsPlayed = true, t.event.ReportsPlayed
	status, err := t.call.Greet(ctx)
	if err != nil {
		return err
	}
	greeting := policy.LineGreet
	if t.call.Standing().Closed() {
		greeting = policy.LineClosed
	}
	t.tell(status, greeting)
	if status.Ask != "" {
		t.askName(ctx, status.Ask)
	}
	return nil
}

// onLate takes an event that a later one has overtaken. It answered an older question, so
// it counts only if the caller said that they are someone else.
func (t *turn) onLate(ctx context.Context) error {
	t.followSpec(ctx)
	commands := readCalls(t.policy, t.event.Calls).commands
	if t.event.Type == EventSpeech || t.event.Type == EventKeys {
		t.rewrite(t.event.ID, masked)
	}
	if t.event.Type == EventSpeech && t.disowns(t.utterance(ctx)) {
		commands = []command{{kind: cmdSomeoneElse, source: fromSpeech}}
	}
	i := slices.IndexFunc(commands, command.disowns)
	if i < 0 {
		return nil
	}
	if _, err := t.repair(ctx, commands[i]); err != nil {
		return err
	}
	return t.advance(ctx)
}

// fail tells the caller that the backend is down. Nothing is left waiting on it, and a hand-off does not need it.
func (t *turn) fail(ctx context.Context, err error) error {
	t.service.LogFailure(ctx, t.call.ID(), err)
	t.say(t.script(ctx, policy.LineUnavailable))
	t.abandonRequests(ResultUnavailable, "our systems could not be reached")
	t.Closing, t.reply.Model = closeQuietly, nil
	if t.isLeaving() {
		return t.leaveNow(ctx)
	}
	t.sayMissed()
	t.endTurn()
	return nil
}

// complete adds to the reply what is never stored: where the call stands, and all that the model may know.
func (t *turn) complete(ctx context.Context, fresh bool) Reply {
	reply := t.reply
	if !fresh {
		reply = t.repeatedReply()
	}
	if t.event.Type != EventEnd {
		reply.Memory, _ = t.call.Memory(ctx) // With the backend down, the model is told less.
	}
	standing := t.call.Standing()
	if standing.Closed() && t.log.ClosedAt == "" {
		t.state, reply = state{}, Reply{Forget: true, Results: reply.Results, Rewrite: reply.Rewrite}
	}
	reply.Stage, reply.Tier, reply.Closed = t.policy.StageName(t.call.Stage()), t.policy.TierName(standing.Tier), standing.Closed()
	reply.Forget = reply.Forget || t.log.ClosedAt == t.event.ID
	q := t.top().frame.question(t)
	reply.Expects, reply.Question = q.expects, cmp.Or(q.part, q.about)
	if reply.Model != nil {
		reply.Model = &Model{Text: reply.Model.Text, Context: t.context(ctx, reply.Memory), Secret: t.Model.mayHoldPassphrase()}
	}
	if t.event.Type == EventStart {
		reply.Tools = t.tools()
	}
	return reply
}

// repeatedReply returns the reply to an event that has been taken already. Only the latest one's is kept.
func (t *turn) repeatedReply() Reply {
	if t.Latest == nil || t.Latest.ID != t.event.ID {
		if t.event.Type == EventSpeech && t.call.Standing().Closed() {
			t.rewrite(t.event.ID, masked) // Closing has withdrawn the reply that took a secret out.
		}
		return Reply{Rewrite: t.reply.Rewrite}
	}
	reply := t.Latest.Reply
	if reply.Model != nil && t.Model.mayHoldPassphrase() {
		text, _ := t.ear.MaskCards(t.event.Text)
		reply.Model = &Model{Text: text}
	}
	return reply
}

func (t *turn) rewrite(event, text string) { t.reply.Rewrite = with(t.reply.Rewrite, event, text) }
