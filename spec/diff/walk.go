package diff

import (
	"slices"

	"disclosegen/spec"
	"disclosegen/templates/guard/policy"
)

// pair is one call, and where it stands under each spec.
type pair struct {
	signedIn   string
	steps      []spec.Step
	more, less place
}

type place struct {
	spec.State
	held policy.Tier // for its next request, with what per-action factors have approved
}

// walk returns each pair of places that one call can reach: shortest first, and
// phone calls before signed-in ones.
//
// A step that earns nothing under more is not taken. It could only hold the
// caller back under less, and they would not take it there either.
func walk(more, less *side) []*pair {
	type key struct {
		more, less         policy.Standing
		moreHeld, lessHeld policy.Tier
	}
	var pairs []*pair
	seen := map[key]bool{}
	add := func(p *pair) {
		if k := (key{p.more.Standing, p.less.Standing, p.more.held, p.less.held}); !seen[k] {
			seen[k], pairs = true, append(pairs, p)
		}
	}
	steps, explored := more.search.Steps(), 0
	extend := func(from *pair) {
		for _, step := range steps {
			if next := from.take(more, less, step); next != nil {
				add(next)
			}
		}
	}
	explore := func() {
		for ; explored < len(pairs); explored++ {
			extend(pairs[explored])
		}
	}
	extend(&pair{})
	explore()
	// The team's code names a tier, so only a name in both specs means the same call.
	for _, tier := range more.Tiers[1:] {
		if rank := slices.Index(less.policy.Tiers, tier.Name); rank >= 0 {
			add(&pair{signedIn: tier.Name, more: more.signedIn(tier.Rank), less: less.signedIn(rank)})
		}
	}
	explore()
	return pairs
}

// take returns the pair after a step, or nil if the step earns nothing under more.
func (p *pair) take(more, less *side, step spec.Step) *pair {
	next := &pair{signedIn: p.signedIn, more: more.take(p.more, step), less: less.take(p.less, step)}
	if next.more.Standing == p.more.Standing && next.more.held == p.more.held {
		return nil
	}
	if step.Move == spec.CallsFromOwnNumber && more.NameField() == nil {
		return nil
	}
	next.steps = append(slices.Clip(p.steps), step)
	return next
}

// take returns the place after a step, which is the same if the step is refused.
func (s *side) take(from place, step spec.Step) place {
	state, possible := s.search.Take(from.State, step)
	if !possible {
		return from
	}
	return place{state, max(from.held, policy.Tier(state.RequestTier().Rank))}
}

func (s *side) signedIn(rank int) place {
	standing := s.policy.SignedIn(policy.Tier(rank))
	state := spec.State{
		Steps:    []spec.Step{{Move: spec.CallsFromOtherNumber}}, // so that the search takes it as begun
		Standing: standing, Tier: s.Tiers[rank], Stage: s.Always,
	}
	if stage := s.policy.StageOf(standing); stage != policy.Always {
		state.Stage = s.Stages[stage-1]
	}
	return place{state, standing.Tier}
}

// unreached is the rank of a stage that no call reaches.
const unreached = policy.Never

// earlier returns the shortest call that reaches one stage under more and falls
// short of another under less, or nil.
func (c *comparison) earlier(moreRank, lessRank int) *pair {
	ranks := [2]int{moreRank, lessRank}
	found, known := c.byStages[ranks]
	if !known {
		found = c.first(func(p *pair) bool { return p.more.Stage.Rank >= moreRank && p.less.Stage.Rank < lessRank })
		c.byStages[ranks] = found
	}
	return found
}

// reaching returns the shortest call that reaches a stage under more, or nil.
func (c *comparison) reaching(rank int) *pair { return c.earlier(rank, unreached) }

func (c *comparison) first(suits func(*pair) bool) *pair {
	if i := slices.IndexFunc(c.pairs, suits); i >= 0 {
		return c.pairs[i]
	}
	return nil
}
