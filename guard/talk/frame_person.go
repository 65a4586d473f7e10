package talk

import (
	"context"

	"disclosegen/guard/policy"
)

// personFrame asks whom the caller is acting for.
type personFrame struct {
	People []option `json:"people"`
}

func (*personFrame) name() string { return "person" }

func (t *turn) askPerson(r *request, people []option) { t.open(r, &personFrame{People: people}) }

func (f *personFrame) question(t *turn) question {
	return question{
		key: "roles", lines: []line{t.offer(f.People)}, expects: ExpectsInput, about: "person", why: t.word(&t.words.WhyInput),
		form: &policy.Form{}, listed: f.People, yesOrNo: len(f.People) == 1,
		advice: "If they name someone, call disclosure_act_for. If they only agree or disagree, call disclosure_answer with yes or no.",
	}
}

func (f *personFrame) read(t *turn, u utterance) reading {
	r := t.readPlain(u)
	if t.ear.IsSelf(u.text) {
		r.command = command{kind: cmdValue, value: policy.Self}
	} else if picked := t.pick(u.text, f.People, f.People); picked != nil {
		r.command = command{kind: cmdValue, options: picked}
	}
	return r
}

func (f *personFrame) take(_ context.Context, t *turn, c command) (outcome, error) {
	r := t.served()
	switch {
	case c.kind == cmdYes && len(f.People) == 1 && c.heard:
		r.Who = f.People[0].Text
	case c.kind == cmdValue && c.options != nil:
		r.Who = c.options[0].Text
	case c.kind == cmdValue:
		r.Who = c.value
	case c.kind == cmdAll:
		r.All = "person"
	case c.kind == cmdNo, c.kind == cmdSkip:
		t.endForNobodyElse(r, ResultCancelled, "the caller meant someone else")
		return proceed, nil
	default:
		return passOn, nil
	}
	t.replan()
	return retry, nil // The try counts only if that names nobody, and the question comes back.
}
