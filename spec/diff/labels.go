package diff

import (
	"slices"

	"disclosegen/guard/policy"
)

// compareLabels looks for the parts of stored records that a caller hears.
func (c *comparison) compareLabels() {
	for _, r := range c.more.Records {
		var told []string
		for _, p := range c.pairs {
			parts := partsHeard(c.more, r, p.more)
			if p.less.Role == p.more.Role {
				parts = without(parts, partsHeard(c.less, c.less.Record(r.Name), p.less))
			}
			parts = without(parts, told)
			if parts != nil {
				told = append(told, parts...)
				call := Call{Gain: HearsLabel, Parts: parts, Case: Case{Records: []Record{c.sample(r.Name, "a label").aged(day)}}}
				subject := path("records", r.Name)
				if other := c.less.Record(r.Name); other != nil && other.Label != "" && without(parts, other.Label.Placeholders()) != nil {
					subject = path(subject, "label")
				}
				c.report(subject, p, call, c.now("hears the %s of each %s", some(parts), r.Name))
			}
		}
	}
}

// partsHeard returns the parts of a kind of record that some action offers to a call, or returns to it.
func partsHeard(p *policy.Policy, r *policy.Record, at place) []string {
	if r == nil || at.Stage < r.Speak || !at.Holds(r.Roles) {
		return nil
	}
	offers := func(in *policy.Input) bool { return in.Record == r.Name && at.Tier >= in.Provenance.OnFile.Needs() }
	returns := func(value *policy.Return) bool { return value.Record == r.Name }
	if !slices.ContainsFunc(p.Actions, func(a *policy.Action) bool {
		return at.mayAsk(p, a) && !at.Blind(a) && (slices.ContainsFunc(a.Returns, returns) || at.HasCustomer() && slices.ContainsFunc(a.Inputs, offers))
	}) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Parts), func(part string) bool { return !slices.Contains(r.Label.Placeholders(), part) })
}
