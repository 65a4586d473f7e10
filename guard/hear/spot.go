package hear

import "slices"

// HasPhrase reports whether text has one of the phrases anywhere, unless the word before denies it.
// Case, accents, punctuation and fillers do not matter.
func (e *Ear) HasPhrase(text string, wanted []string) bool {
	return spots(e, text, e.tableOf(wanted)) != nil
}

func (e *Ear) tableOf(wanted []string) *phrases[bool] {
	table := &phrases[bool]{}
	for _, phrase := range wanted {
		table.add(texts(e.spoken(phrase)), true)
	}
	return table
}

// A danger is what a phrase for an emergency speaks of.
type danger uint8

const (
	figureOfSpeech danger = iota
	selfHarm
	otherDanger
)

var dangerNames = map[string]danger{"": otherDanger, "self_harm": selfHarm, "not": figureOfSpeech}

// Emergency reports whether text plainly speaks of a danger to life, self-harm included.
func (e *Ear) Emergency(text string) bool { return spots(e, text, e.emergencies) != nil }

// DangerBeside reports whether text speaks of a danger to life that none of some phrases is for.
// A phrase for self-harm stands for each other way of saying it.
func (e *Ear) DangerBeside(text string, wanted []string) bool {
	own, dangers := spots(e, text, e.tableOf(wanted)), spots(e, text, e.emergencies)
	named := func(d spot[danger]) bool {
		return slices.ContainsFunc(own, func(o spot[bool]) bool { return o.start < d.end && d.start < o.end })
	}
	forSelfHarm := slices.ContainsFunc(dangers, func(d spot[danger]) bool { return d.value == selfHarm && named(d) })
	return slices.ContainsFunc(dangers, func(d spot[danger]) bool { return !named(d) && (d.value != selfHarm || !forSelfHarm) })
}

// Bereavement reports whether text plainly says that someone has died.
func (e *Ear) Bereavement(text string) bool { return spots(e, text, e.bereavements) != nil }

// MayRequest reports whether text has a word, such as "stop" or "stolen", that points to a request.
func (e *Ear) MayRequest(text string) bool { return e.requestWords.within(e.spoken(text)) }

// Hedges reports whether the caller sounds unsure of a number, or of the last thing that they said: "the 5208 one, I think".
// "I think my card's been stolen, and it ends in 5208" does not count.
func (e *Ear) Hedges(text string) bool {
	const reach = 4
	ts := e.spoken(text)
	for i := range ts {
		n := e.hedges.span(ts[i:])
		beside := ts[max(0, i-reach):min(len(ts), i+n+reach)]
		if n > 0 && (i+n == len(ts) || slices.ContainsFunc(beside, e.isNumberWord)) {
			return true
		}
	}
	return false
}

// spoken returns the words of text, however long it is, without noises and fillers.
func (e *Ear) spoken(text string) []token {
	ts, _ := e.withoutNoises(e.tokens(text))
	return slices.DeleteFunc(e.withoutStammer(ts), e.fillers.has)
}

// A spot is a phrase that was found, in the tokens from start up to end.
type spot[T any] struct {
	value      T
	start, end int
}

// spots finds a table's phrases in text. One with the zero value is not meant, and hides the phrases inside it.
func spots[T comparable](e *Ear, text string, table *phrases[T]) (found []spot[T]) {
	var notMeant T
	ts := e.spoken(text)
	for i := 0; i < len(ts); {
		value, n := table.matchAcross(ts[i:])
		denied := i > 0 && e.denials.has(ts[i-1]) && !isPause(ts[i].gap)
		if value != notMeant && !denied {
			found = append(found, spot[T]{value, i, i + n})
		}
		i += max(n, 1)
	}
	return found
}

// CorrectsIdentifier returns the words that a caller gives as their identifier when they were asked for something
// else: "100200" of "sorry, my customer number is 100200". The names are the spec's own for it.
func (e *Ear) CorrectsIdentifier(text string, names ...string) (words string, ok bool) {
	ts := skip(e.read(text), e.asides, e.corrections, e.waits, e.oh, e.identifierOpen, e.determiners)
	n := longest(ts, e.identifierNames, e.setOfNames(names))
	if n == 0 {
		return "", false
	}
	rest := skip(ts[n:], e.copulas, e.leads, e.fillers, e.corrections, e.identifierOpen)
	if len(rest) == 0 || e.negations.has(rest[0]) || len(e.secretRuns(rest)) == 0 && e.sentenceWords.within(rest) {
		return "", false
	}
	if len(e.secretRuns(rest)) == 0 && !e.copulas.within(ts[n:]) {
		return "", false
	}
	return text[rest[0].start:], true
}

// setOfNames returns the names that a spec gives to something, such as "customer_number".
func (e *Ear) setOfNames(names []string) *set {
	s := &set{}
	for _, name := range names {
		s.add(texts(skip(e.tokens(name), e.determiners)), struct{}{})
	}
	return s
}
