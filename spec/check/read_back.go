package check

import (
	"slices"
	"strings"

	"disclosegen/internal/prose"
	"disclosegen/spec"
	"disclosegen/templates/guard/policy"
)

// checkReadBacks makes sure that a caller hears what they are asked to approve.
func (c *checker) checkReadBacks() {
	for _, a := range c.Actions {
		text := a.Say[policy.LineReadBack]
		said := text.Placeholders()
		// A misspelt placeholder is already reported, and may be the missing input.
		if !a.Irreversible || text == "" || slices.ContainsFunc(said, func(name string) bool { return !c.resolves(a, name) }) {
			continue
		}
		var missing []string
		for _, in := range a.Inputs {
			if !in.Optional && !c.identifies(said, in) {
				missing = append(missing, "{"+in.Name+"}")
			}
		}
		if missing != nil {
			c.report(spec.RuleIncompleteReadBack, path{"actions", a.Name, "say", string(policy.LineReadBack)},
				"leaves out %s, so the caller would approve what they have not heard; add that, or remove the line to have every input read back", prose.And(missing))
		}
	}
}

func (c *checker) resolves(a *policy.Action, placeholder string) bool {
	name, part, dotted := strings.Cut(placeholder, ".")
	in := a.Input(name)
	if in == nil || !dotted {
		return in != nil || c.Field(placeholder) != nil
	}
	r := c.Record(in.Record)
	return r != nil && slices.Contains(r.Parts, part)
}

// identifies reports whether placeholders say an input whole, or a part of it. If the caller
// may state any value, that must be a part which tells one from another.
func (c *checker) identifies(placeholders []string, in *policy.Input) bool {
	r := c.Record(in.Record)
	return slices.Contains(placeholders, in.Name) ||
		r != nil && slices.ContainsFunc(r.Parts, func(part string) bool {
			return slices.Contains(placeholders, in.Name+"."+part) && (in.Provenance.Stated == nil || slices.Contains(r.Match, part))
		})
}
