package hear

import "cmp"

// Digits reads a string of digits. A length of 0 means that it is not known.
// Fewer digits than length are Partial, and more are not read.
func (e *Ear) Digits(text string, length int) Heard {
	ts, rest := e.cutClause(text, e.read(text))
	h := e.digits(e.answer(ts, e.digitLeads), length)
	if h.Value == "" && length > 0 {
		h.Value, rest = e.onlyNumber(ts, length), cmp.Or(rest, e.remark(text, ts))
	}
	if h.Value == "" || h.Partial && rest != "" {
		return Heard{}
	}
	h.Rest = rest
	return h
}

// maxAround is how many words may stand around a number that is all there is to read.
const maxAround = 10

// onlyNumber reads a short utterance whose one number has the wanted length, whatever its
// other words are, unless one of them casts doubt on it.
func (e *Ear) onlyNumber(ts []token, length int) string {
	runs := e.secretRuns(ts)
	if len(runs) != 1 || len(ts)-(runs[0].to-runs[0].from) > maxAround {
		return ""
	}
	value := e.groups(e.settleOh(ts[runs[0].from:runs[0].to], length))
	if len(value) != length || e.doubts.within(ts) || e.negations.within(ts) || e.corrections.within(ts[runs[0].to:]) || e.waits.within(ts[runs[0].to:]) {
		return ""
	}
	return value
}

func (e *Ear) digits(a answer, length int) Heard {
	value := e.groups(e.settleOh(a.value, length))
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
