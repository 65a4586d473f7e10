package guard

import "time"

// evidence is what was looked up for one request.
type evidence struct {
	Inputs []inputEvidence // one for each input
	When   []bool          // whether each when row applies
}

type inputEvidence struct {
	Source source
	Age    time.Duration // of a dated record; negative if it is dated in the future
}

// source is where an input's value comes from.
type source uint8

const (
	sourceInvalid source = iota
	sourcePlain          // a valid plain value, or an optional input left out
	sourceStated         // it matches no record
	sourceDated          // it matches a record of known age
	sourceUndated        // it matches a record with no date
)

// verdict is the decision on one request. The zero verdict refuses.
type verdict struct {
	Ruling ruling
	Needs  Tier // the highest tier that any row asks for
	Basis  basis
	Index  int // of the input or when row that Basis names
}

type ruling uint8

const (
	rulingRefuse ruling = iota
	rulingStepUp
	rulingCoolOff
	rulingAllow
)

// basis is the kind of rule that decided.
type basis uint8

const (
	basisTier basis = iota
	basisInvalid
	basisOnFile
	basisStated
	basisUnknown
	basisCoolingOff
	basisWhen
)

// Decide judges a request by an open call that holds a tier. It is pure, and
// below the action's own tier it does not read the evidence.
func (p *policy) Decide(id action, held Tier, e *evidence) verdict {
	a := &p.Actions[id]
	v := verdict{Needs: a.Tier}
	if held < a.Tier {
		v.Ruling = rulingStepUp
		return v
	}
	tooRecent := -1
	for i := range a.Inputs {
		in, found := &a.Inputs[i], e.Inputs[i]
		if needs, row := in.rowFor(found.Source); needs > v.Needs {
			v = verdict{Needs: needs, Basis: row, Index: i}
		}
		if found.Source == sourceDated && found.Age < in.CoolingOff {
			tooRecent = i
		}
	}
	for i := range a.When {
		if e.When[i] && a.When[i].Tier > v.Needs {
			v = verdict{Needs: a.When[i].Tier, Basis: basisWhen, Index: i}
		}
	}
	switch {
	case v.Needs == never:
		v.Ruling = rulingRefuse
	case held < v.Needs:
		v.Ruling = rulingStepUp
	case tooRecent >= 0:
		v.Ruling, v.Basis, v.Index = rulingCoolOff, basisCoolingOff, tooRecent
	default:
		v.Ruling = rulingAllow
	}
	return v
}

// rowFor returns the tier that a value from this source needs.
func (in *policyInput) rowFor(s source) (Tier, basis) {
	switch {
	case s == sourcePlain:
		return 0, basisTier
	case s == sourceStated:
		return in.Stated, basisStated
	case s == sourceUndated && in.CoolingOff > 0:
		return in.Unknown, basisUnknown
	case s == sourceDated, s == sourceUndated:
		return in.OnFile, basisOnFile
	}
	return never, basisInvalid
}

// Receives reports whether a code may go to a record with this evidence.
func (d *policyDestination) Receives(found inputEvidence) bool {
	if found.Source == sourceUndated {
		return d.CoolingOff == 0
	}
	return found.Source == sourceDated && found.Age >= d.CoolingOff
}

// RuleOf names the spec key behind a verdict.
func (p *policy) RuleOf(id action, v verdict) string {
	a := &p.Actions[id]
	switch v.Basis {
	case basisTier:
		return "tier"
	case basisWhen:
		return "when." + a.When[v.Index].Name
	}
	return "inputs." + a.Inputs[v.Index].Name + inputKeys[v.Basis]
}

var inputKeys = [...]string{
	basisOnFile:     ".provenance.on_file",
	basisStated:     ".provenance.stated",
	basisUnknown:    ".provenance.unknown",
	basisCoolingOff: ".provenance.on_file.cooling_off",
}
