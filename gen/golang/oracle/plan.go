package oracle

import (
	"slices"
	"time"

	"disclosegen/spec"
)

// PlanFor lists the cases of an action: its usual request, and then that request
// with one thing changed, on each side of each boundary.
func PlanFor(s *spec.Spec, a *spec.Action) *Plan {
	p := &Plan{Inputs: map[*spec.Input]string{}, Given: map[*spec.Field]string{}, action: a, never: s.NeverTier}
	var changes []Change
	for _, in := range a.Inputs {
		if in.Record != nil {
			changes = append(changes, p.varyRecord(in)...)
		} else {
			changes = append(changes, p.varyInput(in)...)
		}
	}
	for _, w := range a.When {
		if w.Changed != nil {
			changes = append(changes, ages(Change{Added: w.Changed}, w.Within)...)
		} else if w.Field != nil && !slices.Contains(p.Fields, w.Field) {
			p.Fields = append(p.Fields, w.Field)
			changes = append(changes, p.varyField(w.Field)...)
		}
	}
	if a.Tier.Rank == 0 {
		changes = append(changes, Change{Stranger: true})
	}
	seen := map[Change]bool{}
	for _, c := range append([]Change{{}}, changes...) {
		if !seen[c] {
			seen[c] = true
			p.Cases = append(p.Cases, p.judge(c))
		}
	}
	return p
}

// ages returns a change at the last moment of a period, at its end, and with no date.
func ages(c Change, period time.Duration) []Change {
	within, after, undated := c, c, c
	within.Age, after.Age, undated.Undated = period-time.Second, period, true
	return []Change{within, after, undated}
}

func (p *Plan) varyRecord(in *spec.Input) []Change {
	changes := []Change{{Input: in}, {Input: in, Is: TheOneOnFile}}
	if in.OnFile == nil {
		p.Inputs[in] = Stated
		return append(changes, Change{Input: in, Is: OnFile})
	}
	p.Inputs[in] = OnFile
	changes = append(changes, Change{Input: in, Is: Stated})
	if parts := in.Record.Parts; len(parts) > 1 {
		for _, part := range parts {
			changes = append(changes, Change{Input: in, Is: OnFile, But: part})
		}
	}
	return append(changes, ages(Change{Record: in.Record}, in.OnFile.CoolingOff)...)
}

// varyInput takes as usual the first valid value that needs the least.
func (p *Plan) varyInput(in *spec.Input) (changes []Change) {
	values := samples(in.Type, in.Name)
	if in.Values != nil {
		values = append(slices.Clone(in.Values), unlisted)
	}
	bounds := []string{in.Min, in.Max}
	rows := slices.DeleteFunc(slices.Clone(p.action.When), func(w *spec.When) bool { return w.Input != in })
	for _, w := range rows {
		bounds = append(bounds, w.Above)
	}
	for _, bound := range bounds {
		if bound != "" {
			values = append(values, around(in.Type, bound)...)
		}
	}
	p.Inputs[in] = p.cheapest(values, rows, func(value string) (Change, bool) {
		return Change{Input: in, Is: value}, valid(in, value)
	})
	for _, value := range append(values, "") {
		if plain(value) != plain(p.Inputs[in]) {
			changes = append(changes, Change{Input: in, Is: value})
		}
	}
	return changes
}

func (p *Plan) varyField(f *spec.Field) (changes []Change) {
	values := slices.Clone(f.Values)
	if values == nil {
		values = samples(f.Type, f.Name)[:1]
	}
	rows := slices.DeleteFunc(slices.Clone(p.action.When), func(w *spec.When) bool { return w.Field != f })
	for _, w := range rows {
		if values = append(values, w.Is); ordered(f.Type) {
			values = append(values, around(f.Type, w.Is)...)
		}
	}
	if f.Type == spec.TypeBool {
		values = append(values, "true")
	}
	p.Given[f] = p.cheapest(values, rows, func(value string) (Change, bool) { return Change{Field: f, Is: value}, true })
	if f.Values != nil {
		values = append(values, unlisted)
	}
	for _, value := range append(values, "") {
		if value != p.Given[f] {
			changes = append(changes, Change{Field: f, Is: value})
		}
	}
	return changes
}

// cheapest returns the first usable value for which the rows ask the lowest tier.
func (p *Plan) cheapest(values []string, rows []*spec.When, change func(string) (Change, bool)) string {
	best, least := values[0], p.never.Rank+1
	for _, value := range values {
		c, usable := change(value)
		rank := 0
		for _, w := range rows {
			if p.applies(w, c) {
				rank = max(rank, w.Tier.Rank)
			}
		}
		if usable && rank < least {
			best, least = value, rank
		}
	}
	return best
}
