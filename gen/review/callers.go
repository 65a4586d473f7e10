package review

import (
	"cmp"
	"slices"
	"strconv"

	"disclosegen/spec/reach"
	"disclosegen/templates/guard/policy"
)

// caller is a kind of caller, and the most that the search finds for them.
type caller struct {
	number  int
	base    *caller          // a weaker caller, who gets nothing that this one does not
	factors []*policy.Factor // that they pass, in order
	// anyPhone means that they can pass their factors without the customer's number.
	anyPhone bool

	stage policy.StageID
	access
}

type callers struct {
	stranger, honest, liar *caller
	knowing                []*caller // one for each factor that can be tried, weakest first
}

func (c callers) all() []*caller {
	return append([]*caller{c.stranger, c.honest, c.liar}, c.knowing...)
}

func (c callers) passing(f *policy.Factor) *caller {
	for _, k := range c.knowing {
		if k.factor() == f {
			return k
		}
	}
	return nil
}

func (c *caller) factor() *policy.Factor { return c.factors[len(c.factors)-1] }

func (c *caller) label() text { return plain(strconv.Itoa(c.number)) }

// ableTo allows the steps of a caller who can pass these factors, and lacks these moves.
func ableTo(factors []*policy.Factor, lacks ...reach.Move) func(reach.Step) bool {
	return func(step reach.Step) bool {
		return !slices.Contains(lacks, step.Move) && (step.Factor == nil || slices.Contains(factors, step.Factor))
	}
}

func findCallers(p *policy.Policy) callers {
	number := 0
	find := func(base *caller, factors []*policy.Factor, lacks ...reach.Move) *caller {
		number++
		c := &caller{number: number, base: base, factors: factors}
		for _, state := range reach.Using(p, ableTo(factors, lacks...)) {
			c.stage = max(c.stage, state.Stage)
			held := accessOf(state)
			c.tier, c.hasCustomer = max(c.tier, held.tier), c.hasCustomer || held.hasCustomer
		}
		return c
	}
	var found callers
	found.stranger = find(nil, nil, reach.CallsFromOwnNumber)
	found.honest = find(found.stranger, nil, reach.SaysYes)
	found.liar = find(found.honest, nil)

	byTier := slices.SortedStableFunc(slices.Values(p.Factors), func(a, b *policy.Factor) int {
		return cmp.Compare(a.Grants, b.Grants)
	})
	for _, f := range byTier {
		helpers := slices.DeleteFunc(slices.Clone(byTier), func(other *policy.Factor) bool {
			return other != f && (other.PerAction || other.Grants >= f.Grants)
		})
		factors := factorsUpTo(f, reach.Using(p, ableTo(helpers)))
		if factors == nil {
			continue
		}
		base := found.liar
		if len(factors) > 1 {
			base = found.passing(factors[len(factors)-2])
		}
		c := find(base, factors)
		c.anyPhone = factorsUpTo(f, reach.Using(p, ableTo(factors, reach.CallsFromOwnNumber))) != nil
		found.knowing = append(found.knowing, c)
	}
	return found
}

// factorsUpTo returns the factors in the shortest call that ends by passing f.
func factorsUpTo(f *policy.Factor, states []reach.State) []*policy.Factor {
	i := slices.IndexFunc(states, func(s reach.State) bool { return lastStep(s).Factor == f })
	if i < 0 {
		return nil
	}
	var factors []*policy.Factor
	for _, step := range states[i].Steps {
		if step.Factor != nil {
			factors = append(factors, step.Factor)
		}
	}
	return factors
}
