package policy

import (
	"slices"
	"time"

	"disclosegen/templates/guard/value"
)

// Record is a kind of thing that is held on file.
type Record struct {
	Name   string
	Parts  []string `spec:"parts"`
	Match  []string `spec:"match"`   // the parts that are compared
	OnFile string   `spec:"on_file"` // what a line calls it when the caller asked for the one on file
	Notes
}

// OnFile is a record that is held for a customer.
type OnFile struct {
	value.Redacted
	Parts value.Parts
	Since time.Time // when it was added or last changed; zero if that is not known
}

// Compares reports whether the i-th part tells one record from another.
func (r *Record) Compares(i int) bool { return slices.Contains(r.Match, r.Parts[i]) }

// searchable reports whether each part that is compared was said.
func (r *Record) searchable(said value.Parts) bool {
	for i := range r.Parts {
		if !value.Sayable(said[i]) && (r.Compares(i) || !value.Blank(said[i])) {
			return false
		}
	}
	return true
}

// trace finds where a record input comes from, and returns the value to act on.
func (r *Record) trace(input any, held []OnFile, now time.Time) (any, InputEvidence) {
	said, stated := input.(value.Parts)
	if !stated {
		if len(held) != 1 || !r.searchable(held[0].Parts) {
			return value.Invalid{}, InputEvidence{}
		}
		return held[0].Parts, held[0].Evidence(now)
	}
	var oldest *OnFile
	for i := range held {
		if r.matches(said, held[i].Parts) && (oldest == nil || held[i].olderThan(oldest)) {
			oldest = &held[i]
		}
	}
	switch {
	case oldest != nil:
		return oldest.Parts, oldest.Evidence(now)
	case value.Sayable(said...):
		return input, InputEvidence{Source: SourceStated}
	}
	return input, InputEvidence{} // enough to look for, but not enough to act on
}

func (r *Record) matches(said, stored value.Parts) bool {
	for i := range r.Parts {
		if r.Compares(i) && value.Fold(said[i]) != value.Fold(stored[i]) {
			return false
		}
	}
	return true
}

// dated also rejects the Unix epoch, which is how many systems write a missing date.
func (f *OnFile) dated() bool { return f.Since.Unix() > 0 }

func (f *OnFile) olderThan(other *OnFile) bool {
	return f.dated() && (!other.dated() || f.Since.Before(other.Since))
}

// Evidence returns what is known of the record's age.
func (f *OnFile) Evidence(now time.Time) InputEvidence {
	if !f.dated() {
		return InputEvidence{Source: SourceUndated}
	}
	return InputEvidence{Source: SourceDated, Age: now.Sub(f.Since)}
}
