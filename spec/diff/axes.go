package diff

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"time"

	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/value"
)

// axis is one thing about a request that can vary by itself: an input, a field
// that a when row tests, or a further record on file. A request is allowed if
// each axis is, so axes are searched one at a time and never multiplied.
type axis struct {
	input, field, record string // a record input sets both input and record
	options              []*option
}

// option is one way for an axis to be.
type option struct {
	Case
	words       string // how it reads after the action's name
	aspect      string // options that fail the same rule are one change, unless this differs
	nearMiss    bool   // it differs from a record only in parts that one spec compares
	unsupported bool   // less cannot pass it to the backend

	more, less rulings
}

func (x *axis) varies(s policy.Subject) bool {
	return s == policy.Subject{Input: x.input} || s == policy.Subject{Field: x.field} || s == policy.Subject{Changed: x.record}
}

// axes returns the axes of an action. Its counterpart under less may be nil.
func (c *comparison) axes(a, other *policy.Action) []*axis {
	other = cmp.Or(other, &policy.Action{})
	var subjects []policy.Subject
	tested := map[policy.Subject][]any{}
	for _, scope := range []policy.Scope{{Policy: c.more, Action: a}, {Policy: c.less, Action: other}} {
		for _, w := range scope.Action.When {
			for _, sample := range w.Test.Samples(scope) {
				if tested[sample.Subject] == nil {
					subjects = append(subjects, sample.Subject)
				}
				tested[sample.Subject] = append(tested[sample.Subject], sample.Value)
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
			axes = append(axes, c.recordAxis(in, counterpart, tested[policy.Subject{Changed: in.Record}]))
		} else {
			axes = append(axes, plainAxis(in, counterpart, tested[policy.Subject{Input: in.Name}]))
		}
	}
	for _, in := range other.Inputs {
		if a.Input(in.Name) == nil {
			axes = append(axes, &axis{input: in.Name, options: []*option{{words: "without " + in.Name}}})
		}
	}
	for _, s := range subjects {
		switch {
		case s.Field != "":
			axes = append(axes, c.fieldAxis(s.Field, tested[s]))
		case s.Changed != "":
			axes = append(axes, c.changeAxis(s.Changed, tested[s]))
		}
	}
	return axes
}

// valuesOf returns values of a type on every side of a spec's literals and of its tests.
func valuesOf(typ policy.Type, literals []string, tested []any) []any {
	values := slices.Concat(typ.Samples(literals...), tested, typ.Samples(typ.Typical()))
	seen := map[string]bool{}
	return slices.DeleteFunc(values, func(v any) bool {
		if typeOf(v) != typ || seen[fmt.Sprint(v)] {
			return true
		}
		seen[fmt.Sprint(v)] = true
		return false
	})
}

func sameKind(in, other *policy.Input) bool {
	return other != nil && in.Type == other.Type && in.Record == other.Record
}

// atDefaults returns the literals at which two inputs may differ though neither writes them:
// the default bounds and, for a decimal, the nearest values that its places allow.
func atDefaults(in, other *policy.Input) (literals []string) {
	least, most := in.Bounds()
	otherLeast, otherMost := other.Bounds()
	bounds := []string{least, most, otherLeast, otherMost}
	if in.Type != policy.TypeDecimal {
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

func plainAxis(in, other *policy.Input, tested []any) *axis {
	literals := append([]string{in.Max, in.Min}, in.Values...)
	least := ""
	if sameKind(in, other) {
		least, _ = other.Bounds()
		literals = slices.Concat(literals, []string{other.Max, other.Min}, other.Values, atDefaults(in, other))
	}
	x := &axis{input: in.Name, options: []*option{{words: "without " + in.Name, aspect: "optional"}}}
	for _, v := range valuesOf(in.Type, literals, tested) {
		o := &option{
			Case:        Case{Inputs: map[string]any{in.Name: v}},
			words:       "with " + in.Name + " " + show(v),
			unsupported: !sameKind(in, other),
		}
		d, isDecimal := v.(value.Decimal)
		switch {
		case o.unsupported:
		case in.Values != nil:
			o.aspect = "values"
		case isDecimal && d.Places() > other.Places:
			o.aspect = "places"
		case least != "" && (value.Compare(v, least) < 0 || other.Min == "" && value.Compare(v, least) == 0):
			o.aspect = "min"
		}
		x.options = append(x.options, o)
	}
	return x
}

func (c *comparison) recordAxis(in, other *policy.Input, tested []any) *axis {
	kind, unsupported := in.Record, !sameKind(in, other)
	x := &axis{input: in.Name, record: kind}
	now := c.more.Record(kind)
	was := cmp.Or(c.less.Record(kind), now)
	added, removed := without(now.Parts, was.Parts), without(was.Parts, now.Parts)
	stored := c.sample(kind, "input "+in.Name)
	said := stored.with("", removed)
	stricter := without(now.Match, was.Match)
	looser := without(without(was.Match, now.Match), removed)
	add := func(aspect string, said Record, words string, onFile ...Record) *option {
		o := &option{
			Case:  Case{Inputs: map[string]any{in.Name: said}, Records: onFile},
			words: "with " + in.Name + " " + words, aspect: aspect, nearMiss: aspect != "", unsupported: unsupported,
		}
		x.options = append(x.options, o)
		return o
	}
	ages := ages(tested, in, other)
	for _, age := range ages {
		add("", said, onFileFor(age), stored.aged(age))
	}
	// A new part, like a new required input, only asks more of the caller.
	add("", said, "not on file").unsupported = unsupported || added != nil && c.verdict == Narrower
	if unsupported {
		return x
	}
	if len(looser) > 0 {
		for _, age := range ages {
			add("looser", said.with("another", looser), "taken for the one on file despite a wrong "+some(looser), stored.aged(age))
		}
		for _, age := range ages {
			add("looser", said.with("", looser), "taken for the one on file with no "+some(looser)+" given", stored.aged(age))
		}
	}
	if stricter != nil {
		for _, age := range append(ages, -day) {
			near, words := stored.with("another", stricter).aged(age), "differing only in "+some(stricter)+" from one "+onFileFor(age)
			add("stricter", said, words, near)
			add("stricter", said, onFileFor(Undated)+" and "+words, near, stored.aged(Undated))
		}
	}
	return x
}

// ages returns an age from each range that the rules tell apart. The oldest, which
// is the most ordinary, comes first, and then the others from the youngest.
func ages(tested []any, inputs ...*policy.Input) []time.Duration {
	ages := []time.Duration{0, day}
	for _, in := range inputs {
		if in != nil && in.Provenance.OnFile != nil {
			ages = append(ages, in.Provenance.OnFile.CoolingOff)
		}
	}
	for _, age := range tested {
		ages = append(ages, age.(time.Duration))
	}
	slices.Sort(ages)
	ages = slices.Compact(ages)
	last := len(ages) - 1
	return slices.Concat(ages[last:], ages[:last], []time.Duration{Undated})
}

// fieldAxis needs no option for a missing value: every row applies to one, so
// whatever it shows, a sample of some row shows too.
func (c *comparison) fieldAxis(name string, tested []any) *axis {
	typ := typeOf(tested[0])
	var literals []string
	for _, p := range []*policy.Policy{c.more, c.less} {
		if declared := p.Field(name); declared != nil && declared.Type == typ {
			literals = append(literals, declared.Values...)
		}
	}
	x := &axis{field: name}
	for _, value := range valuesOf(typ, literals, tested) {
		x.options = append(x.options, &option{
			Case:  Case{Values: map[string]any{name: value}},
			words: "while " + name + " is " + show(value),
		})
	}
	return x
}

func (c *comparison) changeAxis(kind string, tested []any) *axis {
	x := &axis{record: kind, options: []*option{{}}}
	for _, age := range ages(tested) {
		x.options = append(x.options, &option{
			Case:  Case{Records: []Record{c.sample(kind, "a change").aged(age)}},
			words: "with the customer's " + kind + " " + onFileFor(age),
		})
	}
	return x
}

func show(value any) string {
	switch v := value.(type) {
	case string:
		return quote(v)
	case []string:
		return quote(v[0])
	}
	return fmt.Sprint(value)
}
