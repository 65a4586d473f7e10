package review

import (
	"slices"

	"disclosegen/guard/policy"
	"disclosegen/spec/reach"
)

// action is an action with the circumstances in which it can be asked for. The
// strictest rule decides a request, so each circumstance is tried on its own,
// with all else at its easiest.
type action struct {
	*policy.Action
	scope   policy.Scope
	section section

	circumstances []circumstance
	// These are the evidence for the easiest request, in a call that has a customer and in one that has none.
	easiest, anonymous policy.Evidence
}

// circumstance is one provenance of an input, or one when row that applies.
type circumstance struct {
	clause      text // such as "the address is not on file"
	index       int  // The place of the input, or of the when row, in the action.
	input       *policy.Input
	provenance  provenance
	when        *policy.When
	implied     []int         // the when rows that apply whenever it does
	invalid     *policy.Input // set if the row applies only outside this input's bounds
	needsRecord bool          // the row cannot apply with nothing on file
}

// provenance is where a record input comes from.
type provenance uint8

const (
	onFile provenance = iota // The record is past any cooling-off.
	recent
	undated
	stated
)

// aboveAll is above every tier, so its verdict shows what a circumstance needs.
var aboveAll = reach.State{Standing: policy.Standing{Phase: policy.Proven, Tier: policy.Never - 1}, Verified: true}

func newAction(p *policy.Policy, source *policy.Action) *action {
	a := &action{Action: source, scope: policy.Scope{Policy: p, Action: source}}
	for i, in := range a.Inputs {
		for _, from := range provenancesOf(in) {
			c := circumstance{index: i, input: in, provenance: from}
			c.clause = phrase("% %", theInput(in), c.predicate())
			a.add(c)
		}
	}
	for i, w := range a.When {
		a.add(a.applying(i, w))
	}
	a.easiest, a.anonymous = a.easiestEvidence(true), a.easiestEvidence(false)
	return a
}

func (a *action) add(c circumstance) {
	for row, w := range a.When {
		if a.implies(&c, w.Test) {
			c.implied = append(c.implied, row)
		}
	}
	a.circumstances = append(a.circumstances, c)
}

// applying returns the circumstance in which a when row applies.
func (a *action) applying(index int, w *policy.When) circumstance {
	c := circumstance{index: index, when: w, needsRecord: true, clause: describe(w.Test, clauseWriter{scope: a.scope})}
	holding := slices.DeleteFunc(a.scope.Cases(w.Test), func(sample policy.Case) bool { return !w.Test.Holds(sample.Facts) })
	for i, sample := range holding {
		if i == 0 || c.invalid != nil {
			c.invalid = a.scope.Invalid(sample)
		}
		c.needsRecord = c.needsRecord && !w.Test.Holds(func(s policy.Subject) (any, bool) {
			if s.Changed != "" {
				return nil, true
			}
			return sample.Facts(s)
		})
	}
	return c
}

func (a *action) saves(in *policy.Input) bool { return slices.Contains(a.Saves, in.Name) }

// showsFile reports whether a caller is told what is on file for an input.
func (a *action) showsFile(s reach.State, in *policy.Input) bool {
	return s.HasCustomer() && a.hearsVerdict(s, max(a.Tier, in.Provenance.OnFile.Needs())) && a.answers(s)
}

// hearsVerdict reports whether a caller is told what comes of a request that needs a tier.
func (a *action) hearsVerdict(s reach.State, needs policy.Tier) bool {
	return s.RequestTier() >= needs || s.Tier >= a.scope.Policy.DecidingTier(needs)
}

// answers reports whether a caller's role may make the request, and they are told how it ends.
func (a *action) answers(s reach.State) bool {
	return !s.Blind(a.Action) && s.MayAsk(a.scope.Policy, a.Action)
}

func provenancesOf(in *policy.Input) []provenance {
	switch {
	case in.Record == "":
		return nil
	case in.CoolingOff() > 0:
		return []provenance{onFile, recent, undated, stated}
	}
	return []provenance{onFile, stated}
}

func (p provenance) evidence(in *policy.Input) policy.InputEvidence {
	return [...]policy.InputEvidence{
		onFile:  {Source: policy.SourceDated, Age: in.CoolingOff()},
		recent:  {Source: policy.SourceDated},
		undated: {Source: policy.SourceUndated},
		stated:  {Source: policy.SourceStated},
	}[p]
}

func (a *action) easiestEvidence(hasCustomer bool) policy.Evidence {
	e := policy.Evidence{Inputs: make([]policy.InputEvidence, len(a.Inputs)), When: make([]bool, len(a.When))}
	for i, in := range a.Inputs {
		switch {
		case in.Record == "":
			e.Inputs[i].Source = policy.SourcePlain
		case hasCustomer && in.Provenance.OnFile != nil: // vet lets no other row need a lower tier.
			e.Inputs[i] = onFile.evidence(in)
		default:
			e.Inputs[i] = stated.evidence(in)
		}
	}
	for i, w := range a.When {
		e.When[i] = a.scope.Unavoidable(w.Test, func(s policy.Subject) bool {
			return !hasCustomer && (s.Field != "" && a.scope.Policy.Field(s.Field).InProfile() || s.HoldsIfStated())
		})
	}
	return e
}

// decide asks the runtime about the easiest request, or the easiest in one circumstance.
func (a *action) decide(s reach.State, c *circumstance) policy.Verdict {
	// A protective action is for whoever the number or the identifier points to.
	e, hasCustomer := a.anonymous, s.HasCustomer() || a.Protective && s.Phase != policy.Anonymous
	if hasCustomer {
		e = a.easiest
	}
	if c == nil || !hasCustomer && (c.when == nil || c.needsRecord) { // with no customer, nothing is on file
		return a.scope.Policy.Judge(a.Action, s.Tier, s.RequestTier(), &e)
	}
	e = policy.Evidence{Inputs: slices.Clone(e.Inputs), When: slices.Clone(e.When)}
	for _, row := range c.implied {
		e.When[row] = true
	}
	for _, in := range a.statedIn(c) {
		e.Inputs[slices.Index(a.Inputs, in)] = stated.evidence(in)
	}
	switch {
	case c.when == nil:
		e.Inputs[c.index] = c.provenance.evidence(c.input)
	case c.invalid != nil:
		e.Inputs[slices.Index(a.Inputs, c.invalid)].Source = policy.SourceInvalid
	}
	return a.scope.Policy.Judge(a.Action, s.Tier, s.RequestTier(), &e)
}

func (a *action) allows(s reach.State, c *circumstance) bool {
	return (s.Blind(a.Action) || s.MayAsk(a.scope.Policy, a.Action)) && a.decide(s, c).Ruling == policy.Allow
}

// from returns the circumstance in which an input has a provenance.
func (a *action) from(in *policy.Input, p provenance) *circumstance {
	return &a.circumstances[slices.IndexFunc(a.circumstances, func(c circumstance) bool { return c.input == in && c.provenance == p })]
}

// statedIn returns the inputs that must be new for a when row to apply.
func (a *action) statedIn(c *circumstance) []*policy.Input {
	return slices.DeleteFunc(slices.Clone(a.Inputs), func(in *policy.Input) bool {
		return c.when == nil || !slices.Contains(c.when.Test.Subjects(), policy.Subject{Stated: in.Name})
	})
}

// butFor returns the circumstance that differs from a when row's only in that the row does not apply.
func (a *action) butFor(c *circumstance) *circumstance {
	if inputs := a.statedIn(c); len(inputs) > 0 {
		return a.from(inputs[0], stated)
	}
	return nil
}

// implies reports whether a test holds whenever the circumstance does.
func (a *action) implies(c *circumstance, test policy.Test) bool {
	if c.when != nil {
		return a.scope.Implies(c.when.Test, test) || slices.ContainsFunc(a.statedIn(c), func(in *policy.Input) bool { return a.implies(a.from(in, stated), test) })
	}
	changed := policy.Subject{Changed: c.input.Record}
	switch c.provenance {
	case recent:
		return a.scope.Implies(policy.Within{Subject: changed, Period: c.input.CoolingOff()}, test)
	case undated:
		return a.scope.Unavoidable(test, func(s policy.Subject) bool { return s == changed })
	case stated:
		return a.scope.Unavoidable(test, func(s policy.Subject) bool { return s.HoldsIfStated() && s.InputName() == c.input.Name })
	}
	return false
}

// id is unique within the action.
func (c *circumstance) id() string {
	if c.when != nil {
		return "when " + c.when.Name
	}
	return "input " + c.input.Name + " " + [...]string{onFile: "on file", recent: "recent", undated: "undated", stated: "stated"}[c.provenance]
}

// row returns the provenance row that the circumstance falls under, or nil.
func (c *circumstance) row() *policy.Row {
	rows := c.input.Provenance
	return [...]*policy.Row{onFile: rows.OnFile, undated: rows.Unknown, stated: rows.Stated}[c.provenance]
}

func (c *circumstance) predicate() text {
	switch wait := c.input.CoolingOff(); {
	case c.provenance == stated:
		return plain("is not on file")
	case c.provenance == undated:
		return plain("was put on file at an unknown date")
	case c.provenance == recent:
		return phrase("has been on file for less than %", duration(wait))
	case wait > 0:
		return phrase("has been on file for at least %", duration(wait))
	}
	return plain("is on file")
}
