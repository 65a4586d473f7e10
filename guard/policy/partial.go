package policy

import (
	"slices"
	"strings"
)

// DecidingTier returns the tier from which a request that needs a tier is decided. That is the same tier,
// unless only a per-action factor grants it. A caller who has passed another factor is then
// told of a refusal first, so that they never approve a request and read out a code for nothing.
func (p *Policy) DecidingTier(tier Tier) Tier {
	return min(tier, max(p.LastingTierFor(tier), p.FirstVerifiedTier()))
}

// Judge is [Action.Decide] for a call that has a tier, and holds as much or more for this request. While
// only a per-action code is missing, it gives any refusal or cooling-off that would follow the code.
func (p *Policy) Judge(a *Action, call, held Tier, e *Evidence) Verdict {
	v := a.Decide(held, e)
	for v.Ruling == StepUp && call >= p.DecidingTier(v.Needs) {
		v = a.Decide(v.Needs, e)
	}
	if v.Ruling == Allow && held < v.Needs {
		v.Ruling = StepUp
	}
	return v
}

// Only returns the action with only the inputs that are given, and only the when rows that need no other.
func (a *Action) Only(given map[string]any) *Action {
	missing := func(subject string) bool {
		name, _, _ := strings.Cut(subject, ".")
		return a.Input(name) != nil && given[name] == nil
	}
	only := *a
	only.Inputs = slices.DeleteFunc(slices.Clone(a.Inputs), func(in *Input) bool { return missing(in.Name) })
	only.When = slices.DeleteFunc(slices.Clone(a.When), func(w *When) bool {
		return slices.ContainsFunc(w.Say.Placeholders(), missing) ||
			slices.ContainsFunc(w.Test.Subjects(), func(s Subject) bool { return missing(s.InputName()) })
	})
	return &only
}

// CanRefuse reports whether a rule could turn down valid inputs, whatever the caller's tier.
func (a *Action) CanRefuse() bool {
	return slices.ContainsFunc(a.When, func(w *When) bool { return w.Tier == Never }) ||
		slices.ContainsFunc(a.Inputs, func(in *Input) bool { return in.CoolingOff() > 0 })
}
