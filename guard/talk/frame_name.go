package talk

import (
	"context"

	"disclosegen/guard"
	"disclosegen/guard/policy"
)

// nameFrame asks whether the caller is the customer whose number it is. Until that is
// answered, it comes back whenever nothing else is asked.
type nameFrame struct {
	First string `json:"first,omitempty"` // the question with its greeting
	Again string `json:"again,omitempty"` // the script's repeat, which opens with an apology

	greets, apologizes bool // These last for one event.
}

func (*nameFrame) name() string { return "name" }

// askName opens the name question. Only the start of a call has its greeting.
func (t *turn) askName(ctx context.Context, first string) {
	f := &nameFrame{First: first, Again: t.call.SayLine(ctx, policy.LineRepeat), greets: t.event.Type == EventStart}
	if earlier := find[*nameFrame](t); earlier != nil {
		f.apologizes = earlier.apologizes
	}
	t.open(nil, f)
}

func (f *nameFrame) resume(ctx context.Context, t *turn) error {
	switch {
	case t.call.Standing().Phase != policy.Asking:
		t.drop(f)
	case f.First != "":
		t.open(nil, f)
	default: // An earlier release did not store the words.
		status, err := t.call.Status(ctx)
		if err != nil {
			return err
		}
		t.tellArrivals(status.Arrivals)
		t.askName(ctx, status.Ask)
	}
	return nil
}

func (f *nameFrame) question(t *turn) question {
	l := line{Text: f.Again, Key: scriptKey(policy.LineRepeat)}
	switch _, short := cutClosingQuestion(f.Again); {
	case f.greets, short == "":
		l = line{Text: f.First, Key: scriptKey(policy.LineConfirm)}
	case !f.apologizes:
		l.Text = short
	}
	return question{
		key: scriptKey(policy.LineConfirm), lines: []line{l}, expects: ExpectsConfirmation, yesOrNo: true, why: t.word(&t.words.WhyCheck),
		advice: "Call disclosure_answer with yes if they say that they are that person. If they are not, use joint_holder if they want " +
			"anything for an account of their own, as someone on a borrowed phone may, and otherwise someone_else, which closes the call.",
	}
}

func (*nameFrame) read(t *turn, u utterance) reading {
	if who := plainCommands[t.ear.Identity(u.text, u.name)]; who != "" || u.plain == cmdYes || u.plain == cmdNo {
		u.plain = who
	}
	if u.plain == "" && t.ear.OnlyGreets(u.text) {
		u.plain = cmdRepeat // They said hello over the question, or missed it.
	}
	r := t.readPlain(u)
	r.heard = t.ear.ClaimsName(u.text, u.name) // A caller who gives the name has heard enough of the question.
	return r
}

func (f *nameFrame) take(ctx context.Context, t *turn, c command) (outcome, error) {
	switch c.kind {
	case cmdYes, cmdNo:
		if !c.heard {
			return proceed, nil
		}
		if c.kind == cmdNo {
			return t.treatAs(ctx, cmdSomeoneElse)
		}
		return proceed, t.answerName(ctx, policy.AnswerYes)
	case cmdNoMatch, cmdValue, cmdDontKnow, cmdSkip, cmdOnFile, cmdAll, cmdResend:
		if t.top().Tries == 0 {
			f.apologizes = true
			return retry, nil
		}
	case cmdGiveUp:
		t.drop(f)
	}
	return passOn, nil
}

// disown takes a caller's word that they are not the customer, at any question.
func (t *turn) disown(ctx context.Context, c command) error {
	if t.wasClosed && (len(t.Queue) > 0 || c.source == fromModel && t.Closing == closeWithRingBack) {
		return nil // The model has read words that had closed the call already.
	}
	if c.kind == cmdJointHolder {
		return t.answerName(ctx, policy.AnswerJointHolder)
	}
	return t.answerName(ctx, policy.AnswerNo)
}

func (t *turn) answerName(ctx context.Context, answer policy.Answer) error {
	status, err := t.call.Answer(ctx, answer)
	if err != nil {
		return err
	}
	if t.call.Standing().Closed() {
		t.closeToSomeoneElse(status, answer)
		return nil
	}
	t.drop(&nameFrame{})
	if answer == policy.AnswerJointHolder {
		t.reply.Forget, t.Notes, t.Said = true, nil, nil // The name in the question is not this caller's.
	}
	t.tellArrivals(status.Arrivals)
	t.Closing = closeWithHowHelp
	return nil
}

func (t *turn) closeToSomeoneElse(status guard.Status, answer policy.Answer) {
	said := policy.LineThanks
	if t.wasClosed {
		said = policy.LineClosed
	}
	t.closeWith(ownLines(status, said)...)
	t.Borrowed = true
	switch {
	case len(t.Queue) > 0:
	case answer == policy.AnswerJointHolder:
		t.say(t.word(&t.words.CallAgain))
	default:
		t.Closing = closeWithRingBack
	}
}
