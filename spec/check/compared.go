package check

import (
	"slices"

	"disclosegen/guard/policy"
	"disclosegen/spec"
)

// checkComparedFields makes sure that a caller cannot learn a right answer from the agent before they have to give it.
func (c *checker) checkComparedFields() {
	for _, f := range c.Factors {
		for _, q := range f.Of {
			if field := c.Field(q.Field); field != nil && hasStages(field) {
				c.checkKeptBack(f, q, field)
			}
		}
	}
	for _, q := range c.Identifier.ComparedParts() {
		if c.Field(q.Field).IsFact() {
			c.report(spec.RuleAnswerGivenAway, path{"identifier", "parts", q.Name, "field"},
				`names %s, which is spoken always and so is the same for every customer; write speak: "never", or a later stage`, q.Field)
		}
	}
}

func (c *checker) checkKeptBack(f *policy.Factor, q *policy.Question, field *policy.Field) {
	tooEarly := func(stage policy.StageID) bool {
		return stage != policy.Never && (c.Stages[stage].On != policy.OnVerification || c.Stages[stage].Tier < f.Grants)
	}
	at := append(questionPath(f, q), "field")
	switch {
	case tooEarly(field.Speak):
		c.report(spec.RuleAnswerGivenAway, at, `names %s, which may be spoken from %s, before the factor is passed, so a caller could ask for the answer; write speak: "never" on the field`,
			field.Name, c.StageName(field.Speak))
	case tooEarly(field.Memory):
		c.report(spec.RuleAnswerGivenAway, at, "names %s, which enters memory at %s, before the factor is passed, so the agent would hold the answer; remove memory from the field",
			field.Name, c.StageName(field.Memory))
	}
}

// checkFieldNotInIdentifier reports whether none of a factor's fields is also a part of the identifier.
func (c *checker) checkFieldNotInIdentifier(f *policy.Factor) bool {
	for _, q := range f.Of {
		i := slices.IndexFunc(c.Identifier.Parts, func(part *policy.Question) bool { return q.Compared() && part.Field == q.Field })
		if i >= 0 {
			c.report(spec.RuleRepeatedQuestion, append(questionPath(f, q), "field"),
				"names %s, as identifier.parts.%s does, so one fact would pass as two answers; ask something else", q.Field, c.Identifier.Parts[i].Name)
			return false
		}
	}
	return true
}
