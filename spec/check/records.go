package check

import (
	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
	"disclosegen/spec"
)

func (c *checker) checkRecordStages() {
	for _, r := range c.Records {
		if c.isLookup(r.Speak) {
			c.report(spec.RuleMatchSaysTooMuch, path{"records", r.Name, "speak"},
				"is %s, but a match may release only the name to ask about; write speak: %q", c.StageName(r.Speak), c.StageName(c.afterLookup()))
		}
	}
}

// checkReturns makes sure that the label of each record that an action returns may be said.
func (c *checker) checkReturns(a *policy.Action, stage policy.StageID, when string) {
	for _, returned := range a.Returns {
		switch r, at := c.Record(returned.Record), actionPath(a, "returns", returned.Name, "record"); {
		case r == nil || r.Speak <= stage:
		case r.Speak == policy.Never:
			c.report(spec.RuleSpokenTooEarly, at, "is %s, which is never spoken, so the caller would hear nothing; give that record speak: %s and a label",
				r.Name, prose.Quote(c.StageName(stage)))
		default:
			c.report(spec.RuleSpokenTooEarly, at, "is %s, which may not be spoken until %s, but the action runs %s; raise its tier, or let the record be spoken sooner",
				r.Name, c.StageName(r.Speak), when)
		}
	}
}
