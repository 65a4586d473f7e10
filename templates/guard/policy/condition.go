package policy

import (
	"time"

	"disclosegen/templates/guard/value"
)

// Test is the test of a condition. Each kind is one type.
type Test interface {
	// Holds is also true if the test cannot be worked out, so that it fails closed.
	Holds(Facts) bool
}

// Subject is what a test looks at. One of its keys is set.
type Subject struct {
	Input   string `spec:"input"`
	Field   string `spec:"field"`
	Changed string `spec:"changed"` // a kind of record; the value is the age of the newest
}

// Facts gives a subject's value, if it is known. It is nil for an optional input
// that was left out, and for a kind of record of which there is none.
type Facts func(Subject) (v any, known bool)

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
