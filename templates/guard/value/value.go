// Package value holds the values that pass through the runtime: their types, and
// what makes one present, sayable, or equal to another.
//
// A value is an any that holds a string, an int, a [Decimal], a [Date], a bool, a
// []string, [Parts], [TheOneOnFile] or [Invalid], or nil for no value.
package value

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type (
	// Parts is a record, in the order in which the spec lists its parts.
	Parts []string
	// TheOneOnFile is the input of a caller who asks for a record without stating it.
	TheOneOnFile struct{}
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

// Blank reports whether text has nothing but white space and invisible characters.
func Blank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !invisible(r) })
}

func invisible(r rune) bool {
	return unicode.IsSpace(r) || r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r)
}

// Sayable reports whether a caller could have said each of the texts.
func Sayable(texts ...string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool {
		return Blank(text) || len(text) > MaxTextBytes || !utf8.ValidString(text) ||
			strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) })
	})
}

// Fold returns text without case or white space, for comparing.
func Fold(text string) string {
	folded := make([]byte, 0, 64)
	for _, r := range text {
		switch {
		case 'A' <= r && r <= 'Z':
			folded = append(folded, byte(r)+'a'-'A')
		case ' ' < r && r < utf8.RuneSelf:
			folded = append(folded, byte(r))
		case r == 'ß', r == 'ẞ':
			folded = append(folded, "ss"...)
		case !invisible(r):
			folded = utf8.AppendRune(folded, unicode.ToLower(unicode.ToUpper(r)))
		}
	}
	return string(folded)
}

// Among returns the allowed text that v stands for, or nil. With no list, every
// value is allowed.
func Among(allowed []string, v any) any {
	text, isText := v.(string)
	if len(allowed) == 0 || !isText || slices.Contains(allowed, text) {
		return v
	}
	for _, candidate := range allowed {
		if Fold(candidate) == Fold(text) {
			return candidate
		}
	}
	return nil
}

// Canonical returns the same text for plain values that mean the same.
func Canonical(v any) string {
	switch v := v.(type) {
	case string:
		return Fold(v)
	case int:
		return strconv.Itoa(v)
	case bool:
		return strconv.FormatBool(v)
	case Decimal:
		return v.String()
	case Date:
		return v.String()
	case []string:
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = Fold(item)
		}
		slices.Sort(items)
		return strings.Join(items, " ")
	}
	return ""
}

// Compare orders a value against a literal from the policy.
func Compare(v any, literal string) int {
	switch v := v.(type) {
	case int:
		return Decimal{whole: int64(v)}.Compare(MustDecimal(literal))
	case Decimal:
		return v.Compare(MustDecimal(literal))
	}
	return strings.Compare(Canonical(v), Fold(literal))
}
