package review

import (
	"cmp"
	"slices"
	"strconv"

	"disclosegen/spec"
)

// caller is a kind of caller, and the most that the search finds for them.
type caller struct {
	number  int
	base    *caller        // a weaker caller, who gets nothing that this one does not
	factors []*spec.Factor // that they pass, in order
	// anyPhone means that they can pass their factors without the customer's number.
	anyPhone bool

	stage *spec.Stage
	standing
}

type callers struct {
	stranger, honest, liar *caller
	knowing                []*caller // one for each factor that can be tried, weakest first
}

func (c callers) all() []*caller {
	return append([]*caller{c.stranger, c.honest, c.liar}, c.knowing...)
}

func (c callers) passing(f *spec.Factor) *caller {
	for _, k := range c.knowing {
		if k.factor() == f {
			return k
		}
	}
	return nil
}

func (c *caller) factor() *spec.Factor { return c.factors[len(c.factors)-1] }

func (c *caller) label() text { return plain(strconv.Itoa(c.number)) }

// able allows the steps of a caller who can pass these factors, and lacks these moves.
func able(factors []*spec.Factor, lacks ...spec.Move) func(spec.Step) bool {
	return func(step spec.Step) bool {
		return !slices.Contains(lacks, step.Move) && (step.Factor == nil || slices.Contains(factors, step.Factor))
	}
}

func findCallers(s *spec.Spec, search spec.Search) callers {
	number := 0
	find := func(base *caller, factors []*spec.Factor, lacks ...spec.Move) *caller {
		number++
		c := &caller{number: number, base: base, factors: factors, stage: s.Always}
		for _, state := range search.Reach(able(factors, lacks...)) {
			if state.Stage.Rank > c.stage.Rank {
				c.stage = state.Stage
			}
			held := standingOf(state)
			c.tier, c.tied = max(c.tier, held.tier), c.tied || held.tied
		}
		return c
	}
	var found callers
	found.stranger = find(nil, nil, spec.CallsFromOwnNumber)
	found.honest = find(found.stranger, nil, spec.SaysYes)
	found.liar = find(found.honest, nil)

	byTier := slices.SortedStableFunc(slices.Values(s.Factors), func(a, b *spec.Factor) int {
		return cmp.Compare(a.Grants.Rank, b.Grants.Rank)
	})
	for _, f := range byTier {
		helpers := slices.DeleteFunc(slices.Clone(byTier), func(other *spec.Factor) bool {
			return other != f && (other.PerAction || other.Grants.Rank >= f.Grants.Rank)
		})
		factors := factorsUpTo(f, search.Reach(able(helpers)))
		if factors == nil {
			continue
		}
		base := found.liar
		if len(factors) > 1 {
			base = found.passing(factors[len(factors)-2])
		}
		c := find(base, factors)
		c.anyPhone = factorsUpTo(f, search.Reach(able(factors, spec.CallsFromOwnNumber))) != nil
		found.knowing = append(found.knowing, c)
	}
	return found
}

// factorsUpTo returns the factors in the shortest call that ends by passing f.
func factorsUpTo(f *spec.Factor, states []spec.State) []*spec.Factor {
	i := slices.IndexFunc(states, func(s spec.State) bool { return lastStep(s).Factor == f })
	if i < 0 {
		return nil
	}
	var factors []*spec.Factor
	for _, step := range states[i].Steps {
		if step.Factor != nil {
			factors = append(factors, step.Factor)
		}
	}
	return factors
}
