package policy

import (
	"time"

	"disclosegen/templates/guard/value"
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
	Input   string `spec:"input"`
	Field   string `spec:"field"`
	Changed string `spec:"changed"` // a kind of record; the value is the age of the newest
}

// Subjects implements [Test] for each kind that embeds a Subject.
func (s Subject) Subjects() []Subject { return []Subject{s} }

// Facts gives a subject's value, if it is known. It is nil for an optional input
// that was left out, and for a kind of record of which there is none.
type Facts func(Subject) (v any, known bool)

// ClauseWriter takes a description piece by piece, so that it can mark each up.
type ClauseWriter interface {
	Words(string)
	Name(string)  // of something in the spec
	Quote(string) // the spec's own text
	Period(time.Duration)
	IfUnknown(string) // words that say when the test fails closed
}

// describe writes the subject, a relation, and whatever operand writes.
func (s Subject) describe(w ClauseWriter, relation string, operand func()) {
	before, name, after, unknown := "", s.Input, " ", ""
	switch {
	case s.Field != "":
		name, unknown = s.Field, " or has no value"
	case s.Changed != "":
		before, name, after, unknown = "any ", s.Changed, " on file ", " or has no date"
	}
	w.Words(before)
	w.Name(name)
	w.Words(after + relation + " ")
	operand()
	w.IfUnknown(unknown)
}

// Is holds if the subject has a value.
type Is struct {
	Subject
	Value string `spec:"is"`
}

// Holds implements [Test].
func (t Is) Holds(facts Facts) bool {
	v, known := facts(t.Subject)
	return !known || v != nil && value.Compare(v, t.Value) == 0
}

// Samples implements [Test].
func (t Is) Samples(s Scope) []Sample { return s.around(t.Subject, t.Value) }

// Describe implements [Test].
func (t Is) Describe(_ Scope, w ClauseWriter) { t.describe(w, "is", func() { w.Quote(t.Value) }) }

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
	if s.Type(t.Subject) == TypeDate {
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
