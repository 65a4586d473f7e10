package guard

import "slices"

// standing is what a call has earned. The functions in this file are pure, so
// the generator can search them for everything that a caller could reach.
type standing struct {
	Phase phase
	Tier  Tier
}

// phase values are stored, so their order is fixed.
type phase uint8

const (
	phaseClosed    phase = iota
	phaseAnonymous       // nobody in particular
	phaseAsking          // the number matched, and the question is unanswered
	phaseClaimed         // the caller gave an identifier, which earns nothing
	phaseConfirmed       // the caller said yes
	phaseProven          // the caller never said yes, but passed a factor or was signed in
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

// Closed reports whether the call has closed, which is for good.
func (s standing) Closed() bool { return s.Phase == phaseClosed }

// HasCustomer reports whether the call is tied to one customer, and may act for them.
func (s standing) HasCustomer() bool { return s.Phase == phaseConfirmed || s.Phase == phaseProven }

// MayIdentify reports whether the caller may still say who they are.
func (s standing) MayIdentify() bool { return s.Phase == phaseAnonymous || s.Phase == phaseClaimed }

// Start returns where a new call stands. With no name to ask about, a match
// changes nothing, so that known and unknown numbers sound alike.
func (p *policy) Start(matched bool) standing {
	if matched && p.CallerName != "" {
		return standing{Phase: phaseAsking}
	}
	return standing{Phase: phaseAnonymous}
}

// SignedIn returns where a call stands that the team's own code vouches for.
func (p *policy) SignedIn(tier Tier) standing {
	if tier == 0 || !p.hasTier(tier) {
		return standing{Phase: phaseClaimed}
	}
	return standing{Phase: phaseProven, Tier: tier}
}

// Answered returns where a call stands after an answer.
func (p *policy) Answered(s standing, answer Answer) standing {
	switch {
	case s.Closed(), answer == AnswerNo:
		return standing{}
	case answer == AnswerJointHolder && s.HasCustomer():
		return standing{} // one customer's facts are out, so there is no moving on to another's
	case answer == AnswerJointHolder:
		return standing{Phase: phaseAnonymous}
	case answer == AnswerYes && s.Phase == phaseAsking:
		return standing{Phase: phaseConfirmed, Tier: p.confirmationTier()}
	}
	return s
}

func (p *policy) confirmationTier() Tier {
	for i := range p.Stages {
		if p.Stages[i].On == onConfirmation {
			return p.Stages[i].Tier
		}
	}
	return 0
}

// Identified returns where a call stands after the caller gives an identifier.
func (*policy) Identified(s standing) standing {
	if s.MayIdentify() {
		s.Phase = phaseClaimed
	}
	return s
}

// MayTry reports whether the call may try a factor, and would gain by it.
func (p *policy) MayTry(s standing, f Factor) bool {
	if !p.hasFactor(f) {
		return false
	}
	if s.Phase != phaseClaimed && !s.HasCustomer() {
		return false
	}
	return s.Tier >= p.Factors[f].Needs && s.Tier < p.Factors[f].Grants
}

// Passed returns where a call stands after the right answer to a factor that it may try.
func (p *policy) Passed(s standing, f Factor) standing {
	if s.Phase == phaseClaimed {
		s.Phase = phaseProven
	}
	if !p.Factors[f].PerAction {
		s.Tier = max(s.Tier, p.Factors[f].Grants)
	}
	return s
}

// StageOf returns the last stage that a call has reached.
func (p *policy) StageOf(s standing) Stage {
	for i := len(p.Stages) - 1; i > 0; i-- {
		if p.Stages[i].reachedBy(s) {
			return Stage(i)
		}
	}
	return StageAlways
}

func (stage *policyStage) reachedBy(s standing) bool {
	switch {
	case stage.Tier > 0 && s.Tier >= stage.Tier:
		return true
	case stage.On == onLookup:
		return s.Phase == phaseAsking || s.Phase == phaseConfirmed
	default:
		return stage.On == onConfirmation && s.Phase == phaseConfirmed
	}
}

// tierFor returns the least tier that brings a stage with it.
func (p *policy) tierFor(stage Stage) Tier {
	for i := int(stage); i < len(p.Stages); i++ {
		if p.Stages[i].Tier > 0 {
			return p.Stages[i].Tier
		}
	}
	return never
}

// Toward returns the factors that a call may try next on its way to a tier, the
// one to ask first. A per-action factor counts only as the last step of a request.
func (p *policy) Toward(s standing, tier Tier, forRequest bool) []Factor {
	for tier > s.Tier {
		var ready []Factor
		lower := tier
		for f := Factor(1); p.hasFactor(f); f++ {
			factor := &p.Factors[f]
			if factor.Grants < tier || factor.PerAction && !forRequest {
				continue
			}
			lower = min(lower, factor.Needs)
			if p.MayTry(s, f) {
				ready = append(ready, f)
			}
		}
		if len(ready) > 0 || lower == tier {
			slices.SortStableFunc(ready, func(a, b Factor) int { return int(p.Factors[a].Grants - p.Factors[b].Grants) })
			return ready
		}
		tier, forRequest = lower, false
	}
	return nil
}
