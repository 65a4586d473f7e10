package review

import (
	"slices"

	"disclosegen/guard/policy"
	"disclosegen/spec/reach"
)

// stepsTo tells each step by which a call first meets a goal. It is empty if there is none.
func (v *view) stepsTo(goal func(reach.State) bool) text { return v.stepsWorded(v.taking, goal) }

func (v *view) stepsWorded(word func(reach.Step) text, goal func(reach.State) bool) text {
	var steps []text
	for _, step := range reach.Steps(v.Policy) {
		if slices.ContainsFunc(slices.Concat([]reach.State{{}}, v.states), func(from reach.State) bool {
			next, possible := reach.Take(v.Policy, from, step)
			return possible && goal(next) && !goal(from)
		}) {
			steps = append(steps, tagged(stepID(step), word(step)))
		}
	}
	return joined(steps, ", ", ", or ")
}

func stepID(step reach.Step) string {
	if step.Factor != nil {
		return "factor " + step.Factor.Name
	}
	return "step " + step.String()
}

// taking words a step to follow "after".
func (v *view) taking(step reach.Step) text {
	switch {
	case step == hasPhone:
		return plain("a call from the customer's phone")
	case step.Move == reach.SaysYes:
		return plain("a yes on the customer's phone")
	case step == hasIdentifier:
		return v.identifier
	case step.Factor.PerAction:
		return phrase("% for that request", theFactor(step.Factor))
	}
	return theFactor(step.Factor)
}

// doing words a step to follow "the caller must".
func (v *view) doing(step reach.Step) text {
	switch {
	case step == hasPhone:
		return plain("ring from the customer's phone")
	case step.Move == reach.SaysYes:
		return plain("say, on the customer's phone, that they are the customer")
	case step == hasIdentifier:
		return phrase("give %", v.identifier)
	}
	return phrase("pass %", theFactor(step.Factor))
}

// from tells when a stage begins, as in "After the passphrase".
func (v *view) from(stage policy.StageID) text {
	switch {
	case stage == policy.Always:
		return claim("from-the-start", "From the start")
	case stage == policy.Never || v.toStage[stage].empty():
		return plain("Never")
	}
	return phrase("After %", v.toStage[stage])
}

// forRoles tells who may use something, if the spec has roles.
func (v *view) forRoles(allows func(role string) bool) text {
	if len(v.Roles) == 0 {
		return text{}
	}
	roles := present(each(v.Roles, func(r *policy.Role) text { return when(allows(r.Name), plain(roleLabel(r))) }))
	switch {
	case len(roles) == 0:
		return claim("self-only", "Not for a caller who acts for someone else.")
	case allows(policy.Self):
		return claim("also-for-roles", "Also for a caller who acts as %.", anyOf(roles))
	}
	return claim("only-for-roles", "Only for a caller who acts as %.", anyOf(roles))
}
