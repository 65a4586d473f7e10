package check

import (
	"slices"

	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
	"disclosegen/spec"
)

// checkParts makes sure that each part of a stored record that a line says by itself may be spoken.
func (c *checker) checkParts(a *policy.Action, t policy.Text, at path) {
	for _, in := range a.Inputs {
		r, row := c.Record(in.Record), in.Provenance.OnFile
		if r == nil || r.Match == nil || row == nil || row.Tier == spec.Unreadable || r.Speak == spec.Unreadable {
			continue
		}
		tier := c.DecidingTier(max(a.Tier, row.Tier))
		if a.Protective {
			tier = c.FirstVerifiedTier() // Before then, the caller's own words are used.
		}
		stage := c.StageOf(policy.Standing{Phase: policy.Proven, Tier: tier})
		parts := r.Whole(t, in.Name).PartsOf(in.Name)
		for i, part := range parts {
			switch {
			case !slices.Contains(r.Parts, part) || slices.Contains(parts[:i], part):
			case !r.InLabel(part):
				c.report(spec.RuleSpokenTooEarly, at, "uses {%s.%s}, but of a stored %s only the label is ever given out; write {%[1]s}, or put {%[2]s} in records.%[3]s.label", in.Name, part, r.Name)
			case r.Speak > stage:
				c.report(spec.RuleSpokenTooEarly, at, "uses {%s.%s}, but a stored %s may not be spoken at %s; write {%[1]s}, or give that record speak: %[5]s",
					in.Name, part, r.Name, c.StageName(stage), prose.Quote(c.StageName(stage)))
			case a.Protective && !slices.Contains(r.Match, part):
				c.report(spec.RuleNotProtective, at, "uses {%s.%s}, which would tell a stranger what is on file; write {%[1]s}", in.Name, part)
			}
		}
	}
}
