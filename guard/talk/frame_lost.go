package talk

import (
	"context"
	"slices"

	"disclosegen/guard"
	"disclosegen/guard/policy"
)

// lostFrame stands in for a question that a new spec or a new release has taken away. The caller's
// next words answer that question, and may be a secret. So they are dropped, and the call goes on from its requests.
type lostFrame struct{}

func (*lostFrame) name() string { return "lost" }

func (*lostFrame) question(*turn) question { return question{yesOrNo: true} }

func (*lostFrame) read(*turn, utterance) reading {
	return reading{command: command{kind: cmdNoMatch}, kept: masked}
}

func (f *lostFrame) take(_ context.Context, t *turn, c command) (outcome, error) {
	if c.kind == cmdPlayed {
		return passOn, nil
	}
	t.drop(f)
	if c.leaves() || c.disowns() || c.kind == cmdRequest || c.kind == cmdCancel {
		return passOn, nil
	}
	return proceed, nil
}

// followSpec gives up what the spec no longer has, since it may have been changed under the call.
func (t *turn) followSpec(ctx context.Context) {
	if t.Basis != t.basis() {
		t.replan()
	}
	asked := t.top()
	for _, r := range slices.Clone(t.Queue) {
		if r.Action != "" && t.policy.Action(r.Action) == nil {
			t.end(r, guard.ResultRefused, "this line can no longer do it", t.script(ctx, policy.LineRefused), t.word(&t.words.NotDone))
		}
	}
	t.Stack = slices.DeleteFunc(t.Stack, func(e *entry) bool { return !t.exists(e) })
	if !slices.Contains(t.Stack, asked) {
		t.open(nil, &lostFrame{})
	}
	if is[*lostFrame](t.top()) {
		t.replan()
	}
}

func (t *turn) exists(e *entry) bool {
	f, depends := e.frame.(specDependent)
	return !depends || f.existsIn(t.policy)
}
