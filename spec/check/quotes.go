package check

import (
	"slices"

	"disclosegen/guard/policy"
	"disclosegen/spec"
)

// checkQuote makes sure that only a caller who has shown something can have the backend work out a quote.
func (c *checker) checkQuote(a *policy.Action) {
	at := actionPath(a, "quote")
	if a.Decline(policy.DeclineChanged) != nil {
		c.report(spec.RuleNameClash, actionPath(a, "declines", policy.DeclineChanged), "has the name with which a backend says that the quote no longer holds; rename it")
	}
	if a.Protective {
		c.report(spec.RuleNotProtective, at, "would tell a stranger what the backend makes of their request; remove it, or remove protective: true")
		return
	}
	tiers := []policy.Tier{a.Tier}
	for _, w := range a.When {
		tiers = append(tiers, w.Tier)
	}
	for _, in := range a.Inputs {
		for _, row := range rowsOf(in) {
			tiers = append(tiers, row.Tier)
		}
	}
	if slices.Contains(tiers, spec.Unreadable) {
		return
	}
	// An action at a tier that a yes gives is reported as irreversible. That leaves a code that comes straight after the yes.
	for _, tier := range tiers {
		if held := max(c.LastingTierFor(a.Tier), c.LastingTierFor(tier)); held < c.DecidingTier(tier) {
			c.report(spec.RuleYesIsNotVerification, at, "comes before the per_action code that grants %s, and so would be given at %s, to a caller who has passed no factor; give that code a needs that a factor grants",
				c.TierName(tier), c.TierName(held))
			return
		}
	}
}

// checkNotice checks a notice of an action or of one of its rows, which stops the request if it lacks a value.
func (c *checker) checkNotice(notice policy.Text, at path) {
	for _, f := range c.fieldsIn(notice) {
		if f.Unless != nil {
			c.report(spec.RuleBadPlaceholder, at, "uses {%s}, which its unless can withhold, and nothing gets past a notice that lacks a value; take it out", f.Name)
		}
	}
}
