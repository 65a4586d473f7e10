package flow

import (
	"slices"

	"disclosegen/internal/lint/python"
)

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
		return of(constant("-" + number)).with(v.data)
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
	switch left.atoms[0].(type) {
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
			return of(&list{slices.Concat(items, more), exact && moreExact})
		}
	case *dict:
		return of(r.merged(left, right))
	}
	return opaque(r.dataOf(left, right))
}
