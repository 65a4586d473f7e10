package hear

import "slices"

// isProse reports whether ts has the small words of a sentence, beyond those that may stand around a number.
// Then it is not a number in words that we do not know.
func (e *Ear) isProse(ts []token) bool {
	if e.sentenceWords.span(skip(ts, e.asides, e.oh)) > 1 {
		return true
	}
	for ts = skip(ts, e.asides, e.corrections, e.leads, e.digitLeads); len(ts) > 1 && len(skip(ts, e.tails)) > 0; ts = ts[1:] {
		if e.isSmallWord(ts[0]) {
			return true
		}
	}
	return false
}

// ProseOnly returns what was said at a question for a number, with all hidden but its clauses of prose.
// It returns "" if there are none.
func (e *Ear) ProseOnly(text string) string {
	const fewestWords = 3
	ts := e.tokens(text)
	hidden, found := e.answerRuns(ts), false
	isNumber := make([]bool, len(ts))
	for _, r := range hidden {
		for i := r.from; i < r.to; i++ {
			isNumber[i] = true
		}
	}
	for _, clause := range e.clauses(ts) {
		var words []token
		for i := clause.from; i < clause.to; i++ {
			if !isNumber[i] {
				words = append(words, ts[i])
			}
		}
		if len(words) >= fewestWords && e.isProse(words) {
			found = true
		} else {
			hidden = append(hidden, clause)
		}
	}
	if !found {
		return ""
	}
	prose, _ := hide(text, ts, hidden)
	return prose
}

// Gist returns a sentence with all hidden but its small words, and the words that it shares with the phrases.
// It returns "" if there are none of the second kind.
func (e *Ear) Gist(text string, phrases []string) string {
	var keywords []token
	for _, phrase := range phrases {
		keywords = append(keywords, slices.DeleteFunc(e.spoken(phrase), e.isCommon)...)
	}
	if len(keywords) == 0 || !e.isProse(e.read(text)) {
		return ""
	}
	ts := e.tokens(text)
	hidden, shares := e.answerRuns(ts), false
	for i, t := range ts {
		isKeyword := slices.ContainsFunc(keywords, t.isFormOf)
		shares = shares || isKeyword
		if !isKeyword && !e.isCommon(t) {
			hidden = append(hidden, run{i, i + 1})
		}
	}
	if !shares {
		return ""
	}
	gist, _ := hide(text, ts, hidden)
	return gist
}

// isFormOf reports whether t is a word, or that word with an ending. A short word opens too many names to have one.
func (t token) isFormOf(stem token) bool {
	const shortestStem, longestEnding = 4, 3
	return t.text == stem.text || len(stem.text) >= shortestStem && stem.opens(t) && len(t.text)-len(stem.text) <= longestEnding
}

func (e *Ear) isCommon(t token) bool {
	return e.sentenceWords.has(t) || e.determiners.has(t) || e.prepositions.has(t) || e.negations.has(t) || e.tails.has(t)
}

// isSmallWord reports whether t is a common word that could not be a misheard digit or a letter.
func (e *Ear) isSmallWord(t token) bool {
	return e.isCommon(t) && !t.isLetter() && !e.homophones.has(t)
}
