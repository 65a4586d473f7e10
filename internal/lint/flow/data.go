package flow

import (
	"slices"
	"strings"
	"unicode"

	"disclosegen/internal/lint/naming"
)

// Origin is a set of places from which data comes. A literal has none.
type Origin uint8

// The origins.
const (
	Ambient  Origin = 1 << iota // the clock, the channel and the like
	Given                       // the call itself: its number, its events, the model's arguments
	Seeded                      // with Given: memory that the channel may have filled
	LookedUp                    // a service, a file, or a table of customers
)

// Data says where a value comes from.
type Data struct {
	Origin Origin
	Labels []string // the keys and attributes by which looked-up parts were read

	// These are set for a write.
	Blank   bool // it can only be None, False, 0 or empty
	Cleared bool // it can only be None
}

const maxLabels = 32

// With returns the data of a value that is made from both.
func (d Data) With(other Data) Data {
	merged := Data{Origin: d.Origin | other.Origin, Labels: slices.Clip(d.Labels)}
	for _, label := range other.Labels {
		if len(merged.Labels) < maxLabels && !slices.Contains(merged.Labels, label) {
			merged.Labels = append(merged.Labels, label)
		}
	}
	return merged
}

// IsLookedUp reports whether any part of the data was looked up.
func (d Data) IsLookedUp() bool { return d.Origin&LookedUp != 0 }

// part returns the data of what is read from d under a key or an attribute.
func (d Data) part(name string) Data {
	switch {
	case !isLabel(name):
		return d
	case d.IsLookedUp():
		return Data{Origin: d.Origin, Labels: []string{name}}
	case d.Origin&^Seeded == Given && naming.AboutTheCall(name):
		return Data{Origin: Ambient}
	}
	return d
}

// selected returns the data of what a key with data d picks from a table.
func (d Data) selected() Data {
	if d.Origin&(Given|LookedUp) != 0 {
		return Data{Origin: d.Origin | LookedUp, Labels: d.Labels}
	}
	return d
}

func isLabel(name string) bool {
	return name != "" && unicode.IsLetter(rune(name[0])) && !strings.ContainsAny(name, "/: \n")
}

// dataOf returns the data of the values and of everything in them.
func (r *run) dataOf(values ...value) Data {
	var data Data
	for _, v := range values {
		r.walk(v, "", map[atom]bool{}, func(_ string, part value) { data = data.With(part.data) })
	}
	return data
}

// walk visits v and everything in it, each with the nearest key above it. What
// was looked up as a whole is looked up in every part, and so is a sample
// customer that is written into the source.
func (r *run) walk(v value, key string, seen map[atom]bool, visit func(key string, part value)) {
	r.spend(1)
	whole := Data{Origin: v.data.Origin & LookedUp}
	if len(v.atoms) == 0 || slices.ContainsFunc(v.atoms, func(a atom) bool { return fieldsOf(a) == nil }) {
		visit(key, v)
	}
	for _, a := range v.atoms {
		if seen[a] {
			continue
		}
		if l, ok := a.(*list); ok {
			seen[a] = true
			for _, item := range l.items {
				r.walk(item.with(whole), key, seen, visit)
			}
		}
		if d := fieldsOf(a); d != nil {
			seen[a] = true
			for _, k := range d.keys {
				name, _ := literal(k)
				r.walk(sample(d.entries[k], name).with(whole.part(name)), name, seen, visit)
			}
			if len(d.rest.atoms) > 0 {
				r.walk(d.rest.with(whole), key, seen, visit)
			}
		}
	}
}

// sample marks a literal under a key such as "name" as looked up: a table in
// the source stands in for the customer database in many agents.
func sample(v value, key string) value {
	if slices.ContainsFunc(v.atoms, isFilled) && v.data.Origin == 0 && naming.Personal(key) {
		return v.with(Data{Origin: LookedUp, Labels: []string{key}})
	}
	return v
}
