package spec

// The rules about types, and about how values are asked for and said.
var (
	RuleUntypedTest = Rule{
		ID:       "untyped-test",
		Severity: Error,
		Summary:  "A rule has `is` on a part of a record, or a value of a quote, that can be any text.",
		Why:      "If the rule looks for \"yes\" and the backend sends \"true\", nothing matches, and the request is allowed.",
		Fix:      "Give it its `values`, or a type such as `\"bool\"` or `\"code\"`. For a part, do so in the record's `types`. Anything else from the backend is then an error.",
	}
	RuleOpenEndedTest = Rule{
		ID:       "open-ended-test",
		Severity: Warning,
		Summary:  "A rule has `is` on a field that can be any text, or `not` on such a part.",
		Why:      "Nothing tells you when the backend words a value in a way that the rule does not expect.",
		Fix:      "List the `values` that it can have, or give it a type such as `\"bool\"`.",
	}
	RulePaymentCard = Rule{
		ID:       "payment-card",
		Severity: Error,
		Summary:  "An input asks for a payment card's full number or its security code. `vet` goes by the wording.",
		Why:      "The number would pass through speech recognition, the gate's database and a read-back. The runtime masks one wherever it is said.",
		Fix:      "Transfer the caller to a payment line with an exit. To pick a card on file, ask for its last four digits with `digits: 4`.",
	}
	RuleNoTimeZone = Rule{
		ID:       "no-time-zone",
		Severity: Warning,
		Summary:  "An input takes a date, and the spec has no `time_zone`.",
		Why:      "At 6 PM in California it is already the next day in UTC, so \"tomorrow\" would be a day late.",
		Fix:      "Add the zone that your callers are in, such as `time_zone: \"America/Los_Angeles\"`.",
	}
	RuleUnclearWording = Rule{
		ID:       "unclear-wording",
		Severity: Warning,
		Summary:  "A default question or read-back has only a name to go on, or money would be said badly.",
		Why:      "The caller may not understand what they are asked, or what they approve.",
		Fix:      "Add the `ask`, the `label` or the `words` that the message names.",
	}
)
