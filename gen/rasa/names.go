package rasa

import (
	"disclosegen/guard/policy"
	"disclosegen/spec"
)

// memoryRoot begins a reference to memory. Later releases of Rasa rename it.
const memoryRoot = "session."

// Prefix starts the names that the generator makes for its own use.
const Prefix = "disclosure_"

// closedFlag is the project memory field that is set when the call closes, and while the gate is down.
const closedFlag = Prefix + "closed"

// StageFlag returns the project memory field that is set when the call reaches the stage.
func StageFlag(stage *policy.Stage) string { return Prefix + "stage_" + stage.Name }

// TierFlag returns the project memory field that is set when the call holds the tier.
func TierFlag(tier string) string { return Prefix + "tier_" + tier }

// tierPrecondition names the precondition of a tier. A stage's is its own name.
func tierPrecondition(tier string) string { return "tier_" + tier }

// Precondition is a name with which a team's skill requires a stage or a tier.
type Precondition struct {
	Name          string
	SatisfiedWhen string

	kind, goal string // "stage" or "tier", and its name
}

// Preconditions returns one for each stage, then one for each tier.
func Preconditions(s *spec.Spec) []Precondition {
	var all []Precondition
	for _, stage := range s.Stages[1:] {
		all = append(all, Precondition{stage.Name, holds(StageFlag(stage)), "stage", stage.Name})
	}
	for _, tier := range s.Tiers {
		all = append(all, Precondition{tierPrecondition(tier), holds(TierFlag(tier)), "tier", tier})
	}
	return all
}

func ref(scope, field string) string { return memoryRoot + scope + "." + field }

func holds(flag string) string {
	return ref("project", flag) + " and not " + ref("project", closedFlag)
}

// SpokenField returns the project memory field that a response reads for f. That
// is a second field if Python would print f badly, or could not name it in a condition.
func SpokenField(f *policy.Field) string {
	if f.Type == policy.TypeBool || f.Type == policy.TypeList || isPythonKeyword(f.Name) {
		return Prefix + "spoken_" + f.Name
	}
	return f.Name
}

func isPythonKeyword(name string) bool {
	switch name {
	case "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del", "elif", "else",
		"except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal", "not",
		"or", "pass", "raise", "return", "try", "while", "with", "yield":
		return true
	}
	return false
}
