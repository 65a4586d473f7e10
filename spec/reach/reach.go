// Package reach searches for all that a caller can get to, by the runtime's own
// decisions. It takes the customer to be one for whom no unless holds.
package reach

import (
	"cmp"
	"slices"

	"disclosegen/guard/policy"
)

// Move is something that a caller does.
type Move uint8

// The moves that can take a call further. A "no" only closes the call.
const (
	CallsFromOwnNumber Move = iota + 1
	CallsFromOtherNumber
	SaysYes
	SaysJointHolder
	GivesIdentifier
	PassesFactor
	ActsFor
)

// Step is one move in a call.
type Step struct {
	Move   Move
	Factor *policy.Factor // with PassesFactor
	Role   string         // with ActsFor
}

// String tells the step in the third person, such as "says yes".
func (s Step) String() string {
	switch s.Move {
	case CallsFromOwnNumber:
		return "calls from the customer's number"
	case CallsFromOtherNumber:
		return "calls from any number"
	case SaysYes:
		return "says yes"
	case SaysJointHolder:
		return "claims to be a joint holder"
	case GivesIdentifier:
		return "gives the customer's identifier"
	case ActsFor:
		return "acts for someone as their " + s.Role
	}
	return "passes " + s.Factor.Name
}

// State is somewhere that a call can get to. The zero State is before the call.
type State struct {
	policy.Standing
	Stage policy.StageID
	Steps []Step // a shortest call that gets here
	// Approved is the per-action factor passed in the last step, or nil. Such a
	// state lasts for one request.
	Approved *policy.Factor
	// Verified is set once a factor is passed. An identifier that grants a tier is not one.
	Verified bool
	Role     string // empty while the caller acts for nobody else
}

// Holds reports whether the state's role is one of these.
func (s State) Holds(roles policy.Roles) bool { return roles.Allow(cmp.Or(s.Role, policy.Self)) }

// Blind reports whether the caller would be told nothing of what came of an action.
func (s State) Blind(a *policy.Action) bool { return a.Protective && !s.Verified }

// MayAsk reports whether the state's role may use an action and its records, whatever its tier.
func (s State) MayAsk(p *policy.Policy, a *policy.Action) bool {
	return s.Holds(a.Roles) && !slices.ContainsFunc(a.Inputs, func(in *policy.Input) bool {
		return in.Record != "" && !s.Holds(p.Record(in.Record).Roles)
	})
}

// InRoles returns the states in which the caller has gone on to act for someone else.
func (s State) InRoles(p *policy.Policy) (states []State) {
	for _, step := range RoleSteps(p) {
		if next, possible := Take(p, s, step); possible {
			states = append(states, next)
		}
	}
	return states
}

// RequestTier returns the tier that the state holds for its next request.
func (s State) RequestTier() policy.Tier {
	if s.Approved != nil {
		return s.Approved.Grants
	}
	return s.Tier
}

// All returns every state that some caller can get to as themself, shortest calls first.
func All(p *policy.Policy) []State { return Using(p, func(Step) bool { return true }) }

// Using is All for a caller who takes only the allowed steps.
func Using(p *policy.Policy, allowed func(Step) bool) []State {
	type key struct {
		policy.Standing
		approved *policy.Factor
		verified bool
	}
	steps, seen := Steps(p), map[key]bool{}
	queue := []State{{}}
	for i := 0; i < len(queue); i++ {
		for _, step := range steps {
			next, possible := Take(p, queue[i], step)
			if at := (key{next.Standing, next.Approved, next.Verified}); possible && !seen[at] && allowed(step) {
				seen[at] = true
				queue = append(queue, next)
			}
		}
	}
	return queue[1:]
}

// Steps returns all the steps of a caller who acts for nobody else.
func Steps(p *policy.Policy) []Step {
	steps := []Step{
		{Move: CallsFromOtherNumber}, {Move: CallsFromOwnNumber},
		{Move: SaysYes}, {Move: SaysJointHolder}, {Move: GivesIdentifier},
	}
	for _, f := range p.Factors {
		steps = append(steps, Step{Move: PassesFactor, Factor: f})
	}
	return steps
}

// RoleSteps returns a step for each role.
func RoleSteps(p *policy.Policy) (steps []Step) {
	for _, role := range p.Roles {
		steps = append(steps, Step{Move: ActsFor, Role: role.Name})
	}
	return steps
}

// Take returns the state after a step, and whether the runtime lets the call take
// it and stay open. A step's factor goes by name, so that a call found in one
// policy can be tried on another.
func Take(p *policy.Policy, from State, step Step) (State, bool) {
	if dials := step.Move == CallsFromOwnNumber || step.Move == CallsFromOtherNumber; dials != from.Closed() {
		return State{}, false
	}
	next := State{Verified: from.Verified, Role: from.Role}
	switch step.Move {
	case CallsFromOwnNumber, CallsFromOtherNumber:
		next.Standing = p.Start(step.Move == CallsFromOwnNumber)
	case SaysYes:
		next.Standing = p.Answered(from.Standing, policy.AnswerYes)
	case SaysJointHolder:
		next.Standing = p.Answered(from.Standing, policy.AnswerJointHolder)
	case GivesIdentifier:
		next.Standing = p.Identified(from.Standing)
	case PassesFactor:
		step.Factor = p.Factor(step.Factor.Name)
		if !from.MayTry(step.Factor) {
			return State{}, false
		}
		if step.Factor.PerAction && len(p.Actions) == 0 {
			return State{}, false // There is no request for it to approve.
		}
		next.Standing, next.Verified = from.Passed(step.Factor), true
		if step.Factor.PerAction {
			next.Approved = step.Factor
		}
	case ActsFor:
		if from.Verified && from.Role == "" && slices.Contains(RoleSteps(p), step) {
			next.Standing, next.Role = from.Standing, step.Role
		}
	}
	if next.Closed() {
		return State{}, false
	}
	next.Stage, next.Steps = p.StageOf(next.Standing), append(slices.Clip(from.Steps), step)
	return next, true
}
