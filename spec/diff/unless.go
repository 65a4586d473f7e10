package diff

import (
	"maps"
	"slices"

	"disclosegen/guard/policy"
	"disclosegen/spec/reach"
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
	s.gains(s.more.allowing(0, true), s.less.allowing(0, true), map[failure]bool{}, func(r *request, _ failure, words string) {
		call.Case = r.Case
		c.report(path(subject, "unless"), p, call, phrase+words)
	})
	c.reportExhausted(s, subject)
}

// lookupOf returns the stage at which a number matches. The policy must have a name to ask about.
func lookupOf(p *policy.Policy) *policy.Stage { return p.Stages[p.NameField().Speak] }

// barred reports whether a call cannot be made under more: its own case meets an unless on its way
// or leaves a notice without a value, or it is signed in and needs a field that only a phone call has.
func (c *comparison) barred(call *Call, reached policy.StageID) bool {
	conditions := c.conditionsOn(call)
	given := map[string]any{}
	maps.Copy(given, call.Values)
	if call.SignedIn != "" {
		for _, f := range c.more.Fields {
			if f.From != policy.FromCall {
				continue
			}
			if given[f.Name] != nil || slices.Contains(call.Fields, f.Name) {
				return true
			}
			given[f.Name] = nil
		}
	}
	for _, stage := range c.more.Stages[:reached+1] {
		for _, name := range stage.Notice.Placeholders() {
			if v, set := given[name]; set && v == nil {
				return true
			}
		}
	}
	if conditions == nil {
		return false
	}
	s := c.searchUnless(conditions, nil)
	s.given.Values, s.given.Records = given, call.Records
	return s.complete(1, s.more.allowing(0, true)) == nil
}

func (c *comparison) conditionsOn(call *Call) (conditions []*policy.Condition) {
	for _, step := range call.Steps {
		if step.Move == reach.CallsFromOwnNumber {
			conditions = slices.Concat(conditions, lookupOf(c.more).Unless, c.more.NameField().Unless)
		}
		if step.Factor != nil {
			conditions = append(conditions, step.Factor.Unless...)
		}
	}
	for _, name := range call.Fields {
		conditions = append(conditions, c.more.Field(name).Unless...)
	}
	if f := c.more.Factor(call.Factor); f != nil {
		conditions = append(conditions, f.Unless...)
	}
	return conditions
}
