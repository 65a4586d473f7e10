// Package spec is the model of a disclosure spec: a policy, with the position of
// each key, and the findings that are made about it. Package load reads one.
package spec

import (
	"disclosegen/spec/internal/cueload"
	"disclosegen/templates/guard/policy"
)

// MaxBytes is the most that the files of one spec may hold together.
const MaxBytes = cueload.MaxBytes

// Spec is a policy, with where each part of it was written.
type Spec struct {
	*policy.Policy
	positions
}

// New joins a policy to the source that it was decoded from.
func New(p *policy.Policy, source *cueload.Value) *Spec { return &Spec{p, newPositions(source)} }

// IsName reports whether a spec may call something by this name.
func IsName(name string) bool { return cueload.IsName(name) }

// Unreadable stands for a tier or a stage that is missing or wrong. That has been
// reported, so the rules pass over it. A spec that has loaded holds none.
const Unreadable = -1

// Unread says which parts of a spec could not be read in full, so that the rules
// do not report one mistake again as its consequences.
type Unread struct {
	Stages bool
	Fields bool
	Reach  bool // something that decides what a call can reach
}
