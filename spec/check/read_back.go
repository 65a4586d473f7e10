package check

import (
	"slices"
	"strings"

	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
	"disclosegen/spec"
)

// checkReadBacks makes sure that a caller hears what they are asked to approve.
func (c *checker) checkReadBacks() {
	for _, a := range c.Actions {
		text := a.Say[policy.LineReadBack]
		said := text.Placeholders()
		// A misspelt placeholder is already reported, and may be the missing input.
		if text == "" || slices.ContainsFunc(said, func(name string) bool { return !c.resolves(a, name) }) {
			continue
		}
		var missing []string
		hint := ""
		for _, in := range a.Inputs {
			if c.identifies(said, in) {
				continue
			}
			missing = append(missing, "{"+in.Name+"}")
			if in.Optional {
				hint = ". A later clause or sentence that has only an optional input is dropped when the caller gives none"
			} else if r := c.Record(in.Record); r != nil && slices.Contains(namesIn(text), in.Name) {
				hint = ". To say " + in.Name + " by its parts, say each that is compared: " + prose.And(r.Match)
			}
		}
		for _, q := range a.Quote {
			if q.Type == policy.TypeMoney && !slices.Contains(said, q.Name) {
				missing = append(missing, "{"+q.Name+"}")
			}
		}
		if missing != nil {
			c.report(spec.RuleIncompleteReadBack, path{"actions", a.Name, "say", string(policy.LineReadBack)},
				"leaves out %s, so the caller would approve what they have not heard; add that, or remove the line to have every input read back%s", prose.And(missing), hint)
		}
	}
}

func (c *checker) resolves(a *policy.Action, placeholder string) bool {
	name, part, dotted := strings.Cut(placeholder, ".")
	in := a.Input(name)
	if in == nil || !dotted {
		return in != nil || c.Field(placeholder) != nil || a.QuoteValue(placeholder) != nil
	}
	r := c.Record(in.Record)
	return r != nil && slices.Contains(r.Parts, part)
}

// identifies reports whether placeholders say an input whole, or each part that is compared.
// The payee's name is not enough where a misheard account number would choose another payee.
func (c *checker) identifies(placeholders []string, in *policy.Input) bool {
	r := c.Record(in.Record)
	unsaid := func(part string) bool { return !slices.Contains(placeholders, in.Name+"."+part) }
	return slices.Contains(placeholders, in.Name) || r != nil && !slices.ContainsFunc(r.Match, unsaid)
}
