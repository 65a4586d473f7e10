package hear

import "slices"

// Gist returns what may be shown of words that could hold a secret, if they speak of a danger or share a word with
// one of the phrases. Otherwise it returns "". It keeps those words and the small words of a sentence, and hides
// all others, since any that we do not know could be a number or a name. Whole is set if it knows every word.
func (e *Ear) Gist(text string, phrases []string) (gist string, whole bool) {
	var stems []token
	for _, phrase := range phrases {
		stems = append(stems, slices.DeleteFunc(e.spoken(phrase), e.isCommon)...)
	}
	ts := e.tokens(text)
	hidden := e.answerRuns(ts)
	whole = len(hidden) == 0
	keywords, small := 0, 0
	for i, t := range ts {
		switch {
		case e.alarmWords.has(t) || slices.ContainsFunc(stems, t.isFormOf):
			keywords++
		case !e.isCommon(t):
			whole = false
			hidden = append(hidden, run{i, i + 1})
		case e.soundsLike.has(t) || e.homophones.has(t):
			hidden = append(hidden, run{i, i + 1})
		default:
			small++
		}
	}
	// One such word may be misheard, as "fire" is for "five".
	const fewestSmallWords = 2
	if keywords == 0 || keywords == 1 && small < fewestSmallWords {
		return "", false
	}
	gist, _ = hide(text, ts, hidden)
	return gist, whole
}

// isFormOf reports whether t is a word, or that word with an ending. A short word opens too many names to have one.
func (t token) isFormOf(stem token) bool {
	const shortestStem, longestEnding = 4, 3
	return t.text == stem.text || len(stem.text) >= shortestStem && stem.opens(t) && len(t.text)-len(stem.text) <= longestEnding
}

func (e *Ear) isCommon(t token) bool {
	return e.sentenceWords.has(t) || e.determiners.has(t) || e.prepositions.has(t) || e.negations.has(t) || e.tails.has(t) || e.soundsLike.has(t)
}
