package check

import (
	"fmt"
	"slices"

	"disclosegen/guard/policy"
	"disclosegen/spec/reach"
)

// takeover is a call by someone who holds some factors, and launders the rest.
type takeover struct {
	policy *policy.Policy
	state  reach.State
	start  policy.Tier // held honestly
	held   policy.Tier // for a request
	steps  []string
	saved  []string // the kinds of record of which the caller's own is now on file
}

// then returns the takeover with one more step.
func (t takeover) then(format string, args ...any) takeover {
	t.steps = append(slices.Clip(t.steps), fmt.Sprintf(format, args...))
	return t
}

// saving is a way to put a stated value on file.
type saving struct {
	action *policy.Action
	input  *policy.Input
	role   string   // in which it is done, for someone else
	saves  []string // the input's record, and those of others that must be stated with it
}

func (s saving) savesAllOf(other saving) bool {
	return !slices.ContainsFunc(other.saves, func(record string) bool { return !slices.Contains(s.saves, record) })
}

func (t takeover) save(way saving) takeover {
	if way.action == nil {
		return t
	}
	t.saved = slices.Concat(t.saved, way.saves)
	return t.then("runs %s to put their own %s on file", way.action.Name, way.input.Record)
}

// position is what tells one takeover from another in a search.
type position struct {
	call, request policy.Tier
	role          string
}

func (t takeover) position() position { return position{t.state.Tier, t.held, t.state.Role} }

func (t takeover) passes(row *policy.Row) bool { return t.held >= row.Needs() }

// permits reports whether the runtime allows the action on the easiest inputs.
func (t takeover) permits(a *policy.Action) bool {
	e := policy.Evidence{Inputs: make([]policy.InputEvidence, len(a.Inputs)), When: make([]bool, len(a.When))}
	for i, in := range a.Inputs {
		switch {
		case in.Record == "":
			e.Inputs[i].Source = policy.SourcePlain
		case t.passes(in.Provenance.OnFile):
			e.Inputs[i] = policy.InputEvidence{Source: policy.SourceDated, Age: in.CoolingOff()}
		default:
			e.Inputs[i].Source = policy.SourceStated
		}
	}
	for i, w := range a.When {
		e.When[i] = w.Tier > t.held && t.unavoidable(a, w.Test)
	}
	return a.Decide(t.held, &e).Ruling == policy.Allow
}

// unavoidable reports whether a test holds whatever the caller asks, and whoever the customer is.
// It does for a record that they have just saved, and for a part of one that they must state.
func (t takeover) unavoidable(a *policy.Action, test policy.Test) bool {
	return policy.Scope{Policy: t.policy, Action: a}.Unavoidable(test, func(s policy.Subject) bool {
		return slices.Contains(t.saved, s.Changed) || s.HoldsIfStated() && !t.passes(a.Input(s.InputName()).Provenance.OnFile)
	})
}

// receive returns the takeover once it has passed a factor whose code went to a saved record.
func (t takeover) receive(f *policy.Factor) (_ takeover, possible bool) {
	if slices.ContainsFunc(f.Unless, func(c *policy.Condition) bool { return c.Test == nil || t.unavoidable(nil, c.Test) }) {
		return t, false
	}
	if t.state.Role != "" { // the record is the other person's, and so is the code
		t.state, _ = reach.Take(t.policy, reach.State{}, reach.Step{Move: reach.CallsFromOtherNumber})
		t.state, _ = reach.Take(t.policy, t.state, reach.Step{Move: reach.GivesIdentifier})
		t = t.then("calls again and gives that person's identifier")
		t.start, t.held = t.state.Tier, t.state.Tier
	}
	t.state, possible = reach.Take(t.policy, t.state, reach.Step{Move: reach.PassesFactor, Factor: f})
	possible, t.held = possible && t.held < f.Grants, f.Grants
	return t.then("receives %s at that %s and passes it, which grants %s", f.Name, f.SentTo.Record, t.policy.TierName(f.Grants)), possible
}

// mostDemanding returns the highest tier that the caller holds and some request
// for the action needs, and what marks that request. It is 0 if there is none.
func (t takeover) mostDemanding(a *policy.Action) (needs policy.Tier, how string) {
	if t.held < a.Tier {
		return 0, ""
	}
	needs = a.Tier
	consider := func(tier policy.Tier, marks string) {
		if needs < tier && tier <= t.held {
			needs, how = tier, marks
		}
	}
	for _, in := range a.Inputs {
		for _, row := range rowsOf(in) {
			consider(row.Tier, " with "+in.Name+" as "+row.key)
		}
	}
	for _, w := range a.When {
		consider(w.Tier, " past its when row "+w.Name)
	}
	return needs, how
}
