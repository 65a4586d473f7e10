package spec

import (
	"slices"

	"disclosegen/templates/guard/policy"
)

// Move is something that a caller does.
type Move uint8

// The moves that can earn something. A "no" only closes the call.
const (
	CallsFromOwnNumber Move = iota + 1
	CallsFromOtherNumber
	SaysYes
	SaysJointHolder
	GivesIdentifier
	PassesFactor
)

// Step is one move in a call.
type Step struct {
	Move   Move
	Factor *Factor // with PassesFactor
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
	}
	return "passes " + s.Factor.Name
}

// State is somewhere that a call can get to.
type State struct {
	Steps []Step // a shortest call that gets here
	Stage *Stage
	Tier  *Tier
	// Approved is the per-action factor passed in the last step, or nil. Such a
	// state lasts for one request.
	Approved *Factor
	Standing policy.Standing
}

// RequestTier returns the tier that the state holds for its next request.
func (s State) RequestTier() *Tier {
	if s.Approved != nil {
		return s.Approved.Grants
	}
	return s.Tier
}

// Search explores calls by the runtime's own decisions.
type Search struct {
	spec   *Spec
	policy *policy.Policy
}

// Search returns a search over the spec's calls. It needs only the tiers, stages,
// factors and fields, so rules can use it before the rest is known to be sound.
func (s *Spec) Search() Search { return Search{s, s.callPolicy()} }

// Reach returns every state that some caller can get to, shortest calls first.
func (s *Spec) Reach() []State { return s.Search().Reach(func(Step) bool { return true }) }

// Reach returns every state that a caller who takes only the allowed steps can
// get to, shortest calls first.
func (search Search) Reach(allowed func(Step) bool) []State {
	type place struct {
		policy.Standing
		approved *Factor
	}
	seen := map[place]bool{}
	queue := []State{{}}
	for i := 0; i < len(queue); i++ {
		for _, step := range search.Steps() {
			next, possible := search.Take(queue[i], step)
			if at := (place{next.Standing, next.Approved}); possible && !seen[at] && allowed(step) {
				seen[at] = true
				queue = append(queue, next)
			}
		}
	}
	return queue[1:]
}

// Steps returns all the steps that there are.
func (search Search) Steps() []Step {
	steps := []Step{
		{Move: CallsFromOtherNumber}, {Move: CallsFromOwnNumber},
		{Move: SaysYes}, {Move: SaysJointHolder}, {Move: GivesIdentifier},
	}
	for _, f := range search.spec.Factors {
		steps = append(steps, Step{PassesFactor, f})
	}
	return steps
}

// Take returns the state after a step, and whether the runtime lets the call take
// it and stay open. The zero State is before the call. A step's factor goes by
// name, so that a call found in one spec can be tried on another.
func (search Search) Take(from State, step Step) (State, bool) {
	p, next := search.policy, State{Standing: from.Standing}
	if dials := step.Move == CallsFromOwnNumber || step.Move == CallsFromOtherNumber; dials != (len(from.Steps) == 0) {
		return State{}, false
	}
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
		i := slices.IndexFunc(search.spec.Factors, func(f *Factor) bool { return f.Name == step.Factor.Name })
		if i < 0 || !from.Standing.MayTry(p.Factors[i]) {
			return State{}, false
		}
		step.Factor, next.Standing = search.spec.Factors[i], from.Standing.Passed(p.Factors[i])
		if step.Factor.PerAction {
			next.Approved = step.Factor
		}
	}
	if next.Standing.Closed() {
		return State{}, false
	}
	next.Steps = append(slices.Clip(from.Steps), step)
	next.Stage, next.Tier = search.spec.Always, search.spec.Tiers[next.Standing.Tier]
	if rank := p.StageOf(next.Standing); rank != policy.Always {
		next.Stage = search.spec.Stages[rank-1]
	}
	return next, true
}
