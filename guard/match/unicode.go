package match

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// mapping reads entries that end in a tab: a character, then what it maps to.
func mapping(entries string) map[rune]string {
	m := map[rune]string{}
	for _, entry := range strings.FieldsFunc(entries, func(r rune) bool { return r == '\t' }) {
		r, size := utf8.DecodeRuneInString(entry)
		m[r] = entry[size:]
	}
	return m
}

// runeSet holds, in order, where each range starts and where it has ended.
type runeSet []rune

// offset returns how far r is into its range.
func (s runeSet) offset(r rune) (rune, bool) {
	i, _ := slices.BinarySearch(s, r+1)
	if i%2 == 0 {
		return 0, false
	}
	return r - s[i-1], true
}

func (s runeSet) has(r rune) bool {
	_, ok := s.offset(r)
	return ok
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isMark(r rune) bool { return r >= utf8.RuneSelf && markClasses[r] != 0 }

func isInvisible(r rune) bool {
	return r < '\t' || '\r' < r && r < ' ' || r == 0x7f || r >= utf8.RuneSelf && invisibles.has(r)
}

// The next three classify the characters of a folded text.

func isSymbol(r rune) bool {
	if r < utf8.RuneSelf {
		return strings.ContainsRune("$+<=>^|~", r)
	}
	return symbols.has(r)
}

func isLetter(r rune) bool {
	return 'a' <= r && r <= 'z' || r >= utf8.RuneSelf && !isMark(r) && !isSymbol(r)
}

func isSeparator(r rune) bool {
	return r < utf8.RuneSelf && !isLetter(r) && !isDigit(r) && !isSymbol(r)
}

// fold returns text decomposed and in lower case, with nothing invisible, and
// with its digits, white space and punctuation in ASCII.
func fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return strings.ToLower(text)
	}
	var folded []rune
	for _, r := range decompose(text) {
		if to, ok := folds[r]; ok {
			folded = append(folded, []rune(to)...)
		} else {
			folded = append(folded, r)
		}
	}
	sortMarks(folded)

	var out strings.Builder
	base := ' '
	for _, r := range folded {
		if n, ok := numerals.offset(r); ok {
			r = '0' + n%10
		} else if 'A' <= r && r <= 'Z' {
			r += 'a' - 'A'
		} else if separators.has(r) {
			r = ' '
		}
		if !isMark(r) {
			base = r
		} else if isSeparator(base) || base == 'i' && r == '\u0307' {
			continue // an accent typed for an apostrophe, or the dot of a Turkish İ
		}
		out.WriteRune(r)
	}
	return out.String()
}

// The layout of Hangul syllables, from section 3.12 of the Unicode standard.
const (
	firstSyllable, firstLead, firstVowel, noTail = 0xAC00, 0x1100, 0x1161, 0x11A7
	leads, vowels, tails                         = 19, 21, 28
)

func isSyllable(r rune) bool { return firstSyllable <= r && r < firstSyllable+leads*vowels*tails }

// decompose returns the visible characters of text in NFD, at their usual width.
func decompose(text string) []rune {
	runes := appendDecomposed(make([]rune, 0, len(text)), text)
	sortMarks(runes)
	return runes
}

func appendDecomposed(runes []rune, text string) []rune {
	for _, r := range text {
		switch parts := cmp.Or(composites[r], variants[r]); {
		case isInvisible(r):
		case parts != "":
			runes = appendDecomposed(runes, parts)
		case isSyllable(r):
			n := r - firstSyllable
			runes = append(runes, firstLead+n/tails/vowels, firstVowel+n/tails%vowels)
			if n%tails != 0 {
				runes = append(runes, noTail+n%tails)
			}
		default:
			runes = append(runes, r)
		}
	}
	return runes
}

func sortMarks(runes []rune) {
	for start := 0; start < len(runes); start++ {
		end := start
		for end < len(runes) && isMark(runes[end]) {
			end++
		}
		slices.SortStableFunc(runes[start:end], func(a, b rune) int { return cmp.Compare(markClasses[a], markClasses[b]) })
		start = end
	}
}

// compose turns NFD into NFC.
func compose(runes []rune) string {
	var out []rune
	base := -1
	for _, r := range runes {
		if last := len(out) - 1; base >= 0 && (base == last || markClasses[out[last]] < markClasses[r]) {
			if both, ok := join(out[base], r); ok {
				out[base] = both
				continue
			}
		}
		if !isMark(r) {
			base = len(out)
		}
		out = append(out, r)
	}
	return string(out)
}

func join(a, b rune) (rune, bool) {
	switch {
	case firstLead <= a && a < firstLead+leads && firstVowel <= b && b < firstVowel+vowels:
		return firstSyllable + ((a-firstLead)*vowels+b-firstVowel)*tails, true
	case isSyllable(a) && (a-firstSyllable)%tails == 0 && noTail < b && b < noTail+tails:
		return a + b - noTail, true
	}
	both, ok := compositeOf[string([]rune{a, b})]
	return both, ok
}

var compositeOf = func() map[string]rune {
	m := make(map[string]rune, len(composites))
	for r, parts := range composites {
		m[parts] = r
	}
	return m
}()
