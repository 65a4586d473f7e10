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
		why:    t.word(&t.words.WhyCheck),
		advice: "If they give it, call disclosure_identify. If they have none, call disclosure_answer with dont_know.",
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
	r, asked := reading{command: command{kind: u.plain}}, f.asked(t.policy)
	if u.plain == "" && asked.Compared() {
		return t.readCompared(asked, u)
	}
	if u.plain == "" {
		r = t.orLikeliest(t.readValue(f.formOf(t, u.text), u.text, true), asked, u)
	}
	if name := t.ear.Name(u.text); r.kind == "" && asked.Type == policy.TypeName && name != "" {
		r.command = command{kind: cmdValue, value: name}
	}
	if u.plain == "" && asked.Typed() && t.policy.Identifier.Compared() {
		return t.keepAnswerFromModel(r, asked.Form, u.text) // It may come with the name.
	}
	if r.rest != "" {
		r = reading{} // The model takes the identifier from it, along with the rest.
	}
	r.kept = t.maskNamed(u.text, nil)
	beginsCode := r.kind == cmdValue && asked.Type == policy.TypeCode && len(r.value) < fewestDigits
	if r.kept == u.text && (beginsCode || r.kind == "" && t.ear.Unfinished(u.text)) {
		r.kind = cmdUnfinished
	}
	// Too many digits may be the identifier and then a PIN, and the model has no use for them.
	if r.kind == cmdIncomplete || r.kind == cmdValue && strings.Contains(r.kept, masked) {
		r.kept = masked
	}
	return r
}

// formOf returns the form in which to read an answer. Digits are read as digits even if the spec gives no type,
// so that a pause after the first few does not end the answer.
func (f *identifierFrame) formOf(t *turn, text string) policy.Form {
	form := f.asked(t.policy).Form
	if !form.Typed() && t.ear.Digits(text, 0).Value != "" {
		form.Type = policy.TypeDigits
	}
	return form
}

func (f *identifierFrame) take(ctx context.Context, t *turn, c command) (outcome, error) {
	c = t.orHalfName(f.asked(t.policy), c)
	if asked := f.asked(t.policy); c.kind == cmdIncomplete && c.source == fromRuntime && asked.Type == policy.TypeCode && !asked.Compared() {
		if short := t.readValue(asked.Form, t.top().Words, true); short.kind == cmdValue { // They have fallen silent, so that was all of it.
			c = short.command
		}
	}
	switch c.kind {
	case cmdValue:
		parts := f.partsIn(t, c)
		if parts == nil {
			return t.treatAs(ctx, cmdIncomplete)
		}
		t.top().progress = progress{}
		return proceed, t.identify(ctx, parts)
	case cmdDontKnow, cmdNo:
		return t.treatAs(ctx, cmdGiveUp)
	}
	return passOn, nil
}

// partsIn returns the parts of the identifier that an answer gives, or nil if it is not a whole one.
func (f *identifierFrame) partsIn(t *turn, c command) map[string]guard.Heard {
	asked, heard := f.asked(t.policy), answerIn(c)
	if !asked.Compared() {
		if _, whole := asked.Written(c.value); !whole {
			return nil
		}
		return t.withDetailBeside(map[string]guard.Heard{f.Part: {Text: c.value, Keyed: heard.Keyed}}, asked, heard.Text)
	}
	if !t.call.CouldAnswer(asked, heard) {
		return nil
	}
	return t.withDetailBeside(map[string]guard.Heard{f.Part: heard.Clipped()}, asked, heard.Text)
}
