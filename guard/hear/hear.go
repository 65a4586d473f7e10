// Package hear reads a caller's plain answers from speech-recognition text, in each
// language that has a data file in languages. It never guesses: what is not certain
// is not read. Only Pieces and the methods named for readings give what may have been said.
package hear

import (
	"slices"
	"strings"
)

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
	Wait    bool   // the caller asks for time to find the rest
	Rest    string // a separate further clause, as the caller said it
}

// New returns an Ear for a language tag such as en, en-US or de-CH. For a language
// with no data file it reads only the given yes and no, numerals and ISO dates.
func New(language, yes, no string) *Ear {
	base, region := splitTag(language)
	if !Knows(language) {
		base = otherLanguage
	}
	return newEar(languages()[base](), region, yes, no)
}

func newEar(l *language, region, yes, no string) *Ear {
	e := &Ear{language: l, region: region, own: &phrases[Meaning]{}}
	e.own.add(texts(e.tokens(yes)), Yes)
	e.own.add(texts(e.tokens(no)), No)
	return e
}

// Knows reports whether there is a data file for a language tag.
func Knows(language string) bool {
	base, _ := splitTag(language)
	return base != otherLanguage && languages()[base] != nil
}

func splitTag(tag string) (base, region string) {
	base, region, _ = strings.Cut(strings.ToLower(strings.ReplaceAll(tag, "_", "-")), "-")
	return base, region
}

// read returns the spoken words of text, or none if it is too long to be a plain answer.
func (e *Ear) read(text string) []token {
	if len(text) > maxBytes {
		return nil
	}
	ts, _ := e.withoutNoises(e.tokens(text))
	return ts
}

// readFluently is read less the broken-off starts of words, as in "f-f-five". It is not for spelling, where
// each letter counts. A start that is a word itself stays, since "six-sixty" is three digits.
func (e *Ear) readFluently(text string) []token {
	ts := e.read(text)
	for i := len(ts) - 2; i >= 0; i-- {
		start, next := ts[i], ts[i+1]
		isWord := start.text == next.text || e.isNumberWord(start) || e.oh.has(start) || e.negations.has(start)
		if strings.ContainsAny(start.after, "-–—") && start.opens(next) && !isWord {
			ts[i+1].gap, ts[i+1].glued = start.gap, start.glued
			ts = slices.Delete(ts, i, i+1)
		}
	}
	return ts
}

// withoutNoises drops the sounds that a recogniser writes in brackets, such as "[cough]", and returns what they mean.
func (l *language) withoutNoises(ts []token) (words []token, noises meanings) {
	for len(ts) > 0 {
		m, n := l.noises.match(ts)
		if n > 0 && strings.ContainsAny(ts[0].gap, "[(*") && strings.ContainsAny(ts[n-1].after, "])*") {
			noises, ts = noises|setOf(m), ts[n:]
			continue
		}
		words, ts = append(words, ts[0]), ts[1:]
	}
	return words, noises
}
