package check

import (
	"slices"
	"strings"

	"disclosegen/guard/policy"
	"disclosegen/spec"
)

// subjectsOf passes over a test that could not be read.
func subjectsOf(test policy.Test) []policy.Subject {
	if test == nil {
		return nil
	}
	return test.Subjects()
}

func (c *checker) isAboutCustomer(s policy.Subject) bool {
	f := c.Field(s.Field)
	return s.Changed != "" || f != nil && f.Speak != spec.Unreadable && f.InProfile()
}

func (c *checker) checkWhen(a *policy.Action, w *policy.When) {
	at := actionPath(a, "when", w.Name)
	if w.Say != "" && w.Tier != spec.Unreadable && w.Tier <= leastTier(a) && leastTier(a) != policy.Never && !a.Protective {
		c.report(spec.RuleNeverSaid, append(at, "say"), "would never be said, because every request for %s needs %s already; to warn the caller and go on, write notice in place of say and remove tier, or else write a higher tier",
			a.Name, c.TierName(leastTier(a)))
	} else if below(w.Tier, a.Tier) {
		c.report(spec.RuleNoEffect, append(at, "tier"),
			"is %s, below the action's own %s, but a row can only raise the tier; write a higher one, or remove the row", c.TierName(w.Tier), c.TierName(a.Tier))
	}
	for _, s := range subjectsOf(w.Test) {
		name, _, isPart := strings.Cut(s.Input, ".")
		if in := a.Input(name); isPart && in.Provenance.OnFile == nil && in.Provenance.Stated != nil {
			c.report(spec.RuleSchema, at, "tests %s of the stored record, but %s has no on_file row, so the test would always hold; add that row, or make the part a plain input", s.Input, name)
		}
		if in := a.Input(s.Stated); in != nil && in.Provenance.OnFile == nil {
			c.report(spec.RuleSchema, at, "tests whether %s is new, but it has no on_file row, so only a new one is accepted; add that row, or remove the test", in.Name)
		} else if in != nil && in.Provenance.Stated == nil {
			c.report(spec.RuleSchema, at, "tests whether %s is new, but it has no stated row, so a new one is refused anyway; add that row, or remove the test", in.Name)
		}
		if in := a.Input(s.Total); in != nil && strings.HasPrefix(in.Min, "-") {
			c.report(spec.RuleSchema, at, "sums %s, which may be negative, so one request could make room for others; write a min of 0 or more", in.Name)
		}
	}
}

// leastTier returns the tier that an action needs with the best of inputs.
func leastTier(a *policy.Action) policy.Tier {
	tier := a.Tier
	for _, in := range a.Inputs {
		if in.Record != "" {
			tier = max(tier, min(in.Provenance.OnFile.Needs(), in.Provenance.Stated.Needs()))
		}
	}
	return tier
}

func (c *checker) checkUnless(f *policy.Field) {
	if f.Unless != nil && f.Speak == policy.Never && f.Memory == policy.Never {
		c.report(spec.RuleNoEffect, path{"fields", f.Name, "unless"}, "has no effect, because the field is never given out, and conditions see it regardless; put it on the field or factor to be withheld")
	}
	for _, condition := range f.Unless {
		if f.Speak == policy.Always && slices.ContainsFunc(subjectsOf(condition.Test), c.isAboutCustomer) {
			c.report(spec.RuleSpokenTooEarly, path{"fields", f.Name, "unless", condition.Name},
				"tests the customer, but any caller may ask for %s, and so could learn the answer; write a later speak", f.Name)
		}
	}
}

// checkBounds checks each field in a min or a max, whose value a caller can find by trying.
func (c *checker) checkBounds(a *policy.Action, stage policy.StageID, when string) {
	for _, in := range a.Inputs {
		for key, bound := range map[string]*policy.Bound{"min": in.MinBy, "max": in.MaxBy} {
			if bound == nil || bound.Field == "" {
				continue
			}
			switch f, at := c.Field(bound.Field), actionPath(a, "inputs", in.Name, key); {
			case !hasStages(f):
			case f.Speak == policy.Never:
				c.report(spec.RuleSpokenTooEarly, at, "is %s, which may never be spoken, but the limit is told %s; write speak: %q on the field, or have the backend say no with one of declines",
					f.Name, when, c.StageName(stage))
			case tooEarly(f, stage):
				c.report(spec.RuleSpokenTooEarly, at, "is %s, which %s, but the limit is told %s; raise the action's tier, let the field be spoken sooner, or have the backend say no with one of declines",
					f.Name, c.whenSpoken(f), when)
			case f.Unless != nil:
				c.report(spec.RuleSpokenTooEarly, at, "is %s, which its unless can withhold, but a caller could find the limit by trying; have the backend say no with one of declines", f.Name)
			default:
				c.checkFieldRoles(f, a.Roles, at)
			}
		}
	}
}
