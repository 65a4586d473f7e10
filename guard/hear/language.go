package hear

import (
	"strings"
	"sync"
	"time"
)

// A language is the words of one language. Its tables are patterns, as
// phrases.define reads them, with contractions written out.
type language struct {
	contractions map[string]string

	// Whole utterances.
	meanings, identities *phrases[Meaning]
	verbs                *set     // what a read-back may say that it will do
	verbObjects          []string // the "it" of "yes, cancel it"
	farewells            *set     // the goodbyes that can mean nothing else, unlike "that's all"
	disowning            *set     // "this is his wife"
	afterClaim           *set     // what may follow that without a pause
	titles               *set

	// Around a value.
	fillers       *set // anywhere
	asides        *set // before any value or sentence
	leads         *set // before any value
	tails         *set // after it
	waits         *set
	corrections   *set
	negations     *set
	conjunctions  *set // these open a further clause
	clauseOpeners *set // and so do these, after a pause
	doubts        *set // a clause with one of these may take the value back

	digitLeads, codeLeads, emailLeads, dateLeads, amountLeads, numberLeads, choiceLeads *set

	// Numbers.
	small, ordinals, scales, repeats *phrases[int] // small is 0 to 99
	oh, and, articles                *set
	ordinalEndings                   *set
	bareScales                       bool // "hundert" needs no "ein"
	compoundParts                    map[string]bool
	longestPart                      int

	// Amounts.
	notation                                  notation
	point, half, thousands, currencies, cents *set

	// Dates.
	months, relativeDays *phrases[int]
	weekdays             *phrases[time.Weekday]
	dateGlue             *set
	monthFirst           bool // some speakers put the month's number first
	isoOnly              bool

	// Spelling.
	alphabet, emailMarks *phrases[string]
	asIn                 *set
	notCode              *set // ambiguous, or words that look like letters

	// Choices.
	determiners, prepositions, choiceNouns, numbering, lastOne, middleOne, self *set

	// Masking.
	homophones  *set           // masked beside a digit
	runGlue     *set           // masked between digits
	harmless    *set           // number words that are no number
	secretNames *phrases[bool] // false for a code that is no secret
	copulas     *set
	secretLinks *set // between a secret's name and its digits
}

var otherLanguage = sync.OnceValue(func() *language {
	return &language{
		notation:   neutralNotation,
		isoOnly:    true,
		emailMarks: newPhrases(map[string]string{"@": "@"}),
	}
})

// counted gives each word of a list its place, from first.
func counted[T ~int](first T, list string) *phrases[T] {
	p := &phrases[T]{}
	for i, pattern := range strings.Fields(list) {
		p.define(pattern, first+T(i))
	}
	return p
}

// withTens adds twenty to ninety to p, each also joined to the units by form.
func withTens(p *phrases[int], tens, units, form string) *phrases[int] {
	for i, ten := range strings.Fields(tens) {
		p.define(ten, 20+10*i)
		for j, unit := range strings.Fields(units) {
			p.define(strings.NewReplacer("TEN", ten, "UNIT", unit).Replace(form), 20+10*i+j+1)
		}
	}
	return p
}

// initials maps each word of a spelling alphabet to its first letter.
func initials(list string) *phrases[string] {
	p := &phrases[string]{}
	for _, name := range expand(list) {
		words := strings.Fields(name)
		p.add(words, words[0][:1])
	}
	return p
}

// joinsNumbers lets the number words, and the links, be written as one word.
func (l *language) joinsNumbers(links ...string) *language {
	l.compoundParts = map[string]bool{}
	for _, p := range []*phrases[int]{l.small, l.scales} {
		for part := range p.next {
			links = append(links, part)
		}
	}
	for _, part := range links {
		l.compoundParts[part], l.longestPart = true, max(l.longestPart, len(part))
	}
	return l
}

const natoAlphabet = `alpha, alfa, bravo, charlie, delta, echo, foxtrot, golf, hotel, india, juliet[t], kilo, lima, mike,
	november, oscar, papa, quebec, romeo, sierra, tango, uniform, victor, whisk[e]y, xray, x ray, yankee, zulu`
