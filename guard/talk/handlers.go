package talk

import (
	"context"
	"slices"
	"strings"

	"disclosegen/guard/hear"
	"disclosegen/guard/policy"
)

// handlers has what each type of event does.
var handlers = map[string]func(*turn, context.Context) error{
	EventStart:          (*turn).onStart,
	EventSpeech:         (*turn).onSpeech,
	EventKeys:           (*turn).onKeys,
	EventSilence:        (*turn).onSilence,
	EventTools:          (*turn).onTools,
	EventNeed:           (*turn).onNeed,
	EventResume:         (*turn).onResume,
	EventTransferFailed: (*turn).onTransferFailed,
	EventPlayed:         func(*turn, context.Context) error { return nil },
	EventEnd:            func(*turn, context.Context) error { return nil }, // admit has closed the call
}

func (t *turn) handle(ctx context.Context) error {
	e := t.event
	if e.Seq != 0 && e.Seq < t.Seq {
		return t.onLate(ctx)
	}
	t.Seq = max(t.Seq, e.Seq)
	if t.Question.Line != "" && slices.Contains(e.Played, t.Question.Line) {
		t.Question.Played = true
	}
	for _, id := range e.Played {
		if stage, isNotice := t.Notices[id]; isNotice {
			if err := t.call.Heard(ctx, stage); err != nil {
				return err
			}
			delete(t.Notices, id)
		}
	}
	// The spec may have been changed under the call.
	t.Queue = slices.DeleteFunc(t.Queue, func(r *request) bool { return r.Action != "" && t.policy.Action(r.Action) == nil })
	if t.ears.lost(&t.Question, t.Queue) {
		t.Question = question{}
	}
	if err := handlers[e.Type](t, ctx); err != nil || !t.goOn || t.toModel != nil {
		return err
	}
	return t.advance(ctx)
}

// onLate takes an event that a later one has overtaken. It answered an older question, so
// it counts only if the caller said that they are someone else.
func (t *turn) onLate(ctx context.Context) error {
	for _, m := range readCalls(t.policy, t.event.Calls).moves {
		if m.kind == moveSomeoneElse || m.kind == moveJointHolder {
			return t.move(ctx, m)
		}
	}
	if t.event.Type != EventSpeech && t.event.Type != EventKeys {
		return nil
	}
	t.rewrite(t.event.ID, masked)
	if t.event.Type == EventSpeech && t.ears.disowns(&t.Question, t.event.Text, t.call.Name(ctx)) {
		return t.move(ctx, move{kind: moveSomeoneElse})
	}
	return nil
}

func (t *turn) onStart(ctx context.Context) error {
	if t.Started {
		return nil
	}
	t.Started = true
	status, err := t.call.Greet(ctx)
	t.tell(status)
	if err == nil && status.Ask != "" {
		t.NameOpen = t.put(question{Expects: ExpectsConfirmation, Text: status.Ask})
	}
	return err
}

// callerSpoke starts a turn of the caller's, and so ends the model's reading of the last one.
func (t *turn) callerSpoke() {
	t.blankPassphrase()
	t.Handed, t.Noticed, t.Silences = nil, nil, 0
}

// blankPassphrase takes a whole turn out of the history, if the model has not said which words were the secret.
func (t *turn) blankPassphrase() {
	if t.Handed != nil && t.Handed.Secret {
		t.rewrite(t.Handed.Event, masked)
		t.Handed.Secret = false
	}
}

func (t *turn) onSpeech(ctx context.Context) error {
	t.callerSpoke()
	text := t.event.Text
	h := t.ears.speech(&t.state, text, t.nameIn(ctx, text), t.call.Now())
	if h.kept != text {
		t.rewrite(t.event.ID, h.kept)
	}
	t.leaving = h.kind == moveYes && t.ears.Leaves(text)
	if h.kind != moveNone {
		if err := t.move(ctx, h.move); err != nil || h.rest == "" || t.HandOff != "" {
			return err
		}
	}
	if !t.call.NoticeDue() { // a notice waits for the model's reading, which may find something urgent
		if err := t.announce(ctx); err != nil {
			return err
		}
	}
	t.toModel = &Model{Text: h.kept}
	t.Handed = &handover{Event: t.event.ID, Open: h.kind == moveNone, Played: t.Question.Played, Secret: h.mayHoldPassphrase}
	t.recent.keep(t.call.ID(), h.kept, t.Handed.Secret)
	return nil
}

// nameIn returns the customer's name if the caller may have heard it. It matters only
// for words about who is speaking, so others cost no lookup.
func (t *turn) nameIn(ctx context.Context, text string) string {
	if t.ears.Meaning(text) != hear.Unknown {
		return ""
	}
	return t.call.Name(ctx)
}

func (t *turn) onKeys(ctx context.Context) error {
	t.callerSpoke()
	t.rewrite(t.event.ID, masked)
	return t.move(ctx, t.ears.keys(&t.state, t.event.Keys, t.call.Now()))
}

// maxSilences is how many silences in a row end the call.
const maxSilences = 3

func (t *turn) onSilence(ctx context.Context) error {
	t.blankPassphrase()
	t.Handed, t.Noticed = nil, nil
	if t.Question.Partial != "" {
		return t.move(ctx, t.ears.keys(&t.state, "#", t.call.Now()))
	}
	if t.Silences++; t.Silences >= maxSilences {
		return t.apply(ctx, step{kind: stepHangUp})
	}
	t.say(t.words.StillThere)
	t.goOn = t.Question.Text != "" || len(t.Queue) > 0 && !t.ModelOn
	return nil
}

func (t *turn) onTransferFailed(context.Context) error {
	t.say(t.words.NoPerson, t.words.NextStep)
	t.ModelOn, t.hasEnded = false, true
	return nil
}

func (t *turn) onNeed(context.Context) error {
	t.blankPassphrase()
	t.enqueue(&request{Stage: t.event.Stage, Tier: t.event.Tier, Skill: t.event.Skill}, len(t.Queue))
	t.goOn = true
	return nil
}

func (t *turn) onResume(context.Context) error {
	t.blankPassphrase()
	putThrough := t.policy.Handoff != nil && t.event.Skill == t.policy.Handoff.Skill // so nothing else is offered
	t.ModelOn, t.goOn, t.hasEnded = false, true, t.event.Skill != "" && !putThrough
	return nil
}

// onTools takes requests before answers, so that a check which the answer passes finds them waiting.
func (t *turn) onTools(ctx context.Context) error {
	t.ModelOn, t.goOn = false, true
	asked := readCalls(t.policy, t.event.Calls)
	t.leaving = asked.leaving
	if asked.cancel { // first, since it withdraws what was open and not what comes with it
		if i := asked.withdrawn - 1; i > 0 && i < len(t.Queue) && !t.Queue[i].ActFor {
			t.moveFirst(i)
		}
		t.cancel()
	}
	before := slices.Clone(t.Queue)
	changed := t.takeRequests(asked)
	for _, m := range asked.moves {
		t.hidePassphrase(m)
	}
	t.blankPassphrase()
	for _, m := range asked.moves {
		if changed && t.Question.Expects != ExpectsConfirmation && (m.kind == moveYes || m.kind == moveNo || m.kind == moveUnclear) {
			continue // the change says more than its yes or no
		}
		if m.kind == moveValue && !t.Question.takesValue() && len(asked.moves) > 1 {
			continue // a passphrase that nobody asked for
		}
		if m.kind == moveValue && asked.identifier != nil && t.Question.Expects == ExpectsIdentifier {
			continue // the same answer twice
		}
		if t.call.Standing().Closed() && t.closing != nil {
			break
		}
		if err := t.move(ctx, t.vouch(m)); err != nil {
			return err
		}
	}
	if err := t.takeIdentifier(ctx, asked.identifier); err != nil {
		return err
	}
	if asked.identifies && len(t.Queue) == 0 && t.closing == nil && t.HandOff == "" && !t.hasEnded && !t.reply.HangUp {
		t.prompt() // or the caller would hear nothing more
	}
	t.digress()
	waits := len(before) > 0 && len(t.Queue) > len(before) && t.Queue[0] == before[0] && !slices.ContainsFunc(t.touched, t.isProtective)
	if waits && t.Question.Expects != "" && len(asked.moves) == 0 && !changed {
		t.say(t.words.UpNext)
	}
	if t.Handed != nil && t.Handed.Open && t.Handed.Played && len(asked.requests) > 0 && !changed {
		t.askShort = true
	}
	if t.event.More && t.HandOff == "" && !t.reply.HangUp && !slices.ContainsFunc(t.Queue, t.isProtective) {
		t.toModel = &Model{}
	}
	if asked.nothing() {
		t.note("Your last tool call was not understood, and did nothing.")
		if t.Question.Expects == "" && len(t.Queue) == 0 && t.toModel == nil {
			t.say(t.call.SayLine(ctx, policy.LineRefused), t.words.HowHelp)
		}
	}
	return nil
}

// vouch limits what the model's reading can do. It answers the open question only for
// words that the caller has just said, and only once.
func (t *turn) vouch(m move) move {
	if m.kind == moveSomeoneElse || m.kind == moveJointHolder || m.kind == movePerson {
		return m
	}
	if t.Handed == nil || !t.Handed.Open {
		return move{kind: moveNone}
	}
	t.Handed.Open, t.Question.Played, m.byModel = false, t.Handed.Played, true
	if m.kind == moveValue {
		m = t.ears.modelValue(&t.state, m, t.call.Now())
	}
	return m
}

// hidePassphrase takes the words that the model has picked out as an answer from the history.
func (t *turn) hidePassphrase(m move) {
	if t.Handed == nil || !t.Handed.Secret && t.Question.takesValue() {
		return
	}
	if m.kind != moveValue {
		return
	}
	rest, found := hear.Without(t.recent.take(t.call.ID(), t.event.Text), m.value)
	if !found {
		rest = masked
	}
	for _, word := range strings.Fields(m.value) { // "heron, like the bird. Blue heron"
		rest, _ = hear.Without(rest, word)
	}
	t.rewrite(t.Handed.Event, rest)
	t.Handed.Secret = false
}

func (t *turn) rewrite(event, text string) { t.reply.Rewrite = with(t.reply.Rewrite, event, text) }
