package match

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Near reports whether b could be a slip for a, or a for b. They have the same
// digits in the same order, and apart from accents, symbols, all punctuation and
// abbreviated words they differ by at most two letters: by one if they have
// fewer than eight, and by none if fewer than four. Texts that are the [Same] are near.
func Near(a, b string) bool {
	a, b = fold(a), fold(b)
	if digitsIn(a) != digitsIn(b) {
		return false
	}
	wordsA, wordsB := words(a), words(b)
	a, b = strings.Join(wordsA, ""), strings.Join(wordsB, "")
	if fewSlips(a, b) {
		return true
	}
	if min(letterCount(a), letterCount(b)) < minAbbreviatedText {
		return false
	}
	// The second try ignores spaces, for "Haupt Str." and "Hauptstraße".
	return fewSlipsInFull(wordsA, wordsB) || fewSlipsInFull(words(a), words(b))
}

const (
	minAbbreviatedText = 5  // letters; "J S" is not near "John Smith"
	maxAbbreviation    = 4  // letters kept, or letters cut from the end
	maxWords           = 40 // bounds the search for abbreviations
)

// words returns the runs of letters and the runs of digits, without accents.
func words(folded string) []string {
	var spaced strings.Builder
	inNumber := false
	for _, r := range folded {
		if isMark(r) {
			continue
		}
		if !isAlphanumeric(r) || isDigit(r) != inNumber {
			spaced.WriteByte(' ')
		}
		if inNumber = isDigit(r); isAlphanumeric(r) {
			spaced.WriteRune(r)
		}
	}
	return strings.Fields(spaced.String())
}

func letterCount(folded string) int { return utf8.RuneCountInString(lettersIn(folded)) }

// umlauts makes "ue" equal to "ü", which has lost its dots by then.
var umlauts = strings.NewReplacer("ae", "a", "oe", "o", "ue", "u")

func fewSlips(a, b string) bool {
	slips := min(max(letterCount(a), letterCount(b))/4, 2)
	return within(slips, []rune(a), []rune(b)) || within(slips, []rune(umlauts.Replace(a)), []rune(umlauts.Replace(b)))
}

// within reports whether so many characters added, dropped, changed or swapped
// turn a into b. For two it makes at most 21 passes.
func within(slips int, a, b []rune) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) == 0 || len(b) == 0 || slips == 0 {
		return len(a)+len(b) <= slips
	}
	slips--
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return within(slips, a[1:], b[1:]) || within(slips, a[1:], b) || within(slips, a, b[1:]) || swapped && within(slips, a[2:], b[2:])
}

func fewSlipsInFull(a, b []string) bool {
	return max(len(a), len(b)) <= maxWords && fewSlips(inFull(a, b), inFull(b, a))
}

// inFull joins words, with each abbreviation spelt as in the other text.
func inFull(words, others []string) string {
	full := slices.Clone(words)
	for i, word := range words {
		if i < len(others) && others[i] == word {
			continue
		}
		// The closest counts, since "St" is short for Saint, Station and Street.
		distance := maxWords
		for j, other := range others {
			if d := max(i-j, j-i); d < distance && !slices.Contains(words, other) && abbreviates(word, other) {
				full[i], distance = other, d
			}
		}
	}
	return strings.Join(full, "")
}

// abbreviates reports whether short is the start of long ("Ave", "Hauptstr"), or
// its first letter and a few of its consonants ("Ln", "Blvd").
func abbreviates(short, long string) bool {
	letters := letterCount(short)
	if rest, ok := strings.CutPrefix(long, short); ok {
		return letters > 0 && min(letters, letterCount(rest)) <= maxAbbreviation
	}
	if letters == 0 || letters > maxAbbreviation {
		return false
	}
	for i, r := range short {
		at := strings.IndexRune(long, r)
		if at < 0 || i == 0 && at > 0 || i > 0 && strings.ContainsRune("aeiou", r) {
			return false
		}
		long = long[at+utf8.RuneLen(r):]
	}
	return true
}
