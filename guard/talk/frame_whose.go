package talk

import "context"

// whoseFrame asks someone who has borrowed a phone whether their protective request is for its owner.
// "Stop my card" must not be looked for among the owner's cards.
type whoseFrame struct{}

func (*whoseFrame) name() string { return "whose" }

func (*whoseFrame) question(t *turn) question {
	l := t.word(&t.words.ThisNumber)
	return question{
		key: l.Key, lines: []line{l}, yesOrNo: true, why: t.word(&t.words.WhyInput),
		advice: "Call disclosure_answer with yes, or with no if it is for the caller's own account or anyone else's.",
	}
}

func (*whoseFrame) read(t *turn, u utterance) reading { return t.readPlain(u) }

func (f *whoseFrame) take(ctx context.Context, t *turn, c command) (outcome, error) {
	switch c.kind {
	case cmdNo:
		t.Borrowed = false
		t.drop(f)
		return proceed, t.call.ForgetNumber(ctx)
	case cmdYes, cmdDontKnow, cmdGiveUp:
		t.Borrowed = false
		t.drop(f)
		return proceed, nil
	}
	return passOn, nil
}
