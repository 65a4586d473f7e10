package review

import (
	"slices"
	"strconv"

	"disclosegen/templates/guard/policy"
)

func (v *view) writeCallers(doc *document) {
	t := newTable("Caller", "Can hear", "Can do")
	hear, do := column{}, column{}
	all := v.callers.all()
	for i, c := range all {
		alike := slices.IndexFunc(all[:i], func(other *caller) bool {
			return c.factors != nil && other.base == c.base && other.stage == c.stage && other.access == c.access
		})
		if alike >= 0 {
			twin := all[alike]
			t.row(v.describe(c), hear.same(c, twin), do.same(c, twin))
			continue
		}
		hears := allOf(firstFew(each(v.newlyHeard(c), fieldName), fieldsTitle))
		if c.base == nil && !hears.empty() {
			hears = lines(hears, aside(plain("Nothing about a customer")))
		}
		t.row(v.describe(c), hear.cell(c, hears), do.cell(c, lines(firstFew(v.newlyDone(c), actionsTitle)...)))
	}
	doc.table(t)
}

// column maps each caller to the nearest one, of them and their bases, whose cell
// in the column lists something. That is nil if none does.
type column map[*caller]*caller

func (col column) cell(c *caller, gain text) text {
	if gain.empty() {
		return col.same(c, c.base)
	}
	col[c] = c
	if col[c.base] == nil {
		return gain
	}
	return lines(aside(phrase("As caller %, and also:", col[c.base].label())), gain)
}

func (col column) same(c, other *caller) text {
	if col[c] = col[other]; col[c] == nil {
		return plain("Nothing")
	}
	return aside(phrase("The same as caller %", col[c].label()))
}

func (v *view) describe(c *caller) text {
	title := func(words string) text { return strong(strconv.Itoa(c.number) + ". " + words) }
	switch c {
	case v.callers.stranger:
		return lines(title("A stranger"), aside(plain("Calls from another number, and may know the customer's identifier (a customer number, say).")))
	case v.callers.honest:
		return lines(title("An honest person with the customer's phone"), aside(plain("Does not claim to be the customer.")))
	case v.callers.liar:
		if v.NameField() == nil {
			return lines(title("Someone with the phone who would say yes falsely"), aside(plain("Is never asked: the number counts for nothing.")))
		}
		return lines(title("Someone with the phone who says yes falsely"), aside(phrase("Passes no check. %", v.holds(c))))
	}
	return lines(
		phrase("% %", title("Someone who also passes"), allOf(each(c.factors, factorName))),
		aside(sentences(v.holds(c), when(c.anyPhone && v.NameField() != nil, plain("Can pass from any phone.")))),
	)
}

func (v *view) holds(c *caller) text {
	tier := phrase("tier %", code(v.Tiers[c.tier]))
	if len(c.factors) > 0 && c.factor().PerAction {
		tier = phrase("%, for one request at a time", tier)
	}
	return phrase("Reaches %.", allOf(present([]text{when(c.stage != policy.Always, phrase("stage %", code(v.StageName(c.stage)))), tier})))
}

// newlyHeard returns the fields that a caller can hear and their base cannot.
func (v *view) newlyHeard(c *caller) []*policy.Field {
	var fields []*policy.Field
	for _, f := range v.Fields {
		if f.Speak <= c.stage && (c.base == nil || f.Speak > c.base.stage) {
			fields = append(fields, f)
		}
	}
	return fields
}

// newlyDone tells what a caller can do and their base cannot, one action a line.
func (v *view) newlyDone(c *caller) []text {
	var actions []text
	for _, a := range v.actions {
		switch {
		case !a.allows(c.access, nil):
		case c.base == nil || !a.allows(c.base.access, nil):
			actions = append(actions, a.within(c.access))
		default:
			more := a.clauses(func(k *circumstance) bool { return a.allows(c.access, k) && !a.allows(c.base.access, k) })
			if len(more) > 0 {
				actions = append(actions, phrase("% even if %%", a.link(), orIf(more), a.exceptions(c.access)))
			}
		}
	}
	return actions
}

// within names an action with the limits that a caller meets in it.
func (a *action) within(s access) text {
	limited := map[*policy.Input]bool{}
	for _, c := range a.circumstances {
		limited[c.input] = limited[c.input] || !a.allows(s, &c)
	}
	only := a.clauses(func(c *circumstance) bool { return c.when == nil && limited[c.input] && a.allows(s, c) })
	told := each(a.Returns, func(r *policy.Return) text { return code(r.Name) })
	return phrase("%%%%", a.link(),
		when(len(told) > 0, phrase(" (hears %)", allOf(told))),
		when(len(only) > 0, phrase(" if %", joined(only, ", and ", ", and "))),
		a.exceptions(s))
}

// exceptions tells the when rows that stop a caller, less those that a broader one covers.
func (a *action) exceptions(s access) text {
	stopping := slices.DeleteFunc(slices.Clone(a.circumstances), func(c circumstance) bool { return c.when == nil || a.allows(s, &c) })
	var clauses []text
	for _, c := range stopping {
		if !slices.ContainsFunc(stopping, func(other circumstance) bool {
			return slices.Contains(c.implied, other.index) && !slices.Contains(other.implied, c.index)
		}) {
			clauses = append(clauses, a.clause(&c))
		}
	}
	return when(clauses != nil, phrase(", but not if %", orIf(clauses)))
}

func orIf(clauses []text) text { return joined(clauses, ", or if ", ", or if ") }

// clauses tells the chosen circumstances, with those of one input in one clause.
func (a *action) clauses(chosen func(*circumstance) bool) []text {
	var clauses []text
	var previous *policy.Input
	for _, c := range a.circumstances {
		switch last := len(clauses) - 1; {
		case !chosen(&c):
			continue
		case c.input != nil && c.input == previous:
			clauses[last] = phrase("% or %", clauses[last], c.predicate())
		default:
			clauses = append(clauses, a.clause(&c))
		}
		previous = c.input
	}
	return clauses
}
