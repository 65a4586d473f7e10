package diff

import (
	"slices"

	"disclosegen/spec/reach"
	"disclosegen/templates/guard/policy"
)

// searchUnless searches conditions as the rows of an action that any of them refuses.
func (c *comparison) searchUnless(more, less []*policy.Condition) *search {
	asAction := func(conditions []*policy.Condition) *policy.Action {
		a := &policy.Action{}
		for _, one := range conditions {
			a.When = append(a.When, &policy.When{Name: one.Name, Test: one.Test, Tier: policy.Never})
		}
		return a
	}
	return c.newSearch(asAction(more), asAction(less))
}

// compareUnless looks for a customer from whom only less withholds what a call gains.
func (c *comparison) compareUnless(subject string, p *pair, call Call, more, less []*policy.Condition, phrase string) {
	if p == nil || less == nil {
		return
	}
	s := c.searchUnless(more, less)
	s.gains(s.more.allowing(0, true), s.less.allowing(0, true), map[[2]string]bool{}, func(r *request, _ [2]string, words string) {
		call.Case = r.Case
		c.report(path(subject, "unless"), p, call, phrase+words)
	})
	c.reportExhausted(s, subject)
}

// lookupOf returns the stage at which a number matches. The policy must have a name to ask about.
func lookupOf(p *policy.Policy) *policy.Stage { return p.Stages[p.NameField().Speak] }

// barred reports whether a call's own case keeps it from taking its steps under more.
func (c *comparison) barred(call *Call) bool {
	var conditions []*policy.Condition
	for _, step := range call.Steps {
		if step.Move == reach.CallsFromOwnNumber {
			conditions = slices.Concat(conditions, lookupOf(c.more).Unless, c.more.NameField().Unless)
		} else if step.Move == reach.PassesFactor {
			conditions = append(conditions, step.Factor.Unless...)
		}
	}
	if conditions == nil {
		return false
	}
	s := c.searchUnless(conditions, nil)
	s.given.Values, s.given.Records = call.Values, call.Records
	return s.complete(1, s.more.allowing(0, true)) == nil
}
