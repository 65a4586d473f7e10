package flow

import (
	"slices"

	"disclosegen/internal/lint/naming"
	"disclosegen/internal/lint/python"
)

// eval returns what an expression could be. One that is left out is None.
func (r *run) eval(n *python.Node, s *scope) value {
	if n == nil {
		return of(none)
	}
	r.spend(1)
	switch n.Kind {
	case "Str":
		return of(text(n.Text))
	case "Constant":
		return of(constant(n.Text))
	case "Name":
		return s.get(n.Text)
	case "Await", "FormattedValue":
		return r.eval(n.Child("value"), s)
	case "NamedExpr":
		v := r.eval(n.Child("value"), s)
		r.assign(n.Child("target"), v, s)
		return v
	case "JoinedStr":
		return r.concat(r.evalAll(n.Children, s)...)
	case "Attribute":
		owner := n.Child("value")
		return readFrom(owner, r.attribute(r.eval(owner, s), n.Text, s.pos(n)), of(text(n.Text)))
	case "Subscript":
		return r.subscript(n, s)
	case "Call":
		return r.callExpression(n, s)
	case "Lambda":
		return of(&function{node: n, scope: s})
	case "List", "Tuple", "Set":
		return of(r.sequence(n.Children, s))
	case "Dict":
		return r.dictDisplay(n, s)
	case "ListComp", "SetComp", "GeneratorExp", "DictComp":
		return r.comprehension(n, s)
	case "BinOp":
		return r.operate(n.Text, r.eval(n.Child("left"), s), r.eval(n.Child("right"), s))
	case "BoolOp":
		return r.shortCircuit(n, s)
	case "IfExp":
		return r.conditional(n, s)
	case "Compare":
		return r.compare(n, s)
	case "UnaryOp":
		return r.unary(n.Text, r.eval(n.Child("operand"), s))
	case "Yield", "YieldFrom":
		r.yield(n, s)
		return of(none)
	}
	return opaque(r.dataOf(r.evalAll(n.Children, s)...))
}

func (r *run) evalAll(nodes []*python.Node, s *scope) []value {
	values := make([]value, len(nodes))
	for i, n := range nodes {
		values[i] = r.eval(n, s)
	}
	return values
}

// readFrom marks a literal that is read from a sample customer, going by the
// key and the owner's name: CUSTOMER["joined"] is, and BANK["name"] is not.
func readFrom(owner *python.Node, v, key value) value {
	name, _ := key.only()
	switch {
	case v.data.Origin != 0 || !slices.ContainsFunc(v.atoms, isFilled) || naming.Settings(owner.Text):
		return v
	case naming.Person(owner.Text):
		return v.with(Data{Origin: LookedUp}.part(name))
	}
	return sample(v, name)
}

func (r *run) subscript(n *python.Node, s *scope) value {
	owner, index := n.Child("value"), n.Child("slice")
	container := r.eval(owner, s)
	if index.Kind == "Slice" {
		return r.slice(container, r.eval(index.Child("lower"), s), r.eval(index.Child("upper"), s), index.Child("step") != nil)
	}
	key := r.eval(index, s)
	return readFrom(owner, r.item(container, key, s.pos(n)), key)
}

func (r *run) sequence(nodes []*python.Node, s *scope) *list {
	l := &list{exact: len(nodes) > 0} // an empty one is there to be filled
	for _, n := range nodes {
		if n.Kind != "Starred" {
			l.items = append(l.items, r.eval(n, s))
			continue
		}
		items, exact := r.items(r.eval(n.Child("value"), s))
		l.items, l.exact = append(l.items, items...), l.exact && exact
	}
	return l
}

func (r *run) dictDisplay(n *python.Node, s *scope) value {
	d, values := &dict{}, n.All("values")
	for i, key := range n.All("keys") {
		if key.Kind == "Word" {
			r.update(d, r.eval(values[i], s))
		} else {
			d.add(r.eval(key, s), r.eval(values[i], s))
		}
	}
	return of(d)
}

func (r *run) comprehension(n *python.Node, outer *scope) value {
	s, l, d := outer.child(), &list{}, &dict{mayLack: true}
	var clauses func(generators []*python.Node, filter Data)
	clauses = func(generators []*python.Node, filter Data) {
		switch {
		case len(generators) > 0:
			r.loop(r.eval(generators[0].Child("iter"), s), func(item value) {
				r.assign(generators[0].Child("target"), item, s)
				filter := filter
				for _, test := range r.evalAll(generators[0].All("ifs"), s) {
					if yes, _ := r.outcomes(test); !yes {
						return
					}
					if item.data.Origin != Given || test.data.Origin != Given { // the call's own events are no table
						filter.Origin |= test.data.selected().Origin
					}
				}
				clauses(generators[1:], filter)
			})
		case n.Kind == "DictComp":
			d.add(r.eval(n.Child("key"), s), r.eval(n.Child("value"), s))
		default:
			l.items = append(l.items, r.eval(n.Child("elt"), s).with(filter))
		}
	}
	clauses(n.All("generators"), Data{})
	if n.Kind == "DictComp" {
		return of(d)
	}
	return of(l)
}

func (r *run) yield(n *python.Node, s *scope) {
	items := []value{r.eval(n.Child("value"), s)}
	if n.Kind == "YieldFrom" {
		items, _ = r.items(items[0])
	}
	if s.frame == nil {
		return
	}
	if s.frame.yielded == nil {
		s.frame.yielded = &list{}
	}
	s.frame.yielded.items = append(s.frame.yielded.items, items...)
}
