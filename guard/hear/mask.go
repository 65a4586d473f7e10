package hear

import (
	"slices"
	"strings"
	"unicode"
)

const placeholder = "[secret]"

// A run is the tokens [from, to) that may be a secret.
type run struct{ from, to int }

// Mask replaces each run of digits, number words in any language, months and spelt letters with
// "[secret]". It is for when a secret is being asked for, and errs towards masking.
func (e *Ear) Mask(text string) (masked string, found bool) {
	ts := e.tokens(text)
	return hide(text, ts, e.answerRuns(ts))
}

// answerRuns adds to secretRuns what is only worth masking at a question: a lone "Kilo", and a named passphrase.
func (e *Ear) answerRuns(ts []token) []run {
	runs := e.secretRuns(ts)
	runs = append(runs, e.passphrases(ts)...)
	for i, t := range ts {
		if e.alphabet.has(t) {
			runs = append(runs, run{i, i + 1})
		}
	}
	return runs
}

// MayHoldAnswer reports whether any part of text could be part of the answer to a question that has a type.
// That is so unless each clause is plainly a request or a remark, with nothing in it for Mask.
func (e *Ear) MayHoldAnswer(text string) bool {
	if e.Meaning(text) != Unknown {
		return false
	}
	ts, _ := e.withoutNoises(e.tokens(text))
	if len(e.answerRuns(ts)) > 0 || strings.Contains(text, "@") {
		return true
	}
	return slices.ContainsFunc(e.clauses(ts), func(r run) bool {
		clause := ts[r.from:r.to]
		said, _ := meaningsOf(clause, e.meanings, e.own)
		return said.has(Unknown) && (e.isBare(clause) || e.offersAnswer(clause) || e.soundsSpelt(skip(clause, e.conjunctions)))
	})
}

// clauses cuts ts at each pause and each conjunction.
func (e *Ear) clauses(ts []token) (clauses []run) {
	from := 0
	for i := 1; i <= len(ts); i++ {
		if i == len(ts) || isPause(ts[i].gap) || e.conjunctions.span(ts[i:]) > 0 {
			clauses, from = append(clauses, run{from, i}), i
		}
	}
	return clauses
}

// soundsSpelt reports whether each of several words may be a letter, as in "why oh you".
func (e *Ear) soundsSpelt(ts []token) bool {
	return len(ts) > 1 && !slices.ContainsFunc(ts, func(t token) bool { return !t.isLetter() && !e.soundsLike.has(t) })
}

// isBare reports whether a clause has words that make no sentence: "Tommy", or "Tommy I think".
func (e *Ear) isBare(clause []token) bool {
	words := skip(clause, e.asides, e.corrections, e.oh, e.leads, e.tails, e.waits, e.conjunctions, e.greetings)
	for i := range words {
		if e.sentenceWords.span(words[i:]) > 0 {
			return i > 0 && len(skip(words[i:], e.tails)) == 0
		}
	}
	return len(words) > 0
}

// offersAnswer reports whether a clause has words such as "it's" or "could it be", and then some that may be an answer.
func (e *Ear) offersAnswer(clause []token) bool {
	const lookAhead = 2 // "it's Smith but I moved"
	for i := range clause {
		n := e.answerLeads.span(clause[i:])
		if n == 0 {
			continue
		}
		words := clause[i+n:]
		isRemark := len(words) == 0 || e.notSecrets.span(words) > 0 || e.disowning.span(clause[i:]) > 0
		for j := range min(len(words), lookAhead) {
			isRemark = isRemark || e.sentenceWords.span(words[j:]) > 0 && (j == 0 || e.tails.span(words[j:]) == 0)
		}
		if !isRemark {
			return true
		}
	}
	return false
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
	slices.SortFunc(runs, func(a, b run) int { return a.from - b.from })
	for _, r := range runs {
		if start := ts[r.from].start; start >= done {
			out.WriteString(text[done:start] + placeholder)
		}
		done = max(done, ts[r.to-1].end)
	}
	return out.String() + text[done:], len(runs) > 0
}

func (l *language) isNumberWord(t token) bool {
	return t.kind == numeral || l.small.has(t) || l.scales.has(t) || l.ordinals.has(t) ||
		t.kind == symbol && strings.ContainsFunc(t.raw, unicode.IsNumber)
}

// secretRuns finds what may be a secret. A number or a month always is. Letters,
// foreign numbers and words that sound like digits are when they stand together or beside one.
func (l *language) secretRuns(ts []token) (runs []run) {
	for i := 0; i < len(ts); {
		r := run{from: i, to: i}
		numbers, letters, homophones := 0, 0, 0
		foreign := 0
	scan:
		for ; i < len(ts); i++ {
			switch t := ts[i]; {
			case l.isNumberWord(t) || l.months.has(t) || t.glued || l.isSpeltWord(t):
				numbers++
			case l.isSpeltOut(ts[i:]):
				_, n := l.letter(ts[i:])
				numbers, i = numbers+1, i+n-1
			case l.startsClause(ts[i:]):
				break scan
			case t.isLetter() || l.alphabet.has(t):
				letters++
			case l.homophones.has(t):
				homophones++
			case foreignNumbers().has(t) && !l.fillers.has(t) && !l.sentenceWords.has(t):
				foreign++
			case r.to > r.from && (l.fillers.has(t) || l.runGlue.has(t)):
				continue
			default:
				break scan
			}
			r.to = i + 1
		}
		if numbers > 0 && !l.isHarmless(ts, r) || letters > 1 || homophones > 2 || foreign > 1 {
			runs = append(runs, r)
		}
		i = max(i, r.from+1)
	}
	return runs
}

// isSpeltOut reports whether ts opens with a letter and a word for it, such as "T for Tommy".
func (l *language) isSpeltOut(ts []token) bool {
	_, n := l.letter(ts)
	return ts[0].isLetter() && n > 2 && !l.sentenceWords.has(ts[n-1])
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
