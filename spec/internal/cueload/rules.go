package cueload

import "disclosegen/spec/internal/finding"

// The rules of the loader's findings.
var (
	RuleSyntax = finding.Rule{
		ID:       "syntax",
		Severity: finding.Error,
		Summary:  "A file is not CUE that can be read.",
		Why:      "Nothing else can be checked until every file has been read.",
		Fix:      "Look at the line, and the one before it, for a missing quote, comma or brace. Put texts in double quotes and save the file as UTF-8.",
	}
	RuleSchema = finding.Rule{
		ID:       "schema",
		Severity: finding.Error,
		Summary:  "A key is unknown, missing, hidden by `_` or `#`, or has a value that it cannot take; or two parts of the spec disagree about a value.",
		Why:      "A key that is not understood would be ignored, and the spec would promise a protection that the agent does not have.",
		Fix:      "Write the key or the value that the message names. If an assertion disagrees with the spec, settle which is right.",
	}
	RuleLimit = finding.Rule{
		ID:       "limit",
		Severity: finding.Error,
		Summary:  "The spec is larger or more deeply nested than the limits allow, or takes too much time or memory to evaluate.",
		Why:      "The limits are far above any real spec. Passing one usually means that a loop or a reference has run away.",
		Fix:      "Look for a comprehension or a text that multiplies itself. The spec reference lists the limits.",
	}
)
