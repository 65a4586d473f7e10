package hear

import (
	"slices"
	"strings"
)

// maxTextWords is the most words in a plain answer of free text, such as an address.
const maxTextWords = 24

// Text reads a name or an address, as it was said but for its lead-in, and with spoken digits as numerals.
// It reads nothing that may be a request, a question or a remark. The names are the spec's own for what was asked.
// It is Partial if the caller or the spec calls it an address, and it has no postcode yet.
func (e *Ear) Text(text string, names ...string) Heard {
	ts := e.plainWords(text, names, e.streetWords.within)
	value := e.withNumerals(ts)
	if value == "" {
		return Heard{}
	}
	for i := e.streetLength(ts); i > 0 && i < len(ts); i++ {
		if e.streetLength(ts[i:]) > 0 {
			return Heard{} // They have given the street twice.
		}
	}
	address := e.address(ts)
	askedFor := slices.ContainsFunc(append([]string{text}, names...), func(s string) bool { return e.addressParts.within(e.tokens(s)) })
	begun := address[Street] != "" || address == Address{Postcode: value} // A house number alone looks like a postcode.
	return Heard{Value: value, Partial: askedFor && begun && len(address[Postcode]) < shortestPostcode}
}

const shortestPostcode = 5

// plainWords returns the words of a name or an address, or none if text may be something else.
// Links such as "and the ZIP code is" are dropped once the words so far are known to be an address.
func (e *Ear) plainWords(text string, names []string, isAddress func([]token) bool) []token {
	all := e.read(text)
	if len(all) == 0 || isQuestion(text) || !e.said(text).has(Unknown) || e.Meaning(text) != Unknown || e.Unfinished(text) || e.sentenceWords.empty() {
		return nil
	}
	if _, secret := e.MaskVolunteered(text, nil); secret {
		return nil
	}
	ts := skip(all, e.asides, e.leads, e.textLeads, e.addressLinks)
	named := skip(ts, e.determiners)
	if n := e.setOfNames(names).span(named); n > 0 && e.copulas.span(named[n:]) > 0 {
		ts = skip(named[n:], e.copulas, e.fillers)
	}
	var words []token
	for len(ts) > 0 && !e.endsName(ts, words) {
		n := max(longest(ts, e.fillers), e.spellsAgain(ts, words))
		if n == 0 && isAddress(words) {
			n = e.addressLinks.span(ts)
		}
		if n == 0 {
			words = append(words, ts[0])
		}
		ts = ts[max(n, 1):]
	}
	doubtful := []*set{e.sentenceWords, e.negations, e.corrections, e.waits}
	if len(words) == 0 || len(words) > maxTextWords || e.dropsName(all, words) ||
		slices.ContainsFunc(doubtful, func(s *set) bool { return s.within(words) }) {
		return nil
	}
	return words
}

// endsName reports whether ts is only courtesies after the words of a name. Without a pause, only
// "please" and "thanks" are surely no part of it.
func (e *Ear) endsName(ts, words []token) bool {
	if len(words) == 0 || len(skip(ts, e.tails)) > 0 {
		return false
	}
	m, _ := e.meanings.match(ts)
	return isPause(ts[0].gap) || m == Thanks || m == courtesy && e.asides.span(ts) > 0
}

// spellsAgain returns how many tokens of ts spell the last of words, as in "Main, that's M A I N".
func (e *Ear) spellsAgain(ts, words []token) int {
	if len(words) == 0 || words[len(words)-1].isLetter() {
		return 0
	}
	want := words[len(words)-1].text
	rest := skip(ts, e.leads, e.nameLeads)
	for want != "" {
		letters, n := e.letter(rest)
		if n == 0 || !strings.HasPrefix(want, letters) {
			return 0
		}
		want, rest = want[len(letters):], rest[n:]
	}
	return len(ts) - len(rest)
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
			out.WriteString(writtenGap(ts[i-1], ts[i]))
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
		case len(digits) > 1 && (i == 0 || end-i > 1), digits != "" && i == 0 && e.streetLength(ts) > 0:
			out.WriteString(digits)
			i = end
		default:
			out.WriteString(ts[i].raw)
			i++
		}
	}
	return out.String()
}

// writtenGap returns what to write between two words. If something was dropped there, that is only a space.
func writtenGap(left, right token) string {
	if left.end+len(right.gap) != right.start {
		return " "
	}
	return right.gap
}
