// Package spec is the model of a disclosure spec: a policy, with the position of
// each key, and the findings that are made about it. Package load reads one.
package spec

import "disclosegen/guard/policy"

// MaxBytes is the most that the files of one spec may hold together.
const MaxBytes = 4 << 20

// Spec is a policy, with where each part of it was written.
type Spec struct {
	*policy.Policy
	Unread Unread
	source *Source
}

// New joins a policy to the source that it was decoded from.
func New(p *policy.Policy, source *Source) *Spec { return &Spec{Policy: p, source: source} }

// IsName reports whether a spec may call something s, which must match [a-z][a-z0-9_]*.
func IsName(s string) bool {
	for i, c := range []byte(s) {
		if letter, other := 'a' <= c && c <= 'z', c == '_' || '0' <= c && c <= '9'; !letter && (i == 0 || !other) {
			return false
		}
	}
	return s != ""
}

// Unreadable stands for a tier or a stage that is missing or wrong. That has been
// reported, so the rules pass over it. A spec that has loaded holds none.
const Unreadable = -1

// Unread says which parts of a spec could not be read in full, so that the rules
// do not report one mistake again as its consequences.
type Unread struct {
	Stages bool
	Fields bool
	Reach  bool // something that decides what a call can reach
	Lists  bool // the tiers, the stages, a record's parts or a list of roles
}
