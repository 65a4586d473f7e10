package ledger

import (
	"maps"
	"slices"
	"time"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// Runs hold the names that the spec had when they were made. Where the spec says what a name was,
// they take the new one. Any other name that the spec no longer has may have been renamed
// too, so such a run still counts toward totals, and a read-back still tells of it.

// Rename gives each run the names that its action and inputs have now.
func (l *Ledger) Rename(p *policy.Policy) {
	for _, r := range l.Runs {
		a := p.ActionThatWas(r.Action)
		if a == nil {
			continue
		}
		r.Action = a.Name
		renameKeys(r.Wording, a)
		renameKeys(r.Amounts, a)
	}
}

func renameKeys[M ~map[string]V, V any](byInput M, a *policy.Action) {
	for _, in := range a.Inputs {
		for _, old := range in.Was {
			if v, found := byInput[old]; found {
				byInput[in.Name] = v
				delete(byInput, old)
			}
		}
	}
}

// MayBeRenamed reports whether a run is of an action that the spec no longer has, and had the same values as a request.
func (r *Run) MayBeRenamed(p *policy.Policy, w Wording) bool {
	if p.Action(r.Action) != nil || len(w) != len(r.Wording) {
		return false
	}
	ran := slices.Collect(maps.Values(r.Wording))
	for _, in := range w {
		if !slices.ContainsFunc(ran, in.matches) {
			return false
		}
	}
	return true
}

// Total sums an input over the runs of an action that were made after a time.
func Total(p *policy.Policy, runs []*Run, a *policy.Action, input string, after time.Time) value.Decimal {
	sum := value.Cents(0)
	for _, r := range runs {
		if !r.Time().After(after) || r.Action != a.Name && p.Action(r.Action) != nil {
			continue
		}
		_, named := r.Amounts[input]
		for name, amount := range r.Amounts {
			if name == input || !named && a.Input(name) == nil {
				sum = sum.Plus(amount)
			}
		}
	}
	return sum
}
