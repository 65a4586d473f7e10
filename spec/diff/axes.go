package diff

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"disclosegen/spec"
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
	words  string // how it reads after the action's name
	aspect string // options that fail the same rule are one change, unless this differs
	exotic bool   // it exploits a change in matching, so it is no ordinary request
	novel  bool   // less cannot pass it to the backend

	more, less rulings
}

// axes returns the axes of an action. Its counterpart under less may be nil.
func (c *comparison) axes(a, other *spec.Action) []*axis {
	if other == nil {
		other = &spec.Action{}
	}
	rows := slices.Concat(a.When, other.When)
	theirs := index(other.Inputs, func(in *spec.Input) string { return in.Name })
	var axes []*axis
	for _, in := range a.Inputs {
		counterpart := theirs[in.Name]
		delete(theirs, in.Name)
		if in.Record != nil {
			axes = append(axes, c.recordAxis(in, counterpart, rows))
		} else {
			axes = append(axes, plainAxis(in, counterpart, rows))
		}
	}
	for _, in := range other.Inputs {
		if theirs[in.Name] != nil {
			axes = append(axes, &axis{input: in.Name, options: []*option{{words: "without " + in.Name}}})
		}
	}
	fields, records := map[string]bool{}, map[string]bool{}
	for _, w := range rows {
		switch {
		case w.Field != nil && !fields[w.Field.Name]:
			fields[w.Field.Name], axes = true, append(axes, c.fieldAxis(w.Field, rows))
		case w.Changed != nil && !records[w.Changed.Name]:
			records[w.Changed.Name], axes = true, append(axes, c.changeAxis(w.Changed.Name, rows))
		}
	}
	return axes
}

func sameKind(in, other *spec.Input) bool {
	return other != nil && in.Type == other.Type && (in.Record == nil || in.Record.Name == other.Record.Name)
}

func plainAxis(in, other *spec.Input, rows []*spec.When) *axis {
	constants := append([]string{in.Max, in.Min}, in.Values...)
	if sameKind(in, other) {
		constants = slices.Concat(constants, []string{other.Max, other.Min}, other.Values)
	}
	for _, w := range rows {
		if w.Input != nil && w.Input.Name == in.Name && w.Input.Type == in.Type {
			constants = append(constants, w.Above)
		}
	}
	x := &axis{input: in.Name, options: []*option{{words: "without " + in.Name, aspect: "optional"}}}
	for _, value := range samples(in.Type, constants) {
		o := &option{
			Case:  Case{Inputs: map[string]any{in.Name: value}},
			words: "with " + in.Name + " " + show(value),
			novel: !sameKind(in, other),
		}
		switch {
		case o.novel:
		case in.Values != nil:
			o.aspect = "values"
		case other.Min != "" && spec.CompareLiterals(show(value), other.Min) < 0:
			o.aspect = "min"
		}
		x.options = append(x.options, o)
	}
	return x
}

func (c *comparison) recordAxis(in, other *spec.Input, rows []*spec.When) *axis {
	kind, novel := in.Record.Name, !sameKind(in, other)
	x := &axis{input: in.Name, record: kind}
	was := cmp.Or(c.less.records[kind], in.Record)
	added, removed := partsOnlyIn(in.Record, was, anyPart), partsOnlyIn(was, in.Record, anyPart)
	stored := c.sample(kind, "input "+in.Name)
	said := stored.with("", removed)
	stricter := partsOnlyIn(in.Record, was, compared)
	looser := slices.DeleteFunc(partsOnlyIn(was, in.Record, compared), func(part string) bool { return slices.Contains(removed, part) })
	add := func(aspect string, said Record, words string, onFile ...Record) *option {
		o := &option{
			Case:  Case{Inputs: map[string]any{in.Name: said}, Records: onFile},
			words: "with " + in.Name + " " + words, aspect: aspect, exotic: aspect != "", novel: novel,
		}
		x.options = append(x.options, o)
		return o
	}
	ages := ages(kind, rows, in, other)
	for _, age := range ages {
		add("", said, onFileFor(age), stored.aged(age))
	}
	add("", said, "not on file").novel = novel || added != nil
	if novel {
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
func ages(kind string, rows []*spec.When, inputs ...*spec.Input) []time.Duration {
	ages := []time.Duration{0, day}
	for _, in := range inputs {
		if in != nil && in.OnFile != nil {
			ages = append(ages, in.OnFile.CoolingOff)
		}
	}
	for _, w := range rows {
		if w.Changed != nil && w.Changed.Name == kind {
			ages = append(ages, w.Within)
		}
	}
	slices.Sort(ages)
	ages = slices.Compact(ages)
	last := len(ages) - 1
	return slices.Concat(ages[last:], ages[:last], []time.Duration{Undated})
}

// fieldAxis needs no option for a missing value: every row applies to one, so
// whatever it shows, the constant of some row shows too.
func (c *comparison) fieldAxis(f *spec.Field, rows []*spec.When) *axis {
	var constants []string
	for _, s := range []*side{c.more, c.less} {
		if declared := s.fields[f.Name]; declared != nil && declared.Type == f.Type {
			constants = append(constants, declared.Values...)
		}
	}
	for _, w := range rows {
		if w.Field != nil && w.Field.Name == f.Name && w.Field.Type == f.Type {
			constants = append(constants, w.Is)
		}
	}
	x := &axis{field: f.Name}
	for _, value := range samples(f.Type, constants) {
		x.options = append(x.options, &option{
			Case:  Case{Values: map[string]any{f.Name: value}},
			words: "while " + f.Name + " is " + show(value),
		})
	}
	return x
}

func (c *comparison) changeAxis(kind string, rows []*spec.When) *axis {
	x := &axis{record: kind, options: []*option{{}}}
	for _, age := range ages(kind, rows) {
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
