package hear

import "slices"

// IsBackchannel reports whether text may only show that the caller is listening, as "mm-hm",
// "okay" and "yeah" do when they are said over a line.
func (e *Ear) IsBackchannel(text string) bool {
	if e.Meaning(text) == Backchannel {
		return true
	}
	ts := e.read(text)
	if len(ts) == 0 || isQuestion(text) {
		return false
	}
	// Only the yes words that may come before any sentence count: "yeah", but not "go ahead".
	said := e.said(text) &^ (colouring | setOf(musing))
	return said == 0 || said == setOf(Yes) && len(skip(ts, e.asides, e.oh)) == 0
}

// IsStray reports whether text is all something that a recogniser invents on silence, such as "Thank you."
func (e *Ear) IsStray(text string) bool {
	ts := e.read(text)
	return len(ts) > 0 && len(skip(ts, e.strays)) == 0
}

// NothingElse reports whether text declines "Is there anything else?". More words do that than
// are a plain no: "that's it", "I'm good".
func (e *Ear) NothingElse(text string) bool {
	declined := false
	for ts := e.withoutStammer(e.read(text)); len(ts) > 0; {
		m, n := nextMeaning(ts, e.meanings, e.own)
		if k := e.closings.span(ts); k > 0 && k >= n {
			m, n = Goodbye, k
		}
		switch {
		case setOf(No, Goodbye, enough, Skip).has(m):
			declined = true
			if m != No {
				n = len(ts) - len(skip(ts[n:], e.closingTails))
			}
		case m == Yes && len(ts) > n: // "yeah, that's all"
		case !colouring.has(m) && m != musing:
			return false
		}
		ts = ts[n:]
	}
	return declined && !isQuestion(text)
}

// Greets reports whether text is only a greeting, an apology or an "um, yes", the caller's name, or both: "hi, my name is Pat Brown".
// If the customer's name is given, a caller who gives another is doing more than greeting.
func (e *Ear) Greets(text, customer string) bool {
	const longestFullName = 3
	ts := e.read(text)
	rest := e.skipSmallTalk(ts)
	n := e.introductions.span(rest)
	if n == 0 {
		return len(rest) == 0 && (e.greetings.within(ts) || e.fillers.within(ts) || e.said(text).has(apology))
	}
	name := skip(rest[n:], e.fillers, e.titles)
	if len(name) == 0 || customer != "" && e.markName(name, customer)[0].text != nameWord {
		return false
	}
	return len(name) <= longestFullName && !e.sentenceWords.within(name) && !slices.ContainsFunc(name, e.isNumberWord)
}

// OnlyGreets reports whether text is a hello and nothing else.
func (e *Ear) OnlyGreets(text string) bool {
	ts := e.read(text)
	return e.greetings.within(ts) && len(skip(ts, e.greetings, e.fillers)) == 0
}

// skipSmallTalk drops the greetings, apologies and courtesies that open ts.
func (e *Ear) skipSmallTalk(ts []token) []token {
	for {
		ts = skip(ts, e.greetings, e.asides, e.oh)
		m, n := e.meanings.match(ts)
		if !setOf(apology, courtesy, musing).has(m) {
			return ts
		}
		ts = ts[n:]
	}
}

// PutsOff reports whether text opens with a phrase such as "hang on", and goes on with talk that spells nothing.
func (e *Ear) PutsOff(text string) bool {
	ts := skip(e.read(text), e.asides, e.oh)
	n := e.waits.span(ts)
	return n > 0 && e.isTalk(ts[n:]) && len(e.secretRuns(ts[n:])) == 0
}

// AsksForTime reports whether some of text is a phrase such as "hang on".
func (e *Ear) AsksForTime(text string) bool { return e.waits.within(e.read(text)) }
