// Package compare says whether what a speech recogniser heard is the answer on file.
//
// It works in two steps, so that tolerance cannot become extra guesses. [Reader.Read] turns the
// caller's words into at most [MaxValues] values, without seeing the right answer. [Reader.Match]
// then compares only those values with it. Nothing here does I/O.
package compare

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"disclosegen/guard/hear"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

const (
	// MaxValues is how many distinct values one answer can try, across all its transcripts.
	MaxValues = 3
	// maxTranscripts is how many of a recogniser's readings are looked at, counting its best.
	maxTranscripts = 8
	// maxBytes is the length beyond which a transcript is no answer to one question.
	maxBytes = 400
)

// Heard is one answer, as it reached the agent.
type Heard struct {
	Text string
	// Alternatives are the recogniser's other readings of the same speech, best first.
	Alternatives []string
	// Keyed means that Text came from the keypad, and so cannot have been misheard.
	Keyed bool
}

// Clipped returns the answer without the alternatives that would not be read, so that it can be stored.
func (h Heard) Clipped() Heard {
	first := h.Alternatives[:min(len(h.Alternatives), maxTranscripts-1)]
	h.Alternatives = slices.DeleteFunc(slices.Clone(first), func(text string) bool { return h.Keyed || len(text) > maxBytes })
	return h
}

// Value is one thing that the caller may have said.
type Value struct {
	// Text is in the type's written form. A name is in lower case, without accents.
	Text  string `json:"text"`
	Spelt bool   `json:"spelt,omitempty"` // a name that was given letter by letter
	Keyed bool   `json:"keyed,omitempty"`
}

// MayBeFullName reports whether the value of a name has several words. A spelt name shows no breaks, so it always may.
func (v Value) MayBeFullName() bool { return v.Spelt || strings.Contains(v.Text, " ") }

// Parts is the set of an answer's parts that have matched. Only a name has more than one, since
// a caller who is asked to spell theirs often spells just half of it.
type Parts uint8

// The parts. An answer is right when it has matched in [Whole].
const (
	FirstName Parts = 1 << iota
	LastName
	Whole = FirstName | LastName
)

// Reader reads and compares answers in one language. It is safe for concurrent use.
type Reader struct {
	ear *hear.Ear
	*language
}

// New returns a Reader for a language tag such as en-GB.
func New(language string) *Reader {
	return &Reader{hear.New(language, "", ""), languageOf(language)}
}

// Supports reports whether answers of a type can be compared.
func Supports(t policy.Type) bool { return slices.Contains(Types(), t) }

// Types lists the types whose answers can be compared.
func Types() []policy.Type {
	return []policy.Type{policy.TypeDate, policy.TypeDigits, policy.TypeDecimal, policy.TypeMoney, policy.TypePostcode, policy.TypeCode, policy.TypeName}
}

// A reading is a value, and how far it is from what the recogniser wrote.
type reading struct {
	Value
	doubt int
}

// alternativeDoubt is added for each place that a transcript stands below the recogniser's best.
const alternativeDoubt = 1

// Read returns the likeliest values of an answer, best first. It returns none for words that could
// not be an answer, such as a fragment.
func (r *Reader) Read(form policy.Form, heard Heard, today time.Time) []Value {
	if len(heard.Text) > maxBytes {
		return nil
	}
	var all []reading
	for rank, text := range append([]string{heard.Text}, heard.Clipped().Alternatives...) {
		for _, one := range r.readings(form, text, heard.Keyed, today) {
			one.Keyed = heard.Keyed
			one.doubt += rank * alternativeDoubt
			all = append(all, one)
		}
	}
	slices.SortStableFunc(all, func(a, b reading) int { return cmp.Compare(a.doubt, b.doubt) })
	var values []Value
	for _, one := range all {
		if len(values) < MaxValues && !slices.ContainsFunc(values, func(v Value) bool { return crowdsOut(form, v, one.Value) }) {
			values = append(values, one.Value)
		}
	}
	return values
}

// crowdsOut reports whether a likelier value leaves no place for another.
func crowdsOut(form policy.Form, likelier, other Value) bool {
	if form.Type == policy.TypeDate {
		// Many people know the month and year of someone's birth, so an answer gets one try at the day.
		const yearAndMonth = len("2006-01")
		return likelier.Text[:yearAndMonth] == other.Text[:yearAndMonth]
	}
	return likelier.Spelt == other.Spelt && ohAsZero(likelier.Text) == ohAsZero(other.Text)
}

func (r *Reader) readings(form policy.Form, text string, keyed bool, today time.Time) []reading {
	switch {
	case form.Type == policy.TypeName && keyed:
		return nil
	case form.Type == policy.TypeName:
		return r.readNameAmidTalk(text, today)
	case isCode(form) && !keyed && !isWrittenCode(form, text):
		return append(r.readCode(text, shapesOf(form)), r.readClosingCode(form, text)...)
	}
	return r.readExact(form, text, keyed, today)
}

// readClosingCode returns the likeliest reading of what is spelt after other talk. With no shape to go by, that
// talk is otherwise read as more of the code's letters.
func (r *Reader) readClosingCode(form policy.Form, text string) []reading {
	readings := r.readCode(r.ear.ClosingSpelling(text), nil)
	if len(readings) == 0 || shapesOf(form) != nil {
		return nil
	}
	return []reading{slices.MinFunc(readings, func(a, b reading) int { return cmp.Compare(a.doubt, b.doubt) })}
}

func isCode(form policy.Form) bool {
	return form.Type == policy.TypePostcode || form.Type == policy.TypeCode
}

// Match returns the parts of the right answer that some value matches. A missing answer matches nothing.
func (r *Reader) Match(form policy.Form, values []Value, right any) (matched Parts) {
	want, whole := form.Written(value.Text(right))
	if !whole {
		return 0
	}
	if form.Type == policy.TypeName {
		return r.matchName(values, want)
	}
	for _, v := range values {
		if v.Text == want || isCode(form) && !v.Keyed && r.nearCode(v.Text, want) {
			matched = Whole
		}
	}
	return matched
}
