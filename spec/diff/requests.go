package diff

import (
	"cmp"
	"maps"
	"slices"

	"disclosegen/templates/guard/policy"
)

// actionComparison compares one action. other is nil if less does not have it.
type actionComparison struct {
	*comparison
	action, other *policy.Action
	axes          []*axis
	reported      map[[2]string]bool

	allowed *request // the shortest call that more allows it to, or nil
	shared  *request // the same, for a request that both allow
}

// request is a call and an option for each axis.
type request struct {
	pair    *pair
	options []*option
}

func (c *comparison) compareActions() {
	pairs := c.distinctForRequests()
	var repeatable *actionComparison
	for _, a := range c.more.Actions {
		ac := c.newActionComparison(a)
		for _, p := range pairs {
			ac.compareAt(p)
		}
		if ac.other == nil && ac.allowed == nil {
			for _, p := range pairs {
				ac.reportProbe(p)
			}
		}
		if ac.other == nil || ac.allowed == nil {
			continue
		}
		ac.compareRepeats()
		ac.compareResults()
		if repeatable == nil && ac.shared != nil && a.Irreversible && ac.other.Irreversible {
			repeatable = ac
		}
	}
	c.compareName(repeatable)
}

// distinctForRequests drops the calls that are, to an action, the same as a shorter one.
func (c *comparison) distinctForRequests() []*pair {
	type key struct {
		more, less                 policy.Tier
		moreCustomer, lessCustomer bool
	}
	seen := map[key]bool{}
	return slices.DeleteFunc(slices.Clone(c.pairs), func(p *pair) bool {
		k := key{p.more.held, p.less.held, p.more.HasCustomer(), p.less.HasCustomer()}
		repeated := seen[k]
		seen[k] = true
		return repeated
	})
}

func (c *comparison) newActionComparison(a *policy.Action) *actionComparison {
	other := c.less.Action(a.Name)
	ac := &actionComparison{comparison: c, action: a, other: other, axes: c.axes(a, other), reported: map[[2]string]bool{}}
	for _, x := range ac.axes {
		more := judge{c.more, a}.slice(x)
		for _, o := range x.options {
			o.more = more.rulings(o.Case)
		}
		if other == nil {
			continue
		}
		less := judge{c.less, other}.slice(x)
		for _, o := range x.options {
			if o.less = less.rulings(o.Case); o.unsupported {
				refused := ruling{needs: policy.Never, rule: path("inputs", x.input)}
				o.less = rulings{refused, refused}
			}
		}
	}
	return ac
}

// compareAt reports the requests that one call may make under more alone.
func (c *actionComparison) compareAt(p *pair) {
	if p.more.held < c.action.Tier {
		return
	}
	admitted := c.other != nil && p.less.held >= c.other.Tier &&
		p.less.HasCustomer() == p.more.HasCustomer()
	underMore := func(o *option) bool { return o.more.allow(p.more) }
	underBoth := func(o *option) bool { return underMore(o) && o.less.allow(p.less) }
	base := c.ordinary(p, underBoth, underMore)
	if base == nil {
		if !admitted && c.other != nil {
			c.reportProbe(p)
		}
		return
	}
	c.allowed = cmp.Or(c.allowed, base)
	if !admitted {
		if c.once("tier", "") {
			c.reportRequest(c.tierSubject(), base, "")
		}
		return
	}
	if c.shared == nil {
		c.shared = c.ordinary(p, underBoth)
	}
	for i, x := range c.axes {
		for _, o := range x.options {
			if !underMore(o) || underBoth(o) {
				continue
			}
			blocked := o.less.at(p.less)
			rule, aspect := blocked.rule, o.aspect
			if o.nearMiss {
				rule = path("inputs", x.input)
			} else if blocked.valid {
				aspect = ""
			}
			if c.once(rule, aspect) {
				r := request{p, slices.Clone(base.options)}
				r.options[i] = o
				c.reportRequest(c.subject(rule), &r, " "+o.words)
			}
		}
	}
}

// ordinary returns a request in which each axis has an ordinary option that
// passes a test, the earlier test the better. It returns nil if there is none.
func (c *actionComparison) ordinary(p *pair, tests ...func(*option) bool) *request {
	r := &request{p, make([]*option, len(c.axes))}
	for i, x := range c.axes {
		for _, test := range tests {
			if at := slices.IndexFunc(x.options, func(o *option) bool { return !o.nearMiss && test(o) }); at >= 0 {
				r.options[i] = x.options[at]
				break
			}
		}
		if r.options[i] == nil {
			return nil
		}
	}
	return r
}

func (c *actionComparison) once(rule, aspect string) bool {
	key := [2]string{rule, aspect}
	first := !c.reported[key]
	c.reported[key] = true
	return first
}

// call returns a call that makes the request.
func (c *actionComparison) call(gain Gain, r *request) Call {
	call := Call{Gain: gain, Action: c.action.Name, Case: Case{Inputs: map[string]any{}, Values: map[string]any{}}}
	for _, o := range r.options {
		maps.Copy(call.Inputs, o.Inputs)
		maps.Copy(call.Values, o.Values)
		call.Records = append(call.Records, o.Records...)
	}
	return call
}

func (c *actionComparison) subject(keys ...string) string {
	return path(append([]string{"actions", c.action.Name}, keys...)...)
}

// tierSubject is what lets a call ask for the action: its tier, or all of it if it is new.
func (c *actionComparison) tierSubject() string {
	if c.other == nil {
		return c.subject()
	}
	return c.subject("tier")
}

func (c *actionComparison) reportRequest(subject string, r *request, detail string) {
	call := c.call(Does, r)
	c.report(subject, r.pair, call, c.can("do %s%s%s", c.action.Name, detail, c.otherwise(r, call.Case)))
}

// otherwise says what less answers to a request.
func (c *actionComparison) otherwise(r *request, asked Case) string {
	if c.other == nil || slices.ContainsFunc(r.options, func(o *option) bool { return o.unsupported }) {
		return ""
	}
	at := r.pair.less
	switch v := (judge{c.less, c.other}).decide(asked, at.HasCustomer(), at.held); v.Ruling {
	case policy.StepUp:
		return c.either(", which needed ", ", which needs ") + c.less.Tiers[v.Needs]
	case policy.CoolOff:
		return c.either(", which was too recent", ", which is too recent")
	case policy.Refuse:
		return c.either(", which was refused", ", which is refused")
	}
	return " on the customer's account"
}

// reportProbe is for a call that reaches the action's tier but none of its rows.
// From that tier on, the way in which it is turned down depends on what is held.
func (c *actionComparison) reportProbe(p *pair) {
	personal := func(s policy.Subject) bool {
		return s.Changed != "" || s.Field != "" && !c.more.Field(s.Field).IsFact()
	}
	looks := slices.ContainsFunc(c.action.Inputs, func(in *policy.Input) bool { return in.Record != "" }) ||
		slices.ContainsFunc(c.action.When, func(w *policy.When) bool { return slices.ContainsFunc(w.Test.Subjects(), personal) })
	if !looks || !p.more.HasCustomer() || p.more.held < c.action.Tier {
		return
	}
	if r := c.ordinary(p, func(o *option) bool { return o.more.customer.valid }); r != nil && c.once("tier", "probe") {
		c.report(c.tierSubject(), p, c.call(Probes, r), c.can("test guesses at what is on file by how %s is turned down", c.action.Name))
	}
}
