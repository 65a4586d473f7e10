package check

import (
	"fmt"
	"slices"
	"time"

	"disclosegen/spec/reach"
	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/value"
)

// takeover is a call by someone who holds some factors, and launders the rest.
type takeover struct {
	state reach.State
	start policy.Tier // held honestly
	held  policy.Tier // for a request
	steps []string
	saved []string // the kinds of record of which the caller's own is now on file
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

// tiers is what tells one takeover from another in a search.
func (t takeover) tiers() [2]policy.Tier { return [2]policy.Tier{t.state.Tier, t.held} }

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
		e.When[i] = w.Test.Holds(t.unavoidable(a))
	}
	return a.Decide(t.held, &e).Ruling == policy.Allow
}

// unavoidable gives the facts that the caller cannot choose away: the records that
// they have just saved, and the least value of an input that must be given.
func (t takeover) unavoidable(a *policy.Action) policy.Facts {
	return func(s policy.Subject) (any, bool) {
		switch in := a.Input(s.Input); {
		case slices.Contains(t.saved, s.Changed):
			return time.Duration(0), true
		case in == nil || in.Optional || in.Min == "":
			return nil, true
		case in.Type == policy.TypeDate:
			return in.Type.Parse(in.Min), true
		default:
			return value.MustDecimal(in.Min), true
		}
	}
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
