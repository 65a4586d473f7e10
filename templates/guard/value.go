package guard

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// kind is the type of an input.
type kind uint8

const (
	kindText kind = iota
	kindInt
	kindDecimal
	kindDate
	kindBool
	kindList
	kindRecord
)

// Inside the guard a value is an any that holds a string, an int, a Decimal, a
// Date, a bool, a []string, one of these three, or nil for no value.
type (
	parts        []string // a record, in the order of its table row
	theOneOnFile struct{} // the caller asked for the record without stating it
	malformed    struct{} // an input that could not be read as its type
)

// Limits on what a caller can say, well above real use.
const (
	maxTextBytes = 2000
	maxListItems = 100
)

// present turns each type's way of having no value into nil.
func present(value any) any {
	empty := false
	switch v := value.(type) {
	case string:
		empty = blank(v)
	case []string:
		empty = v == nil
	case parts:
		empty = !slices.ContainsFunc(v, func(part string) bool { return !blank(part) })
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
	return value
}

func pointee[T any](p *T) any {
	if p == nil {
		return nil
	}
	return *p
}

func blank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !ignored(r) })
}

// ignored reports whether r is white space or invisible.
func ignored(r rune) bool {
	return unicode.IsSpace(r) || r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r)
}

// sayable reports whether a caller could have said the text.
func sayable(text string) bool {
	return !blank(text) && len(text) <= maxTextBytes && utf8.ValidString(text) &&
		!strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) })
}

// fold returns text without case or white space, for comparing.
func fold(text string) string {
	folded := make([]byte, 0, 64)
	for _, r := range text {
		switch {
		case 'A' <= r && r <= 'Z':
			folded = append(folded, byte(r)+'a'-'A')
		case ' ' < r && r < utf8.RuneSelf:
			folded = append(folded, byte(r))
		case r == 'ß', r == 'ẞ':
			folded = append(folded, "ss"...)
		case !ignored(r):
			folded = utf8.AppendRune(folded, unicode.ToLower(unicode.ToUpper(r)))
		}
	}
	return string(folded)
}

// among returns the allowed text that value stands for, or nil. With no list,
// every value is allowed.
func among(allowed []string, value any) any {
	text, isText := value.(string)
	if len(allowed) == 0 || !isText || slices.Contains(allowed, text) {
		return value
	}
	for _, candidate := range allowed {
		if fold(candidate) == fold(text) {
			return candidate
		}
	}
	return nil
}

// canonical returns the same text for plain values that mean the same.
func canonical(value any) string {
	switch v := value.(type) {
	case string:
		return fold(v)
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
			items[i] = fold(item)
		}
		slices.Sort(items)
		return strings.Join(items, " ")
	}
	return ""
}

// compareTo orders a value against a constant from the policy.
func compareTo(value any, constant string) int {
	switch v := value.(type) {
	case int:
		return Decimal{whole: int64(v)}.Compare(MustDecimal(constant))
	case Decimal:
		return v.Compare(MustDecimal(constant))
	}
	return strings.Compare(canonical(value), fold(constant))
}
