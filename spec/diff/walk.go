package diff

import (
	"slices"

	"disclosegen/guard/policy"
	"disclosegen/spec/reach"
)

// pair is one call, and where it stands under each spec.
type pair struct {
	signedIn   string
	steps      []reach.Step
	more, less place
}

type place struct {
	reach.State
	held policy.Tier // The tier for the call's next request, which a per-action factor can raise.
}

// walk returns each pair of places that one call can reach: shortest first, and
// phone calls before signed-in ones.
//
// A step that gains nothing under more is not taken. It could only hold the
// caller back under less, and they would not take it there either.
func walk(more, less *policy.Policy) []*pair {
	type key struct {
		policy.Standing
		held     policy.Tier
		verified bool
		role     string
	}
	keyOf := func(at place) key { return key{at.Standing, at.held, at.Verified, at.Role} }
	var pairs []*pair
	seen := map[[2]key]bool{}
	add := func(p *pair) {
		if k := ([2]key{keyOf(p.more), keyOf(p.less)}); !seen[k] {
			seen[k], pairs = true, append(pairs, p)
		}
	}
	steps, explored := append(reach.Steps(more), reach.RoleSteps(more)...), 0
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
	for i, name := range more.Tiers[1:] {
		if tier, known := less.TierNamed(name); known {
			add(&pair{signedIn: name, more: signedIn(more, policy.Tier(i+1)), less: signedIn(less, tier)})
		}
	}
	explore()
	return pairs
}

// take returns the pair after a step, or nil if the step gains nothing under more.
func (p *pair) take(more, less *policy.Policy, step reach.Step) *pair {
	next := &pair{signedIn: p.signedIn, more: p.more.take(more, step), less: p.less.take(less, step)}
	if next.more.Standing == p.more.Standing && next.more.held == p.more.held && next.more.Role == p.more.Role {
		return nil
	}
	if step.Move == reach.CallsFromOwnNumber && more.NameField() == nil {
		return nil
	}
	next.steps = append(slices.Clip(p.steps), step)
	return next
}

// take returns the place after a step, which is the same if the step is refused.
func (at place) take(p *policy.Policy, step reach.Step) place {
	state, possible := reach.Take(p, at.State, step)
	if !possible {
		return at
	}
	if step.Move == reach.ActsFor {
		at.held = 0 // an approval is for one person's request
	}
	return place{state, max(at.held, state.RequestTier())}
}

func (at place) mayAsk(p *policy.Policy, a *policy.Action) bool {
	return at.held >= a.Tier && at.MayAsk(p, a)
}

// actsOnAccount reports whether an action would be done for a customer. A protective
// one is for whoever the number or the identifier points to.
func (at place) actsOnAccount(a *policy.Action) bool {
	return at.HasCustomer() || a.Protective && at.Phase != policy.Anonymous
}

func signedIn(p *policy.Policy, tier policy.Tier) place {
	standing := p.SignedIn(tier)
	return place{reach.State{Standing: standing, Stage: p.StageOf(standing), Verified: tier >= p.FirstVerifiedTier()}, standing.Tier}
}

// stageGap is a stage that a call reaches under more, and one that it falls short of under less.
type stageGap struct {
	more, less policy.StageID
	role       string // It is empty unless the caller acts for someone else.
}

// earlier returns the shortest call that reaches one stage under more and falls
// short of another under less, or nil.
func (c *comparison) earlier(moreStage, lessStage policy.StageID) *pair {
	return c.across(stageGap{more: moreStage, less: lessStage})
}

func (c *comparison) across(gap stageGap) *pair {
	found, known := c.byStages[gap]
	if !known {
		found = c.first(func(p *pair) bool {
			return p.more.Role == gap.role && p.more.Stage >= gap.more && (p.less.Role != gap.role || p.less.Stage < gap.less)
		})
		c.byStages[gap] = found
	}
	return found
}

// reaching returns the shortest call that reaches a stage under more, or nil.
func (c *comparison) reaching(stage policy.StageID) *pair { return c.earlier(stage, policy.Never) }

func (c *comparison) first(suits func(*pair) bool) *pair {
	if i := slices.IndexFunc(c.pairs, suits); i >= 0 {
		return c.pairs[i]
	}
	return nil
}
