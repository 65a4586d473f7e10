package check

import (
	"fmt"
	"slices"

	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
	"disclosegen/spec"
	"disclosegen/spec/reach"
)

// below reports whether both tiers could be read and a is the weaker.
func below(a, b policy.Tier) bool { return a != spec.Unreadable && a < b }

func (c *checker) checkProvenanceOrder(a *policy.Action) {
	for _, in := range a.Inputs {
		least, complaint := a.Tier, "the action's own %s, which applies whatever the value"
		for _, row := range rowsOf(in) {
			if below(row.Tier, least) {
				c.report(spec.RuleProvenanceOrder, rowPath(a, in, row.key, "tier"), "is %s, below %s; write tier: %q or higher",
					c.TierName(row.Tier), fmt.Sprintf(complaint, c.TierName(least)), c.TierName(least))
			} else if least < row.Tier {
				least, complaint = row.Tier, row.key+"'s %s, though less is known about such a value"
			}
		}
	}
}

// ceiling is the most that any call can hold.
type ceiling struct {
	call, request policy.Tier
}

func ceilingOf(states []reach.State) (top ceiling) {
	for _, state := range states {
		top.call, top.request = max(top.call, state.Tier), max(top.request, state.RequestTier())
	}
	return top
}

func (c *checker) checkReach(states []reach.State) {
	c.checkUnreachable(ceilingOf(states))
	aboveYes := c.Answered(c.Start(true), policy.AnswerYes).Tier + 1
	for _, a := range c.Actions {
		if a.Irreversible && !a.Protective && below(a.Tier, aboveYes) {
			holder := "a caller gets just by saying yes"
			if a.Tier == 0 {
				holder = "every caller holds from the start"
			}
			c.report(spec.RuleYesIsNotVerification, path{"actions", a.Name, "tier"}, "is %s, which %s, and the action cannot be undone; write tier: %q or higher. If it can only make things safer, as stopping a card does, write protective: true and tier: %q",
				c.TierName(a.Tier), holder, c.TierName(aboveYes), c.TierName(0))
		}
	}
	if len(c.Roles) > 0 && len(c.Factors) == 0 && c.Identifier.Grants > 0 {
		c.report(spec.RuleNoEffect, path{"roles"}, "has no effect, because only a caller who has passed a factor may act for someone else, and identifier.grants is not enough; add a factor")
	}
}

// checkUnreachable reports each tier once, where it is first needed.
func (c *checker) checkUnreachable(top ceiling) {
	explained := c.checkFactorsUsable()
	users := make([][]path, len(c.Tiers))
	need := func(tier, most policy.Tier, at path) {
		if tier > max(most, explained) && tier != policy.Never {
			users[tier] = append(users[tier], at)
		}
	}
	var stuck policy.Tier // the most that a factor would grant, if only its needs could be met
	for _, f := range c.Factors {
		need(f.Needs, top.call, path{"factors", f.Name, "needs"})
		if top.call < f.Needs {
			stuck = max(stuck, f.Grants)
		}
	}
	explained = max(explained, stuck)
	for _, stage := range c.Stages {
		need(stage.Tier, top.call, path{"stages", stage.Name, "tier"})
	}
	for _, a := range c.Actions {
		need(a.Tier, top.request, path{"actions", a.Name, "tier"})
		for _, in := range a.Inputs {
			for _, row := range rowsOf(in) {
				need(row.Tier, top.request, rowPath(a, in, row.key, "tier"))
			}
		}
		for _, w := range a.When {
			need(w.Tier, top.request, path{"actions", a.Name, "when", w.Name, "tier"})
		}
	}
	for tier, at := range users {
		if len(at) > 0 {
			c.reportUnreachable(policy.Tier(tier), at)
		}
	}
}

// checkFactorsUsable returns the highest tier of a factor that no call would gain by.
func (c *checker) checkFactorsUsable() (highest policy.Tier) {
	for _, f := range c.Factors {
		switch {
		case f.Grants == 0:
			c.report(spec.RuleSchema, path{"factors", f.Name, "grants"}, "is %s, which every call holds from the start; write a higher tier", c.Tiers[0])
			highest = policy.Never // any tier may have been meant
		case f.Needs >= f.Grants:
			c.report(spec.RuleUnreachableTier, path{"factors", f.Name, "needs"}, "is %s, so no call could gain %s by this factor; write a tier below %[2]s",
				c.TierName(f.Needs), c.TierName(f.Grants))
			highest = max(highest, f.Grants)
		}
	}
	return highest
}

func (c *checker) reportUnreachable(tier policy.Tier, users []path) {
	cause, fix := "no factor grants it", "add a factor with grants: "+prose.Quote(c.TierName(tier))
	if i := slices.IndexFunc(c.Factors, func(f *policy.Factor) bool { return f.Grants >= tier }); i >= 0 {
		cause = c.Factors[i].Name + " cannot be tried before then"
		if c.Factors[i].PerAction {
			cause, fix = c.Factors[i].Name+" is per_action, and does not raise the call", fix+" that is not per_action"
		}
	}
	if len(c.Factors) == 0 && c.Identifier.Grants == 0 {
		fix += " (or identifier: grants, if knowing the identifier is enough)"
	}
	others := ""
	if len(users) > 1 {
		others = fmt.Sprintf(" here and in %d more", len(users)-1)
	}
	c.report(spec.RuleUnreachableTier, users[0], "is %s, which no call can get, because %s; %s, or write a lower tier%s", c.TierName(tier), cause, fix, others)
}
