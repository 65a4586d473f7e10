package diff

import (
	"slices"

	"disclosegen/guard/policy"
)

// compareNames looks for an irreversible action or one of its inputs that may have been renamed
// with no was, so that its earlier requests are no longer known for what they are. More is the new spec.
func (c *comparison) compareNames() {
	const risk = "if %s is %s renamed, a request from before this change is no longer a duplicate, and a pending one can run again under a new key; write was: [%[2]q]"
	added := slices.IndexFunc(c.more.Actions, func(a *policy.Action) bool { return a.Irreversible && c.less.Action(a.Name) == nil && a.Was == nil })
	for _, was := range c.less.Actions {
		switch now := c.more.ActionThatWas(was.Name); {
		case !was.Irreversible:
		case now == nil && added >= 0:
			a := c.more.Actions[added]
			c.reportProtection(path("actions", a.Name), risk, a.Name, was.Name)
		case now != nil && now.Irreversible:
			c.compareInputNames(now, was, risk)
		}
	}
}

func (c *comparison) compareInputNames(now, was *policy.Action, risk string) {
	for _, old := range was.Inputs {
		if slices.ContainsFunc(now.Inputs, func(in *policy.Input) bool { return in.Name == old.Name || slices.Contains(in.Was, old.Name) }) {
			continue
		}
		if i := slices.IndexFunc(now.Inputs, func(in *policy.Input) bool { return was.Input(in.Name) == nil && sameKind(in, old) }); i >= 0 {
			c.reportProtection(path("actions", now.Name, "inputs", now.Inputs[i].Name), risk, now.Inputs[i].Name, old.Name)
		}
	}
}
