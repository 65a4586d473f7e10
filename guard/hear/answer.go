package hear

import (
	"slices"
	"strings"
)

// An answer is an utterance without its lead-ins, fillers and courtesies.
type answer struct {
	value   []token   // what was said last
	retract [][]token // what the caller said first, and corrected
	restart bool      // it opens with a correction
	paused  []token   // what was said before the caller ended on "hang on"
}

// answer splits ts at self-corrections. The leads are the lead-ins of the kind
// of value that is wanted. An utterance that ends on a correction has no value.
func (e *Ear) answer(ts []token, leads *set) answer {
	var a answer
	for {
		ts = e.skipLeads(ts, leads)
		if n := e.corrections.span(ts); n > 0 {
			a.restart = a.restart || len(a.retract) == 0
			ts = ts[n:]
			continue
		}
		var value []token
		for len(ts) > 0 && !e.closes(ts, value) && longest(ts, e.corrections, e.waits) == 0 {
			if !e.fillers.has(ts[0]) || ts[0].glued {
				value = append(value, ts[0])
			}
			ts = ts[1:]
		}
		if len(skip(ts, e.tails)) == 0 {
			a.value = value
			return a
		}
		if ts = skip(ts, e.tails); longest(ts, e.corrections, e.waits) == 0 {
			return answer{}
		}
		if len(a.retract) == 0 && e.waits.within(ts) && len(skip(ts, e.waits, e.tails, e.asides)) == 0 {
			a.paused = value
			return a
		}
		a.retract = append(a.retract, value)
	}
}

// closes reports whether a courtesy ends the value here.
func (e *Ear) closes(ts, value []token) bool {
	return len(value) > 0 && !e.fillers.has(ts[0]) && e.tails.span(ts) > 0
}

// skipLeads drops what comes before a value. "Oh" is dropped only before another
// lead-in or a correction, since before a digit it may be one.
func (e *Ear) skipLeads(ts []token, leads *set) []token {
	for {
		n := longest(ts, e.asides, e.waits, e.leads, leads)
		if n == 0 && len(ts) > 0 && e.oh.has(ts[0]) && longest(ts[1:], e.asides, e.waits, e.leads, leads, e.corrections) > 0 &&
			!e.fillers.has(ts[1]) {
			n = 1
		}
		if n == 0 || n < e.corrections.span(ts) {
			return ts
		}
		ts = ts[n:]
	}
}

// before returns the token of ts that comes just before t, or the zero token.
func before(ts []token, t token) token {
	var last token
	for _, other := range ts {
		if other.start >= t.start {
			break
		}
		last = other
	}
	return last
}

// dropsName reports whether the word that was skipped before value may be part of it, as "so" is of "So Yeon".
func (e *Ear) dropsName(ts, value []token) bool {
	return e.nameLike.has(before(ts, value[0])) && !isPause(value[0].gap)
}

// allLeads returns the lead-ins of every kind of value.
func (l *language) allLeads() []*set {
	return []*set{
		l.asides, l.corrections, l.oh, l.leads, l.phoneLeads, l.codeLeads, l.emailLeads, l.dateLeads,
		l.timeLeads, l.amountLeads, l.numberLeads, l.choiceLeads, l.textLeads,
	}
}

// Unfinished reports whether the caller has stopped in mid-answer: "the amount is", "a hundred and"
// or "042, one second". The next words may then be joined to these.
func (e *Ear) Unfinished(text string) bool {
	ts := e.read(text)
	if len(ts) == 0 || isQuestion(text) || e.Meaning(text) != Unknown {
		return false
	}
	if len(e.secretRuns(e.answer(ts, e.digitLeads).paused)) > 0 {
		return true
	}
	end := ts[len(ts)-1].after
	if hasEllipsis(end) || strings.ContainsAny(end, ",-–—") {
		return true
	}
	for len(ts) > 1 && e.fillers.has(ts[len(ts)-1]) {
		ts = ts[:len(ts)-1]
	}
	last := ts[len(ts)-1]
	if e.copulas.has(last) && e.questionWords.within(ts) { // "whatever it usually is"
		return false
	}
	return e.dangling.has(last) && !last.glued && !last.isCapitals() && last.raw != "A" ||
		e.copulas.has(last) && len(skip(ts, e.allLeads()...)) == 0 ||
		!endsSentence(end) && e.lacksCopula(skip(ts, e.asides))
}

// StopsInRequest reports whether text is at most a greeting and the opening of a request: "hello, I would like to".
func (e *Ear) StopsInRequest(text string) bool {
	ts := slices.DeleteFunc(e.read(text), e.fillers.has)
	for i := range ts {
		if e.falseStarts.span(ts[i:]) == len(ts)-i {
			for i > 0 && e.and.has(ts[i-1]) {
				i--
			}
			start := ts[i].start
			return !isQuestion(text) && (i == 0 || e.Greets(text[:start], ""))
		}
	}
	return false
}

// StopsInYear reports whether a date ends in the first half of its year: "the 30th of October, nineteen".
func (e *Ear) StopsInYear(text string) bool {
	ts := e.read(text)
	n := len(ts)
	if n < 3 || !e.centuries.has(ts[n-1]) || !e.months.within(ts) {
		return false
	}
	// The word before ends a month or a day. In "twenty nineteen" it is the year's own first half.
	_, ordinal := e.ordinal(ts[n-2:])
	return ordinal > 0 || e.months.has(ts[n-2]) && slices.ContainsFunc(ts[:n-2], e.isNumberWord)
}

// lacksCopula reports whether ts is a lead-in but for its last word, as "my address" is.
func (e *Ear) lacksCopula(ts []token) bool {
	lead := e.textLeads
	for _, t := range ts {
		lead = lead.after(t)
	}
	return len(ts) > 1 && lead != nil && slices.ContainsFunc(lead.next, func(next *set) bool {
		return next.ends && e.copulas.has(token{text: next.word})
	})
}
