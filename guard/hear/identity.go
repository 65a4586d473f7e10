package hear

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// nameWord stands for the customer's name in the language tables.
const nameWord = "$name"

// Identity reads the reply to "Am I talking to NAME, or someone else?" as Yes,
// No or Unknown.
func (e *Ear) Identity(text, name string) Meaning {
	table := e.identities
	if table.empty() {
		table = e.own
	}
	ts := e.withoutStammer(e.read(text))
	said, last := meaningsOf(e.markName(ts, name), table, nil)
	core := said &^ setOf(filler, courtesy)
	switch {
	case isQuestion(text):
		return Unknown
	case core == setOf(Yes) && !trailsOff(text, ts, last):
		return Yes
	case core&^setOf(apology) == setOf(No):
		return No
	}
	return Unknown
}

// ClaimsName reports whether text opens with a yes and the name, as "yes, it's Casey, and I need a SIM" does.
func (e *Ear) ClaimsName(text, name string) bool {
	saidYes, saidName := false, false
	for ts := e.markName(e.withoutStammer(e.read(text)), name); len(ts) > 0 && (!saidYes || !saidName); {
		m, n := e.identities.match(ts)
		if n == 0 {
			m, n = filler, e.exclamations.span(ts)
		}
		if n == 0 && ts[0].text == nameWord && (len(ts) == 1 || isPause(ts[0].after)) {
			n = 1
		}
		if n == 0 || m == No || m == Unknown || isQuestion(ts[n-1].after) {
			return false
		}
		saidYes = saidYes || m == Yes
		saidName = saidName || slices.Contains(texts(ts[:n]), nameWord)
		ts = ts[n:]
	}
	return saidYes && saidName
}

// Disowns reports whether a sentence, or what follows a number, opens with the caller
// plainly saying that they are not the customer. The name may be empty.
func (e *Ear) Disowns(text, name string) bool {
	ts := e.markName(e.read(text), name)
	for i := 0; i < len(ts); i++ {
		if i > 0 && !endsSentence(ts[i].gap) && !e.isNumberWord(ts[i-1]) && !ts[i-1].glued {
			continue
		}
		sentence := skip(ts[i:], e.asides, e.corrections, e.oh, e.conjunctions)
		i = len(ts) - len(sentence)
		if n := e.disowning.span(sentence); n > 0 && e.endsClaim(sentence[n-1:]) {
			return true
		}
	}
	return false
}

// endsClaim reports whether ts[0] ends a statement, or only the speaker's own
// name follows: "this is his wife Mary", but not "this is his wife's card".
func (e *Ear) endsClaim(ts []token) bool {
	ends := func(ts []token) bool {
		return !isQuestion(ts[0].after) && (len(ts) == 1 || isPause(ts[0].after) || e.afterClaim.span(ts[1:]) > 0)
	}
	if ends(ts) {
		return true
	}
	if len(ts) == 1 || isPause(ts[0].after) || ts[0].text == nameWord {
		return false
	}
	initial, _ := utf8.DecodeRuneInString(ts[1].raw)
	return unicode.IsUpper(initial) && !ts[1].isCapitals() && !strings.ContainsAny(ts[1].raw, apostrophes) && ends(ts[1:])
}

// markName replaces the whole name, or the given name, with nameWord. A surname
// alone does not count: the family shares it.
func (e *Ear) markName(ts []token, name string) []token {
	var forms set
	parts := e.tokens(name)
	forms.add(texts(parts), struct{}{})
	if plain := texts(skip(parts, e.titles)); len(plain) > 1 {
		forms.add(plain, struct{}{})
		forms.add(plain[:1], struct{}{})
		forms.add([]string{plain[0], plain[len(plain)-1]}, struct{}{})
	}
	out := make([]token, 0, len(ts))
	for len(ts) > 0 {
		t, n := ts[0], forms.span(ts)
		if n > 0 {
			t.text, t.after = nameWord, ts[n-1].after
		}
		out, ts = append(out, t), ts[max(n, 1):]
	}
	return out
}
