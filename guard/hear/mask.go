package hear

import (
	"slices"
	"strings"
	"unicode"
)

const placeholder = "[secret]"

// A run is the tokens [from, to) that may be a secret.
type run struct{ from, to int }

// Mask replaces each run of digits, number words, months and spelt letters with
// "[secret]". It is for when a secret is being asked for, and errs towards masking.
func (e *Ear) Mask(text string) (masked string, found bool) {
	ts := e.tokens(text)
	return hide(text, ts, e.secretRuns(ts))
}

// MaskVolunteered masks a secret that nobody asked for: digits that the caller
// calls a PIN or a code, or an utterance of only digits, of one of the lengths.
func (e *Ear) MaskVolunteered(text string, lengths []int) (masked string, found bool) {
	ts := e.tokens(text)
	runs := e.secretRuns(ts)
	a := e.answer(ts, nil)
	for _, length := range lengths {
		if length > 0 && len(e.digits(a, length).Value) == length {
			return hide(text, ts, runs)
		}
	}
	return hide(text, ts, e.namedSecrets(ts, runs))
}

// namedSecrets returns the runs that the caller calls a secret: "my PIN is 1234",
// "the PIN for that card is 1234" or "1234 is my PIN".
func (e *Ear) namedSecrets(ts []token, runs []run) []run {
	var secrets []run
	named, linked := false, false // a secret was named in this clause; only linking words have followed
	for i := 0; len(runs) > 0; {
		if r := runs[0]; i >= r.from {
			after := ts[r.to:]
			isNamed, _ := e.secretNames.match(skip(after, e.copulas, e.determiners))
			linked = linked || e.secretNames.has(ts[r.from]) // "pin1234"
			if slices.ContainsFunc(ts[r.from:r.to], e.isNumberWord) && (linked || isNamed && e.copulas.span(after) > 0) {
				secrets, linked = append(secrets, r), true
			}
			i, runs = max(i, r.to), runs[1:]
			continue
		}
		isSecret, n := e.secretNames.match(ts[i:])
		if n > 0 {
			named, linked = isSecret, isSecret
		} else if n = longest(ts[i:], e.secretLinks, e.copulas, e.asides, e.leads, e.corrections, e.waits, e.oh); n == 0 {
			n, linked = 1, false
			named = named && !endsSentence(ts[i].gap) && !e.conjunctions.has(ts[i])
		}
		i += n
		linked = linked || named && e.copulas.has(ts[i-1])
	}
	return secrets
}

// Without replaces a passphrase in text with "[secret]". It ignores case, spacing
// and punctuation, and matches whole words only.
func Without(text, secret string) (rest string, found bool) {
	words := func(s string) []token {
		return slices.DeleteFunc(scan(s), func(t token) bool { return t.kind == symbol })
	}
	ts, want := words(text), strings.Join(texts(words(secret)), "")
	joined := strings.Join(texts(ts), "")
	var runs []run
	// The tokens [from, to) are joined[start:end].
	for from, to, start, end := 0, 0, 0, 0; from < len(ts) && want != ""; from++ {
		for ; to < len(ts) && end-start < len(want); to++ {
			end += len(ts[to].text)
		}
		if joined[start:end] == want {
			runs = append(runs, run{from: from, to: to})
		}
		start += len(ts[from].text)
	}
	return hide(text, ts, runs)
}

func hide(text string, ts []token, runs []run) (string, bool) {
	var out strings.Builder
	done := 0
	for _, r := range runs {
		if start := ts[r.from].start; start >= done {
			out.WriteString(text[done:start] + placeholder)
		}
		done = ts[r.to-1].end
	}
	return out.String() + text[done:], len(runs) > 0
}

func (l *language) isNumberWord(t token) bool {
	return t.kind == numeral || l.small.has(t) || l.scales.has(t) || l.ordinals.has(t) ||
		t.kind == symbol && strings.ContainsFunc(t.raw, unicode.IsNumber)
}

// secretRuns finds what may be a secret. A number or a month always is. Letters
// and words that sound like digits are when they stand together or beside one.
func (l *language) secretRuns(ts []token) (runs []run) {
	for i := 0; i < len(ts); {
		r := run{from: i, to: i}
		numbers, letters, homophones := 0, 0, 0
	scan:
		for ; i < len(ts); i++ {
			switch t := ts[i]; {
			case l.isNumberWord(t) || l.months.has(t) || t.glued || l.isSpeltWord(t):
				numbers++
			case l.startsClause(ts[i:]):
				break scan
			case t.isLetter() || l.alphabet.has(t):
				letters++
			case l.homophones.has(t):
				homophones++
			case r.to > r.from && (l.fillers.has(t) || l.runGlue.has(t)):
				continue
			default:
				break scan
			}
			r.to = i + 1
		}
		if numbers > 0 && !l.isHarmless(ts, r) || letters > 1 || homophones > 2 {
			runs = append(runs, r)
		}
		i = max(i, r.from+1)
	}
	return runs
}

// isSpeltWord reports whether t is letters written together, such as "ABC".
func (l *language) isSpeltWord(t token) bool {
	return t.isCapitals() && !l.secretNames.has(t) && !l.asides.has(t) && !l.meanings.has(t)
}

// startsClause reports whether ts opens with "I" as a pronoun.
func (l *language) startsClause(ts []token) bool {
	return len(ts) > 1 && ts[0].isLetter() && l.clauseOpeners.has(ts[0]) && !isPause(ts[0].after) &&
		ts[1].kind == word && !ts[1].isLetter() && !l.isNumberWord(ts[1]) && !l.alphabet.has(ts[1])
}

// isHarmless reports whether all of r is part of one everyday phrase,
// such as "which one" or "one second".
func (l *language) isHarmless(ts []token, r run) bool {
	const longestLead = 3
	for from := max(r.from-longestLead, 0); from <= r.from; from++ {
		if from+longest(ts[from:], l.harmless, l.waits) >= r.to {
			return true
		}
	}
	return false
}
