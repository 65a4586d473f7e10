package spec

import (
	"fmt"
	"slices"
)

// takeover is a call by someone who holds some factors, and launders the rest.
type takeover struct {
	state State
	start *Tier // held honestly
	held  *Tier // for a request
	steps []string
	saved []*Record // the caller's own values, now on file
}

// then returns the takeover with one more step.
func (t takeover) then(format string, args ...any) takeover {
	t.steps = append(slices.Clip(t.steps), fmt.Sprintf(format, args...))
	return t
}

// saving is a way to put a stated value on file.
type saving struct {
	action *Action
	input  *Input
	saves  []*Record // the input's, and those of others that must be stated with it
}

func (s saving) savesAllOf(other saving) bool {
	return !slices.ContainsFunc(other.saves, func(r *Record) bool { return !slices.Contains(s.saves, r) })
}

func (t takeover) save(way saving) takeover {
	if way.action == nil {
		return t
	}
	t.saved = slices.Concat(t.saved, way.saves)
	return t.then("runs %s to put their own %s on file", way.action.Name, way.input.Record.Name)
}

func (t takeover) standing() [2]*Tier { return [2]*Tier{t.state.Tier, t.held} }

// permits reports whether the caller can run the action on some inputs, counting
// only the when rows that they cannot avoid.
func (t takeover) permits(a *Action) bool {
	return t.holds(a.Tier) &&
		!slices.ContainsFunc(a.Inputs, func(in *Input) bool { return in.Record != nil && !t.passes(in.OnFile) && !t.passes(in.Stated) }) &&
		!slices.ContainsFunc(a.When, func(w *When) bool { return !t.holds(w.Tier) && t.triggers(w) })
}

func (t takeover) holds(tier *Tier) bool { return !below(t.held, tier) }
func (t takeover) passes(row *Row) bool  { return row != nil && t.holds(row.Tier) }

func (t takeover) triggers(w *When) bool {
	if in := w.Input; in != nil {
		return !in.Optional && in.Min != "" && w.Above != "" && CompareLiterals(in.Min, w.Above) > 0
	}
	return slices.Contains(t.saved, w.Changed)
}

// mostDemanding returns the highest tier that the caller holds and some request
// for the action needs, and what marks that request.
func (t takeover) mostDemanding(a *Action) (needs *Tier, how string) {
	if !t.holds(a.Tier) {
		return nil, ""
	}
	needs = a.Tier
	consider := func(tier *Tier, marks string) {
		if below(needs, tier) && t.holds(tier) {
			needs, how = tier, marks
		}
	}
	for _, in := range a.Inputs {
		for _, row := range in.Rows() {
			consider(row.Tier, " with "+in.Name+" as "+row.Name)
		}
	}
	for _, w := range a.When {
		consider(w.Tier, " past its when row "+w.Name)
	}
	return needs, how
}
