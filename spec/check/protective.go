package check

import (
	"slices"

	"disclosegen/guard/policy"
	"disclosegen/spec"
)

// checkProtective makes sure that a stranger can do a protective action, and gains nothing by it.
func (c *checker) checkProtective(a *policy.Action) {
	report := func(at path, format string, args ...any) { c.report(spec.RuleNotProtective, at, format, args...) }
	if len(a.Returns) > 0 {
		report(actionPath(a, "returns"), "would tell a stranger what is on file; remove it, or give it to an action that is not protective")
	}
	if len(a.Saves) > 0 {
		report(actionPath(a, "saves"), "would let a stranger put a value on file; remove protective: true, and write a tier that a factor grants")
	}
	if isKnown(a.Roles) && !a.Roles.Allow(policy.Self) {
		report(actionPath(a, "roles"), `leaves out "self", but anyone may do a protective action; add it`)
	}
	if a.Tier > 0 {
		report(actionPath(a, "tier"), "is %s, but a protective action is for a caller who has passed no check; write tier: %q here and in its provenance rows, or remove protective: true",
			c.TierName(a.Tier), c.TierName(0))
		return // the rows were written to suit that tier
	}
	for _, in := range a.Inputs {
		for _, row := range rowsOf(in) {
			if row.Tier > 0 {
				report(rowPath(a, in, row.key, "tier"), "is %s, but a protective action asks for no check, so the caller would be told that it is noted and nothing would be done; write tier: %q",
					c.TierName(row.Tier), c.TierName(0))
			}
		}
		if in.CoolingOff() > 0 {
			report(rowPath(a, in, "on_file", "cooling_off"), "would leave a new %s unprotected, and the caller would not be told; remove it", in.Record)
		}
	}
	for _, w := range a.When {
		c.checkProtectiveRow(a, w)
	}
}

func (c *checker) checkProtectiveRow(a *policy.Action, w *policy.When) {
	at := actionPath(a, "when", w.Name)
	switch subjects := subjectsOf(w.Test); {
	case w.Notice != "":
		c.report(spec.RuleNotProtective, append(at, "notice"), "would tell a stranger that the row holds, which the noted line hides; move it to the action, or remove the row")
	case w.Tier != spec.Unreadable && w.Tier != policy.Never:
		c.report(spec.RuleNotProtective, append(at, "tier"), `is %s, but a protective action asks for no check; write tier: "never", or remove the row`, c.TierName(w.Tier))
	case slices.ContainsFunc(subjects, func(s policy.Subject) bool { return s.Total != "" }):
		c.report(spec.RuleNotProtective, at, "has a total, which a stranger could use up; remove the row, since tries are capped already")
	case !a.SearchesRecords() && slices.ContainsFunc(subjects, c.isAboutCustomer):
		c.report(spec.RuleNotProtective, at, "tests the customer, but the action has no on_file input, so nobody is asked who that is; remove the row, and decide in the backend")
	}
}
