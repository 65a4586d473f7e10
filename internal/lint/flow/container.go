package flow

import (
	"slices"
	"strconv"

	"disclosegen/internal/lint/python"
	"disclosegen/spec"
)

// items returns what a loop over v goes through, and whether exactly that.
func (r *run) items(v value) (items []value, exact bool) {
	exact = len(v.atoms) == 1
	for _, a := range v.atoms {
		switch a := a.(type) {
		case *list:
			for _, item := range a.items {
				items = append(items, item.with(v.data))
			}
			exact = exact && a.exact
		case *dict:
			for _, key := range a.keys {
				items = append(items, of(key))
			}
			if len(a.rest.atoms) > 0 {
				items = append(items, opaque(Data{Origin: a.rest.data.Origin | v.data.Origin}))
			}
			exact = exact && a.isExact()
		case *class: // an enum
			for _, key := range a.members.keys {
				items = append(items, a.members.entries[key])
			}
		default:
			exact = false
			if a != none {
				items = append(items, opaque(r.dataOf(value{[]atom{a}, v.data})))
			}
		}
	}
	r.spend(len(items))
	return items, exact
}

// pairs returns the keys and values of a mapping, or of a sequence of pairs.
func (r *run) pairs(v value) (pairs [][2]value) {
	for _, a := range v.atoms {
		if d := fieldsOf(a); d != nil {
			for _, key := range d.keys {
				name, _ := literal(key)
				pairs = append(pairs, [2]value{of(key), sample(d.entries[key], name).with(v.data.part(name))})
			}
			if len(d.rest.atoms) > 0 {
				pairs = append(pairs, [2]value{opaque(Data{}), d.rest.with(v.data)})
			}
			continue
		}
		items, _ := r.items(value{[]atom{a}, v.data})
		for _, item := range items {
			pair, exact := r.items(item)
			if !exact || len(pair) != 2 {
				pair = []value{opaque(Data{}), opaque(r.dataOf(item))}
			}
			pairs = append(pairs, [2]value(pair))
		}
	}
	r.spend(len(pairs))
	return pairs
}

// update adds the entries of from to d.
func (r *run) update(d *dict, from value) {
	for _, pair := range r.pairs(from) {
		d.add(pair[0], pair[1])
	}
	for _, a := range from.atoms {
		source, ok := a.(*dict)
		d.mayLack = d.mayLack || !ok || source.mayLack || len(from.atoms) > 1
	}
}

func (r *run) item(container, key value, at spec.Pos) value {
	name, _ := key.only()
	data := container.data.part(name)
	if _, known := key.literals(); !known || key.data.Origin == Ambient {
		data = data.With(key.data.selected())
	}
	return container.each(func(a atom) value {
		switch a := a.(type) {
		case *dict:
			return r.entry(a, key)
		case *list:
			i, err := strconv.Atoi(name)
			if i < 0 {
				i += len(a.items)
			}
			if err == nil && a.exact && i >= 0 && i < len(a.items) {
				return a.items[i]
			}
			r.spend(len(a.items))
			return joinAll(a.items)
		}
		if v, ok := r.special(a, "__getitem__", arguments{listed: []value{key}}, at); ok {
			return v
		}
		if d := fieldsOf(a); d != nil { // a TypedDict or a NamedTuple
			if v, ok := d.lookup(name); ok {
				return v
			}
			return r.entry(d, opaque(Data{}))
		}
		return opaque(Data{})
	}).with(data)
}

func (r *run) entry(d *dict, key value) value {
	keys := key.atoms
	if _, known := key.literals(); !known {
		keys = d.keys
	}
	name, _ := key.only()
	found := value{d.rest.atoms, d.rest.data.part(name)}
	r.spend(len(keys))
	for _, k := range keys {
		found = join(found, d.entries[k])
	}
	return found
}

// holding gives a library's container, such as a deque, a place for what is added to it.
func (r *run) holding(owner *python.Node, container value, place atom, s *scope) value {
	if slices.Equal(container.atoms, []atom{unknown{}}) && !container.data.IsLookedUp() {
		container = join(container, of(place))
		r.assign(owner, container, s)
	}
	return container
}

func (r *run) setItem(container, key, v value, at spec.Pos) {
	for _, a := range container.atoms {
		switch a := a.(type) {
		case *dict:
			a.add(key, v)
			a.mayLack = true
		case *list:
			a.items, a.exact = append(a.items, v), false
		default:
			r.special(a, "__setitem__", arguments{listed: []value{key, v}}, at)
		}
	}
}

func (r *run) slice(container, lower, upper value, stepped bool) value {
	return container.each(func(a atom) value {
		l, ok := a.(*list)
		if !ok {
			return opaque(Data{})
		}
		from, fromKnown := position(lower, 0, len(l.items))
		to, toKnown := position(upper, len(l.items), len(l.items))
		if !l.exact || !fromKnown || !toKnown || stepped {
			return of(&list{items: slices.Clip(l.items)})
		}
		return tuple(slices.Clip(l.items[from:max(from, to)])...)
	}).with(container.data)
}

// position resolves a bound of a slice.
func position(v value, omitted, length int) (int, bool) {
	if slices.Equal(v.atoms, []atom{none}) {
		return omitted, true
	}
	number, _ := v.only()
	i, err := strconv.Atoi(number)
	if i < 0 {
		i += length
	}
	return min(max(i, 0), length), err == nil
}

func (r *run) listMethod(l *list, name string, args arguments) value {
	switch name {
	case "append", "add":
		l.items = append(l.items, args.at(0, ""))
	case "insert":
		l.items = append(l.items, args.at(1, ""))
	case "extend", "update":
		items, _ := r.items(args.at(0, ""))
		l.items = append(l.items, items...)
	case "copy":
		return of(&list{slices.Clip(l.items), l.exact})
	}
	l.exact = false
	if name == "pop" {
		r.spend(len(l.items))
		return joinAll(l.items)
	}
	return opaque(Data{})
}

func (r *run) dictMethod(receiver value, d *dict, name string, args arguments, at spec.Pos) value {
	switch name {
	case "items", "keys", "values":
		view := &list{exact: d.isExact()}
		for _, pair := range r.pairs(receiver) {
			parts := map[string]value{"items": tuple(pair[:]...), "keys": pair[0], "values": pair[1]}
			view.items = append(view.items, parts[name])
		}
		return of(view)
	case "get", "pop", "setdefault":
		key := args.at(0, "key")
		fallback, given := args.get(1, "default")
		if !given {
			fallback = of(none)
		}
		d.mayLack = d.mayLack || name != "get"
		if name == "setdefault" {
			d.add(key, fallback)
		}
		if len(r.entry(d, key).atoms) == 0 {
			return fallback
		}
		if k, known := key.only(); known && !d.mayLack && len(d.entries[text(k)].atoms) > 0 {
			fallback = value{}
		}
		return join(r.item(receiver, key, at), fallback)
	case "update":
		r.fill(d, args)
		d.mayLack = true
		return of(none)
	case "copy":
		return of(r.merged(receiver))
	}
	d.mayLack = true
	return opaque(r.dataOf(receiver))
}

// merged returns a new dict with the entries of all the sources.
func (r *run) merged(sources ...value) *dict { return r.fill(&dict{}, arguments{listed: sources}) }

// fill adds to d what dict(...) would make of the arguments.
func (r *run) fill(d *dict, args arguments) *dict {
	for _, source := range args.listed {
		r.update(d, source)
	}
	r.update(d, of(&args.named))
	return d
}
