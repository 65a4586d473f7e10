package hear

import (
	"slices"
	"strings"
)

// maxChunk is the most letters that are taken as part of a code when they are
// written as a word.
const maxChunk = 4

// Code reads letters and digits, spelt out or not, in upper case with no spaces.
func (e *Ear) Code(text string) Heard {
	ts, rest := e.cutClause(text, e.read(text))
	// The "SO" of "SO 14" must not be dropped as a filler.
	if slices.ContainsFunc(ts, func(t token) bool {
		return t.isCapitals() && !t.glued && !strings.Contains(t.after, ",") &&
			longest([]token{t}, e.asides, e.corrections, e.tails) > 0
	}) {
		return Heard{}
	}
	a := e.answer(ts, e.codeLeads)
	value := e.spelt(a.value)
	// In "it's a B 4" the "a" may be an article.
	if len(value) < 2 || a.value[0].start > ts[0].start && a.value[0].raw == "a" {
		return Heard{}
	}
	for _, earlier := range a.retract {
		if !startsOver(e.spelt(earlier), value) {
			return Heard{}
		}
	}
	return Heard{Value: value, Restart: a.restart, Rest: rest}
}

// ClosingSpelling returns the letters and digits that are spelt out at the end of other talk, in the caller's words:
// "Q X 7" of "it's on a paper here, Q X 7". If talk splits the spelling, it returns "".
func (e *Ear) ClosingSpelling(text string) string {
	const fewest = 3
	ts := e.read(text)
	runs := runsOf(ts, func(t token) bool { return t.isLetter() || e.isNumberWord(t) || e.oh.has(t) }, fewest)
	if len(runs) != 1 || runs[0].to < len(ts) {
		return ""
	}
	if before := ts[:runs[0].from]; len(before) < fewestRemarkWords && !e.isRemark(before) || len(e.secretRuns(before)) > 0 {
		return ""
	}
	return text[ts[runs[0].from].start:]
}

// spelt reads all of ts as letters and digits. It returns "" if there is anything else.
func (e *Ear) spelt(ts []token) string {
	// A number and its unit, such as "4th" or "2pm".
	if len(ts) == 2 && ts[0].kind == numeral && ts[1].glued && ts[1].raw == ts[1].text {
		return ""
	}
	code, chunks := "", false
	for len(ts) > 0 {
		t := ts[0]
		part, n := e.letter(ts)
		switch {
		case e.notCode.span(ts) > 0 || len(ts) > 1 && e.articles.has(t) && e.scales.has(ts[1]):
			return ""
		case n > 0:
		case t.kind == word && len(t.raw) <= maxChunk && isASCIIWord(t.raw) && (t.glued || t.isCapitals() && len(t.raw) < maxChunk && !e.isNumberWord(t)):
			part, n, chunks = t.text, 1, true
		case e.oh.has(t):
			return "" // a letter or a zero
		default:
			if part, n = e.group(ts); n == 0 {
				return ""
			}
		}
		code, ts = code+part, ts[n:]
	}
	if chunks && !strings.ContainsAny(code, "0123456789") {
		return ""
	}
	if strings.Trim(code, "ai") == "" {
		return "" // a stammer
	}
	return strings.ToUpper(code)
}

// letter reads "B", "Bravo", "B for Bravo" or "double B".
func (l *language) letter(ts []token) (letters string, n int) {
	if name, n := l.alphabet.match(ts); n > 1 {
		return name, n // "i griega", "doble u"
	}
	times, k := l.repeats.match(ts)
	if ts = ts[k:]; len(ts) == 0 {
		return "", 0
	}
	if ts[0].isLetter() {
		letters, n = ts[0].text, 1
		if as := l.asIn.span(ts[1:]); as > 0 && 1+as < len(ts) && len(ts[1+as].raw) > 1 && strings.HasPrefix(ts[1+as].text, letters) {
			n += as + 1
		} else if len(ts) > 2 && l.alphabet.has(ts[2]) && ts[2].text[:1] == letters && l.groups(ts[1:2]) == "4" {
			return "", 0 // "B four Bravo"
		}
	} else if letters, n = l.alphabet.match(ts); n == 0 {
		return "", 0
	}
	return strings.Repeat(letters, max(times, 1)), k + n
}

func isASCIIWord(s string) bool {
	return strings.Trim(strings.ToLower(s), "abcdefghijklmnopqrstuvwxyz") == "" && len(s) == len(lower(s))
}
