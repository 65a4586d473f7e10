package talk

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"disclosegen/guard/hear"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// modelState is the model's part in the conversation.
type modelState struct {
	// HasTurn is set while the model or a skill of the team's is speaking, or waits for an answer.
	HasTurn bool `json:"has_turn,omitempty"`
	// Asked is set if the model has finished speaking, with a question of its own.
	Asked bool      `json:"asked,omitempty"`
	Words *handover `json:"words,omitempty"`
	// Exit is the one whose phrase was in those words. It is taken whatever the model makes of them.
	Exit string `json:"exit,omitempty"`
}

// handover is a turn of the caller's that has been given to the model.
type handover struct {
	Event string `json:"event"`
	// Open is set until the model has said what the words meant for the open question.
	Open bool `json:"open,omitempty"`
	// Heard is set if the caller had heard that question.
	Heard bool `json:"played,omitempty"`
	// ToModel is set if the words answer a question of the model's own.
	ToModel bool `json:"to_model,omitempty"`
	// Hedged is set if the caller sounded unsure.
	Hedged bool `json:"hedged,omitempty"`
	// Identified is set once the model has passed on an identifier from them.
	Identified bool `json:"identified,omitempty"`
	// Secret is set while they may hold a passphrase.
	Secret bool `json:"secret,omitempty"`
}

// busy reports whether the model or a skill has the turn, and has not said that it has finished.
func (m *modelState) busy() bool { return m.HasTurn && !m.Asked }

func (m *modelState) mayAnswer() bool { return m.Words != nil && m.Words.Open }

func (m *modelState) hedged() bool { return m.Words != nil && m.Words.Hedged }

// answered stops the model from answering any question with the words that it has.
func (m *modelState) answered() {
	if m.Words != nil {
		m.Words.Open = false
	}
}

func (m *modelState) mayHoldPassphrase() bool { return m.Words != nil && m.Words.Secret }

func (t *turn) yieldToModel(words string) {
	t.reply.Model = &Model{Text: words}
	t.endTurn()
}

func (t *turn) onNeed(context.Context) error {
	t.blankPassphrase()
	t.dismiss(nil)
	t.enqueue(&request{Stage: t.event.Stage, Tier: t.event.Tier, Skill: t.event.Skill}, len(t.Queue))
	return nil
}

func (t *turn) onResume(ctx context.Context) error {
	t.blankPassphrase()
	if exit := t.heldExit(); exit != "" {
		return t.exitFrom(ctx, exit, fromSpeech)
	}
	skill := t.event.Skill
	if t.policy.Handoff != nil && skill != "" && skill == t.policy.Handoff.Skill {
		t.Model.HasTurn, t.listening = false, true // Nothing is said over a transfer that is under way.
		return nil
	}
	t.dismiss(nil)
	if skill == "" && t.Model.HasTurn && asksSomething(t.event.Said) {
		t.Model.Asked, t.listening = true, true
		t.dropIf(is[*idleFrame]) // A no is not to "anything else?" any more.
		return nil
	}
	if skill != "" {
		t.Stalled, t.Closing = 0, closeWithOffer
	}
	if is[*idleFrame](t.top()) {
		t.replan()
	}
	return nil
}

// asksSomething reports whether the last sentence of a text is a question.
func asksSomething(text string) bool {
	text = strings.TrimRight(text, " \n\"'”’)*_")
	return strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？") || strings.HasSuffix(text, "؟")
}

// onTools takes requests before answers, so that a check which an answer passes finds them waiting.
func (t *turn) onTools(ctx context.Context) error {
	t.dismiss(nil)
	asked := readCalls(t.policy, t.event.Calls)
	t.leaving = asked.leaving
	if asked.exit != policy.ExitEmergency {
		asked.exit = cmp.Or(t.heldExit(), asked.exit)
	}
	for _, c := range asked.commands {
		t.hidePassphrase(c)
	}
	t.blankPassphrase()
	if is[*idleFrame](t.top()) {
		t.replan()
	}
	if asked.cancel { // This comes first, since it withdraws what was open and not what comes with it.
		if err := t.dispatch(ctx, command{kind: cmdCancel, source: fromModel, calls: &asked}); err != nil {
			return err
		}
	}
	before := slices.Clone(t.Queue)
	if asked.requests != nil {
		heard := t.Model.mayAnswer() && t.Model.Words.Heard
		if err := t.dispatch(ctx, command{kind: cmdRequest, source: fromModel, calls: &asked, heard: heard}); err != nil {
			return err
		}
	}
	if asked.exit != "" {
		return t.exitFrom(ctx, asked.exit, fromModel, asked.commands...)
	}
	if err := t.takeAnswers(ctx, &asked); err != nil || t.ended {
		return err
	}
	t.digress(&asked)
	t.acknowledge(ctx, &asked, before)
	if t.event.More && !t.isLeaving() && !slices.ContainsFunc(t.Queue, t.isProtective) {
		t.yieldToModel("")
	}
	if t.listening {
		t.Model.HasTurn = false
	}
	return nil
}

func (t *turn) takeAnswers(ctx context.Context, asked *calls) error {
	for _, c := range asked.commands {
		if t.closedHere && !c.leaves() || t.ended {
			continue
		}
		if c, counts := t.vouch(c, asked); counts {
			if err := t.dispatch(ctx, c); err != nil {
				return err
			}
		}
	}
	if asked.identifier == nil || t.ended {
		return nil
	}
	t.listening = false
	return t.takeIdentifier(ctx, asked.identifier)
}

// vouch limits what the model's reading can do. It answers the open question only for
// words that the caller has just said, and only once.
func (t *turn) vouch(c command, asked *calls) (_ command, counts bool) {
	q := t.top().frame.question(t)
	switch {
	case c.disowns(), c.kind == cmdPerson:
		return c, true
	case !t.Model.mayAnswer():
		return c, false
	case t.amended && (c.kind == cmdYes || c.kind == cmdNo || c.kind == cmdNoMatch) && q.expects != ExpectsConfirmation:
		return c, false // The change says more than its yes or no.
	case (c.kind == cmdWait || c.kind == cmdRepeat) && len(asked.commands)+len(asked.requests) > 1:
		return c, false // The rest of what they said needs a reply.
	case c.kind == cmdValue && q.form == nil && len(asked.commands)+len(asked.requests) > 1:
		return c, false // It is a passphrase that nobody asked for.
	case c.kind == cmdValue && q.expects == ExpectsIdentifier && asked.identifier != nil:
		return c, false // It is the same answer twice.
	case t.Model.Words.ToModel && (c.kind == cmdYes || c.kind == cmdNo):
		return c, false // It answers the model's own question.
	}
	t.Model.answered()
	if c.kind == cmdValue {
		c = t.readModelValue(c, q)
	}
	c.source, c.heard = fromModel, t.Model.Words.Heard
	return c, true
}

// readModelValue checks a value that the model has picked out of the caller's words.
func (t *turn) readModelValue(c command, q question) command {
	c.words = c.value
	switch {
	case value.Blank(c.value), hasMask(c.value), q.form == nil:
		return command{kind: cmdNoMatch}
	case q.expects == ExpectsFactor && q.form.Typed():
		return command{kind: cmdNoMatch} // The model has not seen that secret.
	case q.expects == ExpectsInput, q.form.Typed():
		r := t.top().frame.read(t, utterance{text: c.value})
		if r.kind != "" && r.kind != cmdUnfinished {
			r.words = c.value
			return r.command
		}
	}
	return c
}

// acknowledge tells the caller, or the model, of calls that would otherwise seem to have been ignored.
func (t *turn) acknowledge(ctx context.Context, asked *calls, before []*request) {
	waits := len(before) > 0 && len(t.Queue) > len(before) && t.Queue[0] == before[0] && !slices.ContainsFunc(t.touched, t.isProtective)
	expects := t.top().frame.question(t).expects
	if waits && expects != "" && len(asked.commands) == 0 && !t.amended {
		t.say(t.word(&t.words.UpNext))
	}
	if asked.identifies && t.Closing == closeQuietly && !t.closedHere {
		t.Closing = closeWithHowHelp
	}
	if !asked.nothing() {
		return
	}
	t.note("Your last tool call was not understood, and did nothing.")
	if expects == "" && len(t.Queue) == 0 && !t.event.More {
		t.say(t.script(ctx, policy.LineRefused))
		t.Closing = closeWithHowHelp
	}
}

// blankPassphrase takes a whole turn out of the history, if the model has not said which words were the secret.
func (t *turn) blankPassphrase() {
	if t.Model.mayHoldPassphrase() {
		t.rewrite(t.Model.Words.Event, masked)
		t.Model.Words.Secret = false
	}
}

// hidePassphrase takes the words that the model has picked out as an answer from the history.
func (t *turn) hidePassphrase(c command) {
	words := t.Model.Words
	if c.kind != cmdValue || hasMask(c.value) || words == nil || !words.Secret && t.top().frame.question(t).form != nil {
		return
	}
	said, rest := t.recent.take(t.call.ID(), t.event.Text), masked
	if _, found := hear.Without(said, c.value); found {
		rest, _ = hear.Without(t.maskNamed(said, nil), c.value)
	}
	for word := range strings.FieldsSeq(c.value) { // "heron, like the bird. Blue heron"
		rest, _ = hear.Without(rest, word)
	}
	t.rewrite(words.Event, rest)
	words.Secret = false
}
