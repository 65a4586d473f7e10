package golang

import (
	"cmp"
	"math/big"
	"slices"
	"strings"
	"time"

	"disclosegen/guard/policy"
)

// conditionCases takes each simple test of a condition across its edges, while the others hold.
func (r *reading) conditionCases(a *policy.Action, name string, test policy.Test, base testCase) (cases []testCase) {
	simple, holding := leaves(test), base
	variants := make([][]testCase, len(simple))
	for i, leaf := range simple {
		variants[i] = r.variants(a, leaf, base)
		if j := slices.IndexFunc(variants[i], func(v testCase) bool { return r.leafHolds(a, leaf, holding.and(v)) }); j >= 0 && len(simple) > 1 {
			holding = holding.and(variants[i][j])
		}
	}
	for _, variant := range slices.Concat(variants...) {
		c := holding.and(variant)
		c.name = name + ": " + c.name
		if !slices.ContainsFunc(cases, func(other testCase) bool { return other.name == c.name }) {
			cases = append(cases, c)
		}
	}
	return cases
}

// variants gives the subject of a simple test each value that could matter to it.
func (r *reading) variants(a *policy.Action, leaf policy.Test, base testCase) (cases []testCase) {
	s := subjectOf(leaf)
	switch name, part, isPart := strings.Cut(s.Input, "."); {
	case isPart:
		record := r.Record(a.Input(name).Record)
		values := partSamples(record, slices.Index(record.Parts, part), leaf)
		if !slices.Contains(record.Match, part) {
			values = append(values, "")
		}
		for _, v := range values {
			cases = append(cases, testCase{name: s.Input + " " + cmp.Or(v, "missing"), parts: map[string]string{record.Name + "." + part: v}})
		}
	case s.Stated != "":
		in := a.Input(s.Stated)
		record := r.Record(in.Record)
		stated, stored := strings.Join(statedRecord(record), itemSeparator), strings.Join(r.stored(record, base), itemSeparator)
		return []testCase{withInput(in, "stated", stated), withInput(in, "on file", stored)}
	case s.Input != "":
		for _, v := range r.inputSamples(a.Input(name), 0, leaf) {
			if valid(a.Input(name), v) {
				cases = append(cases, withInput(a.Input(name), v, v))
			}
		}
	case s.Quote != "":
		for _, v := range quoteSamples(a.QuoteValue(s.Quote), leaf) {
			cases = append(cases, testCase{name: s.Quote + " " + v, quote: map[string]string{s.Quote: v}})
		}
	case s.Field != "":
		for _, v := range append(fieldSamples(r.Field(s.Field), 0, leaf), "") {
			cases = append(cases, withField(s.Field, v))
		}
	case s.Total != "":
		for _, limit := range literals(leaf) {
			cases = append(cases, r.totalCases(a, s, limit, base)...)
		}
	default:
		return ageCases(s.Changed, s.Changed, leaf.(policy.Within).Period)
	}
	return cases
}

// maxShares is how many requests a row may make to reach a total.
const maxShares = 12

// totalCases reaches a limit in the fewest requests that are allowed. They differ, so that none is a duplicate.
func (r *reading) totalCases(a *policy.Action, s policy.Subject, limit string, base testCase) []testCase {
	in := a.Input(s.Total)
	for n := 2; n <= maxShares; n++ {
		share := number(limit)
		share.Quo(share, big.NewRat(int64(n), 1))
		var earlier []map[string]string
		rest := number(limit)
		for i := 1; i < n; i++ {
			amount := moved(in.Type, in.Places, share.FloatString(in.Places), -2*i)
			earlier = append(earlier, map[string]string{in.Name: amount})
			rest.Sub(rest, number(amount))
		}
		last := func(how string, steps int, ago time.Duration) testCase {
			c := withInput(in, how+" "+limit+" in all", moved(in.Type, in.Places, rest.FloatString(in.Places), steps))
			c.earlier, c.ago = earlier, ago
			return c
		}
		recent := s.Per - time.Second
		cases := []testCase{last("just under", -1, recent), last("exactly", 0, recent), last("just over", +1, recent), last("no longer over", +1, s.Per)}
		if over := base.and(cases[2]); r.playable(a, over) && valid(in, over.inputs[in.Name]) && r.withinBounds(in, over.inputs[in.Name], over) {
			return cases
		}
	}
	return nil
}

// fieldSamples returns ordinary values for the nth field, and those at the edges of its tests.
func fieldSamples(f *policy.Field, n int, tests ...policy.Test) []string {
	return distinct(append(samples(f.Form, f.Name, n), heldEdges(f.Form, tests...)...))
}

// partSamples returns ordinary values for a record's ith part, and those at the edges of its tests.
func partSamples(r *policy.Record, i int, tests ...policy.Test) []string {
	form := r.Form(i)
	values := append([]string{sampleText(r.Parts[i], form, i, true)}, form.Values...)
	if form.Type == policy.TypeBool {
		values = append(values, "true", "false")
	}
	return distinct(append(values, heldEdges(form, tests...)...))
}
