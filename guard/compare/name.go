package compare

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"disclosegen/guard/hear"
	"disclosegen/guard/value"
)

const (
	maxNameWords   = 6
	minNameLetters = 2
	maxNameLetters = 60
	// A transcript with this many letters in it is probably spelling.
	minSpelling = 3
	// otherFormDoubt is added to a transcript's less likely form, such as the words around a spelt name.
	otherFormDoubt = 3
)

// readNameAmidTalk reads a name that may have exclamations, other talk or a date around it. All that is left
// without them is read as one name, so a list of sentences tries no more names than a list of words does.
func (r *Reader) readNameAmidTalk(text string, today time.Time) (readings []reading) {
	text = r.ear.WithoutExclamations(text)
	forms := []string{r.ear.NameBesideTalk(text), r.ear.NameInTalk(text), r.ear.IntroducedName(text), text}
	if before, after, found := r.ear.BesideDate(text, today); found {
		forms = []string{before + " " + after, before, r.ear.IntroducedName(after)}
	}
	doubt := 0
	for _, form := range slices.DeleteFunc(forms, value.Blank) {
		more := r.readName(form)
		for _, one := range more {
			readings = append(readings, reading{one.Value, one.doubt + doubt})
		}
		if len(more) > 0 {
			doubt += otherFormDoubt
		}
	}
	return readings
}

// readName reads a name that was said, spelt, or both. A value keeps the order of its words, and only
// its two ends are compared, so a list of names tries no more than one name does.
func (r *Reader) readName(text string) (readings []reading) {
	pieces := r.beforeClause(afterCorrection(r.ear.Pieces(text)))
	add := func(words []string, spelt bool, doubt int) {
		name := strings.Join(words, " ")
		if len(words) <= maxNameWords && len(name) >= minNameLetters && len(name) <= maxNameLetters {
			readings = append(readings, reading{Value{Text: name, Spelt: spelt}, doubt})
		}
	}
	switch letters := count(pieces, isLetters); {
	case letters >= minSpelling && !r.isSentence(pieces):
		// An opening "okay" or "I am" is probably a lead-in, but may be a K or an A and an M.
		add(r.speltWords(withoutLeadIn(pieces)), true, 0)
		add(r.speltWords(pieces), true, 2*otherFormDoubt)
		add(r.saidWords(slices.DeleteFunc(slices.Clone(pieces), r.mayBeSpelling)), false, otherFormDoubt)
		if last := pieces[len(pieces)-1]; !r.mayBeSpelling(last) { // as in "Mike J R Smith"
			add(r.saidWords(pieces), false, 2*otherFormDoubt)
		}
	case r.isSentence(pieces), slices.ContainsFunc(pieces, isNumeral):
	default:
		words := r.saidWords(pieces)
		if len(words) > 0 && r.has("articles", words[0]) { // as in "that was the door"
			return nil
		}
		if len(words) == 1 {
			add(r.withAside(pieces), false, 0)
		}
		add(words, false, 0)
		if letters > 1 {
			add(r.speltWords(pieces), true, otherFormDoubt)
		}
	}
	return readings
}

func withoutLeadIn(pieces []hear.Piece) []hear.Piece {
	for len(pieces) > 0 && pieces[0].Aside && pieces[0].Spells == "" {
		pieces = pieces[1:]
	}
	return pieces
}

// afterCorrection drops what the caller took back, as in "Jane, sorry, Joan Smith".
func afterCorrection(pieces []hear.Piece) []hear.Piece {
	for i := len(pieces) - 3; i > 0; i-- {
		if pieces[i].Corrects {
			return pieces[i+1:]
		}
	}
	return pieces
}

// beforeClause drops what follows a whole name, as in "Joan Smith, and I want to pay" or "Joan Smith, 4 June 1980".
func (r *Reader) beforeClause(pieces []hear.Piece) []hear.Piece {
	words := 0
	for i, p := range pieces {
		switch endsName := isNumeral(p) || r.ear.IsSentenceWord(p.Text) || r.has("clauses", p.Text); {
		case p.Aside && !r.has("clauses", p.Text):
		case endsName && words > 2 && isNumeral(p) && r.ear.IsMonth(pieces[i-1].Text):
			return pieces[:i-1]
		case endsName && words >= 2:
			return pieces[:i]
		case endsName, isLetters(p) && (len(p.Text) <= 2 || words > 0):
			return pieces // it is a sentence, or it is being spelt
		default:
			words++
		}
	}
	return pieces
}

func count(pieces []hear.Piece, counts func(hear.Piece) bool) (n int) {
	for _, p := range pieces {
		if counts(p) {
			n++
		}
	}
	return n
}

func isNumeral(p hear.Piece) bool { return strings.ContainsFunc(p.Text, unicode.IsDigit) }

// isLetters reports whether a piece is a letter, or two that the recogniser ran together.
func isLetters(p hear.Piece) bool {
	return p.Spells != "" && !isDigit(rune(p.Spells[0])) || len(p.Text) <= 2 && !p.Aside && !isNumeral(p)
}

func (r *Reader) mayBeSpelling(p hear.Piece) bool {
	return isLetters(p) || len(p.Text) <= longestChunk || r.misheard[p.Text] != nil || r.has("spaces", p.Text)
}

// isSentence reports whether the words are a remark or a request, which should not cost an attempt.
func (r *Reader) isSentence(pieces []hear.Piece) bool {
	common := count(pieces, func(p hear.Piece) bool { return !p.Aside && r.ear.IsSentenceWord(p.Text) })
	letters := count(pieces, func(p hear.Piece) bool { return (isLetters(p) || p.Spells != "") && !r.ear.IsSentenceWord(p.Text) })
	return common >= 2 && common > letters
}

func (r *Reader) saidWords(pieces []hear.Piece) (words []string) {
	for _, p := range pieces {
		word := onlyLetters(p.Text)
		isSuffix := len(words) > 1 && r.has("suffixes", word)
		if word != "" && !p.Aside && !p.Corrects && !isSuffix && !r.has("titles", word) {
			words = append(words, word)
		}
	}
	return words
}

// withAside returns a lone name and the word after it, since a last name can sound like a courtesy, as Love and Wright do.
func (r *Reader) withAside(pieces []hear.Piece) []string {
	i := slices.IndexFunc(pieces, func(p hear.Piece) bool { return !p.Aside && !p.Corrects })
	if i+1 == len(pieces) || strings.Contains(pieces[i+1].Text, " ") {
		return nil
	}
	return []string{onlyLetters(pieces[i].Text), onlyLetters(pieces[i+1].Text)}
}

func onlyLetters(word string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) {
			return c
		}
		return -1
	}, word)
}
