package flow

import (
	"slices"

	"disclosegen/internal/lint/python"
)

// value is all that an expression could be, and where that comes from.
type value struct {
	atoms []atom
	data  Data
}

// atom is one possibility: one of the comparable types below, or a *module.
type atom any

type (
	unknown   struct{}
	text      string
	constant  string   // None, True, a number and so on, as Python prints it
	external  string   // the dotted name of something outside the project
	generated struct{} // something in a generated file, which is trusted
	handle    string   // the path to something of Rasa's from a tool's context

	// list is also a tuple, a set or a generator.
	list struct {
		items []value
		exact bool // it has these items, in this order
	}

	dict struct {
		keys    []atom // literals, in order
		entries map[atom]value
		rest    value // what is under keys that are not known
		mayLack bool  // some of the keys may not be there
	}

	function struct {
		node  *python.Node
		scope *scope
		class *class // that defines it, if it is a method
		mark  string // the Rasa decorator on it
		kind  string // property, staticmethod or classmethod
	}

	// bound is a method with its object, or a functools.partial.
	bound struct {
		callee value
		args   arguments
	}

	class struct {
		bases   []*class
		members dict
		fields  []string // annotated, as in a dataclass
	}

	object struct {
		class *class
		attrs *dict
	}

	// result is a ToolResult. Its effect counts only if the tool returns it.
	result struct {
		response value
		made     Effect
	}
)

const none constant = "None"

// Past these, a value counts as unknown.
const (
	maxAtoms = 64
	maxText  = 1024
)

func of(a atom) value { return value{atoms: []atom{a}} }

func opaque(data Data) value { return value{[]atom{unknown{}}, data} }

func boolean(b bool) value {
	if b {
		return of(constant("True"))
	}
	return of(constant("False"))
}

func tuple(items ...value) value { return of(&list{items: items, exact: true}) }

func (v value) with(data Data) value { return value{v.atoms, v.data.With(data)} }

// orUnknown makes sure that a value that could not be followed is not taken for no value.
func (v value) orUnknown() value {
	if len(v.atoms) == 0 {
		return opaque(v.data)
	}
	return v
}

func join(a, b value) value {
	joined := value{slices.Clip(a.atoms), a.data.With(b.data)}
	if len(a.atoms) == 0 {
		joined.atoms = b.atoms
		return joined
	}
	for _, next := range b.atoms {
		if _, isHandle := next.(handle); len(joined.atoms) >= maxAtoms && !isHandle && !slices.Contains(joined.atoms, next) {
			if fieldsOf(next) != nil {
				joined.data.Origin |= LookedUp
			}
			next = unknown{}
		}
		if !slices.Contains(joined.atoms, next) {
			joined.atoms = append(joined.atoms, next)
		}
	}
	return joined
}

func joinAll(values []value) value {
	var joined value
	for _, v := range values {
		joined = join(joined, v)
	}
	return joined
}

// each joins what f gives for each possibility but None, on which Python would raise.
func (v value) each(f func(atom) value) value {
	var joined value
	for _, a := range v.atoms {
		if a != none {
			joined = join(joined, f(a))
		}
	}
	return joined.orUnknown()
}

func literal(a atom) (string, bool) {
	switch a := a.(type) {
	case text:
		return string(a), true
	case constant:
		return string(a), true
	}
	return "", false
}

// literals returns the literals that v could be, and whether it could be nothing else. None is left out.
func (v value) literals() (texts []string, all bool) {
	all = true
	for _, a := range v.atoms {
		s, ok := literal(a)
		all = all && ok
		if ok && a != none {
			texts = append(texts, s)
		}
	}
	return texts, all && len(texts) > 0
}

// only returns the one literal that v is.
func (v value) only() (string, bool) {
	if texts, all := v.literals(); all && len(texts) == 1 {
		return texts[0], true
	}
	return "", false
}

func isBlank(a atom) bool {
	c, _ := a.(constant)
	return a == none || a == text("") || slices.Contains([]constant{"False", "0", "-0", "0.0", "-0.0", "b''"}, c)
}

func isFilled(a atom) bool {
	_, ok := literal(a)
	return ok && !isBlank(a) && a != constant("True")
}

// truth reports whether v could be true and whether it could be false.
func (v value) truth() (yes, no bool) {
	for _, a := range v.atoms {
		switch a := a.(type) {
		case text, constant, handle:
			yes, no = yes || !isBlank(a), no || isBlank(a)
		case *list:
			yes, no = yes || !a.exact || len(a.items) > 0, no || !a.exact || len(a.items) == 0
		default:
			return true, true
		}
	}
	if yes == no || v.data.IsLookedUp() {
		return true, true
	}
	return yes, no
}

func fieldsOf(a atom) *dict {
	switch a := a.(type) {
	case *dict:
		return a
	case *object:
		return a.attrs
	}
	return nil
}

// isExact reports whether d has its keys and no others.
func (d *dict) isExact() bool { return !d.mayLack && len(d.rest.atoms) == 0 }

// put replaces what is under a literal key.
func (d *dict) put(key atom, v value) {
	if d.entries == nil {
		d.entries = map[atom]value{}
	}
	if _, ok := d.entries[key]; !ok {
		d.keys = append(d.keys, key)
	}
	d.entries[key] = v
}

// add makes v one more possibility under each possible key.
func (d *dict) add(key, v value) {
	for _, k := range key.atoms {
		if _, ok := literal(k); ok {
			d.put(k, join(d.entries[k], v))
		} else if key.data.IsLookedUp() { // the key is in the dict too
			d.rest = join(d.rest, v.with(key.data))
		} else {
			d.rest = join(d.rest, v)
		}
	}
}

func (d *dict) lookup(name string) (value, bool) {
	v, ok := d.entries[text(name)]
	return v, ok
}

func (c *class) lookup(name string) (value, bool) {
	if v, ok := c.members.lookup(name); ok {
		return v, true
	}
	for _, base := range c.bases {
		if v, ok := base.members.lookup(name); ok {
			return v, true
		}
	}
	return value{}, false
}
