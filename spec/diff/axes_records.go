package diff

import (
	"cmp"
	"slices"
	"time"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// illTyped is the aspect of a part that is not of its type. Refusing one turns no real request away.
const illTyped = "types"

func (c *comparison) recordAxis(in, other *policy.Input, tested []any) *axis {
	kind, unsupported := in.Record, !sameKind(in, other)
	x := &axis{subject: policy.Subject{Input: in.Name}, record: kind}
	now := c.more.Record(kind)
	was := cmp.Or(c.less.Record(kind), now)
	added, removed := without(now.Parts, was.Parts), without(was.Parts, now.Parts)
	stored := c.sample(kind, "input "+in.Name)
	said := stored.with(Record{}, removed)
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
	ages, another := ages(tested, in, other), c.sample(kind, "another")
	for _, age := range ages {
		add("", said, onFileFor(age), stored.aged(age))
	}
	// A new part, like a new required input, only asks more of the caller.
	add("", said, "not on file").unsupported = unsupported || added != nil && c.verdict == Narrower
	if unsupported {
		return x
	}
	for _, part := range without(now.Optional, slices.Concat(was.Optional, added)) {
		add("optional", said.with(Record{}, []string{part}), "not on file and with no "+part)
	}
	for _, part := range without(now.Parts, added) {
		form := was.Types[part]
		texts := append([]string{exampleOf(now.Types[part], part, "any words")}, now.Types[part].Values...)
		if i := slices.IndexFunc(texts, func(text string) bool { return form.Value(text) == nil }); i >= 0 {
			loose := Record{Parts: map[string]string{part: texts[i]}}
			words := "whose " + part + " is not of type " + string(form.Type)
			if form.Digits > 0 || form.Values != nil {
				words = "whose " + part + " is not " + form.Describe()
			}
			add(illTyped, said.with(loose, []string{part}), words, stored.with(loose, []string{part}).aged(ages[0]))
			add(illTyped, said.with(loose, []string{part}), words)
		}
	}
	if len(looser) > 0 {
		for _, age := range ages {
			add("looser", said.with(another, looser), "taken for the one on file despite a wrong "+some(looser), stored.aged(age))
		}
		for _, age := range ages {
			add("looser", said.with(Record{}, looser), "taken for the one on file with no "+some(looser)+" given", stored.aged(age))
		}
	}
	if stricter != nil {
		for _, age := range append(ages, -day) {
			near, words := stored.with(another, stricter).aged(age), "differing only in "+some(stricter)+" from one "+onFileFor(age)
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
		if in != nil {
			ages = append(ages, in.CoolingOff())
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

func (c *comparison) changeAxis(kind string, tested []any) *axis {
	x := &axis{subject: policy.Subject{Changed: kind}, record: kind, options: []*option{{}}}
	for _, age := range ages(tested) {
		x.options = append(x.options, &option{
			Case:  Case{Records: []Record{c.sample(kind, "a change").aged(age)}},
			words: "with the customer's " + kind + " " + onFileFor(age),
		})
	}
	return x
}

// partAxis puts each value in place of the sample that a part of an input has.
func (c *comparison) partAxis(in *policy.Input, part string, tested []any) *axis {
	x := &axis{subject: policy.Subject{Input: path(in.Name, part)}}
	form, sample := formOf(c.more, in.Record, part), c.sample(in.Record, "input "+in.Name).Parts[part]
	values := policy.WithMidpoints(tested, form.HeldPlaces())
	for _, listed := range slices.Concat(form.Values, formOf(c.less, in.Record, part).Values) {
		values = append(values, listed)
	}
	for _, v := range append(values, sample) {
		text := value.Text(v)
		if form.Value(text) == nil {
			continue
		}
		changed := func(r Record) Record {
			if r.Parts[part] != sample {
				return r
			}
			return r.with(Record{Parts: map[string]string{part: text}}, []string{part})
		}
		x.options = append(x.options, &option{derive: func(c *Case) string {
			if said, chosen := c.Inputs[in.Name].(Record); chosen {
				c.Inputs[in.Name] = changed(said)
			}
			for i, r := range c.Records {
				c.Records[i] = changed(r)
			}
			return "while " + x.subject.Input + " is " + show(v)
		}})
	}
	return x
}
