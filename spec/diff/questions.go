package diff

import (
	"slices"

	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
)

// questionSet is a factor's questions, or the identifier's, under one spec.
type questionSet struct {
	questions []*policy.Question
	needed    int
}

func (s questionSet) named(name string) *policy.Question {
	if i := slices.IndexFunc(s.questions, func(q *policy.Question) bool { return q.Name == name }); i >= 0 {
		return s.questions[i]
	}
	return nil
}

// answersOnlyFor returns answers that are enough for s and not for other, or nil if there are none.
func (s questionSet) answersOnlyFor(other questionSet) []string {
	var own, common []string
	for _, q := range s.questions {
		if other.named(q.Name) == nil {
			own = append(own, q.Name)
		} else {
			common = append(common, q.Name)
		}
	}
	if s.needed-len(own) >= other.needed {
		return nil
	}
	return append(own, common...)[:s.needed]
}

// compareQuestions looks at how hard the questions under a key are to answer. The call gains by answering them.
func (c *comparison) compareQuestions(subject, key, name string, p *pair, call Call, more, less questionSet) {
	if answers := more.answersOnlyFor(less); answers != nil {
		phrase := "its one question"
		if answers[0] != "" {
			phrase = "only " + some(answers)
		}
		call := call
		call.Gain, call.Parts = Answers, answers
		c.report(subject, p, call, c.can("pass %s by answering %s", name, phrase))
	}
	for _, q := range more.questions {
		other, at, name := less.named(q.Name), subject, name
		if other == nil {
			continue
		} else if q.Name != "" {
			at, name = path(subject, key, q.Name), q.Name+" of "+name
		}
		if q.Compared() && !other.Compared() {
			near := call
			near.Gain, near.Parts = Nears, []string{q.Name}
			c.report(path(at, "field"), p, near, c.can("pass %s with an answer that is only nearly right, or with one of three readings", name))
		} else if q.Compared() && q.Field != other.Field && c.verdict == Wider {
			c.reportProtection(path(at, "field"), "%s is compared with another field, which may be easier to know or to guess", name)
		}
		call.Gain = Reaches
		if phrase := c.easier(name, q.Form, other.Form); phrase != "" {
			c.report(path(at, "digits"), p, call, phrase)
		} else if c.verdict == Wider && q.ReachesModel() && !other.ReachesModel() {
			c.report(path(at, "digits"), p, call, c.now("says %s aloud, where the model hears it", name))
		}
		if at == "identifier" {
			at = path("script", string(policy.LineIdentify))
		} else {
			at = path(at, "ask")
		}
		if c.verdict == Wider && c.reworded(q.Ask, other.Ask) {
			c.reportProtection(at, "%s asks another question, whose answer may be easier to know or to guess", name)
		}
	}
}

// easier says how an answer of one form may be easier to give than one of another, or is "".
func (c *comparison) easier(name string, more, less policy.Form) string {
	switch {
	case more.Digits > 0 && more.Digits < less.Digits:
		return c.can("pass %s with only %s", name, prose.Count(more.Digits, "digit"))
	case c.verdict == Narrower, more.Equal(less), more.Digits > 0 && less.Digits > 0: // no kind of answer is always the safer
	case more.Digits > 0:
		return c.can("pass %s with %s, which may be easier to guess than words", name, prose.Count(more.Digits, "digit"))
	case more.Typed():
		return c.can("pass %s with an answer of type %s, which may be easier to guess", name, more.Type)
	}
	return ""
}

// compareIdentifier treats an identifier that grants a tier as a factor. One that
// grants none proves nothing, and only the loss of a part makes a customer easier to name.
func (c *comparison) compareIdentifier() {
	setOf := func(p *policy.Policy) questionSet {
		return questionSet{p.IdentifierQuestions(), len(p.IdentifierQuestions())}
	}
	more, less, start := setOf(c.more), setOf(c.less), c.pairs[0]
	isNew := func(q *policy.Question) bool { return less.named(q.Name) == nil }
	for _, q := range c.more.Identifier.ComparedParts() {
		if other := less.named(q.Name); other != nil && !other.Compared() {
			c.report(path("identifier.parts", q.Name, "field"), start, Call{Gain: Nears, Parts: []string{q.Name}},
				c.can("name a customer with an answer to %s that is only nearly right", q.Name))
		} else if other != nil && other.Field != q.Field && c.verdict == Wider {
			c.reportProtection(path("identifier.parts", q.Name, "field"), "%s of the identifier is compared with another field", q.Name)
		}
	}
	switch grants := c.more.Identifier.Grants > 0; {
	case grants && c.less.Identifier.Grants == 0:
		c.report("identifier.grants", start, Call{Gain: Finds}, c.can("find out who is a customer by trying identifiers"))
	case grants:
		c.compareQuestions("identifier", "parts", "the identifier", start, Call{}, more, less)
	case more.needed < less.needed && !slices.ContainsFunc(more.questions, isNew):
		parts := more.answersOnlyFor(less)
		c.report("identifier.parts", start, Call{Gain: Answers, Parts: parts}, c.can("name a customer by %s alone", some(parts)))
	}
}
