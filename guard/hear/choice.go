package hear

import (
	"slices"
	"strconv"
	"strings"
)

// Choice returns the index of the label that the caller picks: by the label, by
// a part of it that fits no other, or by its position. It returns -1 if that is
// not certain.
func (e *Ear) Choice(text string, labels []string) int {
	ts := e.readFluently(text)
	if len(ts) == 0 || isQuestion(text) {
		return -1
	}
	options := make([][]token, len(labels))
	for i, label := range labels {
		options[i] = e.tokens(label)
	}
	if picked := e.named(ts, options); len(picked) > 0 {
		return only(picked)
	}
	a := e.answer(ts, e.choiceLeads)
	switch {
	case len(a.value) == 0, e.negations.within(a.value):
		return -1
	case len(a.retract) == 0 && e.negations.within(ts):
		return -1 // "no, savings"
	case e.negations.has(before(ts, a.value[0])) && !isPause(a.value[0].gap) && !e.corrections.has(before(ts, before(ts, a.value[0]))):
		return -1 // "checking, no savings"
	}
	for _, earlier := range a.retract {
		if e.pick(ts, earlier, options) < 0 {
			return -1
		}
	}
	if i := e.pick(ts, a.value, options); i >= 0 {
		return i
	}
	// "My savings account, my savings."
	again := 1 + slices.IndexFunc(a.value[1:], e.determiners.has)
	return only([]int{e.pick(ts, a.value[:again], options), e.pick(ts, skip(a.value[again:], e.determiners), options)})
}

// pick returns the option that said, a part of ts, stands for, or -1.
func (e *Ear) pick(ts, said []token, options [][]token) int {
	if len(said) == 0 {
		return -1
	}
	var picked []int
	if e.determiners.within(ts) && len(skip(said, e.determiners, e.choiceNouns)) == 0 && e.small.has(said[len(said)-1]) {
		return -1 // "that one"
	}
	// The "one" of "the savings one" is no digit, but that of "the nine nine three one" is.
	readings := [][]token{said}
	last := said[len(said)-1]
	hasNoun := len(said) > 1 && e.choiceNouns.has(last)
	inLabel := slices.ContainsFunc(options, func(option []token) bool { return slices.Contains(texts(option), last.text) })
	if hasNoun && !inLabel && (!e.small.has(last) || e.determiners.within(ts) && !e.small.has(said[len(said)-2])) {
		readings = append(readings, said[:len(said)-1])
	}
	for _, reading := range readings {
		picked = append(picked, e.fitting(reading, options)...)
	}
	if position, ok := e.position(said, len(options)); ok {
		// "The second one" is a position even if a label has a 2 in it, but not if one says "second".
		if hasNoun {
			picked = slices.DeleteFunc(picked, func(i int) bool {
				return i >= 0 && !e.ordinals.within(options[i]) && !e.lastOne.within(options[i])
			})
		}
		if position < len(options) || len(picked) == 0 {
			picked = append(picked, position)
		}
	}
	if i := only(picked); i < len(options) {
		return i
	}
	return -1
}

// Mentions reports whether text has the given words in a row, as "a blue teapot" has "the teapot".
func (e *Ear) Mentions(text, words string) bool {
	if strings.Contains(words, ":") {
		words = strings.TrimPrefix(words, "0") // a model writes 9:30 as 09:30
	}
	return only(e.fitting(e.read(words), [][]token{e.tokens(text)})) == 0
}

// IsSelf reports whether the caller means themself, as in "it's for me".
func (e *Ear) IsSelf(text string) bool {
	ts := skip(e.read(text), e.asides, e.corrections, e.oh)
	n := e.self.span(ts)
	return n > 0 && len(skip(ts[n:], e.tails)) == 0
}

func only(picked []int) int {
	if len(picked) == 0 || slices.Min(picked) != slices.Max(picked) {
		return -1
	}
	return picked[0]
}

// named returns the options that ts says in full, with nothing else but courtesies.
func (e *Ear) named(ts []token, options [][]token) (picked []int) {
	for i, option := range options {
		for _, said := range [][]token{ts, skip(ts, e.asides, e.determiners)} {
			n := len(option)
			if n > 0 && n <= len(said) && slices.Equal(texts(said[:n]), texts(option)) && len(skip(said[n:], e.tails)) == 0 {
				picked = append(picked, i)
			}
		}
	}
	return picked
}

// position reads "second", "the last one" or "number two" as an index.
func (e *Ear) position(ts []token, count int) (index int, ok bool) {
	place, n := e.ordinal(ts)
	if k := e.lastOne.span(ts); k > 0 {
		place, n = count, k
	} else if k := e.middleOne.span(ts); k > 0 && count%2 == 1 {
		place, n = count/2+1, k
	}
	if n > 0 {
		return place - 1, place > 0 && len(skip(ts[n:], e.choiceNouns)) == 0
	}
	ts = skip(ts, e.numbering)
	place, err := strconv.Atoi(e.groups(ts))
	return place - 1, err == nil && place > 0 && len(ts) == 1
}

// fitting returns the options that have the words of ts in a row.
func (e *Ear) fitting(ts []token, options [][]token) (picked []int) {
	said := strings.Join(e.atoms(ts), "")
	if len(skip(ts, e.prepositions, e.determiners, e.and)) == 0 {
		return nil
	}
	for i, option := range options {
		atoms := e.atoms(option)
		for from := range atoms {
			if spells(atoms[from:], said) {
				picked = append(picked, i)
				if e.negations.within(option) {
					picked = append(picked, -1) // "urgent" does not pick "not urgent"
				}
				break
			}
		}
	}
	return picked
}

// spells reports whether the first atoms, joined, are exactly said.
func spells(atoms []string, said string) bool {
	for _, atom := range atoms {
		rest, ok := strings.CutPrefix(said, atom)
		if !ok && len(atom) == 2 && atom[0] == '0' {
			rest, ok = strings.CutPrefix(said, atom[1:])
		}
		said = rest
		if !ok || said == "" {
			return ok
		}
	}
	return false
}

// atoms returns the words of ts, with numbers as digits and no determiners.
func (e *Ear) atoms(ts []token) (atoms []string) {
	for ts = skip(ts, e.determiners); len(ts) > 0; ts = skip(ts, e.determiners) {
		atom, n := e.group(ts)
		if value, k := e.ordinal(ts); k > 0 {
			atom, n = strconv.Itoa(value), k
		}
		if n == 0 {
			atom, n = ts[0].text, 1
		}
		atoms, ts = append(atoms, atom), ts[n:]
	}
	return atoms
}
