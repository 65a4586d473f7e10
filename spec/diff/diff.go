// Package diff says what a change to a spec lets callers hear or do.
//
// It asks one question, "what does this spec give that that one does not?", in
// both directions. The answers come from the runtime's own decisions.
package diff

import (
	"cmp"
	"slices"
	"time"

	"disclosegen/guard/value"
	"disclosegen/spec"
)

// Verdict is what a change means for callers.
type Verdict uint8

// The verdicts, gravest first.
const (
	Wider      Verdict = iota
	Protection         // A protection is lost, or the change cannot be judged.
	Narrower
	Wording
)

// Change is one difference in meaning.
type Change struct {
	Verdict Verdict
	Subject string   // the path of what it is about, such as "fields.balance"
	Pos     spec.Pos // in the new spec, or in the old one for what was removed
	Message string   // one line, in which any text from a spec is quoted
	// Call shows the change: it gets its Gain from the new spec alone or, if Lost, from
	// the old one alone. It is nil for wording, and where no one call can be put to both.
	Call *Call
	Lost bool

	ifEdited bool // The change is dropped unless some edit bears on its subject.
}

// lose makes a change the loss of a protection that its call had.
func (c *Change) lose() { c.Verdict, c.Lost = Protection, true }

// Changes is all that differs between two specs, widenings first.
type Changes []Change

// Compare returns what changes for callers, from now on, when before is replaced by after.
func Compare(before, after *spec.Spec, now time.Time) Changes {
	from, to, today := before.Policy, after.Policy, value.DateOf(now)
	edits := newEdits(outlineOf(before), outlineOf(after))
	changes := edits.explain(slices.Concat(gains(Wider, to, from, today), gains(Narrower, from, to, today), edits.unapproved(), edits.unknown()))
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.Verdict, b.Verdict), cmp.Compare(a.Pos.File, b.Pos.File), cmp.Compare(a.Pos.Line, b.Pos.Line))
	})
	return changes
}

// Findings returns a finding for each change. A widening and a lost protection are errors.
func (cs Changes) Findings() spec.Findings {
	rules := Rules()
	findings := make(spec.Findings, len(cs))
	for i, c := range cs {
		findings[i] = rules[c.Verdict].At(c.Pos, "%s", c.Message)
	}
	return findings
}

// Rules returns the rule of each verdict.
func Rules() []spec.Rule {
	return []spec.Rule{
		Wider: {
			ID:       "wider",
			Severity: spec.Error,
			Summary:  "The new spec lets some caller hear, do or try something that the old one did not, or shows the model more.",
			Why:      "A small edit can open something far from the line that changed. The finding gives the shortest call that gains.",
			Fix:      "If that call should not succeed, undo the edit. If it should, have whoever approves the spec accept the finding.",
		},
		Protection: {
			ID:       "protection",
			Severity: spec.Error,
			Summary:  "The new spec loses a protection, or changes one in a way that cannot be judged.",
			Why:      "A caller can lose a protective action, a notice or the hand-off. Other protections lie in words or in the backend.",
			Fix:      "Read the edit. Undo it, or have whoever approves the spec accept the finding.",
		},
		Narrower: {
			ID:       "narrower",
			Severity: spec.Notice,
			Summary:  "The new spec withholds something that the old one gave to some caller.",
			Why:      "Nothing leaks, but real customers may be asked for more, or turned away.",
			Fix:      "Check that the call in the finding is one that you meant to stop.",
		},
		Wording: {
			ID:       "wording",
			Severity: spec.Notice,
			Summary:  "Words or names changed, or something was added by which no caller gets more or less.",
			Why:      "The meaning of prose is not compared. A new sentence can itself give something away.",
			Fix:      "Read the new words.",
		},
	}
}
