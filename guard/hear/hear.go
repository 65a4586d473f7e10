// Package hear reads a caller's plain answers from speech-recognition text, in
// English and German. It never guesses: what is not certain is not read.
package hear

import "strings"

// maxBytes is the longest text that is read. Longer text is still masked.
const maxBytes = 2000

// Ear reads one language. It is immutable and safe for concurrent use.
type Ear struct {
	*language
	region string
	own    *phrases[Meaning] // the yes and no given to New
}

// Heard is a value read from an utterance.
type Heard struct {
	Value   string // "" if nothing was read
	Partial bool   // there are fewer digits than were asked for
	Restart bool   // the utterance opens with a correction, so earlier parts are void
	Rest    string // a separate further clause, as the caller said it
}

// New returns an Ear for a language tag such as en, en-US or de-CH. For a
// language other than English and German it reads only the given yes and no,
// numerals and ISO dates.
func New(language, yes, no string) *Ear {
	base, region, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(language, "_", "-")), "-")
	e := &Ear{region: region}
	switch base {
	case "en":
		e.language = english()
	case "de":
		e.language = german()
	default:
		e.language = otherLanguage()
	}
	e.own = &phrases[Meaning]{}
	e.own.add(texts(e.tokens(yes)), Yes)
	e.own.add(texts(e.tokens(no)), No)
	return e
}

// read returns the tokens of text, or none if it is too long to be a plain answer.
func (e *Ear) read(text string) []token {
	if len(text) > maxBytes {
		return nil
	}
	return e.tokens(text)
}
