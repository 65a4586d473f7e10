package hear

import (
	"slices"
	"strings"
)

// Meaning is what a whole utterance plainly means.
type Meaning int

// The meanings. Unknown is everything that is not plain.
const (
	Unknown  Meaning = iota
	Yes              // a plain approval
	No               // "no thanks"
	DontKnow         // "I've forgotten it"
	Wait             // "hang on"
	Repeat           // "pardon?"
	Resend           // "I didn't get a code"
	Cancel           // "never mind"
	Person           // "can I speak to someone"
	Goodbye          // "that's all, thanks"
	Skip             // "leave it blank"
	OnFile           // "the usual one"
	All              // "both"

	Slower      // "slower please"
	Why         // "why do you need that?"
	Scam        // "is this a scam?"
	Backchannel // "mm-hm", or a cough
	Thanks      // "thank you", and nothing else
	Music       // hold music, or a queue's recording
	Garbled     // "[unintelligible]", with nothing beside it that is worth reading

	// These colour an utterance, and are never returned.
	okay     // a yes, unless something else is said
	refusal  // a no that would negate what follows it: "don't"
	opener   // "right": it may come before a yes, but not after
	apology  // alone and as a question, it asks for a repeat
	enough   // "that's it": after a no it is a goodbye
	echo     // "it is": part of a yes, and nothing alone
	filler   // "um"
	musing   // "hmm"
	courtesy // "please"
)

// meanings is a set of them.
type meanings uint32

func (s meanings) has(m Meaning) bool { return s&(1<<m) != 0 }

func setOf(ms ...Meaning) (s meanings) {
	for _, m := range ms {
		s |= 1 << m
	}
	return s
}

// companions is what may be said beside each meaning without changing it, apart
// from okay, fillers, back-channels and courtesies.
var companions = map[Meaning]meanings{
	Yes:      setOf(enough, echo, Goodbye),
	No:       setOf(apology, musing),
	DontKnow: setOf(apology, musing, No),
	Wait:     setOf(apology, musing, Yes),
	Repeat:   setOf(apology, musing),
	Resend:   setOf(apology, musing, Yes, No),
	Cancel:   setOf(apology, musing, No),
	Person:   setOf(apology, musing, No, DontKnow),
	Goodbye:  setOf(No),
	Skip:     setOf(apology, musing, No),
	OnFile:   setOf(Yes),
	All:      setOf(Yes),
	Slower:   setOf(apology, musing, Repeat, Wait),
	Why:      setOf(apology, musing, Wait, No),
	Scam:     setOf(apology, musing, Wait, No, Why),
	Music:    setOf(apology, Wait),
	Garbled:  setOf(apology, musing),
}

// askable is the meanings that a question mark leaves as they are.
var askable = setOf(Wait, Repeat, Resend, Person, DontKnow, Slower, Why, Scam)

// Meaning returns what the whole of text plainly means, or Unknown. A yes with
// a condition, a change, a question or a hesitation is not Yes.
func (e *Ear) Meaning(text string) Meaning {
	if strings.ContainsAny(text, notes) {
		return Music
	}
	ts := e.read(text)
	if len(ts) == 0 && len(text) <= maxBytes {
		return e.noise(text)
	}
	return e.meaning(text, e.withoutStammer(ts))
}

// notes are what a recogniser writes for music, and around its lyrics.
const notes = "♪♫🎵🎶"

// noise returns what an utterance with no words means.
func (e *Ear) noise(text string) Meaning {
	switch _, noises := e.withoutNoises(e.tokens(text)); {
	case noises.has(Music):
		return Music
	case noises != 0:
		return Backchannel
	}
	return Unknown
}

// colouring is what may be said beside any meaning.
var colouring = setOf(okay, opener, filler, courtesy, Thanks, Backchannel)

func (e *Ear) meaning(text string, ts []token) Meaning {
	said, last := meaningsOf(ts, e.meanings, e.own)
	core := said &^ colouring
	if core.has(refusal) && core&^setOf(refusal, No, apology, musing) == 0 {
		core = setOf(No)
	}
	if core.has(enough) && core&setOf(No, Goodbye) != 0 {
		core = core&^setOf(enough) | setOf(Goodbye)
	}
	m := Unknown
	switch {
	case core == setOf(apology) && isQuestion(text):
		m = Repeat
	case core&^setOf(musing) == 0 && said.has(Backchannel):
		m = Backchannel
	case core == 0 && said.has(okay):
		m = Yes
	case core == 0 && said.has(Thanks):
		m = Thanks
	case said != 0 && said&^setOf(filler, musing) == 0:
		m = Wait
	}
	for candidate, beside := range companions {
		if core&^beside == setOf(candidate) {
			m = candidate
		}
	}
	switch {
	case isQuestion(text) && !askable.has(m), m == Yes && trailsOff(text, ts, last):
		return Unknown
	case !setOf(Yes, Backchannel, Garbled).has(m) && (last == Yes || last == okay): // "both correct"
		return Unknown
	}
	return m
}

// said returns the meanings of the phrases that make up text.
func (e *Ear) said(text string) meanings {
	said, _ := meaningsOf(e.withoutStammer(e.read(text)), e.meanings, e.own)
	return said
}

// Leaves reports whether a plain answer has a goodbye in it, as "yes, thanks, bye" does.
func (e *Ear) Leaves(text string) bool { return e.farewells.within(e.read(text)) }

// Negates reports whether a plain answer has a no in it, as "no, that's all" does.
func (e *Ear) Negates(text string) bool { return e.said(text).has(No) }

// withoutStammer drops the broken-off starts of a word, as in "y-y-yes". A start that means something, such as "no", stays.
func (l *language) withoutStammer(ts []token) []token {
	var out []token
	for _, t := range ts {
		for len(out) > 0 {
			last := out[len(out)-1]
			brokenOff := strings.ContainsAny(last.after, "-–—") || hasEllipsis(last.after)
			if !brokenOff || !last.opens(t) || l.meanings.has(last) || l.negations.has(last) {
				break
			}
			t.gap, out = last.gap, out[:len(out)-1]
		}
		out = append(out, t)
	}
	return out
}

// opens reports whether t is the word next, or its start.
func (t token) opens(next token) bool { return t.kind == word && strings.HasPrefix(next.text, t.text) }

// meaningsOf returns the meanings of the phrases that make up ts, and the last of
// them. Words that are in no phrase count as Unknown.
func meaningsOf(ts []token, table, fallback *phrases[Meaning]) (said meanings, last Meaning) {
	for len(ts) > 0 {
		m, n := nextMeaning(ts, table, fallback)
		if n == 0 {
			return setOf(Unknown), Unknown
		}
		said, last, ts = said|setOf(m), m, ts[n:]
	}
	return said, last
}

// nextMeaning reads the phrase that opens ts. A word that opens none is a stammer if the next repeats it.
func nextMeaning(ts []token, table, fallback *phrases[Meaning]) (m Meaning, n int) {
	m, n = table.match(ts)
	if other, k := fallback.match(ts); k > n {
		return other, k
	}
	if n == 0 && len(ts) > 1 && ts[0].opens(ts[1]) {
		return filler, 1
	}
	if n == 0 && len(ts) > 3 && slices.Equal(texts(ts[:2]), texts(ts[2:4])) { // "that's, that's fine"
		return filler, 2
	}
	return m, n
}

// trailsOff reports whether the caller sounds as if more is to come.
func trailsOff(text string, ts []token, last Meaning) bool {
	text = strings.TrimSpace(text)
	contracted := len(ts) > 1 && ts[len(ts)-1].start == ts[len(ts)-2].start // no sentence ends in "it's" or "I'm"
	return last == echo && contracted || last == filler || last == opener || strings.TrimRight(text, ",-–—") != text ||
		slices.ContainsFunc(ts, func(t token) bool { return hasEllipsis(t.gap) || hasEllipsis(t.after) })
}

func hasEllipsis(gap string) bool { return strings.Contains(gap, "..") || strings.Contains(gap, "…") }
