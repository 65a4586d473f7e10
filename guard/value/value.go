// Package value holds the values that pass through the runtime: their types, and
// what makes one present, sayable, or equal to another.
//
// A value is an any that holds a string, an int, a [Decimal], a [Date], a [TimeOfDay],
// a bool, a []string, [Parts], [TheOneOnFile], [Picked] or [Invalid], or nil for no value.
package value

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"disclosegen/guard/match"
)

type (
	// Parts is a record, in the order in which the spec lists its parts.
	Parts []string
	// TheOneOnFile is the input of a caller who asks for a record without stating it.
	TheOneOnFile struct{}
	// Picked is a record on file that the caller has chosen without stating it.
	Picked struct {
		Parts  Parts
		Called string // in a line, since its parts may not be spoken
	}
	// Invalid is an input that could not be read as its type.
	Invalid struct{}
)

// Limits on what a caller can say, well above real use.
const (
	MaxTextBytes = 2000
	MaxListItems = 100
)

// Present turns each type's way of having no value into nil.
func Present(v any) any {
	empty := false
	switch v := v.(type) {
	case string:
		empty = Blank(v)
	case []string:
		empty = v == nil
	case Parts:
		empty = !slices.ContainsFunc(v, func(part string) bool { return !Blank(part) })
	case interface{ IsZero() bool }:
		empty = v.IsZero()
	case *int:
		return pointee(v)
	case *bool:
		return pointee(v)
	}
	if empty {
		return nil
	}
	return v
}

func pointee[T any](p *T) any {
	if p == nil {
		return nil
	}
	return *p
}

// Blank reports whether text has no letter or digit, and so says nothing.
func Blank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
}

// Sayable reports whether a caller could have said each of the texts.
func Sayable(texts ...string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool {
		return Blank(text) || len(text) > MaxTextBytes || !utf8.ValidString(text) ||
			strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) })
	})
}

// Among returns the allowed text that v stands for, or nil. With no list, every
// value is allowed.
func Among(allowed []string, v any) any {
	text, isText := v.(string)
	if len(allowed) == 0 || !isText || slices.Contains(allowed, text) {
		return v
	}
	for _, candidate := range allowed {
		if match.Same(candidate, text) {
			return candidate
		}
	}
	return nil
}

// Text returns a single value as it is written, or "" for no value.
func Text(v any) string {
	if text, isText := v.(string); isText {
		return text
	}
	return Canonical(Present(v))
}

// Canonical returns the same text for values that mean the same.
func Canonical(v any) string {
	switch v := v.(type) {
	case string:
		return match.Key(v)
	case int:
		return strconv.Itoa(v)
	case bool:
		return strconv.FormatBool(v)
	case Decimal:
		return v.String()
	case Date:
		return v.String()
	case TimeOfDay:
		return v.String()
	case []string:
		items := keysOf(v)
		slices.Sort(items)
		return strings.Join(items, "\n")
	case Parts, Picked:
		return strings.Join(keysOf(PartsOf(v)), "\n")
	case TheOneOnFile:
		return "?"
	}
	return ""
}

func keysOf(texts []string) []string {
	keys := make([]string, len(texts))
	for i, text := range texts {
		keys[i] = match.Key(text)
	}
	return keys
}

// Order compares two numbers, two dates or two times.
func Order(a, b any) int {
	switch a.(type) {
	case Date, TimeOfDay:
		return strings.Compare(Canonical(a), Canonical(b))
	}
	return AsDecimal(a).Compare(AsDecimal(b))
}

// Compare orders a value against a literal from the policy.
func Compare(v any, literal string) int {
	switch v := v.(type) {
	case int:
		return Decimal{whole: int64(v)}.Compare(MustDecimal(literal))
	case Decimal:
		return v.Compare(MustDecimal(literal))
	case string:
		literal = match.Key(literal)
	}
	return strings.Compare(Canonical(v), literal)
}
