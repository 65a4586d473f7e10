package talk

import (
	"context"
	"slices"
	"strings"

	"disclosegen/guard"
	"disclosegen/guard/policy"
)

// identifierFrame asks who the caller is, one part at a time.
type identifierFrame struct {
	Part string `json:"part,omitempty"`
	Ask  string `json:"ask"`
}

func (*identifierFrame) name() string { return "identifier" }

// askIdentifier asks for the first part that the caller has not given.
func (t *turn) askIdentifier(r *request, status guard.Status) {
	next := firstUnanswered(status, t.Identifier)
	t.open(r, &identifierFrame{Part: next.Name, Ask: next.Ask})
}

func firstUnanswered(status guard.Status, answers policy.Answers) guard.Question {
	for _, q := range status.Questions {
		if _, answered := answers[q.Name]; !answered {
			return q
		}
	}
	return guard.Question{Ask: status.Ask}
}

func questionNamed(questions []*policy.Question, name string) *policy.Question {
	if i := slices.IndexFunc(questions, func(q *policy.Question) bool { return q.Name == name }); i >= 0 {
		return questions[i]
	}
	return nil
}

func (f *identifierFrame) asked(p *policy.Policy) *policy.Question {
	return questionNamed(p.IdentifierQuestions(), f.Part)
}

func (f *identifierFrame) existsIn(p *policy.Policy) bool { return f.asked(p) != nil }

func (f *identifierFrame) question(t *turn) question {
	q := question{
		key: "identifier", expects: ExpectsIdentifier, part: f.Part, form: &policy.Form{},
		why: t.word(&t.words.WhyCheck), advice: "If they give it, call disclosure_identify.",
	}
	q.lines = []line{{Text: f.Ask, Key: scriptKey(policy.LineIdentify)}}
	if f.Part != "" {
		q.key = "identifier.parts." + f.Part
		q.lines[0].Key = q.key + ".ask"
	}
	if asked := f.asked(t.policy); asked != nil {
		q.form = &asked.Form
	}
	return q
}

func (f *identifierFrame) read(t *turn, u utterance) reading {
	r := reading{command: command{kind: u.plain}}
	if u.plain == "" {
		r = t.readValue(f.asked(t.policy).Form, u.text, true)
	}
	if r.rest != "" {
		r = reading{} // The model takes the identifier from it, along with the rest.
	}
	r.kept = t.maskNamed(u.text, nil)
	if r.kind == "" && r.kept == u.text && t.ear.Unfinished(u.text) {
		r.kind = cmdUnfinished
	}
	if r.kind == cmdValue && strings.Contains(r.kept, masked) {
		r.kept = masked
	}
	return r
}

func (f *identifierFrame) take(ctx context.Context, t *turn, c command) (outcome, error) {
	switch c.kind {
	case cmdValue:
		if _, whole := f.asked(t.policy).Written(c.value); !whole {
			return t.treatAs(ctx, cmdIncomplete)
		}
		t.top().progress = progress{}
		return proceed, t.identify(ctx, policy.Answers{f.Part: c.value})
	case cmdDontKnow, cmdNo:
		return t.treatAs(ctx, cmdGiveUp)
	}
	return passOn, nil
}
