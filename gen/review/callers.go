package review

import (
	"cmp"
	"slices"

	"disclosegen/guard/policy"
	"disclosegen/spec/reach"
)

// caller is a kind of caller, in a state that has the most of all that the search finds for them.
type caller struct {
	reach.State
	number int
	base   *caller // an earlier one, who gets nothing that this one does not

	factors []*policy.Factor // that they pass, in order
	// anyPhone means that they can pass their factors without the customer's number.
	anyPhone bool
	self     *caller // who this is, before they act for someone else
}

type callers struct {
	all          []*caller
	stranger     *caller
	honest, liar *caller   // nil if there is no name question
	informed     *caller   // nil unless the identifier grants a tier
	knowing      []*caller // one for each factor that can be tried, weakest first
}

func (c *caller) factor() *policy.Factor { return c.factors[len(c.factors)-1] }

// covers reports whether c gets all that another caller does.
func (c *caller) covers(other *caller) bool {
	return c.Role == other.Role && c.Stage >= other.Stage && c.Tier >= other.Tier &&
		(c.HasCustomer() || !other.HasCustomer()) && (c.Verified || !other.Verified)
}

// ableTo allows the steps of a caller who can pass these factors, and lacks these moves.
func ableTo(factors []*policy.Factor, lacks ...reach.Move) func(reach.Step) bool {
	return func(step reach.Step) bool {
		return !slices.Contains(lacks, step.Move) && (step.Factor == nil || slices.Contains(factors, step.Factor))
	}
}

// add numbers a caller, and bases them on the first of the strongest that they cover.
func (found *callers) add(c *caller) *caller {
	for _, other := range found.all {
		if c.covers(other) && (c.base == nil || other.covers(c.base) && !c.base.covers(other)) {
			c.base = other
		}
	}
	found.all = append(found.all, c)
	c.number = len(found.all)
	return c
}

func findCallers(p *policy.Policy) (found callers) {
	find := func(factors []*policy.Factor, lacks ...reach.Move) *caller {
		c := &caller{factors: factors}
		for _, s := range reach.Using(p, ableTo(factors, lacks...)) {
			c.Stage, c.Tier, c.Verified = max(c.Stage, s.Stage), max(c.Tier, s.RequestTier()), c.Verified || s.Verified
			if !c.HasCustomer() {
				c.Phase = s.Phase
			}
		}
		return found.add(c)
	}
	var unknown []reach.Move // an identifier that earns nothing is taken to be known to all
	if p.Identifier.Grants > 0 {
		unknown = []reach.Move{reach.GivesIdentifier}
	}
	found.stranger = find(nil, append(unknown, reach.CallsFromOwnNumber)...)
	if p.NameField() != nil {
		found.honest, found.liar = find(nil, append(unknown, reach.SaysYes)...), find(nil, unknown...)
	}
	if unknown != nil {
		found.informed = find(nil, reach.CallsFromOwnNumber)
	}

	byTier := slices.SortedStableFunc(slices.Values(p.Factors), func(a, b *policy.Factor) int { return cmp.Compare(a.Grants, b.Grants) })
	for _, f := range byTier {
		helpers := slices.DeleteFunc(slices.Clone(byTier), func(other *policy.Factor) bool {
			return other != f && (other.PerAction || other.Grants >= f.Grants)
		})
		if factors := factorsUpTo(f, reach.Using(p, ableTo(helpers))); factors != nil {
			c := find(factors)
			c.anyPhone = factorsUpTo(f, reach.Using(p, ableTo(factors, reach.CallsFromOwnNumber))) != nil
			found.knowing = append(found.knowing, c)
		}
	}
	for _, role := range p.Roles {
		for _, self := range found.knowing {
			if acting := *self; !self.base.covers(self) {
				acting.Role, acting.base, acting.self = role.Name, nil, self
				found.add(&acting)
			}
		}
	}
	return found
}

// factorsUpTo returns the factors in the shortest call that ends by passing f.
func factorsUpTo(f *policy.Factor, states []reach.State) (factors []*policy.Factor) {
	if i := slices.IndexFunc(states, func(s reach.State) bool { return s.Steps[len(s.Steps)-1].Factor == f }); i >= 0 {
		for _, step := range states[i].Steps {
			if step.Factor != nil {
				factors = append(factors, step.Factor)
			}
		}
	}
	return factors
}
