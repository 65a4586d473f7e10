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
	if !r.spend(1) {
		return opaque(Data{})
	}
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

// readFrom marks what was read from a sample customer, unless the owner is named like BANK or CONFIG.
func readFrom(owner *python.Node, v, key value) value {
	name, _ := key.only()
	if marked := sample(v, name); marked.data.Origin != v.data.Origin && !naming.Settings(owner.Text) {
		return marked
	}
	return v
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
	d, values := newDict(), n.All("values")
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
	s, l, d := outer.child(), &list{}, newDict()
	d.exact = false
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
					filter.Origin |= test.data.selected().Origin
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

func (r *run) shortCircuit(n *python.Node, s *scope) value {
	var joined value
	for i, operand := range n.Children {
		v := r.eval(operand, s)
		stops, goesOn := r.outcomes(v)
		if n.Text == "And" {
			stops, goesOn = goesOn, stops
		}
		if stops || i == len(n.Children)-1 {
			joined = join(joined, v)
		}
		if !goesOn {
			break
		}
	}
	return joined
}

func (r *run) conditional(n *python.Node, s *scope) value {
	test := r.eval(n.Child("test"), s)
	var picked value
	yes, no := r.outcomes(test)
	if yes {
		picked = r.eval(n.Child("body"), s)
	}
	if no {
		picked = join(picked, r.eval(n.Child("orelse"), s))
	}
	if test.data.Origin == Ambient && n.Child("body").Kind == "Str" || len(test.data.Labels) > 0 && n.Child("test").Kind == "Compare" {
		return picked.with(test.data)
	}
	return picked
}

func (r *run) unary(operator string, v value) value {
	if number, ok := v.only(); ok && operator == "USub" {
		return of(constant("-" + number))
	}
	if operator != "Not" {
		return opaque(v.data)
	}
	if yes, no := v.truth(); yes != no {
		return boolean(no)
	}
	return presence(v.data)
}

// presence is whether there is a value, which says no more than a literal status would.
func presence(data Data) value {
	if data.Origin == Ambient {
		return opaque(data)
	}
	return opaque(Data{})
}

func (r *run) compare(n *python.Node, s *scope) value {
	left, rights, operators := r.eval(n.Child("left"), s), r.evalAll(n.All("comparators"), s), n.All("ops")
	right, operator := rights[0], operators[0].Kind
	data := joinAll(append(rights, left)).data
	candidates, exact := []value{right}, true
	switch operator {
	case "In", "NotIn":
		candidates, exact = r.items(right)
		exact = exact && !slices.ContainsFunc(right.atoms, isFilled) // not a test for a substring
	case "Eq", "NotEq", "Is", "IsNot":
	default:
		return opaque(data)
	}
	if same, decided := isAmong(left, candidates); decided && exact && len(operators) == 1 && !data.IsLookedUp() {
		return boolean(same == (operator == "In" || operator == "Eq" || operator == "Is"))
	}
	if operator == "Eq" || operator == "NotEq" || len(left.data.Labels) > 0 && operator != "Is" && operator != "IsNot" {
		return opaque(data)
	}
	return presence(data)
}

// isAmong decides whether v is one of the candidates, if each is one text or None.
func isAmong(v value, candidates []value) (found, decided bool) {
	for _, c := range append(slices.Clip(candidates), v) {
		if len(c.atoms) != 1 {
			return false, false
		}
		if _, isText := c.atoms[0].(text); !isText && c.atoms[0] != none {
			return false, false
		}
	}
	return slices.ContainsFunc(candidates, func(c value) bool { return c.atoms[0] == v.atoms[0] }), true
}

func (r *run) operate(operator string, left, right value) value {
	if len(left.atoms) == 0 {
		return opaque(r.dataOf(right))
	}
	switch first := left.atoms[0].(type) {
	case text:
		switch operator {
		case "Add":
			return r.concat(left, right)
		case "Mod":
			return r.percentFormat(left, right)
		}
	case *list:
		if operator == "Add" || operator == "BitOr" {
			items, exact := r.items(left)
			more, moreExact := r.items(right)
			return of(&list{slices.Concat(items, more), exact && moreExact && first.exact})
		}
	case *dict:
		d := newDict()
		r.update(d, left)
		r.update(d, right)
		return of(d)
	}
	return opaque(r.dataOf(left, right))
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
