package compare

import (
	"strings"

	"disclosegen/guard/hear"
)

// A slot is a place in a spelt answer, with the characters that may have been said there.
type slot struct {
	options []option // the likeliest first
	// The doubt of reading nothing here, in the middle of an answer and around one.
	inside, outside int
	restarts        bool // the caller corrects themselves
}

type option struct {
	text  string
	doubt int
}

// The doubt of each way to read a word.
const (
	soundsDoubt  = 2  // for each place in the list of what it sounds like
	chunkDoubt   = 2  // for each letter beyond two, when letters are run together as in "ght"
	initialDoubt = 9  // it stands for its first letter, as in "kangaroo"
	stammerDoubt = 4  // the same character again is left out
	vowelDoubt   = 6  // the vowel of a letter's name is left out, as in "a f" for F
	strayDoubt   = 12 // any other word in mid-answer is left out
	leftOutDoubt = 24 // a plain letter or digit is left out
	remarkDoubt  = 5  // a word before or after the answer is left out
	asideDoubt   = 4  // a filler in mid-answer is left out
)

// longestChunk is the most letters that a recogniser runs together as if they were a word.
const longestChunk = 4

// slots lists what each word of a transcript may spell.
func (r *Reader) slots(pieces []hear.Piece) (slots []slot) {
	for i, p := range pieces {
		switch {
		case r.explains(pieces, i-1):
			slots = append(slots, slot{options: []option{{text: initial(p)}}, inside: leftOutDoubt, outside: leftOutDoubt})
		case r.explains(pieces, i), r.explains(pieces, i+1), r.announces(pieces, i):
			slots = append(slots, optional(r.appendSlots(nil, p))...)
		default:
			slots = r.appendSlots(slots, p)
		}
	}
	r.markEchoes(slots)
	return slots
}

func (r *Reader) appendSlots(slots []slot, p hear.Piece) []slot {
	options := r.misheard[strings.ReplaceAll(p.Text, " ", "")]
	if options == nil {
		options = ranked(p.Sounds)
	}
	switch {
	case p.Corrects:
		return append(slots, slot{options: options, restarts: true})
	case p.Aside:
		return append(slots, slot{options: options, inside: asideDoubt})
	case p.Spells != "":
		return r.appendCharacters(slots, p.Spells)
	case r.ear.IsSentenceWord(p.Text):
		if options == nil {
			options = wordSlot(alphanumeric(p.Text)).options
		}
		return append(slots, slot{options: options, inside: strayDoubt, outside: remarkDoubt})
	case options != nil:
		return append(slots, slot{options: options, inside: strayDoubt, outside: strayDoubt})
	case len(p.Text) <= 2, len(p.Text) <= longestChunk && !strings.ContainsAny(p.Text, "aeiou"):
		return r.appendCharacters(slots, alphanumeric(p.Text))
	}
	return append(slots, wordSlot(alphanumeric(p.Text)))
}

func ranked(sounds []string) (options []option) {
	for i, sound := range sounds {
		options = append(options, option{sound, (i + 1) * soundsDoubt})
	}
	return options
}

// explains reports whether a piece is the "for" between a letter and its word, as in "T 4 Tango". The word is
// the surer of the two, so "B for Golf" is a G.
func (r *Reader) explains(pieces []hear.Piece, i int) bool {
	if i < 1 || i+1 >= len(pieces) || !r.has("for", pieces[i].Text) {
		return false
	}
	letter, word := pieces[i-1], pieces[i+1]
	isWord := len(word.Text) > longestChunk || len(word.Text) > 2 && word.Spells != ""
	if len(letter.Text) != 1 || !isWord || initial(word) == "" {
		return false
	}
	cost := r.letters.swap(characters(letter.Text)[0], characters(initial(word))[0])
	return cost == 0 || cost == soundAlike && !isNumeral(pieces[i])
}

// announces reports whether a piece may be a letter and its "for" run together, as "L for" becomes "alpha" before "Lima".
func (r *Reader) announces(pieces []hear.Piece, i int) bool {
	return i+1 < len(pieces) && r.has("announcers", pieces[i].Text+"-"+pieces[i+1].Text)
}

// optional makes slots more likely to be left out than to be read.
func optional(slots []slot) (changed []slot) {
	for _, s := range slots {
		var options []option
		for _, o := range s.options {
			options = append(options, option{o.text, o.doubt + stammerDoubt})
		}
		changed = append(changed, slot{options: options})
	}
	return changed
}

// initial returns the letter that a piece starts with, in upper case, or "" if that is no ASCII letter.
func initial(p hear.Piece) string {
	if p.Text == "" || isDigit(rune(p.Text[0])) {
		return ""
	}
	return alphanumeric(p.Text[:1])
}

func (r *Reader) appendCharacters(slots []slot, characters string) []slot {
	for _, c := range characters {
		options, listed := r.misheard[strings.ToLower(string(c))]
		if !listed {
			options = []option{{text: string(c)}}
		}
		slots = append(slots, slot{options: options, inside: leftOutDoubt, outside: leftOutDoubt})
	}
	return slots
}

// wordSlot reads a word that the language does not list.
func wordSlot(word string) slot {
	s := slot{inside: strayDoubt, outside: remarkDoubt}
	if word == "" {
		return s
	}
	if len(word) <= longestChunk {
		s.options = append(s.options, option{word, (len(word) - 2) * chunkDoubt})
	}
	s.options = append(s.options, option{word[:1], initialDoubt})
	return s
}

// markEchoes makes it cheap to leave out what a recogniser often adds: a character twice, or the vowel of a letter's name.
func (r *Reader) markEchoes(slots []slot) {
	for i := range slots {
		s, doubt := &slots[i], leftOutDoubt
		switch text := s.likeliest(); {
		case text == "":
			continue
		case i > 0 && strings.HasSuffix(slots[i-1].likeliest(), text):
			doubt = stammerDoubt
		case r.has("echoes", text):
			doubt = vowelDoubt
		}
		s.inside, s.outside = min(s.inside, doubt), min(s.outside, doubt)
	}
}

func (s slot) likeliest() string {
	if len(s.options) == 0 {
		return ""
	}
	return s.options[0].text
}

// alphanumeric returns a word's ASCII letters and digits, in upper case.
func alphanumeric(word string) string {
	return strings.Map(func(c rune) rune {
		if c < 'A' && !isDigit(c) || c > 'Z' {
			return -1
		}
		return c
	}, strings.ToUpper(word))
}
