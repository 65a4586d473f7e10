package talk

import (
	"context"
	"strings"

	"disclosegen/guard/hear"
)

// idleFrame waits for a request. It is on the stack when nothing else is.
type idleFrame struct {
	// Offer is the question that invites one. Without it, the caller is asked how we can help.
	Offer line `json:"offer,omitzero"`
	// AfterModel is set if the model spoke last, so that only it can tell what a short reply means.
	AfterModel bool `json:"after_model,omitempty"`
}

// closing is how the agent's turn is to end, if nothing is left to ask.
type closing string

const (
	closeQuietly     closing = ""
	closeWithHowHelp closing = "how_help"
	closeWithOffer   closing = "anything_else"
	// closeWithRingBack is for a caller who is not the customer. It waits for the model's reading of their
	// words, which may find a protective request or a bereavement.
	closeWithRingBack closing = "ring_back"
)

func (*idleFrame) name() string { return "idle" }

// resume is the one place that decides what to do when nothing is left.
func (*idleFrame) resume(ctx context.Context, t *turn) error {
	if t.leaving && t.allDone() {
		return t.hangUp(ctx, command{})
	}
	if t.awaitsNotice() {
		return t.waitForNotice(ctx, nil)
	}
	next := &idleFrame{}
	switch afterModel := t.event.Type == EventResume; {
	case t.Closing == closeWithRingBack:
		t.say(t.word(&t.words.RingBack))
	case t.Closing == closeWithOffer, t.hasMissed():
		next.Offer = t.offerMore()
	case t.Closing == closeWithHowHelp, len(t.lines) == 0 && !afterModel: // The caller always hears something.
		next.Offer = t.word(&t.words.HowHelp)
	default:
		next.AfterModel = len(t.lines) == 0
	}
	t.Closing = closeQuietly
	t.open(nil, next)
	t.top().progress = progress{}
	if next.Offer.Text == "" {
		t.endTurn()
	}
	return nil
}

func (t *turn) offerMore() line {
	if t.Declined != nil && len(t.reply.Results) == 1 {
		if a := t.policy.Action(t.Declined.Action); a != nil && len(a.Inputs) > 0 {
			return t.word(&t.words.ChangeIt)
		}
	}
	return t.word(&t.words.AnythingElse)
}

func (f *idleFrame) question(t *turn) question {
	offer := f.Offer
	if offer.Text == "" {
		offer = t.word(&t.words.HowHelp)
	}
	if t.endsInQuestion() && (!f.offersMore(t) || t.event.Type == EventSilence) {
		return question{} // The line before it already invites an answer.
	}
	return question{lines: []line{offer}}
}

func (t *turn) endsInQuestion() bool {
	return len(t.lines) > 0 && strings.HasSuffix(t.lines[len(t.lines)-1].Text, "?")
}

func (f *idleFrame) offersMore(t *turn) bool { return f.Offer.Text == t.words.AnythingElse }

func (f *idleFrame) read(t *turn, u utterance) reading {
	helpedAlready := f.Offer.Text == t.words.HowHelp && len(t.Done) > 0
	switch {
	case (f.offersMore(t) || helpedAlready) && t.ear.NothingElse(u.text):
		u.plain = cmdGoodbye
	case f.offersMore(t) && t.top().Asked > 1 && t.ear.Meaning(u.text) == hear.Thanks:
		u.plain = cmdGoodbye // The first thanks may be for the result.
	case f.offersMore(t) && u.plain == cmdYes && t.onlyAcknowledges(u):
		u.plain = cmdBackchannel // "Okay, great" is about the result.
	}
	if u.plain == "" && !f.AfterModel && t.ear.Greets(u.text, u.name) {
		return reading{command: command{kind: cmdYes}, kept: u.text} // They are asked how we can help.
	}
	if u.plain == "" && !f.AfterModel && !f.offersMore(t) && t.ear.StopsInRequest(u.text) && t.mask(u.text) == u.text {
		return reading{command: command{kind: cmdUnfinished}, kept: u.text}
	}
	switch u.plain {
	case cmdGoodbye, cmdNoAndGoodbye, cmdBareGoodbye, cmdWait, cmdScam, cmdNoMatch:
		return t.readPlain(u)
	case cmdRepeat, cmdSlower, cmdBackchannel:
		if !f.AfterModel {
			return t.readPlain(u)
		}
	case cmdYes, cmdNo, cmdSkip:
		if f.offersMore(t) {
			return t.readPlain(u)
		}
	}
	return reading{kept: t.mask(u.text)}
}

func (f *idleFrame) take(ctx context.Context, t *turn, c command) (outcome, error) {
	switch c.kind {
	case cmdNo, cmdSkip:
		if f.offersMore(t) {
			return t.treatAs(ctx, cmdGoodbye)
		}
		fallthrough
	case cmdYes:
		t.open(nil, &idleFrame{})
		return proceed, nil
	case cmdSilence:
		if t.Model.busy() { // A skill of the team's has its own question open.
			t.say(t.word(&t.words.StillThere))
			return listen, nil
		}
	case cmdGiveUp:
		if t.policy.Handoff == nil {
			return t.treatAs(ctx, cmdStalled)
		}
	}
	if len(t.Queue) == 0 && t.Closing == closeQuietly && !t.hasMissed() {
		t.Current = true // A repair asks for a request again.
	}
	return passOn, nil
}
