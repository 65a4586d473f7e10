package match

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Near reports whether b could be a slip for a, or a for b. They have the same
// digits in the same order, and apart from accents, symbols, all punctuation and
// abbreviated words they differ by at most two letters: by one if they have
// fewer than eight, and by none if fewer than four. An O beside a digit may be a zero, and
// leading zeros do not count. Texts are also near if one only has words where the other
// has a number, or if they are the [Same].
func Near(a, b string) bool {
	a, b = fold(a), fold(b)
	if digitsIn(a) == digitsIn(b) {
		return nearInLetters(a, b)
	}
	return nearInLetters(tidyZeros(a), tidyZeros(b)) || spellsOut(a, b) || spellsOut(b, a)
}

// tidyZeros makes "YO1" the same as "Y01", and "014" the same as "14".
func tidyZeros(folded string) string {
	tokens := strings.FieldsFunc(folded, isSeparator)
	for i, token := range tokens {
		switch {
		case !strings.ContainsFunc(token, notDigit):
			tokens[i] = strings.TrimLeft(token, "0")
		case strings.ContainsFunc(token, isDigit):
			tokens[i] = strings.ReplaceAll(token, "o", "0")
		}
	}
	return strings.Join(tokens, " ")
}

// spellsOut reports whether spoken is the written text with words for some numbers, as in
// "fourteen Wexley Row". Any words will do, since the language is not known.
func spellsOut(spoken, written string) bool {
	if len(digitsIn(spoken)) >= len(digitsIn(written)) || letterCount(written) < minTextAroundNumber || strings.Contains(written, "@") {
		return false
	}
	pattern, said := words(written), words(spoken)
	if len(pattern) > maxWords {
		return false
	}
	for i, word := range pattern { // only letters or only digits, so none needs quoting
		if strings.ContainsFunc(word, isDigit) {
			pattern[i] = `(` + word + `|\D{2,})`
		} else if !slices.Contains(said, word) {
			return false // which spares most texts the cost of a pattern
		}
	}
	matched, _ := regexp.MatchString("^"+strings.Join(pattern, " ")+"$", strings.Join(said, " "))
	return matched
}

func nearInLetters(a, b string) bool {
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
	minAbbreviatedText  = 5  // letters; "J S" is not near "John Smith"
	minTextAroundNumber = 4  // letters; "Rent" is not near "9931"
	maxAbbreviation     = 4  // letters kept, or letters cut from the end
	maxWords            = 40 // bounds the search for abbreviations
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
