package audit

import "disclosegen/spec"

// The rules of an audit.
var (
	ruleNotAllowed = spec.Rule{
		ID:       "not-allowed",
		Severity: spec.Error,
		Summary:  "A call was given a value, or had an action done, without what the spec requires for it.",
		Why:      "The gate that wrote the log did not enforce the spec that was signed.",
		Fix:      "Read the call with `--call ID`. Find out which program served it, and treat it as an incident.",
	}
	ruleChangedLine = spec.Rule{
		ID:       "changed-line",
		Severity: spec.Error,
		Summary:  "An entry's signature does not match its contents.",
		Why:      "The entry was changed after the gate wrote it, or it was signed with another key.",
		Fix:      "Get the original log. If the store key was replaced, give both audit keys, with a comma between them.",
	}
	ruleMissingLine = spec.Rule{
		ID:       "missing-line",
		Severity: spec.Error,
		Summary:  "A call's entries are numbered, and one of the numbers is missing.",
		Why:      "What happened in that entry, and whether later ones were allowed, cannot be known.",
		Fix:      "Add the logs of the other replicas. If the call began before these logs, add the log before them and use `--since`.",
	}
	ruleConflictingLine = spec.Rule{
		ID:       "conflicting-line",
		Severity: spec.Error,
		Summary:  "A call has two different entries with the same number, and both are signed.",
		Why:      "The call has two histories, and only one can be checked. The database went back in time under it, or two deployments share a store key.",
		Fix:      "Read the call with `--call ID`. If the database was restored or failed over, see in your backend that no request ran twice.",
	}
	ruleUnreadableLine = spec.Rule{
		ID:       "unreadable-line",
		Severity: spec.Error,
		Summary:  "A line starts as an entry of the decision log, but is cut off or malformed.",
		Why:      "It may be the only record of a release or an action.",
		Fix:      "Raise your log shipper's limit on the length of a line, and copy a log only after it has been rotated.",
	}
	ruleUncheckedCalls = spec.Rule{
		ID:       "unchecked-calls",
		Severity: spec.Warning,
		Summary:  "Some calls ran under another fingerprint, in whole or in part, or began before the gate numbered its entries.",
		Why:      "This spec says nothing of what they were allowed, so they have not passed.",
		Fix:      "Audit the same logs with the version of the spec that has their fingerprint.",
	}
	ruleUncheckedEntry = spec.Rule{
		ID:       "unchecked-entry",
		Severity: spec.Warning,
		Summary:  "A release or an action was logged after its call had ended, or while the store was down.",
		Why:      "The entry has no number, so what the call had earned by then is not known. A caller who hangs up in the middle of a request causes one.",
		Fix:      "Read the call with `--call ID`, and see that the entry belongs to a request that was under way.",
	}
	ruleNothingChecked = spec.Rule{
		ID:       "nothing-checked",
		Severity: spec.Error,
		Summary:  "The logs hold no call that could be checked against this spec.",
		Why:      "An audit of nothing must not look like a pass.",
		Fix:      "Name the gate's own logs, with the spec and the key that it ran with.",
	}
)

// Rules returns the rules of this package.
func Rules() []spec.Rule {
	return []spec.Rule{ruleNotAllowed, ruleChangedLine, ruleMissingLine, ruleConflictingLine, ruleUnreadableLine, ruleUncheckedCalls, ruleUncheckedEntry, ruleNothingChecked}
}
