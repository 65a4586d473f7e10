package hear

import (
	"cmp"
	"slices"
	"strings"
)

// Digits reads a string of digits. A length of 0 means that it is not known.
// Fewer digits than length are Partial, and more are not read.
func (e *Ear) Digits(text string, length int) Heard {
	ts, rest := e.cutClause(text, e.readFluently(text))
	a := e.answer(ts, e.digitLeads)
	if a.paused != nil {
		return e.beforeWait(a, length)
	}
	h := e.digits(a, length)
	if h.Value == "" && length > 0 {
		h.Value, rest = e.onlyNumber(ts, length), cmp.Or(rest, e.remark(text, ts))
	}
	if h.Value == "" || h.Partial && rest != "" {
		return Heard{}
	}
	h.Rest = rest
	return h
}

// beforeWait reads the digits of "042, one second". If none are missing, the caller is not sure of them.
func (e *Ear) beforeWait(a answer, length int) Heard {
	value := e.certainDigits(e.settleOh(a.paused, length), length)
	if value == "" || length > 0 && len(value) >= length {
		return Heard{}
	}
	return Heard{Value: value, Partial: true, Restart: a.restart, Wait: true}
}

// Join adds digits to those that came before a pause. Its Value is "" if they are too many, or if the
// caller may have started again: "five zero" and then "five zero four three".
func Join(earlier string, next Heard, length int) Heard {
	whole := length > 0 && len(next.Value) == length || strings.HasPrefix(next.Value, "+")
	if earlier == "" || next.Value == "" || next.Restart || whole {
		return next
	}
	all := earlier + next.Value
	repeats := len(earlier) > 1 && len(next.Value) > len(earlier) && strings.HasPrefix(next.Value, earlier)
	switch {
	case repeats && length > 0 && len(all) > length:
		return next
	case repeats, length > 0 && len(all) > length:
		return Heard{}
	}
	next.Value, next.Partial = all, len(all) < length || next.Wait && length == 0
	return next
}

// maxDigitWords is the most words that are worth reading in more than one way.
const maxDigitWords = 64

// certainDigits reads all of ts as digits, if one reading stands out. It may have fewer than length.
func (e *Ear) certainDigits(ts []token, length int) string {
	plain := e.groups(ts)
	if length > 0 && len(plain) == length || e.mayOpenOnScale(ts) || len(ts) > maxDigitWords {
		return plain
	}
	var fitting []string
	readings := e.digitReadings(ts, false)
	for _, r := range readings {
		if len(r.digits) == length {
			fitting = append(fitting, r.digits)
		}
	}
	switch {
	case len(fitting) == 1 && !e.mayBeLead(ts):
		return fitting[0]
	case len(readings) > 1:
		return ""
	}
	return plain
}

// mayBeLead reports whether a word of ts that only sounds like a digit may be just the word, as in "to 24810".
func (e *Ear) mayBeLead(ts []token) bool {
	for i, t := range ts {
		if _, n := e.soundedDigit(ts[i:]); n == 0 || e.isNumberWord(t) || e.oh.has(t) {
			continue
		}
		if i == 0 || len(e.groups(ts[i-1:i])) > 1 || i+1 < len(ts) && len(e.groups(ts[i+1:i+2])) > 1 {
			return true
		}
	}
	return false
}

// maxAround is how many words may stand around a number that the caller does not offer as the answer.
const maxAround = 10

// onlyNumber reads an utterance whose one number has the wanted length, whatever its other words are, unless
// one of them casts doubt on it. The caller may have broken off from the same number earlier: "it's 135, sorry, 135791".
func (e *Ear) onlyNumber(ts []token, length int) string {
	runs := slices.DeleteFunc(e.secretRuns(ts), func(r run) bool {
		return e.isSpeltOut(ts[r.from:]) && !slices.ContainsFunc(ts[r.from:r.to], e.isNumberWord)
	})
	if len(runs) == 0 {
		return ""
	}
	last := runs[len(runs)-1]
	value := e.groups(e.settleOh(ts[last.from:last.to], length))
	if len(value) != length || len(ts)-(last.to-last.from) > maxAround && !e.isOffered(ts, last) {
		return ""
	}
	mayDoubt := ts
	for _, earlier := range runs[:len(runs)-1] {
		if start := e.groups(ts[earlier.from:earlier.to]); len(start) < 2 || len(start) == length || !strings.HasPrefix(value, start) {
			return ""
		}
		mayDoubt = ts[last.to:] // An apology before the second try is for breaking off.
	}
	if e.doubts.within(mayDoubt) || e.negations.within(ts) || e.corrections.within(ts[last.to:]) || e.waits.within(ts[last.to:]) {
		return ""
	}
	return value
}

// isOffered reports whether a run follows a word such as "is", or is a clause of its own.
func (e *Ear) isOffered(ts []token, r run) bool {
	if r.from > 0 && e.copulas.has(ts[r.from-1]) {
		return true
	}
	return (r.from == 0 || isPause(ts[r.from].gap)) && (r.to == len(ts) || isPause(ts[r.to].gap))
}

func (e *Ear) digits(a answer, length int) Heard {
	value := e.certainDigits(e.settleOh(a.value, length), length)
	if value == "" || length > 0 && len(value) > length {
		return Heard{}
	}
	for _, earlier := range a.retract {
		// A shorter correction may replace only the end of what was said.
		before := e.groups(earlier)
		if before == "" || len(value) != length && (length > 0 || !startsOver(before, value)) {
			return Heard{}
		}
	}
	return Heard{Value: value, Partial: len(value) < length, Restart: a.restart}
}

// settleOh decides whether an opening "oh" that stands apart is a zero or an
// exclamation. It returns nil if that is not certain.
func (e *Ear) settleOh(ts []token, length int) []token {
	switch {
	case len(ts) == 0 || !e.oh.has(ts[0]):
		return ts
	case len(ts) == 1:
		return nil
	case !isPause(ts[0].after) && ts[0].end+len(ts[0].after) == ts[1].start: // no filler came between
		return ts
	case length > 1 && len(e.groups(ts[1:])) == length && len(ts[1].text) > 1 && ts[1].kind == numeral:
		return ts[1:]
	case len(ts) > 2 && isPause(ts[1].after) && len(e.groups(ts[1:2])) == 1: // each digit has its pause
		return ts
	}
	return nil
}

// startsOver reports whether a correction of unknown length plainly replaces
// the whole of what came before.
func startsOver(before, after string) bool {
	return before != "" && len(after) >= len(before) && after[0] == before[0]
}
