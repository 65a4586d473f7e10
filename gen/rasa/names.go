package rasa

import (
	"strings"

	"disclosegen/spec"
	"disclosegen/templates/guard/policy"
)

// Later releases of Rasa rename these two. The Python has the skill's name in engine.py.
const (
	sessionStartSkill = "default_session_start"
	memoryRoot        = "session."
)

const (
	checkSkill   = "caller_check"
	closingSkill = "caller_is_someone_else"
)

// Prefix starts the memory fields and responses that the generator makes for its own use.
const Prefix = "disclosure_"

// ClosedFlag is the project memory field that is set when the call closes.
const ClosedFlag = Prefix + "closed"

// StageFlag returns the project memory field that is set when the call reaches
// the stage. It stays set after closing.
func StageFlag(stage *policy.Stage) string { return Prefix + "stage_" + stage.Name }

// TierFlag is like StageFlag, for a tier.
func TierFlag(tier string) string { return Prefix + "tier_" + tier }

// tierPrecondition names the precondition of a tier. A stage's is its own name.
func tierPrecondition(tier string) string { return "tier_" + tier }

// Hooks returns the decorators that the generated hooks use. Rasa allows each
// once, so a team uses after_model_request or after_tool_result instead.
func Hooks() []string { return []string{"modify_model_request", "modify_tool_result"} }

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

func (p Precondition) resolver() string { return "caller_" + p.kind + "_" + p.goal }

// ActionSkill returns the ID of an action's skill. The prefix keeps it apart
// from a team's skills, Rasa's reserved names and Python's keywords.
func ActionSkill(a *policy.Action) string {
	// Rasa joins a skill and a block with two underscores, and no spec name has a capital.
	return "guarded_" + strings.ReplaceAll(a.Name, "__", "_U")
}

func ref(scope, field string) string { return memoryRoot + scope + "." + field }

func holds(flag string) string {
	return ref("project", flag) + " and not " + ref("project", ClosedFlag)
}

// SpokenField returns the project memory field that a response reads for f. It
// is a twin if Python would print f badly, or could not name it in a condition.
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
