package policy

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"disclosegen/guard/value"
)

// Test is the test of a condition. Each kind is one type, and no other code tells
// the kinds apart.
type Test interface {
	// Subjects returns what the test looks at.
	Subjects() []Subject
	// Holds is also true if the test cannot be worked out, so that it fails closed.
	Holds(Facts) bool
	// Samples returns values on each side of every point at which Holds changes.
	Samples(Scope) []Sample
	// Describe writes an English clause, such as "amount is above 500".
	Describe(Scope, ClauseWriter)
}

// Subject is what a test looks at. One of its keys is set.
type Subject struct {
	Input   string        `spec:"input"` // or, as in "card.status", a part of the stored record that it matched
	Field   string        `spec:"field"`
	Stated  string        `spec:"stated"`  // a record input; the value is whether it matches nothing on file
	Quote   string        `spec:"quote"`   // a value of the action's quote
	Changed string        `spec:"changed"` // a kind of record; the value is the age of the newest
	Total   string        `spec:"total"`   // an input; the value is its sum over this request and those within Per
	Per     time.Duration `spec:"per"`
}

// Subjects implements [Test] for each kind that embeds a Subject.
func (s Subject) Subjects() []Subject { return []Subject{s} }

// InputName returns the input that the subject is about, or "".
func (s Subject) InputName() string {
	name, _, _ := strings.Cut(cmp.Or(s.Input, s.Total, s.Stated), ".")
	return name
}

// HoldsIfStated reports whether any test of the subject holds when its record input matches nothing on file.
func (s Subject) HoldsIfStated() bool { return s.Stated != "" || strings.Contains(s.Input, ".") }

// Facts gives a subject's value, if it is known. It is nil for an optional input
// that was left out, and for a kind of record of which there is none.
type Facts func(Subject) (v any, known bool)

// ClauseWriter takes a description piece by piece, so that it can mark each up.
type ClauseWriter interface {
	Words(string)
	Name(Subject) // of the input, part, field or kind of record
	Quote(string) // the spec's own text
	Period(time.Duration)
	IfUnknown(string) // words that say when the test fails closed
}

// describe writes the subject, a relation, and whatever operand writes.
func (s Subject) describe(w ClauseWriter, relation string, operand func()) {
	before, after, unknown := "", " ", ""
	switch {
	case s.Field != "":
		unknown = " or has no value"
	case s.Changed != "":
		before, after, unknown = "any ", " on file ", " or has no date"
	case s.Total != "":
		before = "the customer's total of "
	case strings.Contains(s.Input, "."):
		unknown = " or is not known"
	}
	w.Words(before)
	w.Name(s)
	if s.Total != "" {
		w.Words(" over ")
		w.Period(s.Per)
		w.Words(", counting this request,")
	}
	w.Words(after + relation + " ")
	operand()
	w.IfUnknown(unknown)
}

func (s Subject) describeValues(w ClauseWriter, relation, between string, values []string) {
	s.describe(w, relation, func() {
		for i, v := range values {
			if i > 0 {
				w.Words(between)
			}
			w.Quote(v)
		}
	})
}

func among(v any, literals []string) bool {
	return v != nil && slices.ContainsFunc(literals, func(literal string) bool { return value.Compare(v, literal) == 0 })
}

// Is holds if the subject has one of some values.
type Is struct {
	Subject
	Values []string `spec:"is"`
}

// Holds implements [Test].
func (t Is) Holds(facts Facts) bool {
	v, known := facts(t.Subject)
	return !known || among(v, t.Values)
}

// Samples implements [Test].
func (t Is) Samples(s Scope) []Sample { return s.around(t.Subject, t.Values...) }

// Describe implements [Test].
func (t Is) Describe(_ Scope, w ClauseWriter) { t.describeValues(w, "is", " or ", t.Values) }

// Not holds if the subject has none of some values.
type Not struct {
	Subject
	Values []string `spec:"not"`
}

// Holds implements [Test].
func (t Not) Holds(facts Facts) bool {
	v, known := facts(t.Subject)
	return !known || !among(v, t.Values)
}

// Samples implements [Test].
func (t Not) Samples(s Scope) []Sample { return s.around(t.Subject, t.Values...) }

// Describe implements [Test].
func (t Not) Describe(_ Scope, w ClauseWriter) { t.describeValues(w, "is not", " or ", t.Values) }

// Below holds if a number or a date is less than a limit.
type Below struct {
	Subject
	Limit string `spec:"below"`
}

// Holds implements [Test].
func (t Below) Holds(facts Facts) bool {
	v, known := facts(t.Subject)
	return !known || v != nil && value.Compare(v, t.Limit) < 0
}

// Samples implements [Test].
func (t Below) Samples(s Scope) []Sample { return s.around(t.Subject, t.Limit) }

// Describe implements [Test].
func (t Below) Describe(s Scope, w ClauseWriter) {
	relation := "is below"
	if s.Type(t.Subject).Chronological() {
		relation = "is before"
	}
	t.describe(w, relation, func() { w.Words(t.Limit) })
}

// Above holds if a number or a date is greater than a limit.
type Above struct {
	Subject
	Limit string `spec:"above"`
}

// Holds implements [Test].
func (t Above) Holds(facts Facts) bool {
	v, known := facts(t.Subject)
	return !known || v != nil && value.Compare(v, t.Limit) > 0
}

// Samples implements [Test].
func (t Above) Samples(s Scope) []Sample { return s.around(t.Subject, t.Limit) }

// Describe implements [Test].
func (t Above) Describe(s Scope, w ClauseWriter) {
	relation := "is above"
	if s.Type(t.Subject).Chronological() {
		relation = "is after"
	}
	t.describe(w, relation, func() { w.Words(t.Limit) })
}

// Within holds if a record is newer than a period.
type Within struct {
	Subject
	Period time.Duration `spec:"within"`
}

// Holds implements [Test].
func (t Within) Holds(facts Facts) bool {
	v, known := facts(t.Subject)
	age, exists := v.(time.Duration)
	return !known || exists && age < t.Period
}

// Samples implements [Test].
func (t Within) Samples(Scope) []Sample {
	return []Sample{{t.Subject, time.Duration(0)}, {t.Subject, t.Period}}
}

// Describe implements [Test].
func (t Within) Describe(_ Scope, w ClauseWriter) {
	t.describe(w, "has changed in the last", func() { w.Period(t.Period) })
}

// Stated holds if a record input matches nothing on file.
type Stated struct{ Subject }

// Holds implements [Test].
func (t Stated) Holds(facts Facts) bool {
	v, known := facts(t.Subject)
	return !known || v == true
}

// Samples implements [Test].
func (t Stated) Samples(Scope) []Sample { return []Sample{{t.Subject, true}, {t.Subject, false}} }

// Describe implements [Test].
func (t Stated) Describe(_ Scope, w ClauseWriter) {
	w.Name(t.Subject)
	w.Words(" is not on file")
}

// All holds if each of its tests does.
type All struct {
	Tests []Test `spec:"all"`
}

// Holds implements [Test].
func (t All) Holds(facts Facts) bool {
	return !slices.ContainsFunc(t.Tests, func(one Test) bool { return !one.Holds(facts) })
}

// Subjects implements [Test].
func (t All) Subjects() (subjects []Subject) {
	for _, one := range t.Tests {
		subjects = append(subjects, one.Subjects()...)
	}
	return subjects
}

// Samples implements [Test].
func (t All) Samples(s Scope) (samples []Sample) {
	for _, one := range t.Tests {
		samples = append(samples, one.Samples(s)...)
	}
	return samples
}

// Describe implements [Test].
func (t All) Describe(s Scope, w ClauseWriter) {
	for i, one := range t.Tests {
		if i > 0 {
			w.Words(", and ")
		}
		one.Describe(s, w)
	}
}
