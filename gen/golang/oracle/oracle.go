// Package oracle reads a spec plainly, to give the generated tests their expected
// results. It knows nothing of the tables or the runtime, so it shares no fault with them.
package oracle

import (
	"time"

	"disclosegen/spec"
)

// How a caller can give a record input.
const (
	OnFile       = "on file"
	Stated       = "stated"
	TheOneOnFile = "the one on file"
)

// Change is how a request differs from the usual one. At most one of Input,
// Field, Record, Added and Stranger is set.
type Change struct {
	Input *spec.Input
	Field *spec.Field
	Is    string     // their value, where "" is none
	But   *spec.Part // the part of a record that is said differently

	Record  *spec.Record // the one on file has this age
	Added   *spec.Record // a second one has
	Age     time.Duration
	Undated bool

	Stranger bool // the call is not tied to a customer
}

// Result is how a request ends for a call that holds the tier which it needs.
type Result string

// The results.
const (
	OK         Result = "ok"
	CoolingOff Result = "cooling_off"
	Refused    Result = "refused"
)

// Case is a request and what the spec says of it.
type Case struct {
	Change
	Needs *spec.Tier // nil if it is refused
	Then  Result
	Rule  string // the key that decides; empty for the action's own tier
}

// Plan is the cases of one action.
type Plan struct {
	Inputs map[*spec.Input]string // in the usual request, which needs as little as any
	Fields []*spec.Field          // those that when rows test
	Given  map[*spec.Field]string // their values in the usual request
	Cases  []Case                 // the usual request first

	action *spec.Action
	never  *spec.Tier
}

// StageAt returns the stage that a tier brings with it.
func StageAt(s *spec.Spec, tier *spec.Tier) *spec.Stage {
	reached := s.Always
	for _, stage := range s.Stages {
		if stage.Tier != nil && stage.Tier.Rank > 0 && stage.Tier.Rank <= tier.Rank {
			reached = stage
		}
	}
	return reached
}

// AfterYes returns where a caller stands who has said yes to the name question.
func AfterYes(s *spec.Spec) (*spec.Stage, *spec.Tier) {
	switch stage := s.StageOn(spec.OnConfirmation); {
	case stage == nil:
		return s.StageOn(spec.OnLookup), s.Tiers[0]
	case stage.Tier == nil:
		return stage, s.Tiers[0]
	default:
		return stage, stage.Tier
	}
}

// judge applies the action's rows in order. The first to ask for the highest tier decides.
func (p *Plan) judge(c Change) Case {
	judged := Case{Change: c, Needs: p.action.Tier, Then: OK}
	raise := func(tier *spec.Tier, rule string) {
		if tier.Rank > judged.Needs.Rank {
			judged.Needs, judged.Rule = tier, rule
		}
	}
	if in := c.Input; in != nil && !valid(in, c.Is) {
		return Case{Change: c, Then: Refused, Rule: "inputs." + in.Name}
	}
	tooRecent := ""
	for _, in := range p.action.Inputs {
		if in.Record == nil {
			continue
		}
		name, row := p.provenance(in, c)
		rule := "inputs." + in.Name + ".provenance." + name
		if row == nil {
			raise(p.never, rule)
			continue
		}
		raise(row.Tier, rule)
		if row == in.OnFile && c.Record == in.Record && !c.Undated && c.Age < row.CoolingOff {
			tooRecent = rule + ".cooling_off"
		}
	}
	for _, w := range p.action.When {
		if p.applies(w, c) {
			raise(w.Tier, "when."+w.Name)
		}
	}
	switch {
	case judged.Needs == p.never:
		judged.Needs, judged.Then = nil, Refused
	case tooRecent != "":
		judged.Then, judged.Rule = CoolingOff, tooRecent
	}
	return judged
}

func (p *Plan) valueOf(in *spec.Input, c Change) string {
	if c.Input == in {
		return c.Is
	}
	return p.Inputs[in]
}

func (p *Plan) provenance(in *spec.Input, c Change) (string, *spec.Row) {
	switch {
	case c.Stranger, p.valueOf(in, c) == Stated, c.Input == in && c.But != nil && c.But.Match:
		return "stated", in.Stated
	case c.Record == in.Record && c.Undated && in.OnFile != nil && in.OnFile.CoolingOff > 0:
		return "unknown", in.Unknown
	}
	return "on_file", in.OnFile
}

// applies reports whether a when row holds. What is missing cannot show that it does not.
func (p *Plan) applies(w *spec.When, c Change) bool {
	switch {
	case w.Input != nil:
		value := p.valueOf(w.Input, c)
		return value != "" && compare(w.Input.Type, value, w.Above) > 0
	case w.Field == nil:
		return (c.Record == w.Changed || c.Added == w.Changed) && (c.Undated || c.Age < w.Within)
	case c.Stranger && !w.Field.IsFact():
		return true
	case c.Field == w.Field:
		return c.Is == "" || c.Is == unlisted || compare(w.Field.Type, c.Is, w.Is) == 0
	}
	return compare(w.Field.Type, p.Given[w.Field], w.Is) == 0
}
