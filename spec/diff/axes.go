package diff

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"time"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// axis is one thing about a request that can vary by itself: an input, a part of the record
// that it matches, its earlier total, a field, a further record on file, or the date.
type axis struct {
	subject policy.Subject // the zero Subject is the date
	record  string         // the kind of record that its options put on file
	follows []string       // the inputs from whose values its options are worked out
	options []*option
}

// option is one way for an axis to be.
type option struct {
	Case
	derive      func(*Case) (words string) // finishes the option, once the inputs that it follows are in the case
	words       string                     // how it reads after the action's name
	aspect      string                     // options that fail the same rule are one change, unless this differs
	nearMiss    bool                       // it differs from a record only in parts that the specs treat differently
	unsupported bool                       // less cannot pass it to the backend
}

func (x *axis) varies(s policy.Subject) bool {
	input := s.InputName()
	s.Per = 0
	return s == x.subject || input != "" && input == x.subject.Input || s.Changed != "" && s.Changed == x.record
}

// samples holds the values at which the rules of two actions may change their minds.
type samples struct {
	subjects []policy.Subject
	of       map[policy.Subject][]any
	bounded  map[policy.Subject][]bounded
}

func (s *samples) add(subject policy.Subject, values ...any) {
	if _, known := s.of[subject]; !known {
		s.subjects = append(s.subjects, subject)
	}
	s.of[subject] = append(s.of[subject], values...)
}

// axes returns the axes of an action and its counterpart under less, the inputs first.
func (c *comparison) axes(a, other *policy.Action) []*axis {
	tested := &samples{of: map[policy.Subject][]any{}, bounded: map[policy.Subject][]bounded{}}
	for _, scope := range []policy.Scope{{Policy: c.more, Action: a}, {Policy: c.less, Action: other}} {
		for _, w := range scope.Action.When {
			for _, sample := range w.Test.Samples(scope) {
				tested.add(sample.Subject, sample.Value)
			}
		}
	}
	var axes []*axis
	for _, in := range a.Inputs {
		counterpart := other.Input(in.Name)
		if c.verdict == Wider && onlyAsksMore(a, other, in) {
			counterpart = in // whatever its value, the old spec allowed the request without it
		}
		if in.Record != "" {
			axes = append(axes, c.recordAxis(in, counterpart, tested.of[policy.Subject{Changed: in.Record}]))
		} else {
			axes = append(axes, c.plainAxis(in, counterpart, tested))
		}
	}
	for _, in := range other.Inputs {
		if a.Input(in.Name) == nil {
			axes = append(axes, &axis{subject: policy.Subject{Input: in.Name}, options: []*option{{words: "without " + in.Name}}})
		}
	}
	for _, in := range a.Inputs {
		if totals := tested.totals(in); len(totals) > 0 {
			axes = append(axes, totalAxis(in, totals, tested))
		}
	}
	for _, s := range tested.subjects {
		switch name, part, isPart := strings.Cut(s.Input, "."); {
		case isPart && a.Input(name) != nil && a.Input(name).Record != "":
			axes = append(axes, c.partAxis(a.Input(name), part, tested.of[s]))
		case s.Field != "":
			axes = append(axes, c.fieldAxis(s.Field, tested.of[s]).around(tested.bounded[s]))
		case s.Changed != "":
			axes = append(axes, c.changeAxis(s.Changed, tested.of[s]))
		case s == policy.Subject{}:
			axes = append(axes, c.dateAxis().around(tested.bounded[s]))
		}
	}
	return axes
}

// valuesOf returns values of a type on every side of a spec's literals and of its tests.
func valuesOf(typ policy.Type, places int, literals []string, tested []any) []any {
	values := slices.Concat(typ.Samples(literals...), tested, typ.Samples(typ.Typical()))
	seen := map[string]bool{}
	return slices.DeleteFunc(policy.WithMidpoints(values, places), func(v any) bool {
		if policy.BaseOf(v) != typ.Base() || seen[fmt.Sprint(v)] {
			return true
		}
		seen[fmt.Sprint(v)] = true
		return false
	})
}

func sameKind(in, other *policy.Input) bool {
	return other != nil && in.Type.Base() == other.Type.Base() && in.Record == other.Record
}

// atDefaults returns the literals at which two inputs may differ though neither writes them:
// the default bounds and, for a decimal, the nearest values that its places allow.
func atDefaults(in, other *policy.Input) (literals []string) {
	least, most := in.Bounds()
	otherLeast, otherMost := other.Bounds()
	bounds := []string{least, most, otherLeast, otherMost}
	if in.Type.Base() != policy.TypeDecimal {
		return bounds
	}
	step := new(big.Rat).SetFrac(big.NewInt(1), new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(in.Places)), nil))
	for _, literal := range append([]string{in.Type.Typical()}, bounds...) {
		if at, ok := new(big.Rat).SetString(literal); ok {
			literals = append(literals, at.FloatString(in.Places),
				new(big.Rat).Add(at, step).FloatString(in.Places), new(big.Rat).Sub(at, step).FloatString(in.Places))
		}
	}
	return literals
}

// plainValues returns the values to try for an input, and notes what bounds it.
func (c *comparison) plainValues(in, other *policy.Input, tested *samples) []any {
	literals, bounds := append([]string{in.Max, in.Min}, in.Literals()...), boundsOf(in)
	if sameKind(in, other) {
		literals, bounds = slices.Concat(literals, []string{other.Max, other.Min}, other.Literals(), atDefaults(in, other)), append(bounds, boundsOf(other)...)
	}
	var first []string // the more ordinary
	near := slices.Clone(tested.of[policy.Subject{Input: in.Name}])
	for _, total := range tested.totals(in) {
		first, near = []string{in.Min, in.Type.Typical()}, append(near, tested.of[total]...)
	}
	// With no fixed date to meet, one day is like any other.
	fixed := len(near) > 0 || in.Min+in.Max != "" || other != nil && other.Min+other.Max != ""
	for _, b := range bounds {
		by := policy.Subject{Field: b.Field}
		if tested.add(by); b.Field != "" || fixed {
			tested.bounded[by] = append(tested.bounded[by], bounded{in.Name, b.Today})
		}
		if near = append(near, tested.of[by]...); b.Field == "" {
			first = append(first, c.today.Time().AddDate(0, 0, b.Today).Format(time.DateOnly))
		}
	}
	return valuesOf(in.Type, in.Places, append(first, literals...), near)
}

func (c *comparison) plainAxis(in, other *policy.Input, tested *samples) *axis {
	x := &axis{subject: policy.Subject{Input: in.Name}, options: []*option{{words: "without " + in.Name, aspect: "optional"}}}
	for _, v := range c.plainValues(in, other, tested) {
		o := &option{Case: Case{Inputs: map[string]any{in.Name: v}}, words: "with " + in.Name + " " + show(v), unsupported: !sameKind(in, other)}
		if !o.unsupported {
			o.aspect = aspectOf(in, other, v)
		}
		x.options = append(x.options, o)
	}
	return x
}

// aspectOf returns the key, other than max, for which the counterpart of an input may refuse a value.
func aspectOf(in, other *policy.Input, v any) string {
	least, _ := other.Bounds()
	switch d, isDecimal := v.(value.Decimal); {
	case in.Values != nil:
		return "values"
	case other.Values == nil && value.IsInvalid(other.Fit(v)):
		return "type"
	case isDecimal && d.Places() > other.Places:
		return "places"
	case least != "" && (value.Compare(v, least) < 0 || other.Min == "" && value.Compare(v, least) == 0):
		return "min"
	}
	return ""
}

func (c *comparison) fieldAxis(name string, tested []any) *axis {
	x := &axis{subject: policy.Subject{Field: name}}
	more, less := cmp.Or(c.more.Field(name), c.less.Field(name)), cmp.Or(c.less.Field(name), c.more.Field(name))
	var values []any
	if more.Type.Base() == less.Type.Base() {
		values = valuesOf(more.Type, more.HeldPlaces(), slices.Concat(more.Literals(), less.Literals()), tested)
	} else {
		values = append(valuesOf(more.Type, more.HeldPlaces(), more.Literals(), tested), valuesOf(less.Type, less.HeldPlaces(), less.Literals(), tested)...)
	}
	for _, v := range append(values, nil) {
		x.options = append(x.options, &option{Case: Case{Values: map[string]any{name: v}}, words: "while " + name + " is " + show(v)})
	}
	return x
}
