package lint

import (
	"fmt"

	"disclosegen/spec"
)

// Scope is the kind of memory that a write goes to.
type Scope string

// The scopes.
const (
	ScopeProject    Scope = "project"
	ScopePublic     Scope = "public"
	ScopePrivate    Scope = "private"
	ScopeUndeclared Scope = "undeclared" // no memory.yml has the key, so Rasa refuses the write
	ScopeUnknown    Scope = "unknown"    // the key cannot be worked out
)

// Write is one place at which a hand-written file writes one key of memory.
type Write struct {
	spec.Pos
	Key   string `json:"key"` // with its scope, such as project.customer_name; empty if Scope is ScopeUnknown
	Scope Scope  `json:"scope"`
	Skill string `json:"skill"` // that is active; empty if no skill is known to reach the write
	Via   string `json:"via"`   // the step or the tool, and the helpers that it calls
	Early bool   `json:"early"` // the session start makes it before the caller has answered
}

func (w Write) String() string {
	what := fmt.Sprintf("%s (%s)", w.Key, w.Scope)
	if w.Scope == ScopeUnknown {
		what = "a key that cannot be worked out"
	}
	line := fmt.Sprintf("%s: %s, by %s", w.Pos, what, w.Via)
	if w.Skill != "" {
		line += " in " + w.Skill
	}
	if w.Early {
		line += ", before the caller has answered"
	}
	return line
}
