package golang

import (
	"slices"
	"strings"

	"disclosegen/guard/policy"
)

// The reading of a spec's conditions, for both when and unless.

// leaves returns the simple tests that a test is made of.
func leaves(test policy.Test) (simple []policy.Test) {
	all, isAll := test.(policy.All)
	if !isAll {
		return []policy.Test{test}
	}
	for _, one := range all.Tests {
		simple = append(simple, leaves(one)...)
	}
	return simple
}

func subjectOf(leaf policy.Test) policy.Subject { return leaf.Subjects()[0] }

// literals returns what a simple test compares its subject with.
func literals(leaf policy.Test) []string {
	switch leaf := leaf.(type) {
	case policy.Is:
		return leaf.Values
	case policy.Not:
		return leaf.Values
	case policy.Above:
		return []string{leaf.Limit}
	case policy.Below:
		return []string{leaf.Limit}
	}
	return nil
}

// holdsFor tests a value that is known. It is empty for an input that was left out.
func holdsFor(leaf policy.Test, t policy.Type, v string) bool {
	some := func(order int) bool {
		return v != "" && slices.ContainsFunc(literals(leaf), func(literal string) bool { return compare(t, v, literal) == order })
	}
	switch leaf.(type) {
	case policy.Not:
		return !some(0)
	case policy.Above:
		return some(+1)
	case policy.Below:
		return some(-1)
	}
	return some(0)
}

// quiet keeps the values that set off none of the tests, if there are any, so that no row hides another.
func quiet(t policy.Type, values []string, tests []policy.Test) []string {
	kept := filter(values, func(v string) bool {
		return !slices.ContainsFunc(tests, func(leaf policy.Test) bool { return holdsFor(leaf, t, v) })
	})
	if len(kept) == 0 {
		return values
	}
	return kept
}

// edges returns the values on each side of the tests' literals.
func edges(t policy.Type, places int, tests ...policy.Test) (values []string) {
	for _, leaf := range tests {
		for _, literal := range literals(leaf) {
			values = append(values, around(t, places, literal)...)
		}
	}
	return values
}

// heldEdges is edges for a value that the backend gives. Money has no more places than its currency.
func heldEdges(form policy.Form, tests ...policy.Test) []string {
	places := form.UsualPlaces()
	return filter(edges(form.Type, places, tests...), func(v string) bool { return form.Type != policy.TypeMoney || placesOf(v) <= places })
}

// holds reports whether a test holds, or cannot be worked out. The action is nil for an unless.
func (r *reading) holds(a *policy.Action, test policy.Test, c testCase) bool {
	return !slices.ContainsFunc(leaves(test), func(leaf policy.Test) bool { return !r.leafHolds(a, leaf, c) })
}

func (r *reading) leafHolds(a *policy.Action, leaf policy.Test, c testCase) bool {
	s := subjectOf(leaf)
	switch name, part, isPart := strings.Cut(s.Input, "."); {
	case isPart:
		in := a.Input(name)
		record := r.Record(in.Record)
		v := r.stored(record, c)[slices.Index(record.Parts, part)]
		return v == "" || !r.isOnFile(in, c) || holdsFor(leaf, record.Types[part].Type, v)
	case s.Stated != "":
		return !r.isOnFile(a.Input(s.Stated), c)
	case s.Input != "":
		return holdsFor(leaf, a.Input(name).Type, r.input(a.Input(name), c))
	case s.Quote != "":
		return !c.unquoted && holdsFor(leaf, a.QuoteValue(s.Quote).Type, r.quoteValue(a, s.Quote, c))
	case s.Field != "":
		v := r.field(c, s.Field)
		return v == "" || holdsFor(leaf, r.Field(s.Field).Type, v)
	case s.Total != "":
		amounts := []string{r.input(a.Input(s.Total), c)}
		for _, earlier := range c.earlier {
			if c.ago < s.Per {
				amounts = append(amounts, r.input(a.Input(s.Total), c.and(testCase{inputs: earlier})))
			}
		}
		return holdsFor(leaf, policy.TypeDecimal, sum(amounts))
	}
	age, given := c.ages[s.Changed]
	return !c.noCustomer && given && age < leaf.(policy.Within).Period
}

func (r *reading) barred(unless []*policy.Condition, c testCase) bool {
	return slices.ContainsFunc(unless, func(one *policy.Condition) bool { return r.holds(nil, one.Test, c) })
}

// quoteValue returns the value that the case gives, or else one that sets off no row, as far as that can be done.
func (r *reading) quoteValue(a *policy.Action, name string, c testCase) string {
	if v, given := c.quote[name]; given {
		return v
	}
	q := a.QuoteValue(name)
	tests := slices.DeleteFunc(whenLeaves(a), func(leaf policy.Test) bool { return subjectOf(leaf).Quote != name })
	return quiet(q.Type, quoteSamples(q, tests...), tests)[0]
}

func quoteSamples(q *policy.QuoteValue, tests ...policy.Test) []string {
	return distinct(append(samples(q.Form, q.Name, 0), heldEdges(q.Form, tests...)...))
}
