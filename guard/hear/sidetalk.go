package hear

import (
	"slices"
	"strings"
	"unicode"
)

// Callers exclaim, and talk to others in the room, while they answer.

// WithoutExclamations returns text less words such as "oh come on" and "shh".
func (e *Ear) WithoutExclamations(text string) string {
	var out strings.Builder
	done := 0
	for ts := e.read(text); len(ts) > 0; {
		n := e.exclamations.span(ts)
		if n > 0 && ts[0].start >= done {
			out.WriteString(text[done:ts[0].start])
			done = ts[n-1].end
		}
		ts = ts[max(n, 1):]
	}
	return out.String() + text[done:]
}

// NameBesideTalk returns text less its sentences of other talk, if it has some and the rest is written as a name or a
// spelling is. Otherwise it returns "".
func (e *Ear) NameBesideTalk(text string) string {
	sentences := splitAt(e.read(text), endsSentence)
	var kept []string
	capitals := 0
	for _, sentence := range sentences {
		words := skip(sentence, e.asides, e.corrections, e.oh, e.leads, e.nameLeads)
		if e.isTalk(words) {
			continue
		}
		kept = append(kept, text[sentence[0].start:sentence[len(sentence)-1].end])
		for i, t := range words {
			// Any word has a capital at the start of a sentence.
			if i > 0 && (t.isLetter() || strings.ContainsFunc(t.raw, unicode.IsUpper)) {
				capitals++
			}
		}
	}
	if len(kept) == len(sentences) || capitals == 0 {
		return ""
	}
	return strings.Join(kept, ". ")
}

// isTalk reports whether a sentence has a word that no name has, and is not a spelling.
func (e *Ear) isTalk(ts []token) bool {
	const fewestLetters = 3
	letters, common := 0, false
	for _, t := range ts {
		if t.isLetter() && !e.sentenceWords.has(t) {
			letters++
		}
		common = common || !t.isLetter() && (e.sentenceWords.has(t) || e.dangling.has(t))
	}
	return common && letters < fewestLetters
}

// AfterInterruption finds a clause of other talk with numbers or letters on both sides of it, as in
// "May the fourth, nineteen, will you put that down, eighty". It returns what follows the last such clause.
func (e *Ear) AfterInterruption(text string) (after string, found bool) {
	const fewestWords = 3
	ts := e.read(text)
	runs := e.secretRuns(ts)
	if len(runs) < 2 {
		return "", false
	}
	first, last := ts[runs[0].from], ts[runs[len(runs)-1].to-1]
	for _, clause := range splitAt(ts, isPause) {
		end := clause[len(clause)-1].end
		if clause[0].start <= first.start || end >= last.end {
			continue
		}
		// A lead-in to the rest of the answer, such as "and the year is", is no interruption.
		words := slices.DeleteFunc(slices.Clone(skip(clause, e.asides, e.corrections, e.waits, e.tails, e.leads, e.nameLeads)), e.copulas.has)
		if len(words) >= fewestWords && e.isTalk(words) && e.sentenceWords.within(words) && !e.soundsSpelt(words) && len(skip(words, e.allLeads()...)) > 1 {
			after, found = text[end:], true
		}
	}
	return after, found
}

// splitAt cuts ts at each gap that ends a part.
func splitAt(ts []token, ends func(gap string) bool) (parts [][]token) {
	from := 0
	for i := range ts {
		if i+1 == len(ts) || ends(ts[i+1].gap) {
			parts, from = append(parts, ts[from:i+1]), i+1
		}
	}
	return parts
}
