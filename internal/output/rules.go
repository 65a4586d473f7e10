package output

import "disclosegen/spec"

// The first three are drift, which generate mends. The others stop it.
var (
	ruleStale = spec.Rule{
		ID:       "stale-file",
		Severity: spec.Error,
		Summary:  "A generated file differs from what the spec produces.",
		Why:      "What runs is not what was approved: the spec changed, or the file was edited by hand.",
		Fix:      "Make the change in the spec, run `generate`, and commit the result.",
	}
	ruleMissing = spec.Rule{
		ID:       "missing-file",
		Severity: spec.Error,
		Summary:  "A file that the spec produces does not exist.",
		Why:      "A part of the policy is not enforced, tested or reviewed.",
		Fix:      "Run `generate`, and commit the result.",
	}
	ruleOrphan = spec.Rule{
		ID:       "orphaned-file",
		Severity: spec.Error,
		Summary:  "A file is marked as generated, and the spec no longer produces it.",
		Why:      "A skill or a package that was renamed or removed would still be loaded.",
		Fix:      "Run `generate`, which deletes it. To keep it as your own, remove its `Code generated` line.",
	}
	ruleHandWritten = spec.Rule{
		ID:       "hand-written-file",
		Severity: spec.Error,
		Summary:  "A file without the `Code generated` line stands where a generated one must go.",
		Why:      "It may be someone's work, so it is never overwritten.",
		Fix:      "Move or delete it, rename the action that needs its place, or choose another output folder.",
	}
	ruleSymlink = spec.Rule{
		ID:       "symbolic-link",
		Severity: spec.Error,
		Summary:  "The path to a generated file has a symbolic link below the output folder.",
		Why:      "Writing through it could change a file anywhere on the machine.",
		Fix:      "Replace the link with a real file or folder, or name its target with `--go`, `--rasa` or `--review`.",
	}
)

// Rules returns the rules of this package.
func Rules() []spec.Rule {
	return []spec.Rule{ruleStale, ruleMissing, ruleOrphan, ruleHandWritten, ruleSymlink}
}
