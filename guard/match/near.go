package match

import (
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
func Near(a, b string) bool { return NearTo(a)(b) }

// NearTo returns [Near] for one text against many. It reads that text once, so a long one
// adds little to each comparison. The function is not safe for concurrent use.
func NearTo(text string) func(other string) bool {
	a := spell(fold(text))
	tidied := spell(tidyZeros(a.folded))
	return func(other string) bool {
		b := spell(fold(other))
		switch {
		case a.dwarfs(b) || b.dwarfs(a):
			return false
		case a.digits == b.digits:
			return nearInLetters(a, b)
		}
		return nearInLetters(tidied, spell(tidyZeros(b.folded))) || spellsOut(a, b) || spellsOut(b, a)
	}
}

// spelling is a folded text, with what comparisons have needed to know of it.
type spelling struct {
	folded, digits string
	letters        int

	words []string // set by split
	run   *run     // of the words
}

func spell(folded string) *spelling {
	return &spelling{folded: folded, digits: digitsIn(folded), letters: letterCount(folded)}
}

// dwarfs reports whether s is longer than other could become with each abbreviation and number spelt out.
func (s *spelling) dwarfs(other *spelling) bool {
	const lettersForOne = 20 // "siebentausend" is one digit
	return s.letters > lettersForOne*(other.letters+len(other.digits)+1)
}

// split finds the words. Most comparisons are settled by the digits, and never need them.
func (s *spelling) split() {
	if s.run == nil {
		s.words = words(s.folded)
		s.run = runOf(strings.Join(s.words, ""))
	}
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
func spellsOut(spoken, written *spelling) bool {
	if len(spoken.digits) >= len(written.digits) || written.letters < minTextAroundNumber {
		return false
	}
	written.split()
	if len(written.words) > maxWords || strings.Contains(written.folded, "@") {
		return false
	}
	spoken.split()
	return fills(written.words, spoken.words)
}

// fills reports whether said has each word of the pattern in order, and nothing else.
// For a number it may have words with no digit, if they come to two characters or more.
func fills(pattern, said []string) bool {
	ends := []int{0} // where in said the pattern so far can end, in order
	for _, word := range pattern {
		var next []int
		covered := 0 // a run of words that starts earlier has already reached this far
		for _, start := range ends {
			if start < len(said) && said[start] == word {
				next = append(next, start+1)
			}
			if !isNumber(word) {
				continue
			}
			for end := max(start, covered); end < len(said) && !isNumber(said[end]); end++ {
				if end > start || utf8.RuneCountInString(said[end]) > 1 {
					next, covered = append(next, end+1), end+1
				}
			}
		}
		if len(next) == 0 {
			return false
		}
		ends = next
	}
	return slices.Contains(ends, len(said))
}

// isNumber takes one of [words], which is all digits or has none.
func isNumber(word string) bool { return isDigit(rune(word[0])) }

func nearInLetters(a, b *spelling) bool {
	if a.digits != b.digits {
		return false
	}
	a.split()
	b.split()
	if fewSlips(a.run, b.run) {
		return true
	}
	if min(a.letters, b.letters) < minAbbreviatedText {
		return false
	}
	// The second try ignores spaces, for "Haupt Str." and "Hauptstraße".
	return fewSlipsInFull(a.words, b.words) || fewSlipsInFull(a.run.words, b.run.words)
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

func letterCount(folded string) int { return count(folded, isLetter) }

// umlauts makes "ue" equal to "ü", which has lost its dots by then.
var umlauts = strings.NewReplacer("ae", "a", "oe", "o", "ue", "u")

// run is words joined with no spaces, in the forms in which slips are counted.
type run struct {
	letters               int
	words                 []string // parted only where letters meet digits
	runes, withoutUmlauts []rune
}

func runOf(joined string) *run {
	return &run{letters: letterCount(joined), words: words(joined), runes: []rune(joined), withoutUmlauts: []rune(umlauts.Replace(joined))}
}

func fewSlips(a, b *run) bool {
	slips := min(max(a.letters, b.letters)/4, 2)
	return within(slips, a.runes, b.runes) || within(slips, a.withoutUmlauts, b.withoutUmlauts)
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
	return max(len(a), len(b)) <= maxWords && fewSlips(runOf(inFull(a, b)), runOf(inFull(b, a)))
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
