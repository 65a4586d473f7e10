package audit

import (
	"strings"

	"disclosegen/guard/policy"
	"disclosegen/spec"
)

// rulebook is a spec, with its tiers and texts by the places that the log names.
type rulebook struct {
	policy *policy.Policy
	tiers  map[string]policy.Tier // Such as "actions.pay.when.large".
	texts  map[string]string      // Such as "script.greet".
}

func newRulebook(p *policy.Policy) *rulebook {
	b := &rulebook{p, map[string]policy.Tier{}, map[string]string{}}
	spec.Walk(p, func(e spec.Entry) {
		switch {
		case e.Kind == spec.Prose:
			b.texts[strings.Join(e.Path, ".")] = e.Value
		case e.Kind == spec.Reference && e.Key == "tier":
			tier, known := p.TierNamed(e.Value)
			if !known {
				tier = policy.Never
			}
			b.tiers[strings.Join(e.Owner, ".")] = tier
		}
	})
	return b
}
