package check

import (
	"disclosegen/guard/policy"
	"disclosegen/spec"
)

// checkFormerNames makes sure that each name in a stored request stands for one thing.
func (c *checker) checkFormerNames() {
	actions := map[string]string{}
	for _, a := range c.Actions {
		actions[a.Name] = a.Name
	}
	for _, a := range c.Actions {
		c.checkWas(actions, a.Name, a.Was, actionPath(a, "was"))
		c.checkFormerInputs(a)
	}
}

func (c *checker) checkFormerInputs(a *policy.Action) {
	inputs := map[string]string{}
	for _, in := range a.Inputs {
		inputs[in.Name] = in.Name
	}
	for _, in := range a.Inputs {
		c.checkWas(inputs, in.Name, in.Was, actionPath(a, "inputs", in.Name, "was"))
	}
}

func (c *checker) checkWas(owners map[string]string, name string, was []string, at path) {
	for _, old := range was {
		if owner, taken := owners[old]; taken {
			c.report(spec.RuleNameClash, at, "has %s, but earlier requests with that name already belong to %s; remove it", old, owner)
		}
		owners[old] = name
	}
}
