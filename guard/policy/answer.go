package policy

import (
	"cmp"

	"disclosegen/guard/value"
)

// Questions returns the factor's questions. A plain factor has one, with no name.
func (f *Factor) Questions() []*Question {
	if len(f.Of) > 0 {
		return f.Of
	}
	return []*Question{{Form: f.Form, Ask: f.Ask}}
}

// Needed returns how many of the factor's questions must be answered.
func (f *Factor) Needed() int { return cmp.Or(f.Any, len(f.Of), 1) }

// IdentifierQuestions returns the identifier's parts. A plain identifier has one, with no name.
func (p *Policy) IdentifierQuestions() []*Question {
	if id := &p.Identifier; len(id.Parts) == 0 {
		return []*Question{{Form: id.Form, Ask: p.Script[LineIdentify]}}
	}
	return p.Identifier.Parts
}

// Answers holds what a caller has answered, by the name of each question.
type Answers map[string]string

// Written returns the answers to the questions in their written forms, and whether there are
// enough of them, all whole. A question may be passed over with a blank.
func (given Answers) Written(questions []*Question, needed int) (written Answers, whole bool) {
	written = Answers{}
	for _, q := range questions {
		if value.Blank(given[q.Name]) {
			continue
		}
		written[q.Name], whole = q.Written(given[q.Name])
		if !whole {
			return nil, false
		}
	}
	return written, len(written) >= needed
}
