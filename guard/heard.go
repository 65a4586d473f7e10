package guard

import (
	"slices"

	"disclosegen/guard/compare"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// Heard is one answer in the caller's own words or keys, with the recogniser's other readings.
type Heard = compare.Heard

// HeardAs returns plain answers as if each were a recogniser's only reading.
func HeardAs(answers policy.Answers) map[string]Heard {
	heard := make(map[string]Heard, len(answers))
	for name, text := range answers {
		heard[name] = Heard{Text: text}
	}
	return heard
}

func textsOf(heard map[string]Heard) policy.Answers {
	answers := make(policy.Answers, len(heard))
	for name, one := range heard {
		answers[name] = one.Text
	}
	return answers
}

func (c *Call) reader() *compare.Reader { return compare.New(c.policy.Language) }

// CouldAnswer reports whether words could be the answer to a question that has a field. It looks only
// at the words, so it shows nothing about the customer.
func (c *Call) CouldAnswer(q *policy.Question, heard Heard) bool {
	return len(c.reader().Read(q.Form, heard, c.now)) > 0
}

// IsOneName reports whether no reading of a name has more than one word. It too looks only at the words.
func (c *Call) IsOneName(q *policy.Question, heard Heard) bool {
	return !slices.ContainsFunc(c.reader().Read(q.Form, heard, c.now), compare.Value.MayBeFullName)
}

// HasHeard reports whether an earlier round of this call took an answer to a question that has a field.
func (c *Call) HasHeard(q *policy.Question) bool {
	for _, f := range c.policy.Factors {
		if slices.Contains(f.Of, q) {
			round, _ := c.state.toAsk(f)
			return round > 1
		}
	}
	return len(c.state.Names[q.Name]) > 0
}

// ReadAnswer returns the likeliest value of an answer that the backend will check or look up, in its
// written form. It returns "" if no reading is a whole value.
func (c *Call) ReadAnswer(q *policy.Question, heard Heard) string {
	for _, v := range c.reader().Read(q.Form, heard, c.now) {
		if written, whole := q.Written(v.Text); whole {
			return written
		}
	}
	return ""
}

// readings holds the values that each question's answer may have, by the question's name.
type readings map[string][]compare.Value

// read reads the answers to questions that have a field, and passes over blanks. It reports whether
// each of the rest could be an answer.
func (c *Call) read(questions []*policy.Question, heard map[string]Heard) (given readings, whole bool) {
	given = readings{}
	for _, q := range questions {
		if value.Blank(heard[q.Name].Text) {
			continue
		}
		given[q.Name] = c.reader().Read(q.Form, heard[q.Name], c.now)
		if len(given[q.Name]) == 0 {
			return nil, false
		}
	}
	return given, true
}
