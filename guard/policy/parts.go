package policy

import (
	"slices"
	"strings"
	"unicode"
)

// Whole returns a text in which each list of a record input's parts is replaced by the input itself:
// "to {address.line1}, {address.postcode}" becomes "to {address}".
//
// A list names the record. It has every part that is compared, ends in one, and has no words between
// its parts. Any other part stays, since it stands for a value of its own, such as a price.
func (r *Record) Whole(t Text, input string) Text {
	var out strings.Builder
	for rest := string(t); ; {
		start := strings.Index(rest, "{"+input+".")
		if start < 0 {
			return Text(out.String() + rest)
		}
		parts, length := leadingParts(rest[start:], input)
		if r.isNamedBy(parts) {
			out.WriteString(rest[:start] + "{" + input + "}")
		} else {
			out.WriteString(rest[:start+length])
		}
		rest = rest[start+length:]
	}
}

// leadingParts returns the parts of an input with which a text starts, and the length of their placeholders.
func leadingParts(text, input string) (parts []string, length int) {
	for {
		between, rest, found := strings.Cut(text[length:], "{"+input+".")
		if !found || strings.ContainsFunc(between, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			return parts, length
		}
		part, rest, _ := strings.Cut(rest, "}")
		parts, length = append(parts, part), len(text)-len(rest)
	}
}

func (r *Record) isNamedBy(parts []string) bool {
	unsaid := func(part string) bool { return !slices.Contains(parts, part) }
	return (len(parts) > 1 || len(r.Parts) == 1) && slices.Contains(r.Match, parts[len(parts)-1]) && !slices.ContainsFunc(r.Match, unsaid)
}

// PartsOf returns the parts of an input that a text has placeholders for.
func (t Text) PartsOf(input string) (parts []string) {
	for _, placeholder := range t.Placeholders() {
		if part, isPart := strings.CutPrefix(placeholder, input+"."); isPart {
			parts = append(parts, part)
		}
	}
	return parts
}

// InLabel reports whether a part is in the record's label. No other part of a stored record is ever given out.
func (r *Record) InLabel(part string) bool { return slices.Contains(r.Label.Placeholders(), part) }
