package policy

import "slices"

// Standing is what a call has earned. The zero Standing is a closed call's.
type Standing struct {
	Phase Phase
	Tier  Tier
}

// Phase is how a call is tied to a customer. The values are stored, so their order is fixed.
type Phase uint8

// The phases.
const (
	Closed    Phase = iota
	Anonymous       // nobody in particular
	Asking          // the number matched, and the name question is unanswered
	Claimed         // the caller gave an identifier, which earns nothing
	Confirmed       // the caller said yes
	Proven          // the caller never said yes, but passed a factor or was signed in
)

// Answer is the caller's reply to "Am I talking to ...?".
type Answer string

// The answers. Any other counts as AnswerUnclear.
const (
	AnswerYes         Answer = "yes"
	AnswerNo          Answer = "no"
	AnswerUnclear     Answer = "unclear"
	AnswerJointHolder Answer = "joint_holder"
)

// Known returns the answer if it is one of the four, and else AnswerUnclear.
func (a Answer) Known() Answer {
	if a == AnswerYes || a == AnswerNo || a == AnswerJointHolder {
		return a
	}
	return AnswerUnclear
}

// Closed reports whether the call has closed, which is for good.
func (s Standing) Closed() bool { return s.Phase == Closed }

// HasCustomer reports whether the call is tied to one customer, and may act for them.
func (s Standing) HasCustomer() bool { return s.Phase == Confirmed || s.Phase == Proven }

// MayIdentify reports whether the caller may still say who they are.
func (s Standing) MayIdentify() bool { return s.Phase == Anonymous || s.Phase == Claimed }

// Start returns where a new call stands. With no name to ask about, a match
// changes nothing, so that known and unknown numbers sound alike.
func (p *Policy) Start(matched bool) Standing {
	if matched && p.NameField() != nil {
		return Standing{Phase: Asking}
	}
	return Standing{Phase: Anonymous}
}

// SignedIn returns where a call stands that the team's own code vouches for.
func (p *Policy) SignedIn(tier Tier) Standing {
	if tier == 0 || !p.HasTier(tier) {
		return Standing{Phase: Claimed}
	}
	return Standing{Phase: Proven, Tier: tier}
}

// Answered returns where a call stands after an answer.
func (p *Policy) Answered(s Standing, answer Answer) Standing {
	switch {
	case s.Closed(), answer == AnswerNo:
		return Standing{}
	case answer == AnswerJointHolder && s.HasCustomer():
		return Standing{} // one customer's facts are out, so there is no moving on to another's
	case answer == AnswerJointHolder:
		return Standing{Phase: Anonymous}
	case answer == AnswerYes && s.Phase == Asking:
		return Standing{Phase: Confirmed, Tier: p.confirmationTier()}
	}
	return s
}

func (p *Policy) confirmationTier() Tier {
	if stage := find(p.Stages, func(s *Stage) bool { return s.On == OnConfirmation }); stage != nil {
		return stage.Tier
	}
	return 0
}

// GainsByIdentifier reports whether giving the identifier could raise the call.
func (p *Policy) GainsByIdentifier(s Standing) bool {
	return s.Tier < p.Identifier.Grants && (s.MayIdentify() || s.HasCustomer())
}

// Identified returns where a call stands after the caller gives an identifier. If that
// grants a tier it must have found the customer; otherwise it need not have.
func (p *Policy) Identified(s Standing) Standing {
	switch {
	case p.GainsByIdentifier(s) && s.HasCustomer():
		s.Tier = p.Identifier.Grants
	case p.GainsByIdentifier(s):
		s = Standing{Proven, p.Identifier.Grants}
	case s.MayIdentify():
		s.Phase = Claimed
	}
	return s
}

// MayTry reports whether the call may try a factor, and would gain by it.
func (s Standing) MayTry(f *Factor) bool {
	return f != nil && (s.Phase == Claimed || s.HasCustomer()) && s.Tier >= f.Needs && s.Tier < f.Grants
}

// Passed returns where a call stands after the right answer to a factor that it may try.
func (s Standing) Passed(f *Factor) Standing {
	if s.Phase == Claimed {
		s.Phase = Proven
	}
	if !f.PerAction {
		s.Tier = max(s.Tier, f.Grants)
	}
	return s
}

// StageOf returns the last stage that a call has reached.
func (p *Policy) StageOf(s Standing) StageID {
	for i := len(p.Stages) - 1; i > 0; i-- {
		if p.Stages[i].reachedBy(s) {
			return StageID(i)
		}
	}
	return Always
}

func (stage *Stage) reachedBy(s Standing) bool {
	switch {
	case stage.Tier > 0 && s.Tier >= stage.Tier:
		return true
	case stage.On == OnLookup:
		return s.Phase == Asking || s.Phase == Confirmed
	default:
		return stage.On == OnConfirmation && s.Phase == Confirmed
	}
}

// TierFor returns the least tier that brings a stage with it.
func (p *Policy) TierFor(stage StageID) Tier {
	for i := int(stage); i < len(p.Stages); i++ {
		if p.Stages[i].Tier > 0 {
			return p.Stages[i].Tier
		}
	}
	return Never
}

// FirstVerifiedTier returns the least tier that only a factor can give.
func (p *Policy) FirstVerifiedTier() Tier { return max(p.confirmationTier(), p.Identifier.Grants) + 1 }

// LastingTierFor returns the tier itself or, if only a per-action factor grants that much,
// the tier that a call must hold to try it.
func (p *Policy) LastingTierFor(tier Tier) Tier {
	least := tier
	if p.Identifier.Grants >= tier {
		return tier
	}
	for _, f := range p.Factors {
		if f.Grants >= tier && !f.PerAction {
			return tier
		} else if f.Grants >= tier && tier > p.confirmationTier() {
			least = min(least, f.Needs)
		}
	}
	return least
}

// Toward returns the factors that a call may try next on its way to a tier, the
// one to ask first. A per-action factor counts only as the last step of a request.
func (p *Policy) Toward(s Standing, tier Tier, forRequest bool) []*Factor {
	for tier > s.Tier {
		var ready []*Factor
		lower := tier
		for _, f := range p.Factors {
			if f.Grants < tier || f.PerAction && !forRequest {
				continue
			}
			lower = min(lower, f.Needs)
			if s.MayTry(f) {
				ready = append(ready, f)
			}
		}
		if len(ready) > 0 || lower == tier {
			slices.SortStableFunc(ready, func(a, b *Factor) int { return int(a.Grants - b.Grants) })
			return ready
		}
		tier, forRequest = lower, false
	}
	return nil
}
