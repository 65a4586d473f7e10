package policy

// Verdict is the decision on one request. The zero Verdict refuses.
type Verdict struct {
	Ruling Ruling
	Needs  Tier // the highest tier that any row asks for
	Basis  Basis
	Index  int // of the input or when row that Basis names
}

// Ruling is what a verdict says.
type Ruling uint8

// The rulings.
const (
	Refuse Ruling = iota
	StepUp
	CoolOff
	Allow
)

// Basis is the kind of rule that decided.
type Basis uint8

// The bases.
const (
	ByTier Basis = iota
	ByInvalid
	ByOnFile
	ByStated
	ByUnknown
	ByCoolingOff
	ByWhen
)

// Decide judges a request by an open call that holds a tier. Below the action's
// own tier it does not read the evidence.
func (a *Action) Decide(held Tier, e *Evidence) Verdict {
	v := Verdict{Needs: a.Tier}
	if held < a.Tier {
		v.Ruling = StepUp
		return v
	}
	tooRecent := -1
	for i, in := range a.Inputs {
		found := e.Inputs[i]
		if needs, basis := in.needs(found.Source); needs > v.Needs {
			v = Verdict{Needs: needs, Basis: basis, Index: i}
		}
		// A near miss of a record never earns its trust, and never escapes its wait.
		waits := in.CoolingOff() > 0
		if needs := in.Provenance.Unknown.Needs(); found.NearUndated && waits && needs > v.Needs {
			v = Verdict{Needs: needs, Basis: ByUnknown, Index: i}
		}
		if (found.Source == SourceDated || found.NearDated && waits) && found.Age < in.CoolingOff() {
			tooRecent = i
		}
	}
	for i, when := range a.When {
		if e.When[i] && when.Tier > v.Needs {
			v = Verdict{Needs: when.Tier, Basis: ByWhen, Index: i}
		}
	}
	switch {
	case e.NeedsCustomer && v.Needs > held:
		v.Ruling, v.Needs = StepUp, held+1 // any higher tier ties the call to a customer
	case v.Needs == Never:
		v.Ruling = Refuse
	case held < v.Needs:
		v.Ruling = StepUp
	case tooRecent >= 0:
		v.Ruling, v.Basis, v.Index = CoolOff, ByCoolingOff, tooRecent
	default:
		v.Ruling = Allow
	}
	return v
}

// needs returns the tier that a value from this source needs.
func (in *Input) needs(s Source) (Tier, Basis) {
	switch {
	case s == SourcePlain:
		return 0, ByTier
	case s == SourceStated:
		return in.Provenance.Stated.Needs(), ByStated
	case s == SourceUndated && in.CoolingOff() > 0:
		return in.Provenance.Unknown.Needs(), ByUnknown
	case s == SourceDated, s == SourceUndated:
		return in.Provenance.OnFile.Needs(), ByOnFile
	}
	return Never, ByInvalid
}

// Needs returns the row's tier, or Never if there is no such row.
func (r *Row) Needs() Tier {
	if r == nil {
		return Never
	}
	return r.Tier
}

// Receives reports whether a code may go to a record with this evidence.
func (d *Destination) Receives(found InputEvidence) bool {
	if found.Source == SourceUndated {
		return d.CoolingOff == 0
	}
	return found.Source == SourceDated && found.Age >= d.CoolingOff
}

// Rule names the key of the action that is behind a verdict.
func (a *Action) Rule(v Verdict) string {
	switch v.Basis {
	case ByTier:
		return "tier"
	case ByWhen:
		return "when." + a.When[v.Index].Name
	}
	return "inputs." + a.Inputs[v.Index].Name + inputKeys[v.Basis]
}

var inputKeys = [...]string{
	ByOnFile:     ".provenance.on_file",
	ByStated:     ".provenance.stated",
	ByUnknown:    ".provenance.unknown",
	ByCoolingOff: ".provenance.on_file.cooling_off",
}
