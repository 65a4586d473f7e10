package merge

import "disclosegen/spec"

// The reasons for which a merge is refused.
var (
	RuleNameTaken = spec.Rule{
		ID:       "name-taken",
		Severity: spec.Error,
		Summary:  "A hand-written Rasa file defines a memory field, a response or a precondition that the spec also generates.",
		Why:      "Rasa keeps one of the two without a word, so the hand-written one could replace the guarded one.",
		Fix:      "Delete the hand-written entry, or rename one of the two.",
	}
	RuleBrokenMarkers = spec.Rule{
		ID:       "broken-markers",
		Severity: spec.Error,
		Summary:  "The `" + Begin + "` and `" + End + "` lines of a shared YAML file are unpaired, repeated, reversed or in the wrong mapping.",
		Why:      "The markers are all that tells generated lines from yours. A guess could delete your work.",
		Fix:      "Restore the pair, or delete both markers and the generated lines; `generate` then adds them again.",
	}
	RuleUnmergeable = spec.Rule{
		ID:       "unmergeable-yaml",
		Severity: spec.Error,
		Summary:  "A shared YAML file does not parse, holds several documents, or has flow style, an alias or something other than a mapping where generated lines must go.",
		Why:      "Lines could not be added without rewriting yours or changing what they mean.",
		Fix:      "Make it one UTF-8 document, indented with spaces, with that mapping written out one key to a line.",
	}
)

// Rules returns the rules of this package.
func Rules() []spec.Rule {
	return []spec.Rule{RuleNameTaken, RuleBrokenMarkers, RuleUnmergeable}
}

// refusal is a finding that does not know its file yet.
type refusal struct {
	rule    spec.Rule
	line    int
	message string
}

func (r *refusal) in(file string) spec.Findings {
	return spec.Findings{r.rule.At(spec.Pos{File: file, Line: max(r.line, 1), Column: 1}, "%s", r.message)}
}
