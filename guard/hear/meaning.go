package hear

import (
	"regexp"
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

	// These colour an utterance, and are never returned.
	okay     // a yes, unless something else is said
	refusal  // a no that would negate what follows it: "don't"
	opener   // "right": it may come before a yes, but not after
	apology  // alone and as a question, it asks for a repeat
	enough   // "that's it": after a no it is a goodbye
	echo     // "it is": part of a yes, and nothing alone
	filler   // "um"
	musing   // "hmm"
	courtesy // "thanks"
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
// from okay, fillers and courtesies.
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
}

// askable is the meanings that a question mark leaves as they are.
var askable = setOf(Wait, Repeat, Resend, Person, DontKnow)

// Meaning returns what the whole of text plainly means, or Unknown. A yes with
// a condition, a change, a question or a hesitation is not Yes.
func (e *Ear) Meaning(text string) Meaning {
	said, last := meaningsOf(e.read(text), e.meanings, e.own)
	core := said &^ setOf(okay, opener, filler, courtesy)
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
	case core == 0 && said.has(okay):
		m = Yes
	case said != 0 && said&^setOf(filler, musing) == 0:
		m = Wait
	}
	for candidate, beside := range companions {
		if core&^beside == setOf(candidate) {
			m = candidate
		}
	}
	switch {
	case isQuestion(text) && !askable.has(m), m == Yes && trailsOff(text, last):
		return Unknown
	case m != Yes && (last == Yes || last == okay): // "both correct"
		return Unknown
	}
	return m
}

// Leaves reports whether a plain answer has a goodbye in it, as "yes, thanks, bye" does.
func (e *Ear) Leaves(text string) bool { return e.farewells.within(e.read(text)) }

// Negates reports whether a plain answer has a no in it, as "no, that's all" does.
func (e *Ear) Negates(text string) bool {
	said, _ := meaningsOf(e.read(text), e.meanings, e.own)
	return said.has(No)
}

// YesWithVerb reports whether text is a yes that repeats the read-back's own verb, as "yes, cancel it" does
// after "I'll cancel...". That verb is the first in the read-back's fixed wording that the language lists.
func (e *Ear) YesWithVerb(text, wording string) bool {
	ts := e.tokens(wording)
	i := slices.IndexFunc(ts, e.verbs.has)
	if i < 0 {
		return false
	}
	return slices.ContainsFunc(e.verbObjects, func(object string) bool {
		rest, found := Without(text, ts[i].text+" "+object)
		rest = strings.ReplaceAll(rest, placeholder, "please")
		said, _ := meaningsOf(e.read(rest), e.meanings, e.own)
		return found && said.has(Yes) && e.Meaning(rest) == Yes
	})
}

// meaningsOf returns the meanings of the phrases that make up ts, and the last of
// them. Words that are in no phrase count as Unknown.
func meaningsOf(ts []token, table, fallback *phrases[Meaning]) (said meanings, last Meaning) {
	for len(ts) > 0 {
		m, n := table.match(ts)
		if other, k := fallback.match(ts); k > n {
			m, n = other, k
		}
		if n == 0 {
			return setOf(Unknown), Unknown
		}
		said, last, ts = said|setOf(m), m, ts[n:]
	}
	return said, last
}

// No sentence ends in "it's" or "I'm".
var contracted = regexp.MustCompile(`(?i)\b(it['’]?s|i['’]?[md])\W*$`)

// trailsOff reports whether the caller sounds as if more is to come.
func trailsOff(text string, last Meaning) bool {
	text = strings.TrimSpace(text)
	return last == echo && contracted.MatchString(text) || last == filler || last == opener || strings.Contains(text, "..") || strings.Contains(text, "…") ||
		strings.TrimRight(text, ",-–—") != text
}
