package flow

import (
	"slices"

	"disclosegen/internal/lint/python"
)

// block follows statements, and reports whether they always leave by return or the like.
func (r *run) block(body []*python.Node, s *scope) bool {
	for _, n := range body {
		r.spend(1)
		r.keep(s, s.raised)
		if r.statement(n, s) && !r.everyBranch {
			return true
		}
	}
	return false
}

func (r *run) statement(n *python.Node, s *scope) bool {
	switch n.Kind {
	case "Assign":
		v := r.eval(n.Child("value"), s)
		for _, target := range n.All("targets") {
			r.assign(target, v, s)
		}
	case "AnnAssign":
		if value := n.Child("value"); value != nil {
			r.assign(n.Child("target"), r.eval(value, s), s)
		}
	case "AugAssign":
		target := n.Child("target")
		old, operand := r.eval(target, s), r.eval(n.Child("value"), s)
		r.assign(target, r.operate(n.Text, old, operand), s)
		for _, a := range old.atoms {
			if l, ok := a.(*list); ok && n.Text == "Add" { // its other names see that too
				r.listMethod(l, "extend", arguments{listed: []value{operand}})
			}
		}
	case "Return":
		if v := r.eval(n.Child("value"), s); s.frame != nil {
			s.frame.returned = join(s.frame.returned, v)
		}
		return true
	case "Break", "Continue":
		r.keep(s, s.broken)
		return true
	case "Raise":
		r.thrown = r.thrown.With(r.dataOf(r.evalAll(n.Children, s)...))
		return true
	case "If":
		return r.branch(n, s)
	case "For", "AsyncFor":
		r.loop(r.eval(n.Child("iter"), s), func(item value) {
			r.assign(n.Child("target"), item, s)
			r.cutShort(s, &s.broken, func() { r.either(s, skip, r.body(n, "body", s)) })
		})
		r.either(s, skip, r.body(n, "orelse", s))
	case "While":
		r.loop(opaque(Data{}), func(value) {
			r.eval(n.Child("test"), s)
			r.cutShort(s, &s.broken, func() { r.either(s, skip, r.body(n, "body", s)) })
		})
		r.either(s, skip, r.body(n, "orelse", s))
	case "With", "AsyncWith":
		r.enter(n, s)
		r.block(n.All("body"), s) // a context manager may swallow what it raises
	case "Try", "TryStar":
		return r.try(n, s)
	case "Match":
		r.match(n, s)
	case "FunctionDef", "AsyncFunctionDef":
		s.set(definedName(n), r.define(n, s))
	case "ClassDef":
		s.set(n.Text, r.defineClass(n, s))
	case "Import", "ImportFrom":
		r.importNames(n, s)
	case "Delete":
		for _, target := range n.All("targets") {
			for _, a := range r.eval(target.Child("value"), s).atoms {
				if l, ok := a.(*list); ok {
					l.exact = false // its items have moved
				}
			}
			r.eval(target.Child("slice"), s)
		}
	case "Global", "Nonlocal":
		for _, name := range n.Children {
			s.outer = append(s.outer, name.Text)
		}
	default:
		r.evalAll(n.Children, s)
	}
	return false
}

func (r *run) body(n *python.Node, role string, s *scope) func() bool {
	return func() bool { return r.block(n.All(role), s) }
}

// outcomes reports whether a test could pass and whether it could fail.
func (r *run) outcomes(test value) (yes, no bool) {
	if r.everyBranch {
		return true, true
	}
	return test.truth()
}

func (r *run) branch(n *python.Node, s *scope) bool {
	test := r.eval(n.Child("test"), s)
	switch yes, no := r.outcomes(test); {
	case !no:
		return r.block(n.All("body"), s)
	case !yes:
		return r.block(n.All("orelse"), s)
	}
	leaves := r.either(s, r.body(n, "body", s), r.body(n, "orelse", s))
	for _, statement := range n.All("body") {
		picked := pickedBy(test.data, statement.Child("value"), s)
		if target := statement.Child("targets"); target != nil && target.Kind == "Name" {
			s.set(target.Text, s.get(target.Text).with(picked))
		} else if statement.Kind == "Return" && s.frame != nil {
			s.frame.returned = s.frame.returned.with(picked)
		}
	}
	return leaves
}

// pickedBy returns what a value owes to the test that picks it. A literal that
// the clock picks, such as "morning", comes from the clock, and a row that the
// caller's number picks from a table is looked up.
func pickedBy(test Data, picked *python.Node, s *scope) Data {
	switch {
	case picked == nil:
	case picked.Kind == "Str" && test.Origin == Ambient:
		return test
	case picked.Kind == "Name" && slices.ContainsFunc(s.get(picked.Text).atoms, func(a atom) bool { return fieldsOf(a) != nil }):
		return Data{Origin: test.selected().Origin}
	}
	return Data{}
}

// loop calls round for each item, so that a key stays paired with its value,
// or for all the items as one if they are too many.
func (r *run) loop(over value, round func(item value)) {
	items, exact := r.items(over)
	if len(items)*r.unrolled > maxUnrolled {
		items = []value{joinAll(items)}
	}
	if !exact && len(items) == 1 && r.unrolled <= 2 {
		items = []value{items[0], items[0]} // the second round sees what the first assigned
	}
	outer := r.unrolled
	r.unrolled *= max(len(items), 1)
	r.spend(len(items))
	for _, item := range items {
		round(item)
	}
	r.unrolled = outer
}

func (r *run) enter(n *python.Node, s *scope) {
	for _, item := range n.All("items") {
		manager := r.eval(item.Child("context_expr"), s)
		entered := manager.each(func(a atom) value {
			if generator, ok := a.(*list); ok {
				return joinAll(generator.items)
			}
			for _, name := range []string{"__enter__", "__aenter__"} {
				if v, ok := r.special(a, name, arguments{}, s.pos(n)); ok {
					return v
				}
			}
			return of(a)
		})
		if target := item.Child("optional_vars"); target != nil {
			r.assign(target, entered.with(manager.data), s)
		}
	}
}

func (r *run) try(n *python.Node, s *scope) bool {
	bodyLeaves, outer := false, r.thrown
	r.thrown = Data{}
	r.cutShort(s, &s.raised, func() { bodyLeaves = r.block(n.All("body"), s) && !r.everyBranch })
	caught := r.thrown
	r.thrown = outer.With(caught) // no handler may fit it
	paths := []func() bool{func() bool { return bodyLeaves || r.block(n.All("orelse"), s) }}
	for _, handler := range n.All("handlers") {
		paths = append(paths, func() bool {
			s.set(handler.Text, opaque(caught))
			return r.block(handler.All("body"), s)
		})
	}
	leaves := r.either(s, paths...)
	return r.block(n.All("finalbody"), s) || leaves
}

func (r *run) match(n *python.Node, s *scope) {
	captured := opaque(r.dataOf(r.eval(n.Child("subject"), s)))
	paths := []func() bool{skip}
	for _, c := range n.All("cases") {
		paths = append(paths, func() bool {
			c.Child("pattern").Walk(func(pattern *python.Node) {
				if slices.Contains([]string{"MatchAs", "MatchStar", "MatchMapping"}, pattern.Kind) {
					s.set(pattern.Text, captured)
				}
			})
			r.eval(c.Child("guard"), s)
			return r.block(c.All("body"), s)
		})
	}
	r.either(s, paths...)
}

func (r *run) assign(target *python.Node, v value, s *scope) {
	switch target.Kind {
	case "Name":
		s.set(target.Text, v)
	case "Tuple", "List":
		r.unpack(target.Children, v, s)
	case "Attribute":
		owner := r.eval(target.Child("value"), s)
		for _, a := range owner.atoms {
			r.special(a, setterOf(target.Text), arguments{listed: []value{v}}, s.pos(target))
		}
		setAttribute(owner, of(text(target.Text)), v)
	case "Subscript":
		owner := target.Child("value")
		r.setItem(r.holding(owner, r.eval(owner, s), &dict{}, s), r.eval(target.Child("slice"), s), v, s.pos(target))
	}
}

func (r *run) unpack(targets []*python.Node, v value, s *scope) {
	parts := make([]value, len(targets))
	star := slices.IndexFunc(targets, func(n *python.Node) bool { return n.Kind == "Starred" })
	for _, a := range v.atoms {
		items, exact := r.items(value{[]atom{a}, v.data})
		if tail := len(items) - (len(targets) - star - 1); star >= 0 && exact && tail >= star {
			items = slices.Concat(items[:star], []value{tuple(items[star:tail]...)}, items[tail:])
		}
		if !exact || len(items) != len(targets) {
			items = slices.Repeat([]value{joinAll(items)}, len(targets))
		}
		for i := range parts {
			parts[i] = join(parts[i], items[i])
		}
	}
	for i, target := range targets {
		if i == star {
			target = target.Child("value")
		}
		r.assign(target, parts[i].orUnknown(), s)
	}
}
