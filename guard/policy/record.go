package policy

import (
	"slices"
	"strings"
	"time"

	"disclosegen/guard/match"
	"disclosegen/guard/value"
)

// Record is a kind of thing that is held on file.
type Record struct {
	Name     string
	Parts    []string        `spec:"parts"`
	Match    []string        `spec:"match"`   // the parts that are compared
	OnFile   string          `spec:"on_file"` // what a line calls it when the caller asked for the one on file
	Types    map[string]Form `spec:"types"`   // of the parts that are not text
	Optional []string        `spec:"optional"`
	// From Speak on, a stored record is called by its Label, whose placeholders are parts.
	Speak StageID `spec:"speak" default:"never"`
	Label Text    `spec:"label"`
	Roles Roles   `spec:"roles"`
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
		if _, whole := r.Form(i).Written(said[i]); !whole && (r.Compares(i) || !value.Blank(said[i])) {
			return false
		}
	}
	return true
}

// identifiable reports whether a stored record has each part that is compared.
func (r *Record) identifiable(stored value.Parts) bool {
	return !slices.ContainsFunc(r.Match, func(part string) bool { return r.part(stored, part) == nil })
}

// Form returns the form of the i-th part.
func (r *Record) Form(i int) Form { return r.Types[r.Parts[i]] }

// Requires reports whether a record that is not on file needs its i-th part.
func (r *Record) Requires(i int) bool { return !slices.Contains(r.Optional, r.Parts[i]) }

// Complete reports whether enough was said to act on a record that is not on file.
func (r *Record) Complete(said value.Parts) bool {
	for i := range r.Parts {
		if r.Requires(i) && value.Blank(said[i]) {
			return false
		}
	}
	return true
}

// written returns each part in its type's one written form, where it can be read as that type.
func (r *Record) written(parts value.Parts) value.Parts {
	if len(r.Types) == 0 {
		return parts
	}
	parts = slices.Clone(parts)
	for i := range r.Parts {
		if text, whole := r.Form(i).Written(parts[i]); whole {
			parts[i] = text
		}
	}
	return parts
}

// part returns one part of a record as a value of its type, if it has one.
func (r *Record) part(parts value.Parts, name string) any {
	i := slices.Index(r.Parts, name)
	if i < 0 || parts == nil {
		return nil
	}
	return r.Form(i).Value(parts[i])
}

// Key returns the same text for two records that are the same.
func (r *Record) Key(parts value.Parts) string {
	var keys []string
	for i := range r.Parts {
		if r.Compares(i) {
			keys = append(keys, r.partKey(parts, i))
		}
	}
	return strings.Join(keys, "\n")
}

func (r *Record) keys(parts value.Parts) []string {
	keys := make([]string, len(r.Parts))
	for i := range keys {
		keys[i] = r.partKey(parts, i)
	}
	return keys
}

// partKey returns what the i-th part is compared by. An amount goes by its value, since its sign
// and its point are no mere punctuation.
func (r *Record) partKey(parts value.Parts, i int) string {
	if i >= len(parts) {
		return "" // a pick may outlast a change to the spec
	}
	if v := r.Form(i).Value(parts[i]); v != nil {
		return value.Canonical(v)
	}
	return match.Key(parts[i])
}

func (r *Record) compared(parts value.Parts) (compared value.Parts) {
	parts = r.written(parts)
	for i := range r.Parts {
		if r.Compares(i) {
			compared = append(compared, parts[i])
		}
	}
	return compared
}

// Called returns a record by its label, or "" if it has none or lacks a part that the label needs.
func (r *Record) Called(parts value.Parts, speak func(Form, any) string) string {
	label, ok := r.Label.Without(func(part string) bool { return r.part(parts, part) == nil })
	var pairs []string
	for _, part := range label.Placeholders() {
		pairs = append(pairs, part, speak(r.Types[part], r.part(parts, part)))
	}
	if !ok {
		return ""
	}
	return label.With(pairs...)
}

// maxFiller is how many bytes longer than a text a mention of it can be, as in "the one at".
// Anything longer is not read again for each record.
const maxFiller = 100

// Fitting returns the records that have every part that was said or, of a text, mention it.
// Parts that are neither compared nor in the label are not looked at, since that would give them out.
func (r *Record) Fitting(said value.Parts, held []OnFile, mentions func(text, words string) bool) []OnFile {
	said, saidKeys := r.written(said), r.keys(said)
	return slices.DeleteFunc(slices.Clone(held), func(one OnFile) bool {
		keys := r.keys(one.Parts)
		for i, part := range one.Parts {
			counts := !value.Blank(said[i]) && (r.Compares(i) || slices.Contains(r.Label.Placeholders(), r.Parts[i]))
			if counts && saidKeys[i] != keys[i] && (r.Form(i).Typed() || len(said[i]) > len(part)+maxFiller || !mentions(part, said[i])) {
				return true
			}
		}
		return false
	})
}

// Has reports whether what was said is one of the records.
func (r *Record) Has(said value.Parts, held []OnFile) bool {
	key := r.Key(said)
	return slices.ContainsFunc(held, func(one OnFile) bool { return r.Key(one.Parts) == key })
}

// NearMisses returns the records for which what was said could be a slip.
func (r *Record) NearMisses(said value.Parts, held []OnFile) (near []OnFile) {
	said = r.compared(said)
	nearWhole := match.NearTo(strings.Join(said, " "))
	nearParts := make([]func(string) bool, len(said))
	for i, part := range said {
		nearParts[i] = match.NearTo(part)
	}
	isNear := func(near func(string) bool, stored string) bool { return near(stored) }
	for _, one := range held {
		stored := r.compared(one.Parts)
		if slices.EqualFunc(nearParts, stored, isNear) || nearWhole(strings.Join(stored, " ")) {
			near = append(near, one)
		}
	}
	return near
}

// trace finds where a record input comes from, and returns the value to act on.
func (r *Record) trace(input any, held []OnFile, now time.Time) (any, InputEvidence) {
	said := value.PartsOf(input)
	if said == nil {
		if len(held) != 1 || !r.identifiable(held[0].Parts) {
			return value.Invalid{}, InputEvidence{}
		}
		return held[0].Parts, held[0].Evidence(now)
	}
	if _, picked := input.(value.Picked); picked { // from a list, in which two may match alike
		if i := slices.IndexFunc(held, func(one OnFile) bool { return slices.Equal(one.Parts, said) }); i >= 0 {
			return held[i].Parts, held[i].Evidence(now)
		}
	}
	var oldest *OnFile
	key := r.Key(said)
	for i := range held {
		if r.Key(held[i].Parts) == key && (oldest == nil || held[i].olderThan(oldest)) {
			oldest = &held[i]
		}
	}
	if oldest != nil {
		return oldest.Parts, oldest.Evidence(now)
	}
	if _, stated := input.(value.Parts); !stated || !r.Complete(said) {
		return input, InputEvidence{} // enough to look for, but not enough to act on
	}
	found := InputEvidence{Source: SourceStated}
	for _, one := range r.NearMisses(said, held) {
		switch near := one.Evidence(now); {
		case near.Source == SourceUndated:
			found.NearUndated = true
		case !found.NearDated || near.Age < found.Age:
			found.NearDated, found.Age = true, near.Age
		}
	}
	return said, found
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

// FormerKey is Key as store format 2 had it, if the caller gave each phone number with no plus.
func (r *Record) FormerKey(parts value.Parts) string {
	var keys []string
	for i := range min(len(r.Parts), len(parts)) {
		switch form := r.Form(i); {
		case !r.Compares(i):
		case form.Type == TypePhone:
			keys = append(keys, match.Key(match.FormerNumber(match.Number(parts[i], form.Region), form.Region)))
		default:
			keys = append(keys, r.partKey(parts, i))
		}
	}
	return strings.Join(keys, "\n")
}
