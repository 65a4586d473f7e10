package review

import (
	"cmp"
	"slices"

	"disclosegen/guard/policy"
	"disclosegen/spec/reach"
)

// way is a way into an account: some things that a caller has, none of which they could do
// without. Saying yes is not among them, since anyone can.
type way struct {
	// needs are the steps that take the customer's phone, the identifier or a factor, in that order.
	needs  []reach.Step
	best   reach.State   // the furthest that such a caller gets
	states []reach.State // all that they get to, in any role
	// canLock means that they are asked for a factor, and so can fail it on purpose.
	canLock bool
}

var (
	hasPhone      = reach.Step{Move: reach.CallsFromOwnNumber}
	hasIdentifier = reach.Step{Move: reach.GivesIdentifier}
)

func passes(f *policy.Factor) reach.Step { return reach.Step{Move: reach.PassesFactor, Factor: f} }

// findWays returns every way, those that need least first. The first needs nothing.
func findWays(p *policy.Policy) []*way {
	all := []reach.Step{hasPhone, hasIdentifier}
	for _, f := range slices.SortedStableFunc(slices.Values(p.Factors), func(a, b *policy.Factor) int { return cmp.Compare(a.Grants, b.Grants) }) {
		all = append(all, passes(f))
	}
	ways := []*way{follow(p, all, nil)}
	for i := 0; i < len(ways); i++ {
		for _, more := range all {
			needs := slices.DeleteFunc(slices.Clone(all), func(step reach.Step) bool { return step != more && !ways[i].takes(step) })
			next := follow(p, all, needs)
			if !slices.ContainsFunc(ways, func(w *way) bool {
				return w.within(next) && w.canLock == next.canLock && progress(w.best, next.best) == 0
			}) {
				ways = append(ways, next)
			}
		}
	}
	return ways
}

// follow searches the calls of someone who can take only some of the steps that need something.
func follow(p *policy.Policy, all, needs []reach.Step) *way {
	w := &way{needs: needs}
	w.states = reach.Using(p, func(step reach.Step) bool { return w.takes(step) || !slices.Contains(all, step) })
	w.best = slices.MaxFunc(w.states, progress)
	for _, s := range w.states {
		w.canLock = w.canLock || slices.ContainsFunc(p.Factors, func(f *policy.Factor) bool {
			return s.MayTry(f) && (!f.PerAction || len(p.Actions) > 0)
		})
		w.states = append(w.states, s.InRoles(p)...)
	}
	return w
}

// progress orders states by how far a call has come.
func progress(a, b reach.State) int {
	return cmp.Or(
		cmp.Compare(a.RequestTier(), b.RequestTier()),
		cmp.Compare(a.Stage, b.Stage),
		cmp.Compare(a.Tier, b.Tier),
		compareBools(a.Verified, b.Verified),
		compareBools(a.HasCustomer(), b.HasCustomer()),
		compareBools(a.Phase != policy.Anonymous, b.Phase != policy.Anonymous),
	)
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

func (w *way) takes(step reach.Step) bool { return slices.Contains(w.needs, step) }

// within reports whether whoever can take the other way can take this one.
func (w *way) within(other *way) bool {
	return !slices.ContainsFunc(w.needs, func(step reach.Step) bool { return !other.takes(step) })
}

// factors returns the steps that pass one.
func (w *way) factors() []reach.Step {
	return slices.DeleteFunc(slices.Clone(w.needs), func(step reach.Step) bool { return step.Factor == nil })
}

// easiest returns the ways that pass a test, less those that need all that another does.
func easiest(ways []*way, test func(*way) bool) (found []*way) {
	for _, w := range ways {
		if !slices.ContainsFunc(found, func(other *way) bool { return other.within(w) }) && test(w) {
			found = append(found, w)
		}
	}
	return found
}

// choices is one or more ways that are told together. A caller needs any one step of each element.
type choices [][]reach.Step

// merge joins the lists of needs that differ in one place, as in "the PIN or the questions, and the code".
func merge(lists [][]reach.Step) []choices {
	var merged []choices
	longest := 0
	for _, needs := range lists {
		var c choices
		for _, step := range needs {
			c = append(c, []reach.Step{step})
		}
		merged, longest = append(merged, c), max(longest, len(c))
	}
	for place := range longest {
		var kept []choices
		for _, c := range merged {
			if i := slices.IndexFunc(kept, func(other choices) bool { return c.sameExceptAt(place, other) }); i < 0 {
				kept = append(kept, c)
			} else if !slices.Contains(kept[i][place], c[place][0]) {
				kept[i][place] = append(kept[i][place], c[place][0])
			}
		}
		merged = kept
	}
	return merged
}

func (c choices) sameExceptAt(place int, other choices) bool {
	if len(c) != len(other) || place >= len(c) || (c[place][0].Factor == nil) != (other[place][0].Factor == nil) {
		return false
	}
	return slices.EqualFunc(c[:place], other[:place], slices.Equal) && slices.EqualFunc(c[place+1:], other[place+1:], slices.Equal)
}

func needsOf(ways []*way) (lists [][]reach.Step) {
	for _, w := range ways {
		lists = append(lists, w.needs)
	}
	return lists
}

// ownNeedsOf is needsOf for callers who use their own account. They all know its identifier, so that is left out.
func ownNeedsOf(ways []*way) [][]reach.Step {
	var own []*way
	for _, w := range ways {
		own = append(own, &way{needs: slices.DeleteFunc(slices.Clone(w.needs), func(step reach.Step) bool { return step == hasIdentifier })})
	}
	slices.SortStableFunc(own, func(a, b *way) int { return len(a.needs) - len(b.needs) })
	return needsOf(easiest(own, anyWay))
}

func anyWay(*way) bool { return true }

// anyoneWith describes the callers who can take some ways, as in "anyone with the customer's phone who passes the PIN".
func anyoneWith(c choices, need func(reach.Step) text) text {
	var has, passed []text
	for _, steps := range c {
		choice := tagged("choice", anyOf(each(steps, need)))
		if steps[0].Factor == nil {
			has = append(has, choice)
		} else {
			passed = append(passed, choice)
		}
	}
	factors := allOf(passed)
	if last := len(passed) - 1; last > 0 && slices.ContainsFunc(c[len(has):], func(steps []reach.Step) bool { return len(steps) > 1 }) {
		factors = phrase("% (after %)", passed[last], joined(passed[:last], ", then ", ", then ")) // "A or B and C" could be read in two ways
	}
	if len(has) == 1 && len(c[0]) > 1 && passed != nil {
		return tagged("way", phrase("anyone who passes %, if they have %", factors, has[0]))
	}
	return tagged("way", phrase("anyone%%", when(has != nil, phrase(" with %", allOf(has))), when(passed != nil, phrase(" who passes %", factors))))
}

func (v *view) need(step reach.Step) text {
	switch step {
	case hasPhone:
		return tagged(stepID(step), plain("the customer's phone"))
	case hasIdentifier:
		return tagged(stepID(step), v.identifier)
	}
	return theFactor(step.Factor)
}

// ownNeed is need for a caller who uses their own account.
func (v *view) ownNeed(step reach.Step) text {
	if step == hasPhone {
		return tagged(stepID(step), plain("their own phone"))
	}
	return v.need(step)
}

// who describes some ways briefly, for the subject of a sentence. Those who pass a factor are known by that alone.
func (v *view) who(ways []*way) text {
	var lists [][]reach.Step
	for _, w := range ways {
		if factors := w.factors(); len(factors) > 0 {
			lists = append(lists, factors)
		} else {
			lists = append(lists, w.needs)
		}
	}
	return v.whoHas(lists)
}

// whoHas puts all but the first kind of caller in brackets, so that a reader can find where the subject ends.
func (v *view) whoHas(lists [][]reach.Step) text {
	kinds := each(merge(lists), func(c choices) text { return anyoneWith(c, v.need) })
	if len(kinds) < 2 {
		return sentences(kinds...)
	}
	return phrase("% (or %)", kinds[0], joined(kinds[1:], ", or ", ", or "))
}

// whoCan describes the callers who can get to some state that passes a test. It is empty if none can.
func (v *view) whoCan(test func(reach.State) bool) text {
	if ways := easiest(v.ways, func(w *way) bool {
		return slices.ContainsFunc(w.states, func(s reach.State) bool { return s.Role == "" && test(s) })
	}); ways != nil {
		return v.who(ways)
	}
	ways := easiest(v.ways, func(w *way) bool { return slices.ContainsFunc(w.states, test) })
	return when(ways != nil, phrase("% and acts for someone else", v.who(ways)))
}
