package hear

import (
	"regexp"
	"strings"
)

var (
	// spelling is how a recogniser writes spelt letters: the hyphens were not said.
	spelling = regexp.MustCompile(`(^|[.@])[a-z](-[a-z])+($|[.@])`)
	// speltName is enough of them, before the "@", to be sure of that.
	speltName = regexp.MustCompile(`^[a-z](-[a-z]){2,}(-?\d+)?@`)
	address   = regexp.MustCompile(`^[a-z0-9]+([._+-][a-z0-9]+)*@([a-z0-9]+(-[a-z0-9]+)*\.)+[a-z]{2,}$`)
)

// Email reads an email address, written or spoken, in lower case.
func (e *Ear) Email(text string) Heard {
	ts := joinWritten(text, e.read(text))
	a := e.answer(ts, e.emailLeads)
	if len(a.value) == 0 || e.dropsName(ts, a.value) || len(a.retract) > 0 && !address.MatchString(e.spokenAddress(a.retract[0])) {
		return Heard{}
	}
	value := speltName.ReplaceAllStringFunc(e.spokenAddress(a.value), func(name string) string { return strings.ReplaceAll(name, "-", "") })
	if !address.MatchString(value) || spelling.MatchString(value) {
		return Heard{}
	}
	return Heard{Value: value, Restart: a.restart}
}

// joinWritten makes one token of what is written with no space, such as
// "no-reply@example.com", so that no part of it is taken for a word.
func joinWritten(text string, ts []token) []token {
	var out []token
	for i, t := range ts {
		if i == 0 || t.gap != "" && (!isTight(t.gap) || t.gap == ",") {
			out = append(out, t)
			continue
		}
		last := &out[len(out)-1]
		last.kind, last.end, last.after, last.raw = word, t.end, t.after, text[last.start:t.end]
		last.text = strings.ToLower(last.raw)
	}
	return out
}

// spokenAddress writes ts as one word. Two words in a row are not read, since a
// dot may be missing or the first may not be part of the address.
func (e *Ear) spokenAddress(ts []token) string {
	out := ""
	letters, words := 0, 0 // since the last mark or digit
	for len(ts) > 0 {
		t := ts[0]
		part, n := e.emailMarks.match(ts)
		if n > 0 {
			letters, words = 0, 0
		} else if part, n = e.group(ts); n > 0 && !t.isLetter() {
			// "Capital one dot com" may be written either way.
			if t.kind == word && strings.Contains(out, "@") || e.oh.has(t) {
				return ""
			}
			letters, words = 0, 0
		} else if part, n = e.letter(ts); n > 0 && (t.isLetter() || n > 1) {
			letters++
			if words > 0 || e.notCode.span(ts) > 0 {
				return ""
			}
		} else {
			words++
			if words > 1 || letters > 1 || letters == 1 && out == "a" || !e.isAddressWord(t, out) {
				return ""
			}
			part, n = strings.ToLower(t.raw), 1
		}
		out, ts = out+part, ts[n:]
	}
	return out
}

// isAddressWord reports whether t can follow the part of an address so far. A
// word after a number is more often another thought than more of the address.
func (e *Ear) isAddressWord(t token, before string) bool {
	return !e.negations.has(t) && strings.TrimRight(before, "0123456789") == before
}
