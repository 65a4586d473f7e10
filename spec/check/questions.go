package check

import (
	"regexp"
	"slices"

	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
	"disclosegen/spec"
)

func (c *checker) checkIdentifier() {
	switch id, at := c.Identifier, (path{"identifier", "grants"}); {
	case id.Grants > 0:
		c.report(spec.RuleIdentifierIsNoSecret, at, "is %s, so anyone who knows a customer's identifier gets that tier, and anyone can find out who is a customer; keep it only if all that %[1]s opens can bear that%s",
			c.TierName(id.Grants), c.irreversibleAt(id.Grants))
	case id.Grants == 0 && c.Written(at...):
		c.report(spec.RuleNoEffect, at, "is %s, which every call holds from the start; write a higher tier, or remove it", c.TierName(0))
	}
	if at := (path{"script", string(policy.LineIdentify)}); c.Identifier.Parts != nil && c.Written(at...) {
		c.report(spec.RuleNoEffect, at, "has no effect, because each part of the identifier has its own ask; remove it")
	}
}

const birthday = `(dob|birth ?(day|date)|date of birth)`

// ownBirthday matches the usual ways to name or ask for the caller's date of birth.
var ownBirthday = regexp.MustCompile(`^(and )?` + birthday + `( please)?$|your (own |full )?` + birthday + `\b|(when|day|date) were you born|ihr geburtsdatum`)

func isBirthday(q *policy.Question) bool {
	return slices.ContainsFunc([]string{q.Name, q.Label, string(q.Ask)}, func(text string) bool { return ownBirthday.MatchString(folded(text)) })
}

// sameQuestion goes by the field, or else by the words, since a spec does not say what the backend checks an answer against.
func sameQuestion(a, b *policy.Question) bool {
	same := func(a, b string) bool { return a != "" && folded(a) == folded(b) }
	return a.Compared() && a.Field == b.Field || same(string(a.Ask), string(b.Ask)) || same(a.Label, b.Label) || isBirthday(a) && isBirthday(b)
}

func questionPath(f *policy.Factor, q *policy.Question) path {
	if q.Name == "" {
		return path{"factors", f.Name}
	}
	return path{"factors", f.Name, "of", q.Name}
}

// checkQuestions makes sure that one fact is not counted twice.
func (c *checker) checkQuestions() {
	for _, f := range c.Factors {
		if f.Sent {
			continue
		}
		if c.checkFieldNotInIdentifier(f) {
			c.checkAgainstIdentifier(f)
		}
		for i, q := range f.Questions() {
			if earlier := c.askedBefore(f, i); earlier != nil {
				c.report(spec.RuleRepeatedQuestion, questionPath(f, q), "asks the same as %s, so one fact would pass as two answers; ask something else. For a choice of questions, write one factor with any and of", earlier)
			}
		}
	}
}

// askedBefore returns where a caller can have answered a factor's i-th question already, or nil.
func (c *checker) askedBefore(f *policy.Factor, i int) path {
	q := f.Questions()[i]
	for _, other := range c.Factors {
		var before []*policy.Question
		if other == f {
			before = f.Questions()[:i]
		} else if !other.Sent && !f.PerAction && 0 < other.Grants && other.Grants <= f.Needs && other.Grants < f.Grants {
			before = other.Questions()
		}
		for _, earlier := range before {
			if sameQuestion(earlier, q) {
				return questionPath(other, earlier)
			}
		}
	}
	return nil
}

func (c *checker) checkAgainstIdentifier(f *policy.Factor) {
	var repeats []*policy.Question
	var names []string
	for _, q := range f.Questions() {
		if slices.ContainsFunc(c.IdentifierQuestions(), func(part *policy.Question) bool {
			return sameQuestion(part, q) || q.Name != "" && q.Name == part.Name
		}) {
			repeats, names = append(repeats, q), append(names, q.Name)
		}
	}
	switch left := f.Needed() - len(repeats); {
	case repeats == nil:
	case left <= 0:
		c.report(spec.RuleRepeatedQuestion, questionPath(f, repeats[0]),
			"asks for what the identifier has, so whoever gives that would pass the factor; ask something else or, if that is enough, remove the factor and write identifier: grants: %q", c.TierName(f.Grants))
	default:
		c.report(spec.RuleIdentifierIsNoSecret, questionPath(f, repeats[0]), "asks for what the identifier has, so the factor takes only %s more, not %d; take %s out of the questions",
			prose.Count(left, "answer"), f.Needed(), prose.And(names))
	}
}

// irreversibleAt ends a message with the irreversible actions that a tier opens, if there are any.
func (c *checker) irreversibleAt(tier policy.Tier) string {
	var names []string
	for _, a := range c.Actions {
		if a.Irreversible && !a.Protective && a.Tier > 0 && a.Tier <= tier {
			names = append(names, a.Name)
		}
	}
	if names == nil {
		return ""
	}
	return ". It opens " + prose.And(names) + ", which cannot be undone"
}
