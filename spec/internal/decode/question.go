package decode

import (
	"disclosegen/guard/policy"
	"disclosegen/spec"
	"disclosegen/spec/internal/cueload"
)

func (d *decoder) questions(v *value) (questions []*policy.Question) {
	for _, item := range d.entries(v, maxQuestions) {
		q := &policy.Question{Name: item.Key}
		b := d.read(item, q, "field")
		b.need("ask", `the question, such as ask: "What is your date of birth?"`)
		if b.has("field") {
			d.readAnswerField(q, b)
		} else {
			q.Form = d.answerForm(b)
		}
		questions = append(questions, q)
	}
	if v != nil && v.Kind == cueload.Block && len(questions) == 0 {
		d.report(spec.RuleSchema, v.Pos, `%s is empty; add a question such as born: {type: "date", ask: "..."}, or remove it`, v.Path())
	}
	return questions
}

func (d *decoder) readIdentifier(v *value) {
	id := &d.Identifier
	b := d.read(v, id, "parts")
	id.Parts = d.questions(b.Member("parts"))
	if b.has("parts") {
		b.forbid("each part has its own; move it to a part", formKeys...)
		d.checkComparedParts(b)
	} else {
		id.Form = d.answerForm(b)
	}
	if id.Grants == spec.Unreadable || v != nil && b.unsure || v == nil && d.root.unsure {
		d.reachUnread = true
	}
}

// readAnswers reads what a factor asks: one question, or some of several.
func (d *decoder) readAnswers(f *policy.Factor, b block) {
	if !b.has("of") {
		f.Form = d.answerForm(b)
		if b.has("any") {
			b.need("of", `the questions to choose from, such as of: born: {type: "date", ask: "..."}`)
		} else {
			b.need("ask", `the question, such as ask: "What is your passphrase?"`)
		}
		return
	}
	b.forbid("each question in of has its own; move it to a question", formKeys...)
	if f.Sent || b.has("sent_to") {
		b.forbid("a code that is sent has one answer; make the questions a factor of their own", "of")
	}
	f.Of = d.questions(b.Member("of"))
	if len(f.Of) > 0 {
		f.Any = d.count(b.Member("any"), len(f.Of))
		d.checkAllOrNoFields(b.Member("of"))
	}
}
