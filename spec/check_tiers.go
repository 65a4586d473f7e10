package spec

import (
	"fmt"
	"slices"

	"disclosegen/spec/internal/finding"
)

// below reports whether both tiers are known and a is the weaker.
func below(a, b *Tier) bool { return a != nil && b != nil && a.Rank < b.Rank }

func higher(a, b *Tier) *Tier {
	if below(a, b) {
		return b
	}
	return a
}

func (c *checker) checkProvenanceOrder() {
	for _, a := range c.Actions {
		for _, in := range a.Inputs {
			least, complaint := a.Tier, "the action's own %s, which applies whatever the value"
			for _, row := range in.Rows() {
				if below(row.Tier, least) {
					c.fault(ruleProvenanceOrder, c.atRow(a, in, row, "tier"), "is %s, below %s; write tier: %q or higher",
						row.Tier.Name, fmt.Sprintf(complaint, least.Name), least.Name)
				} else if least == nil || below(least, row.Tier) {
					least, complaint = row.Tier, row.Name+"'s %s, though less is known about such a value"
				}
			}
		}
	}
}

func (c *checker) checkWhenTiers() {
	for _, a := range c.Actions {
		for _, w := range a.When {
			if below(w.Tier, a.Tier) {
				c.fault(ruleNoEffect, c.at("actions", a.Name, "when", w.Name, "tier"),
					"is %s, below the action's own %s, but a row can only raise the tier; write a higher one, or remove the row", w.Tier.Name, a.Tier.Name)
			}
		}
	}
}

// ceiling is the most that any call can hold.
type ceiling struct {
	call, request, withoutFactor *Tier
}

func (s *Spec) ceilingOf(states []State) ceiling {
	top := ceiling{s.Tiers[0], s.Tiers[0], s.Tiers[0]}
	for _, state := range states {
		top.call, top.request = higher(top.call, state.Tier), higher(top.request, state.RequestTier())
		if !slices.ContainsFunc(state.Steps, func(step Step) bool { return step.Move == PassesFactor }) {
			top.withoutFactor = higher(top.withoutFactor, state.Tier)
		}
	}
	return top
}

func (c *checker) checkReach(states []State) {
	top := c.ceilingOf(states)
	c.checkUnreachable(top)
	for _, a := range c.Actions {
		if a.Irreversible && a.Tier != nil && !below(top.withoutFactor, a.Tier) {
			holder := "a caller gets just by saying yes"
			if a.Tier.Rank == 0 {
				holder = "every caller holds from the start"
			}
			c.fault(ruleYesIsNotVerification, c.at("actions", a.Name, "tier"), "is %s, which %s, and the action cannot be undone; write tier: %q or higher",
				a.Tier.Name, holder, c.Tiers[top.withoutFactor.Rank+1].Name)
		}
	}
}

// checkUnreachable reports each tier once, where it is first needed.
func (c *checker) checkUnreachable(top ceiling) {
	explained := c.checkFactorsUsable()
	users := make([][]*value, len(c.Tiers))
	need := func(tier, most *Tier, at func() *value) {
		if below(most, tier) && below(explained, tier) && tier != c.NeverTier {
			users[tier.Rank] = append(users[tier.Rank], at())
		}
	}
	stuck := c.Tiers[0] // the most that a factor would grant, if only its needs could be met
	for _, f := range c.Factors {
		need(f.Needs, top.call, func() *value { return c.at("factors", f.Name, "needs") })
		if below(top.call, f.Needs) {
			stuck = higher(stuck, f.Grants)
		}
	}
	explained = higher(explained, stuck)
	for _, stage := range c.Stages {
		need(stage.Tier, top.call, func() *value { return c.atStage(stage, "tier") })
	}
	for _, a := range c.Actions {
		need(a.Tier, top.request, func() *value { return c.at("actions", a.Name, "tier") })
		for _, in := range a.Inputs {
			for _, row := range in.Rows() {
				need(row.Tier, top.request, func() *value { return c.atRow(a, in, row, "tier") })
			}
		}
		for _, w := range a.When {
			need(w.Tier, top.request, func() *value { return c.at("actions", a.Name, "when", w.Name, "tier") })
		}
	}
	for rank, at := range users {
		if len(at) > 0 {
			c.reportUnreachable(c.Tiers[rank], at)
		}
	}
}

// checkFactorsUsable returns the highest tier of a factor that no call would gain by.
func (c *checker) checkFactorsUsable() *Tier {
	highest := c.Tiers[0]
	for _, f := range c.Factors {
		switch {
		case f.Grants.Rank == 0:
			c.fault(ruleSchema, c.at("factors", f.Name, "grants"), "is %s, which every call holds from the start; write a higher tier", f.Grants.Name)
			highest = c.NeverTier // any tier may have been meant
		case !below(f.Needs, f.Grants):
			c.fault(ruleUnreachableTier, c.at("factors", f.Name, "needs"), "is %s, so no call could gain %s by this factor; write a tier below %[2]s",
				f.Needs.Name, f.Grants.Name)
			highest = higher(highest, f.Grants)
		}
	}
	return highest
}

func (c *checker) reportUnreachable(tier *Tier, users []*value) {
	cause, fix := "no factor grants it", "add a factor with grants: "+finding.Quote(tier.Name)
	if i := slices.IndexFunc(c.Factors, func(f *Factor) bool { return !below(f.Grants, tier) }); i >= 0 {
		cause = c.Factors[i].Name + " cannot be tried before then"
		if c.Factors[i].PerAction {
			cause, fix = c.Factors[i].Name+" is per_action, and does not raise the call", fix+" that is not per_action"
		}
	}
	others := ""
	if len(users) > 1 {
		others = fmt.Sprintf(" here and in %d more", len(users)-1)
	}
	c.fault(ruleUnreachableTier, users[0], "is %s, which no call can get, because %s; %s, or write a lower tier%s", tier.Name, cause, fix, others)
}
