package hear

import (
	"slices"
	"strings"
	"time"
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
			if i > 0 && !isLowerCase(t) {
				capitals++
			}
		}
	}
	if len(kept) == len(sentences) || capitals == 0 {
		return ""
	}
	return strings.Join(kept, ". ")
}

// NameInTalk returns what stands out as the speaker's name in talk that has no sentence ends: all that is spelt, or
// else the one run of words with capitals. Otherwise it returns "".
func (e *Ear) NameInTalk(text string) string {
	const fewestInRun, fewestSpelt = 3, 6
	ts := e.read(text)
	if !slices.ContainsFunc(ts, func(t token) bool { return isLowerCase(t) && (e.sentenceWords.has(t) || e.dangling.has(t)) }) {
		return ""
	}
	var spelt []string
	for _, r := range runsOf(ts, token.isLetter, fewestInRun) {
		if !e.forOthers.within(ts[:r.from]) {
			spelt = append(spelt, texts(ts[r.from:r.to])...)
		}
	}
	if len(spelt) >= fewestSpelt {
		return strings.Join(spelt, " ")
	}
	runs := runsOf(ts, e.isCapitalName, 2)
	if len(runs) != 1 {
		return ""
	}
	// The name must open the talk, or close it after a lead-in.
	before, after := ts[:runs[0].from], ts[runs[0].to:]
	leadsIn := func(ts []token) bool { return len(skip(ts, e.asides, e.oh, e.leads, e.nameLeads)) == 0 }
	closes := leadsIn(before[max(0, len(before)-1):]) && len(skip(after, e.tails)) == 0
	if !leadsIn(before) && !closes || e.forOthers.within(before) {
		return ""
	}
	return text[ts[runs[0].from].start:ts[runs[0].to-1].end]
}

func (e *Ear) isCapitalName(t token) bool {
	return !isLowerCase(t) && !t.isLetter() && !e.sentenceWords.has(t) && !e.asides.has(t)
}

// runsOf finds each run of at least so many tokens of one sort.
func runsOf(ts []token, isOfSort func(token) bool, fewest int) (runs []run) {
	for from := 0; from < len(ts); {
		to := from
		for to < len(ts) && isOfSort(ts[to]) {
			to++
		}
		if to-from >= fewest {
			runs = append(runs, run{from, to})
		}
		from = to + 1
	}
	return runs
}

// IntroducedName returns the name that ends other talk, as in "that was the door, it's Dana Sample", or else "".
func (e *Ear) IntroducedName(text string) string {
	ts := e.read(text)
	lead, name := e.lastIntroduction(ts)
	if lead <= 0 || !e.isTalk(ts[:lead]) {
		return ""
	}
	// After a request, "it's" more often goes on with it: "my card won't work, it's completely broken".
	isPlain := e.introductions.span(ts[lead:]) > 0 || !slices.ContainsFunc(name, isLowerCase)
	if !isPlain && e.isRemark(ts[:lead]) {
		return ""
	}
	return text[name[0].start:]
}

// lastIntroduction finds a closing lead-in that has two or more words after it, all of which may be a name's.
// The lead-in's position is -1 if there is none.
func (e *Ear) lastIntroduction(ts []token) (lead int, name []token) {
	const longestIntroduction = 16
	for i := max(0, len(ts)-longestIntroduction); i < len(ts); i++ {
		n := longest(ts[i:], e.leads, e.nameLeads)
		if n < 2 { // A bare "is" introduces too much.
			continue
		}
		rest := skip(ts[i+n:], e.fillers, e.titles)
		for j := range rest {
			if len(skip(rest[j:], e.tails)) == 0 {
				rest = rest[:j]
				break
			}
		}
		if len(rest) >= 2 && !e.isTalk(rest) && !slices.ContainsFunc(rest, e.isNumberWord) {
			return i, rest
		}
	}
	return -1, nil
}

func isLowerCase(t token) bool { return !t.isLetter() && !strings.ContainsFunc(t.raw, unicode.IsUpper) }

// BesideDate returns the words on each side of a past date, less its lead-in, as in "Dana Sample, born on 4 May 1980".
func (e *Ear) BesideDate(text string, today time.Time) (before, after string, found bool) {
	ts := e.read(text)
	first := slices.IndexFunc(ts, e.isNumberWord)
	if first < 0 {
		return "", "", false
	}
	last := len(ts) - 1
	for !e.isNumberWord(ts[last]) {
		last--
	}
	// A month before the numbers is a name, as in "Dana May", if the date has another.
	for i := first - 1; i >= 0 && !e.months.within(ts[first:last]) && (e.months.has(ts[i]) || e.dateGlue.has(ts[i])); i-- {
		first = i
	}
	if len(e.DateReadings(text[ts[first].start:ts[last].end], today)) == 0 {
		return "", "", false
	}
	for i := range first {
		kind, _ := e.secretNames.match(skip(ts[i:], e.conjunctions, e.determiners))
		opensDate := i == 0 || kind == birthDate || e.dateGlue.has(ts[i]) || e.sentenceWords.has(ts[i])
		if opensDate && len(skip(ts[i:first], e.asides, e.dateLeads, e.dateGlue)) == 0 {
			first = i
			break
		}
	}
	if rest := skip(ts[last+1:], e.ordinalEndings, e.conjunctions); len(rest) > 0 {
		after = text[rest[0].start:]
	}
	return text[:ts[first].start], after, true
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
