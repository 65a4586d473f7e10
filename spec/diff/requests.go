package diff

import (
	"cmp"
	"slices"

	"disclosegen/guard/policy"
)

// actionComparison compares one action. other is nil if less does not have it.
type actionComparison struct {
	*comparison
	action, other *policy.Action
	search        *search
	reported      map[failure]bool

	allowed *asking // The shortest call whose request more allows, or nil.
	shared  *asking // The shortest call whose request both specs allow, or nil.
}

// asking is a call that makes a request.
type asking struct {
	pair *pair
	*request
}

func (c *comparison) compareActions() {
	pairs := c.distinctForRequests()
	var repeatable *actionComparison
	for _, a := range c.more.Actions {
		other := c.less.Action(a.Name)
		ac := &actionComparison{comparison: c, action: a, other: other, search: c.newSearch(a, other), reported: map[failure]bool{}}
		ac.compareProtective()
		for _, p := range pairs {
			ac.compareAt(p)
		}
		if other == nil && ac.allowed == nil {
			for _, p := range pairs {
				ac.reportProbe(p)
			}
		}
		if other != nil && ac.allowed != nil {
			before := len(c.changes)
			ac.compareRepeats()
			ac.markLoss(before)
			ac.compareResults()
		}
		if repeatable == nil && ac.shared != nil && a.Irreversible && other.Irreversible {
			repeatable = ac
		}
		c.reportExhausted(ac.search, ac.subject())
	}
	c.compareName(repeatable)
}

// distinctForRequests drops the calls that are, to an action, the same as a shorter one.
func (c *comparison) distinctForRequests() []*pair {
	type key struct {
		held                          policy.Tier
		customer, anonymous, verified bool
		role                          string
	}
	keyOf := func(at place) key {
		return key{at.held, at.HasCustomer(), at.Phase == policy.Anonymous, at.Verified, at.Role}
	}
	seen := map[[2]key]bool{}
	return slices.DeleteFunc(slices.Clone(c.pairs), func(p *pair) bool {
		k := [2]key{keyOf(p.more), keyOf(p.less)}
		repeated := seen[k]
		seen[k] = true
		return repeated
	})
}

// demands returns what it takes for each spec to allow a call's request.
func (c *actionComparison) demands(p *pair) (more, less demand) {
	s := c.search
	return s.more.allowing(p.more.held, p.more.actsOnAccount(c.action)), s.less.allowing(p.less.held, p.less.actsOnAccount(s.less.action))
}

// ordinary returns a request that meets the required demands, and the rest as far as it can.
func (c *actionComparison) ordinary(p *pair, required int, demands ...demand) *asking {
	if r := c.search.complete(required, demands...); r != nil {
		return &asking{p, r}
	}
	return nil
}

// compareAt reports the requests that one call may make under more alone.
func (c *actionComparison) compareAt(p *pair) {
	more, less := c.demands(p)
	// A call that is about nobody is compared where it is that under both, as it is at the start.
	if !p.more.mayAsk(c.more, c.action) || less.hasCustomer && !more.hasCustomer {
		return
	}
	admitted := c.other != nil && p.less.mayAsk(c.less, c.other) && p.less.Role == p.more.Role && less.hasCustomer == more.hasCustomer
	base := c.ordinary(p, 1, more, less)
	if c.other != nil && (base == nil && !admitted || admitted && p.less.Blind(c.other) && c.action.Protective) {
		c.reportProbe(p)
	}
	if base == nil {
		return
	}
	c.allowed = c.clearer(c.allowed, base)
	if !admitted {
		if c.once("tier", p.more.Role) {
			c.reportRequest(c.subjectOrNew("tier"), base, "")
			if p.less.Role == p.more.Role {
				c.markLoss(len(c.changes) - 1)
			}
		}
		return
	}
	if c.shared == nil || c.blind(c.shared) {
		c.shared = c.clearer(c.shared, c.ordinary(p, 2, more, less))
	}
	c.search.gains(more, less, c.reported, func(r *request, way failure, words string) {
		c.reportRequest(c.subject(way.key), &asking{p, r}, words)
		if way.aspect != illTyped {
			c.markLoss(len(c.changes) - 1)
		}
	})
}

func (c *actionComparison) blind(r *asking) bool {
	return r.pair.more.Blind(c.action) || c.other != nil && r.pair.less.Blind(c.other)
}

// clearer returns the first call, unless only the second is told what came of its request.
func (c *actionComparison) clearer(first, second *asking) *asking {
	if first != nil && second != nil && c.blind(first) && !c.blind(second) {
		return second
	}
	return cmp.Or(first, second)
}

// once reports true only the first time that it is given a key and an aspect.
func (c *actionComparison) once(key, aspect string) bool {
	way := failure{key, aspect}
	first := !c.reported[way]
	c.reported[way] = true
	return first
}

// call returns a call that makes the request.
func (c *actionComparison) call(gain Gain, r *asking) Call {
	return Call{Gain: gain, Action: c.action.Name, Case: r.Case}
}

func (c *actionComparison) subject(keys ...string) string {
	return path(append([]string{"actions", c.action.Name}, keys...)...)
}

// subjectOrNew is one key of the action, or all of it if it is new.
func (c *actionComparison) subjectOrNew(key string) string {
	if c.other == nil {
		return c.subject()
	}
	return c.subject(key)
}

func (c *actionComparison) reportRequest(subject string, r *asking, detail string) {
	c.report(subject, r.pair, c.call(Does, r), c.can("do %s%s%s", c.action.Name, detail, c.otherwise(r)))
}

// otherwise says what less answers to a request, if the caller is told.
func (c *actionComparison) otherwise(r *asking) string {
	at := r.pair.less
	if c.other == nil || r.unsupported || at.Role != r.pair.more.Role || !at.MayAsk(c.less, c.other) || at.Blind(c.other) {
		return ""
	}
	switch v := c.other.Decide(at.held, c.search.less.gather(r.Case, at.HasCustomer())); v.Ruling {
	case policy.StepUp:
		return c.either(", which needed", ", which needs") + " the tier " + c.less.Tiers[v.Needs]
	case policy.CoolOff:
		return c.either(", which was too recent", ", which is too recent")
	case policy.Refuse:
		return c.either(", which was refused", ", which is refused")
	}
	return " on the customer's account"
}

// reportProbe is for a call that can ask for the action and is told the outcome.
// Even if it is always turned down, the way in which it is depends on what is held.
func (c *actionComparison) reportProbe(p *pair) {
	personal := func(s policy.Subject) bool {
		return s.Changed != "" || s.Field != "" && c.more.Field(s.Field).InProfile()
	}
	looks := slices.ContainsFunc(c.action.Inputs, func(in *policy.Input) bool { return in.Record != "" }) ||
		slices.ContainsFunc(c.action.When, func(w *policy.When) bool { return slices.ContainsFunc(w.Test.Subjects(), personal) })
	if !looks || !p.more.HasCustomer() || !p.more.mayAsk(c.more, c.action) || p.more.Blind(c.action) {
		return
	}
	wellFormed := demand{&c.search.more, true, func(r ruling) bool { return r.valid }}
	if r := c.ordinary(p, 1, wellFormed); r != nil && c.once("probe", "") {
		c.report(c.subjectOrNew("tier"), p, c.call(Probes, r), c.can("test guesses at what is on file by how %s is turned down", c.action.Name))
	}
}

// compareProtective looks for an action that anyone may do under more alone.
// Gaining one is wider, and losing one is the loss of a protection.
func (c *actionComparison) compareProtective() {
	if !c.action.Protective || c.other != nil && c.other.Protective {
		return
	}
	p := c.first(func(p *pair) bool { return p.more.Phase != policy.Anonymous })
	more, _ := c.demands(p)
	if r := c.ordinary(p, 1, more); r != nil && c.once("tier", "") {
		c.report(c.subjectOrNew("protective"), p, c.call(Protects, r), "says that they are not the customer", c.can("do %s", c.action.Name))
		c.markLoss(len(c.changes) - 1)
	}
}

// markLoss makes errors of the changes from an index on, if they take anything from a protective action.
func (c *actionComparison) markLoss(from int) {
	for i := from; i < len(c.changes) && c.verdict == Narrower && c.action.Protective; i++ {
		c.changes[i].lose()
	}
}
