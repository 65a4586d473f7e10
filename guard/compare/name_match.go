package compare

import (
	"slices"
	"strings"
)

// A tolerance is the distance within which a name of some length matches.
type tolerance struct{ base, perTen, most int }

func (t tolerance) allows(distance int, name []symbol) bool {
	return distance <= min(t.base+t.perTen*len(name)/10, t.most)
}

// A first name is held closer than a last name, since it is all that tells relatives apart.
var (
	saidFirst  = tolerance{5, 15, 13}
	saidLast   = tolerance{5, 22, 18}
	speltFirst = tolerance{0, 24, 20}
	speltLast  = tolerance{0, 30, 25}
	// One half of a name counts only if the other half is missing or within this. So the halves
	// of two other people's names do not add up to the customer's.
	garbled = tolerance{0, 80, maxNameLetters * slip}
)

// nameOnFile returns the words of a name as a backend holds it, with the first name first.
func (r *Reader) nameOnFile(name string) (words []string) {
	family, given, inverted := strings.Cut(name, ",")
	if inverted && !r.has("suffixes", onlyLetters(strings.ToLower(given))) {
		name = given + " " + family
	}
	written := strings.Fields(name)
	for i, one := range written {
		word := ""
		for _, p := range r.ear.Pieces(one) {
			word += onlyLetters(p.Text)
		}
		isTitle := len(words) == 0 && i+1 < len(written) && r.has("titles", word)
		isSuffix := len(words) > 1 && r.has("suffixes", word)
		if word != "" && !isTitle && !isSuffix {
			words = append(words, word)
		}
	}
	return words
}

func (r *Reader) matchName(values []Value, name string) (matched Parts) {
	words := r.nameOnFile(name)
	if len(words) == 0 {
		return 0
	}
	// The "So" of "So Yeon Kim" is dropped from an answer as a lead-in, so just the rest of that name is enough.
	opensWithAside := len(words) > 2 && len(r.saidWords(r.ear.Pieces(words[0]))) == 0
	for _, v := range values {
		a := r.align(v, words[0], words[len(words)-1])
		if len(words) == 1 {
			matched |= a.asOneName()
		} else {
			matched |= a.asFullName()
		}
		if opensWithAside && len(strings.Fields(v.Text)) < len(words) {
			matched |= r.align(v, words[1], words[len(words)-1]).asFullName()
		}
	}
	return matched
}

// An alignment holds how far each start of a value is from the first name, and each end from the last name.
type alignment struct {
	first, last                   []symbol
	firstTolerance, lastTolerance tolerance
	toFirst, toLast               []int // by the position in the value at which the start ends, or the end starts
	breaks                        []int // the positions between words, with both ends
	spelt                         bool
}

func (r *Reader) align(v Value, first, last string) alignment {
	a := alignment{firstTolerance: saidFirst, lastTolerance: saidLast, breaks: []int{0}, spelt: v.Spelt}
	symbolsOf, swap := r.pronounce, r.swapSounds
	if v.Spelt {
		symbolsOf, swap, a.firstTolerance, a.lastTolerance = r.spell, r.letters.swap, speltFirst, speltLast
	}
	var heard []symbol
	for word := range strings.FieldsSeq(v.Text) {
		heard = append(heard, symbolsOf(word)...)
		a.breaks = append(a.breaks, len(heard))
	}
	a.first, a.last = symbolsOf(first), symbolsOf(last)
	a.toFirst = distances(a.first, heard, swap)
	slices.Reverse(a.last)
	slices.Reverse(heard)
	a.toLast = distances(a.last, heard, swap)
	slices.Reverse(a.toLast)
	return a
}

// asOneName is for a field that holds a single name, such as a mother's maiden name.
func (a alignment) asOneName() (matched Parts) {
	for _, start := range a.breaks {
		if a.firstTolerance.allows(a.toLast[start], a.last) {
			matched = Whole
		}
	}
	return matched
}

// asFullName tries each way to divide the value. Any words between the two names are middle names.
func (a alignment) asFullName() (matched Parts) {
	for i, end := range a.breaks {
		for _, start := range a.breaks[i:] {
			matched |= a.divided(end, start)
		}
	}
	if isOneWord := len(a.breaks) == 2; isOneWord {
		for at := range a.toFirst {
			// A word that only begins with the first name, as Joanna does with Joan, is another name.
			if parts := a.divided(at, at); a.spelt || parts == Whole {
				matched |= parts
			}
		}
	}
	return matched
}

// divided compares the value up to end with the first name, and from start with the last name.
func (a alignment) divided(end, start int) (matched Parts) {
	length := len(a.toFirst) - 1
	lastMayBe := end == length || start < length && garbled.allows(a.toLast[start], a.last)
	if lastMayBe && a.firstTolerance.allows(a.toFirst[end], a.first) {
		matched |= FirstName
	}
	// A lone word is the last name only if it is not nearer to the first, as Robin is for Robin Robins.
	firstMayBe := start == 0 && a.toLast[0] <= a.toFirst[length] || end > 0 && garbled.allows(a.toFirst[end], a.first)
	if firstMayBe && a.lastTolerance.allows(a.toLast[start], a.last) {
		matched |= LastName
	}
	return matched
}

// spell returns a word's letters. Recognisers often double a letter, and add or lose the vowel of its name.
func (l *language) spell(word string) []symbol {
	letters := characters(word)
	for i := range letters {
		switch c := letters[i].rune; {
		case i > 0 && letters[i-1].rune == c:
			letters[i].drop = stammerDoubt
		case i+1 < len(letters) && l.has("echoes", string(c)):
			letters[i].drop = vowelDoubt
		}
	}
	return letters
}
