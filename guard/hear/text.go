package hear

import (
	"slices"
	"strings"
)

// maxTextWords is the most words in a plain answer of free text, such as an address.
const maxTextWords = 24

// Text reads a name or an address, as it was said but for its lead-in, and with spoken digits as numerals.
// It reads nothing that may be a request, a question or a remark. The names are the spec's own for what was asked.
func (e *Ear) Text(text string, names ...string) Heard {
	all := e.read(text)
	if isQuestion(text) || e.Meaning(text) != Unknown || e.Unfinished(text) || e.sentenceWords.empty() {
		return Heard{}
	}
	ts := skip(all, e.asides, e.leads, e.textLeads)
	named := skip(ts, e.determiners)
	if n := e.setOfNames(names).span(named); n > 0 && e.copulas.span(named[n:]) > 0 {
		ts = skip(named[n:], e.copulas, e.fillers)
	}
	// Without a pause, only "please" and its like are surely not the end of a name.
	for i := 1; i < len(ts); i++ {
		if m, _ := e.meanings.match(ts[i:]); len(skip(ts[i:], e.tails)) == 0 && (isPause(ts[i].gap) || m == Thanks || e.asides.has(ts[i]) && m == courtesy) {
			ts = ts[:i]
		}
	}
	ts = slices.DeleteFunc(slices.Clone(ts), e.fillers.has)
	doubtful := []*set{e.sentenceWords, e.negations, e.corrections, e.waits}
	if len(ts) == 0 || len(ts) > maxTextWords || e.dropsName(all, ts) || slices.ContainsFunc(doubtful, func(s *set) bool { return s.within(ts) }) {
		return Heard{}
	}
	if _, secret := e.MaskVolunteered(text, nil); secret {
		return Heard{}
	}
	return Heard{Value: e.withNumerals(ts)}
}

// withNumerals writes ts out, with "one two three" as "123". A lone number word stays, as in "Capital One".
// It returns "" if the digits are not certain.
func (e *Ear) withNumerals(ts []token) string {
	var out strings.Builder
	for i := 0; i < len(ts); {
		if i > 0 && ts[i].start == ts[i-1].start { // the second word of a contraction
			i++
			continue
		}
		if i > 0 {
			out.WriteString(ts[i].gap)
		}
		end := i
		for end < len(ts) && ts[end].kind == word && (end == i || !isPause(ts[end].gap) || len(e.groups(ts[end-1:end])) == 1) {
			_, n := e.group(ts[end:])
			if n == 0 {
				break
			}
			end += n
		}
		if _, n := e.ordinals.match(ts[max(end-1, i):]); end > i && n > 1 {
			return "" // "one twenty third street"
		}
		digits := e.certainDigits(ts[i:end], 0)
		switch {
		case end-i > 1 && digits == "":
			return ""
		case len(digits) > 1:
			out.WriteString(digits)
			i = end
		default:
			out.WriteString(ts[i].raw)
			i++
		}
	}
	return out.String()
}
