package hear

import (
	"slices"
	"strings"
	"unicode"
)

// A recogniser turns a name that it cannot make out into a few words that make no sentence.
const (
	fewestRemarkWords    = 5
	wordsPerSentenceWord = 4
)

// MayHoldName reports whether words could have someone's name in them, and are not plainly a request or a remark.
func (e *Ear) MayHoldName(text string) bool {
	ts := e.tokens(text)
	others := slices.DeleteFunc(slices.Clone(ts), e.sentenceWords.has)
	if len(others) > 0 && len(ts) < fewestRemarkWords || (len(ts)-len(others))*wordsPerSentenceWord < len(ts) {
		return true
	}
	for i := range ts {
		n := e.nameLeads.span(ts[i:])
		if n == 0 {
			continue
		}
		next := ts[i+n:]
		if e.corrections.span(ts[i:]) > n { // "I'm sorry" introduces nobody, though a name may follow it.
			next = skip(ts[i:], e.corrections, e.fillers)
		}
		if len(next) > 0 && !e.sentenceWords.has(next[0]) {
			return true
		}
	}
	if lead, _ := e.lastIntroduction(ts); lead >= 0 && !e.requestWords.within(ts) {
		return true
	}
	// A recogniser gives a name a capital.
	return slices.ContainsFunc(others, func(t token) bool {
		return strings.ContainsFunc(t.raw, unicode.IsUpper) && t.start > ts[0].start && !endsSentence(t.gap)
	})
}

// IsAside reports whether words that were said at a question for a name ask something back, or put the question off:
// "my maiden name or my married name?", "hang on, let me sit down". A name may be said with a rising voice, too.
func (e *Ear) IsAside(text string) bool {
	ts := skip(e.read(text), e.asides, e.oh, e.corrections)
	putsOff := e.waits.span(ts) > 0
	ts = skip(ts, e.asides, e.waits, e.leads, e.nameLeads)
	opening := ts[:min(len(ts), 2)]
	if len(opening) == 2 && isPause(opening[1].gap) {
		opening = opening[:1]
	}
	return (putsOff || isQuestion(text)) && (e.sentenceWords.within(opening) || e.doubts.within(opening))
}

// IsSentence reports whether words are more than a stray phrase.
func (e *Ear) IsSentence(text string) bool {
	ts := e.tokens(text)
	others := slices.DeleteFunc(slices.Clone(ts), e.sentenceWords.has)
	return len(ts)-len(others) >= 2 && e.isRemark(ts)
}

// isRemark reports whether ts has more to it than the small words that a recogniser makes of letters, as "it is you" is made of "S U".
func (e *Ear) isRemark(ts []token) bool {
	return e.remarkOpeners.within(ts) || e.requestWords.within(ts) ||
		slices.ContainsFunc(ts, func(t token) bool { return e.sentenceWords.has(t) && !e.smallWords.has(t) })
}

// AsksForFullName reports whether a question asks for a first and a last name, and not for one such as a pet's.
func (e *Ear) AsksForFullName(question string) bool { return e.fullNames.within(e.tokens(question)) }

// IsWrittenAsName reports whether words are introduced as a name, or all have capitals.
func (e *Ear) IsWrittenAsName(text string) bool {
	ts := skip(e.read(text), e.asides, e.conjunctions, e.leads)
	return e.nameLeads.span(ts) > 0 || len(ts) > 0 && !slices.ContainsFunc(ts, isLowerCase)
}

// IsSentenceWord reports whether a [Piece]'s text is a word, such as "you" or "want", that points to a sentence.
func (e *Ear) IsSentenceWord(text string) bool {
	return e.sentenceWords.has(token{kind: word, text: text})
}

// IsMonth reports whether a [Piece]'s text is the name of a month.
func (e *Ear) IsMonth(text string) bool { return e.months.has(token{kind: word, text: text}) }

// Name reads an answer that is only a name. Several words must be written as one, which "Wrong number" is not.
// A spelling is not read, since nothing on file shows where its words end.
func (e *Ear) Name(text string) string {
	const longest = 3
	all := e.read(text)
	ts := skip(all, e.asides, e.nameLeads, e.titles)
	if len(ts) == 0 || e.dropsName(all, ts) {
		return ""
	}
	words := e.plainWords(text[ts[0].start:], nil, e.streetWords.within)
	isNoName := func(t token) bool { return t.isLetter() || e.isNumberWord(t) || isPause(t.gap) && t != words[0] }
	if len(words) > longest || slices.ContainsFunc(words, isNoName) || len(words) > 1 && isLowerCase(words[len(words)-1]) {
		return ""
	}
	return e.withNumerals(words)
}
