package talk

import (
	"context"
)

// endFrame asks whether the caller means to end the call. Speech recognition invents a bare "Bye." on
// silence, and that must not lose a request.
type endFrame struct{}

func (*endFrame) name() string { return "end" }

func (t *turn) confirmEnd(ctx context.Context, c command) error {
	if len(t.Queue) == 0 {
		return t.hangUp(ctx, c)
	}
	t.open(nil, &endFrame{})
	return nil
}

// keeps leaves keys to the question beneath, since they may be the start of its answer.
func (*endFrame) keeps(_ *turn, u *utterance) bool {
	if u == nil {
		return false
	}
	switch u.plain {
	case cmdYes, cmdNo, cmdGoodbye, cmdNoAndGoodbye, cmdBareGoodbye, cmdRepeat, cmdSlower:
		return true
	}
	return false
}

func (*endFrame) question(t *turn) question {
	l := t.word(&t.words.EndCall)
	return question{key: l.Key, lines: []line{l}}
}

func (*endFrame) read(t *turn, u utterance) reading { return t.readPlain(u) }

func (f *endFrame) take(ctx context.Context, t *turn, c command) (outcome, error) {
	switch {
	case c.kind == cmdYes && c.heard, c.kind == cmdBareGoodbye, c.kind == cmdGiveUp:
		return t.treatAs(ctx, cmdGoodbye)
	case c.kind == cmdYes, c.kind == cmdNo:
		t.drop(f)
		return proceed, nil
	}
	return passOn, nil
}
