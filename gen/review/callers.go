package review

import (
	"cmp"
	"slices"
	"strconv"

	"disclosegen/spec"
)

// caller is a kind of caller, and the most that the search finds for them.
type caller struct {
	number  int
	base    *caller        // a weaker caller, who gets nothing that this one does not
	factors []*spec.Factor // that they pass, in order
	// anyPhone means that they can pass their factors without the customer's number.
	anyPhone bool

	stage *spec.Stage
	standing
}

type callers struct {
	stranger, honest, liar *caller
	knowing                []*caller // one for each factor that can be tried, weakest first
}

func (c callers) all() []*caller {
	return append([]*caller{c.stranger, c.honest, c.liar}, c.knowing...)
}

func (c callers) passing(f *spec.Factor) *caller {
	for _, k := range c.knowing {
		if k.factor() == f {
			return k
		}
	}
	return nil
}

func (c *caller) factor() *spec.Factor { return c.factors[len(c.factors)-1] }

func (c *caller) label() text { return plain(strconv.Itoa(c.number)) }

// able allows the steps of a caller who can pass these factors, and lacks these moves.
func able(factors []*spec.Factor, lacks ...spec.Move) func(spec.Step) bool {
	return func(step spec.Step) bool {
		return !slices.Contains(lacks, step.Move) && (step.Factor == nil || slices.Contains(factors, step.Factor))
	}
}

func findCallers(s *spec.Spec, search spec.Search) callers {
	number := 0
	find := func(base *caller, factors []*spec.Factor, lacks ...spec.Move) *caller {
		number++
		c := &caller{number: number, base: base, factors: factors, stage: s.Always}
		for _, state := range search.Reach(able(factors, lacks...)) {
			if state.Stage.Rank > c.stage.Rank {
				c.stage = state.Stage
			}
			held := standingOf(state)
			c.tier, c.tied = max(c.tier, held.tier), c.tied || held.tied
		}
		return c
	}
	var found callers
	found.stranger = find(nil, nil, spec.CallsFromOwnNumber)
	found.honest = find(found.stranger, nil, spec.SaysYes)
	found.liar = find(found.honest, nil)

	byTier := slices.SortedStableFunc(slices.Values(s.Factors), func(a, b *spec.Factor) int {
		return cmp.Compare(a.Grants.Rank, b.Grants.Rank)
	})
	for _, f := range byTier {
		helpers := slices.DeleteFunc(slices.Clone(byTier), func(other *spec.Factor) bool {
			return other != f && (other.PerAction || other.Grants.Rank >= f.Grants.Rank)
		})
		factors := factorsUpTo(f, search.Reach(able(helpers)))
		if factors == nil {
			continue
		}
		base := found.liar
		if len(factors) > 1 {
			base = found.passing(factors[len(factors)-2])
		}
		c := find(base, factors)
		c.anyPhone = factorsUpTo(f, search.Reach(able(factors, spec.CallsFromOwnNumber))) != nil
		found.knowing = append(found.knowing, c)
	}
	return found
}

// factorsUpTo returns the factors in the shortest call that ends by passing f.
func factorsUpTo(f *spec.Factor, states []spec.State) []*spec.Factor {
	i := slices.IndexFunc(states, func(s spec.State) bool { return lastStep(s).Factor == f })
	if i < 0 {
		return nil
	}
	var factors []*spec.Factor
	for _, step := range states[i].Steps {
		if step.Factor != nil {
			factors = append(factors, step.Factor)
		}
	}
	return factors
}

func (v *view) writeCallers(doc *document) {
	t := newTable("Caller", "Can hear", "Can do")
	for _, c := range v.callers.all() {
		hears := allOf(firstFew(each(v.newlyHeard(c), fieldName), fieldsTitle))
		does := lines(firstFew(v.newlyDone(c), actionsTitle)...)
		if c.base == nil && !hears.empty() {
			hears = lines(hears, aside(plain("Facts about the call, and none about a customer")))
		}
		t.row(v.describe(c), c.gain(hears), c.gain(does))
	}
	doc.table(t)
}

func (c *caller) gain(more text) text {
	if c.base == nil {
		return lines(more, when(more.empty(), plain("Nothing")))
	}
	base := c.base.label()
	if more.empty() {
		return aside(phrase("No more than caller %", base))
	}
	return lines(aside(phrase("As caller %, and also:", base)), more)
}

func (v *view) describe(c *caller) text {
	title := func(words string) text { return strong(strconv.Itoa(c.number) + ". " + words) }
	switch c {
	case v.callers.stranger:
		return lines(title("A stranger"), aside(plain("Calls from another number, and may know the customer's identifier.")))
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
		aside(sentences(v.holds(c), when(c.anyPhone && v.NameField() != nil, plain("The identifier will do in place of the phone.")))),
	)
}

func (v *view) holds(c *caller) text {
	tier := code(v.Tiers[c.tier].Name)
	if len(c.factors) > 0 && c.factor().PerAction {
		return phrase("Holds tier % for one request, and needs a new % for the next.", tier, factorName(c.factor()))
	}
	return phrase("Holds tier %.", tier)
}

// newlyHeard returns the fields that a caller can hear and their base cannot.
func (v *view) newlyHeard(c *caller) []*spec.Field {
	var fields []*spec.Field
	for _, f := range v.Fields {
		if f.Speak.Rank <= c.stage.Rank && (c.base == nil || f.Speak.Rank > c.base.stage.Rank) {
			fields = append(fields, f)
		}
	}
	return fields
}

// newlyDone tells what a caller can do and their base cannot, one action a line.
func (v *view) newlyDone(c *caller) []text {
	var deeds []text
	for _, a := range v.actions {
		switch {
		case !a.allows(c.standing, nil):
		case c.base == nil || !a.allows(c.base.standing, nil):
			deeds = append(deeds, a.within(c.standing))
		default:
			more := a.clauses(func(k *circumstance) bool { return a.allows(c.standing, k) && !a.allows(c.base.standing, k) })
			if len(more) > 0 {
				deeds = append(deeds, phrase("% even if %", a.link(), joined(more, ", or if ", ", or if ")))
			}
		}
	}
	return deeds
}

// within names an action with the limits that a caller meets in it.
func (a *action) within(s standing) text {
	limited := map[*spec.Input]bool{}
	for _, c := range a.circumstances {
		limited[c.input] = limited[c.input] || !a.allows(s, &c)
	}
	only := a.clauses(func(c *circumstance) bool { return c.when == nil && limited[c.input] && a.allows(s, c) })
	unless := a.clauses(func(c *circumstance) bool { return c.when != nil && !a.allows(s, c) })
	return phrase("%%%", a.link(),
		when(len(only) > 0, phrase(" if %", joined(only, ", and ", ", and "))),
		when(len(unless) > 0, phrase(", but not if %", joined(unless, ", or if ", ", or if "))))
}

// clauses tells the chosen circumstances, with those of one input in one clause.
func (a *action) clauses(chosen func(*circumstance) bool) []text {
	var clauses []text
	var previous *spec.Input
	for _, c := range a.circumstances {
		switch last := len(clauses) - 1; {
		case !chosen(&c):
			continue
		case c.input != nil && c.input == previous:
			clauses[last] = phrase("% or %", clauses[last], c.predicate())
		default:
			clauses = append(clauses, c.clause())
		}
		previous = c.input
	}
	return clauses
}
