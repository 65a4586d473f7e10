package hear

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type kind int

const (
	punctuation kind = iota
	word
	numeral
	symbol
)

// A token is a word, a run of digits or a symbol. The words of a contraction
// or of a compound number share one place in the text.
type token struct {
	kind       kind
	text       string // folded
	raw        string // as written
	start, end int
	gap, after string // the spaces and punctuation on each side
	glued      bool   // letters and digits touch, as in "BS1"
}

const apostrophes = "'’‘`´"

func kindOf(r rune) kind {
	switch {
	case unicode.IsDigit(r):
		return numeral
	case unicode.IsLetter(r), unicode.IsMark(r):
		return word
	case strings.ContainsRune("@%&", r), unicode.IsNumber(r), unicode.IsSymbol(r) && !strings.ContainsRune(apostrophes, r):
		return symbol
	}
	return punctuation
}

// scan splits text into tokens, in no particular language.
func scan(text string) []token {
	var ts []token
	last := 0
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		k, end := kindOf(r), i+size
		// These scripts put no spaces between words.
		if (k == word || k == numeral) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			end = runEnd(text, end, k)
		}
		if k != punctuation {
			t := token{kind: k, text: fold(text[i:end]), raw: text[i:end], start: i, end: end, gap: text[last:i]}
			if len(ts) > 0 {
				prev := &ts[len(ts)-1]
				prev.after = t.gap
				if t.gap == "" && k != prev.kind && k != symbol && prev.kind != symbol {
					prev.glued, t.glued = true, true
				}
			}
			ts, last = append(ts, t), end
		}
		i = end
	}
	if len(ts) > 0 {
		ts[len(ts)-1].after = text[last:]
	}
	return ts
}

// runEnd returns where the word or numeral that goes on at i ends.
func runEnd(text string, i int, k kind) int {
	for i < len(text) {
		r, size := utf8.DecodeRuneInString(text[i:])
		if k == word && strings.ContainsRune(apostrophes, r) {
			r, _ = utf8.DecodeRuneInString(text[i+size:])
		}
		if kindOf(r) != k {
			break
		}
		i += size
	}
	return i
}

var umlauts = strings.NewReplacer("a\u0308", "ae", "o\u0308", "oe", "u\u0308", "ue", "ß", "ss")

// fold gives one spelling to text that sounds the same. It drops accents, since recognisers often do.
func fold(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return lower(s)
	}
	return strings.Map(func(r rune) rune {
		if '\u0300' <= r && r <= '\u036f' {
			return -1
		}
		return r
	}, umlauts.Replace(lower(norm.NFD.String(s))))
}

// lower gives s in lower case, with ASCII digits and no apostrophes.
func lower(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune(apostrophes, r):
			return -1
		case unicode.IsDigit(r):
			// Every script's digits come in tens, from zero.
			zero := r
			for unicode.IsDigit(zero - 1) {
				zero--
			}
			return '0' + (r-zero)%10
		}
		return unicode.ToLower(r)
	}, s)
}

// tokens scans text and writes out its contractions and compound numbers.
func (l *language) tokens(text string) []token {
	var ts []token
	for _, t := range scan(text) {
		parts := strings.Fields(l.contractions[t.text])
		if len(parts) == 0 {
			parts = l.splitCompound(t.text)
		}
		if len(parts) == 0 || t.glued || t.isCapitals() {
			parts = []string{t.text}
		}
		for i, text := range parts {
			part := t
			part.text = text
			if i > 0 {
				part.gap = " "
			}
			if i < len(parts)-1 {
				part.after = " "
			}
			ts = append(ts, part)
		}
	}
	return ts
}

// splitCompound splits a number written as one word, such as "zweihundertzehn".
func (l *language) splitCompound(s string) []string {
	var parts []string
	for s != "" {
		n := min(len(s), l.longestPart)
		for n > 0 && !l.compoundParts[s[:n]] {
			n--
		}
		if n == 0 {
			return nil
		}
		parts, s = append(parts, s[:n]), s[n:]
	}
	return parts
}

func (t token) isLetter() bool { return t.kind == word && len(t.raw) == 1 }

func (t token) isCapitals() bool {
	return t.kind == word && len(t.raw) > 1 && strings.Trim(t.raw, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
}

func isPause(gap string) bool {
	return strings.ContainsAny(gap, ",.;:!?…—–\n") || strings.Contains(gap, " - ")
}

func endsSentence(gap string) bool { return strings.ContainsAny(gap, ".!?…\n") }

func isQuestion(text string) bool { return strings.ContainsAny(text, "?¿？؟") }

// isTight reports whether a gap is punctuation with no space, as in "1.5".
func isTight(gap string) bool { return gap != "" && !strings.ContainsFunc(gap, unicode.IsSpace) }

func texts(ts []token) []string {
	out := make([]string, len(ts))
	for i, t := range ts {
		out[i] = t.text
	}
	return out
}
