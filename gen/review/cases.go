package review

import (
	"slices"
	"time"

	"disclosegen/spec"
	"disclosegen/templates/guard/policy"
)

// action is an action with the circumstances in which it can be asked for. The
// strictest rule decides a request, so each circumstance is tried on its own,
// with all else at its easiest.
type action struct {
	*spec.Action
	rules *policy.Action

	circumstances []circumstance
	easiest       policy.Evidence // for a call that is tied to a customer
	untied        policy.Evidence // for one that is not
}

// circumstance is one provenance of an input, or one when row that applies.
type circumstance struct {
	index      int // of the input
	input      *spec.Input
	provenance provenance
	when       *spec.When
	applies    []int // the when rows that it brings with it
}

// provenance is where a record input comes from.
type provenance uint8

const (
	onFile provenance = iota // for long enough
	recent
	undated
	stated
)

// standing is all that an action's decision takes from a call.
type standing struct {
	tier policy.Tier
	tied bool // to a customer; otherwise nothing is on file
}

func standingOf(s spec.State) standing {
	return standing{policy.Tier(s.RequestTier().Rank), s.Standing.HasCustomer()}
}

// best is above every tier, so it shows what a circumstance needs.
var best = standing{policy.Never - 1, true}

func newAction(rules *policy.Action, source *spec.Action) *action {
	a := &action{Action: source, rules: rules}
	for i, in := range a.Inputs {
		for _, p := range provenancesOf(in) {
			a.circumstances = append(a.circumstances, circumstance{index: i, input: in, provenance: p})
		}
	}
	for _, w := range a.When {
		a.circumstances = append(a.circumstances, circumstance{when: w})
	}
	for i := range a.circumstances {
		c := &a.circumstances[i]
		for row, w := range a.When {
			if c.implies(w) {
				c.applies = append(c.applies, row)
			}
		}
	}
	a.easiest, a.untied = a.easiestEvidence(true), a.easiestEvidence(false)
	return a
}

func provenancesOf(in *spec.Input) []provenance {
	switch {
	case in.Record == nil:
		return nil
	case coolingOff(in) > 0:
		return []provenance{onFile, recent, undated, stated}
	}
	return []provenance{onFile, stated}
}

func coolingOff(in *spec.Input) time.Duration {
	if in.OnFile == nil {
		return 0
	}
	return in.OnFile.CoolingOff
}

func (p provenance) evidence(in *spec.Input) policy.InputEvidence {
	return [...]policy.InputEvidence{
		onFile:  {Source: policy.SourceDated, Age: coolingOff(in)},
		recent:  {Source: policy.SourceDated},
		undated: {Source: policy.SourceUndated},
		stated:  {Source: policy.SourceStated},
	}[p]
}

func (a *action) easiestEvidence(tied bool) policy.Evidence {
	e := policy.Evidence{Inputs: make([]policy.InputEvidence, len(a.Inputs)), When: make([]bool, len(a.When))}
	for i, in := range a.Inputs {
		switch {
		case in.Record == nil:
			e.Inputs[i].Source = policy.SourcePlain
		case tied && in.OnFile != nil: // no other row may need less
			e.Inputs[i] = onFile.evidence(in)
		default:
			e.Inputs[i] = stated.evidence(in)
		}
	}
	for i, w := range a.When {
		unreadable := !tied && w.Field != nil && !w.Field.IsFact()
		unavoidable := w.Input != nil && !w.Input.Optional && w.Input.Min != "" && !atMost(w.Input.Min, w.Above)
		e.When[i] = unreadable || unavoidable
	}
	return e
}

// decide asks the runtime about the easiest request, or the easiest in one circumstance.
func (a *action) decide(s standing, c *circumstance) policy.Verdict {
	e := a.untied
	if s.tied {
		e = a.easiest
	}
	if c == nil {
		return a.rules.Decide(s.tier, &e)
	}
	e = policy.Evidence{Inputs: slices.Clone(e.Inputs), When: slices.Clone(e.When)}
	for _, row := range c.applies {
		e.When[row] = e.When[row] || s.tied || a.When[row].Changed == nil
	}
	switch w := c.when; {
	case w == nil:
		if s.tied {
			e.Inputs[c.index] = c.provenance.evidence(c.input)
		}
	case w.Input != nil && w.Input.Max != "" && atMost(w.Input.Max, w.Above):
		e.Inputs[slices.Index(a.Inputs, w.Input)].Source = policy.SourceInvalid
	}
	return a.rules.Decide(s.tier, &e)
}

func (a *action) allows(s standing, c *circumstance) bool {
	return a.decide(s, c).Ruling == policy.Allow
}

// with decides the easiest request in which an input has a provenance.
func (a *action) with(in *spec.Input, p provenance) policy.Verdict {
	i := slices.IndexFunc(a.circumstances, func(c circumstance) bool { return c.input == in && c.provenance == p })
	return a.decide(best, &a.circumstances[i])
}

// implies reports whether a when row applies whenever the circumstance does.
func (c *circumstance) implies(w *spec.When) bool {
	switch own := c.when; {
	case own == nil:
		return w.Changed == c.input.Record && (c.provenance == undated || c.provenance == recent && w.Within >= coolingOff(c.input))
	case own.Input != nil:
		return w.Input == own.Input && atMost(w.Above, own.Above)
	case own.Field != nil:
		return w.Field == own.Field && w.Is == own.Is
	}
	return w.Changed == c.when.Changed && w.Within >= c.when.Within
}

func atMost(a, b string) bool { return spec.CompareLiterals(a, b) <= 0 }

// row returns the provenance row that the circumstance falls under, or nil.
func (c *circumstance) row() *spec.Row {
	return [...]*spec.Row{onFile: c.input.OnFile, undated: c.input.Unknown, stated: c.input.Stated}[c.provenance]
}

// clause tells the circumstance, such as "address is not on file".
func (c *circumstance) clause() text {
	switch w := c.when; {
	case w == nil:
		return phrase("% %", code(c.input.Name), c.predicate())
	case w.Changed != nil:
		return phrase("any % on file has changed in the last % or has no date", code(w.Changed.Name), duration(w.Within))
	case w.Field != nil:
		return phrase("% is % or has no value", code(w.Field.Name), quote(w.Is))
	case w.Input.Type == spec.TypeDate:
		return phrase("% is after %", code(w.Input.Name), plain(w.Above))
	}
	return phrase("% is above %", code(c.when.Input.Name), plain(c.when.Above))
}

func (c *circumstance) predicate() text {
	switch wait := coolingOff(c.input); {
	case c.provenance == stated:
		return plain("is not on file")
	case c.provenance == undated:
		return plain("is on file with no date")
	case c.provenance == recent:
		return phrase("has been on file for less than %", duration(wait))
	case wait > 0:
		return phrase("has been on file for at least %", duration(wait))
	}
	return plain("is on file")
}
