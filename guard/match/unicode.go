package match

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

// Stored keys depend on all of this file. TestKeysAreFrozen fails if a change here,
// or a newer Go or golang.org/x/text, would alter one.

// assigned holds the characters of one Unicode release. Any later character is
// left as it is, so a newer Go gives it the same key.
var assigned = rangetable.Assigned("15.0.0")

func isAssigned(r rune) bool { return unicode.Is(assigned, r) }

// isNormalized reports whether r is in the blocks that are decomposed and composed. They leave
// out historic scripts, mathematical alphabets, squared words, Arabic presentation forms and
// duplicate ideographs.
func isNormalized(r rune) bool {
	inBlocks := r < 0x1200 || 0x1E00 <= r && r < 0x2500 || 0x3000 <= r && r < 0x3100 || 0xAC00 <= r && r < 0xD7B0 ||
		0xFB00 <= r && r < 0xFB50 || 0xFE10 <= r && r < 0xFE70 || isHalfOrFullWidth(r)
	return inBlocks && isAssigned(r)
}

func isHalfOrFullWidth(r rune) bool { return 0xFF00 <= r && r < 0xFFF0 }

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// combiningClass orders the marks on one letter. It is 0 for what is not a mark.
func combiningClass(r rune) uint8 {
	const firstMark = 0x300
	if r < firstMark || !isNormalized(r) {
		return 0
	}
	return norm.NFD.PropertiesString(string(r)).CCC()
}

func isMark(r rune) bool { return combiningClass(r) != 0 }

func isInvisible(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && !unicode.IsSpace(r)
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) &&
		!unicode.IsSpace(r) && isAssigned(r)
}

// The next three classify the characters of a folded text.

func isSymbol(r rune) bool {
	if r < utf8.RuneSelf {
		return strings.ContainsRune("$+<=>^|~", r)
	}
	return unicode.IsSymbol(r) && isAssigned(r)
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
	folded := make([]rune, 0, len(text))
	for _, r := range decompose(text) {
		folded = appendFolded(folded, r)
	}
	sortMarks(folded)

	var out strings.Builder
	base := ' '
	for _, r := range folded {
		r = toASCII(r)
		if !isMark(r) {
			base = r
		} else if isSeparator(base) || base == 'i' && r == '\u0307' {
			continue // an accent typed for an apostrophe, or the dot of a Turkish İ
		}
		out.WriteRune(r)
	}
	return out.String()
}

var caseFolder = cases.Fold() // unlike the other casers, it is safe for concurrent use

// appendFolded appends what is compared in place of a capital, a ligature or the like.
func appendFolded(folded []rune, r rune) []rune {
	switch {
	case r < utf8.RuneSelf:
		return append(folded, unicode.ToLower(r))
	case r > 0xFFFF || !isAssigned(r):
		return append(folded, r)
	}
	text := string(r)
	if isNormalized(r) {
		text = norm.NFKD.String(text)
	}
	if r != '⁄' && strings.Contains(text, "⁄") {
		text = " " + text // 12½ is 12 1/2, not 121/2
	}
	// Going through upper case joins the Turkish dotless i to i.
	for _, part := range strings.ToLower(caseFolder.String(strings.ToUpper(text))) {
		folded = append(folded, straighten(part))
	}
	return folded
}

// straighten gives the ASCII for punctuation that an e-mail address may hold, and
// for the letters and symbols that people type as punctuation.
func straighten(r rune) rune {
	switch {
	case strings.ContainsRune("‘’‛′ʹʻʼ", r):
		return '\''
	case r == '−', unicode.Is(unicode.Pd, r):
		return '-'
	case r == '⁄':
		return '/'
	case r == '。':
		return '.'
	}
	return r
}

// toASCII turns a digit of any script into 0 to 9, and any other script's punctuation into a space.
func toASCII(r rune) rune {
	switch {
	case r < utf8.RuneSelf || !isAssigned(r):
		return r
	case unicode.IsSpace(r) || unicode.IsPunct(r):
		return ' '
	case unicode.IsDigit(r):
		// Unicode keeps each script's digits in a row, from zero to nine.
		zero := r
		for unicode.IsDigit(zero-1) && isAssigned(zero-1) {
			zero--
		}
		return '0' + (r-zero)%10
	}
	return r
}

// decompose returns the visible characters of text in NFD, at their usual width. It goes one
// character at a time, because package norm would break up a run of more than 30 marks.
func decompose(text string) []rune {
	runes := make([]rune, 0, len(text))
	for _, r := range text {
		switch {
		case isInvisible(r):
		case r < utf8.RuneSelf || !isNormalized(r):
			runes = append(runes, r)
		case isHalfOrFullWidth(r):
			runes = append(runes, []rune(norm.NFKD.String(string(r)))...)
		default:
			runes = append(runes, []rune(norm.NFD.String(string(r)))...)
		}
	}
	sortMarks(runes)
	return runes
}

func sortMarks(runes []rune) {
	for start := 0; start < len(runes); start++ {
		end := start
		for end < len(runes) && isMark(runes[end]) {
			end++
		}
		slices.SortStableFunc(runes[start:end], func(a, b rune) int { return cmp.Compare(combiningClass(a), combiningClass(b)) })
		start = end
	}
}

// compose turns NFD into NFC.
func compose(runes []rune) string {
	var out strings.Builder
	start := 0
	for i, r := range runes {
		if !isNormalized(r) {
			out.WriteString(norm.NFC.String(string(runes[start:i])))
			out.WriteRune(r)
			start = i + 1
		}
	}
	out.WriteString(norm.NFC.String(string(runes[start:])))
	return strings.ReplaceAll(out.String(), norm.GraphemeJoiner, "") // which norm adds after 30 marks
}
