package review

import (
	"slices"
	"time"

	"disclosegen/spec"
	"disclosegen/templates/guard"
)

// action is an action with the circumstances in which it can be asked for. The
// strictest rule decides a request, so each circumstance is tried on its own,
// with all else at its easiest.
type action struct {
	*spec.Action
	policy *guard.Policy
	id     guard.ActionID

	circumstances []circumstance
	easiest       guard.Evidence // for a call that is tied to a customer
	untied        guard.Evidence // for one that is not
}

// circumstance is one provenance of an input, or one when row that applies.
type circumstance struct {
	index      int // of the input or the row
	input      *spec.Input
	provenance provenance
	when       *spec.When
}

type provenance uint8

const (
	onFile provenance = iota // for long enough
	recent
	undated
	stated
	leftOut
)

// standing is all that an action's decision takes from a call.
type standing struct {
	tier guard.Tier
	tied bool // to a customer; otherwise nothing is on file
}

func standingOf(s spec.State) standing {
	return standing{guard.Tier(s.RequestTier().Rank), s.Standing.HasCustomer()}
}

// best is above every tier, so it shows what a circumstance needs.
var best = standing{guard.Never - 1, true}

func newAction(policy *guard.Policy, id guard.ActionID, source *spec.Action) *action {
	a := &action{Action: source, policy: policy, id: id}
	for i, in := range a.Inputs {
		for _, p := range provenancesOf(in) {
			a.circumstances = append(a.circumstances, circumstance{index: i, input: in, provenance: p})
		}
	}
	for i, w := range a.When {
		a.circumstances = append(a.circumstances, circumstance{index: i, when: w})
	}
	a.easiest, a.untied = a.easiestEvidence(true), a.easiestEvidence(false)
	return a
}

func provenancesOf(in *spec.Input) []provenance {
	if in.Record == nil {
		return nil
	}
	all := []provenance{onFile, stated}
	if coolingOff(in) > 0 {
		all = []provenance{onFile, recent, undated, stated}
	}
	if in.Optional {
		all = append(all, leftOut)
	}
	return all
}

func coolingOff(in *spec.Input) time.Duration {
	if in.OnFile == nil {
		return 0
	}
	return in.OnFile.CoolingOff
}

func (p provenance) evidence(in *spec.Input) guard.InputEvidence {
	return [...]guard.InputEvidence{
		onFile:  {Source: guard.SourceDated, Age: coolingOff(in)},
		recent:  {Source: guard.SourceDated},
		undated: {Source: guard.SourceUndated},
		stated:  {Source: guard.SourceStated},
		leftOut: {Source: guard.SourcePlain},
	}[p]
}

func (a *action) easiestEvidence(tied bool) guard.Evidence {
	e := guard.Evidence{Inputs: make([]guard.InputEvidence, len(a.Inputs)), When: make([]bool, len(a.When))}
	for i, in := range a.Inputs {
		p := stated
		switch {
		case in.Record == nil || in.Optional:
			p = leftOut
		case tied && in.OnFile != nil: // no other row may need less
			p = onFile
		}
		e.Inputs[i] = p.evidence(in)
	}
	for i, w := range a.When {
		e.When[i] = !tied && w.Field != nil && !w.Field.IsFact()
	}
	return e
}

// decide asks the runtime about the easiest request, or the easiest in one circumstance.
func (a *action) decide(s standing, c *circumstance) guard.Verdict {
	e := a.untied
	if s.tied {
		e = a.easiest
	}
	switch {
	case c == nil:
	case !s.tied && c.needsRecords():
		return guard.Verdict{}
	case c.when != nil:
		e.When = slices.Clone(e.When)
		e.When[c.index] = true
	default:
		e.Inputs = slices.Clone(e.Inputs)
		e.Inputs[c.index] = c.provenance.evidence(c.input)
	}
	return a.policy.Decide(a.id, s.tier, &e)
}

func (a *action) allows(s standing, c *circumstance) bool {
	return a.decide(s, c).Ruling == guard.Allow
}

// with decides the easiest request in which an input has a provenance.
func (a *action) with(input int, p provenance) guard.Verdict {
	return a.decide(best, &circumstance{index: input, input: a.Inputs[input], provenance: p})
}

func (c *circumstance) needsRecords() bool {
	if c.when != nil {
		return c.when.Changed != nil
	}
	return c.provenance < stated
}

// row returns the provenance row that the circumstance falls under, or nil.
func (c *circumstance) row() *spec.Row {
	return [...]*spec.Row{onFile: c.input.OnFile, undated: c.input.Unknown, stated: c.input.Stated, leftOut: nil}[c.provenance]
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
	case c.provenance == leftOut:
		return plain("is left out")
	case c.provenance == undated:
		return plain("is on file with no date")
	case c.provenance == recent:
		return phrase("has been on file for less than %", duration(wait))
	case wait > 0:
		return phrase("has been on file for at least %", duration(wait))
	}
	return plain("is on file")
}
