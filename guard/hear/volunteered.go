package hear

import (
	"regexp"
	"slices"
	"strings"
)

// A secretKind is what a caller may call something that they say unasked.
type secretKind int

const (
	noSecret     secretKind = iota // "zip code"
	secretDigits                   // "PIN"
	secretWords                    // "passphrase", which may also be digits
	birthDate
	cardNumber
	cardCode
)

var secretKindNames = map[string]secretKind{
	"not": noSecret, "digits": secretDigits, "words": secretWords, "birth_date": birthDate, "card_number": cardNumber, "card_code": cardCode,
}

// MaskVolunteered masks a secret that nobody asked for: what the caller calls a PIN, a code, a passphrase,
// a birth date or a social security number, a payment card, or an utterance of only digits, of one of the lengths.
func (e *Ear) MaskVolunteered(text string, lengths []int) (masked string, found bool) {
	return e.maskVolunteered(text, lengths, secretDigits, secretWords, birthDate)
}

// MaskVolunteeredKeepingDates is MaskVolunteered for when a date has been asked for. It leaves a birth date as it is.
func (e *Ear) MaskVolunteeredKeepingDates(text string, lengths []int) (masked string, found bool) {
	return e.maskVolunteered(text, lengths, secretDigits, secretWords)
}

func (e *Ear) maskVolunteered(text string, lengths []int, kinds ...secretKind) (masked string, found bool) {
	ts := e.tokens(text)
	runs := e.secretRuns(ts)
	a := e.answer(ts, nil)
	for _, length := range lengths {
		if length > 0 && len(e.digits(a, length).Value) == length {
			return hide(text, ts, runs)
		}
	}
	secrets := slices.Concat(e.namedRuns(ts, runs, kinds...), e.passphrases(ts), e.cards(ts, runs))
	for _, r := range runs {
		isBirthDate := slices.Contains(kinds, birthDate) && e.hasBirthDate(ts[r.from:r.to])
		if isBirthDate || socialSecurity.MatchString(text[ts[r.from].start:ts[r.to-1].end]) {
			secrets = append(secrets, r)
		}
	}
	return hide(text, ts, secrets)
}

// MaskCards masks a payment card's number, expiry and security code, and nothing else.
func (e *Ear) MaskCards(text string) (masked string, found bool) {
	ts := e.tokens(text)
	return hide(text, ts, e.cards(ts, e.secretRuns(ts)))
}

var socialSecurity = regexp.MustCompile(`(^|[^\d-])\d{3}-\d\d-\d{4}($|[^\d-])`)

// hasBirthDate reports whether a run has a whole date, so long ago that it is most likely a birth date.
func (e *Ear) hasBirthDate(ts []token) bool {
	const longestDate, lastYear = 12, 2009
	for from := range ts {
		_, ordinal := e.ordinal(ts[from:])
		written := from+2 < len(ts) && isTight(ts[from+1].gap) && ts[from+1].gap == ts[from+2].gap
		if ordinal == 0 && !written && !e.months.within(ts[from:min(from+3, len(ts))]) {
			continue
		}
		for to := from + 3; to <= min(from+longestDate, len(ts)); to++ {
			if slices.ContainsFunc(e.inAnyOrder(ts[from:to]), func(d date) bool { return d.year >= 1900 && d.year <= lastYear }) {
				return true
			}
		}
	}
	return false
}

// namedRuns returns the runs that the caller calls one of these kinds of secret: "my PIN is 1234",
// "the PIN for that card is 1234" or "1234 is my PIN".
func (e *Ear) namedRuns(ts []token, runs []run, kinds ...secretKind) []run {
	var secrets []run
	name := func(ts []token) (wanted bool, n int) {
		kind, n := e.secretNames.matchAcross(ts)
		return slices.Contains(kinds, kind), n
	}
	named, linked := false, false // a secret was named in this clause; only linking words have followed
	for i := 0; len(runs) > 0; {
		r := runs[0]
		isSecret, n := name(ts[min(i, r.from):])
		if i >= r.from {
			after := ts[r.to:]
			isNamed, _ := name(skip(after, e.copulas, e.determiners, e.secretLinks))
			linked = linked || isSecret // "pin1234"
			if slices.ContainsFunc(ts[r.from:r.to], e.mayBeNumber) && (linked || isNamed && e.copulas.span(after) > 0) {
				secrets, linked = append(secrets, r), true
			}
			i, runs = max(i, r.to), runs[1:]
			continue
		}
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

func (l *language) mayBeNumber(t token) bool { return l.isNumberWord(t) || foreignNumbers().has(t) }

// passphrases returns the words that the caller calls a passphrase: "my passphrase is blue heron",
// or "blue heron is my password".
func (e *Ear) passphrases(ts []token) (runs []run) {
	clause := 0 // where this one began
	for i := 0; i < len(ts); i++ {
		if endsSentence(ts[i].gap) || e.opensClause(ts[i:]) {
			clause = i
		}
		if e.copulas.has(ts[i]) {
			kind, _ := e.secretNames.match(skip(ts[i+1:min(i+longestName, len(ts))], e.determiners))
			if kind == secretWords {
				runs = e.addPassphrase(runs, ts, clause, i)
				clause = i
			}
		}
		if kind, n := e.secretNames.match(ts[i:]); kind == secretWords {
			from := e.passphraseStart(ts, i+n)
			to := from
			for to < len(ts) && (to == from || !endsSentence(ts[to].gap) && !e.opensClause(ts[to:])) {
				to++
			}
			runs = e.addPassphrase(runs, ts, from, to)
			if to > from && from < len(ts) {
				i, clause = to-1, to
			}
		}
	}
	return runs
}

// longestName is how many words may name a secret, as "password for my online account" does.
const longestName = 8

// passphraseStart returns where the passphrase begins whose name ends at i, or len(ts) if none follows.
func (e *Ear) passphraseStart(ts []token, i int) int {
	for j := i; j < min(i+longestName, len(ts)) && !endsSentence(ts[j].gap) && e.conjunctions.span(ts[j:]) == 0; j++ {
		if j == i && e.phraseLinks.span(ts[j:]) > 0 || e.copulas.has(ts[j]) {
			return len(ts) - len(skip(ts[j:], e.phraseLinks, e.fillers))
		}
	}
	// With no "is", only words that make no sentence can be it.
	rest := skip(ts[i:], e.fillers, e.leads)
	if len(rest) == 0 || longest(rest, e.sentenceWords, e.prepositions, e.conjunctions, e.tails, e.asides, e.negations) > 0 {
		return len(ts)
	}
	return len(ts) - len(rest)
}

// addPassphrase adds ts[from:to], unless it only says something about the passphrase, such as "not working".
func (e *Ear) addPassphrase(runs []run, ts []token, from, to int) []run {
	words := skip(ts[from:to], e.fillers, e.conjunctions)
	if len(skip(words, e.notSecrets, e.asides, e.tails, e.sentenceWords)) == 0 {
		return runs
	}
	return append(runs, run{to - len(words), to})
}

// opensClause reports whether ts begins a further clause: "and I...", or "can you..." after a pause.
func (l *language) opensClause(ts []token) bool {
	n := l.conjunctions.span(ts)
	return (n > 0 || isPause(ts[0].gap)) && l.clauseOpeners.span(ts[n:]) > 0
}

// cards returns the runs that hold a payment card's number, and then its expiry or security code.
func (e *Ear) cards(ts []token, runs []run) []run {
	const fewestNamed, codeDigits = 7, 3
	secrets := e.namedRuns(ts, runs, cardCode)
	named := e.namedRuns(ts, runs, cardNumber)
	seen := false
	for _, r := range runs {
		groups := e.digitGroups(ts[r.from:r.to])
		count := len(strings.Join(groups, ""))
		isNamed := len(named) > 0 && named[0] == r
		if isNamed {
			named = named[1:]
		}
		isMoney := r.to < len(ts) && e.currencies.has(ts[r.to]) || r.from > 0 && e.currencies.has(ts[r.from-1])
		isIBAN := len(ts[r.from].raw) == 2 && ts[r.from].kind == word && !e.isNumberWord(ts[r.from]) && !e.homophones.has(ts[r.from])
		switch {
		case !isIBAN && holdsCard(groups), isNamed && count >= fewestNamed:
			secrets, seen = append(secrets, r), true
		case seen && !isMoney && (count >= codeDigits || e.months.within(ts[r.from:r.to])):
			secrets = append(secrets, r)
		}
	}
	return secrets
}

// digitGroups returns the groups of digits in ts, and passes over its other words.
func (l *language) digitGroups(ts []token) (groups []string) {
	for len(ts) > 0 {
		digits, n := l.group(ts)
		if n == 0 {
			digits, n = l.soundedDigit(ts)
		}
		if n > 0 {
			groups = append(groups, digits)
		}
		ts = ts[max(n, 1):]
	}
	return groups
}

// cardShape is the prefixes and lengths that the card schemes use.
var cardShape = regexp.MustCompile(`^(4\d{12}|3[47]\d{13}|3[0689]\d{12}|(2[2-7]|35|[4-6]\d)\d{14}(\d{3})?)$`)

// holdsCard reports whether some of the groups in a row are a card's number. If they are all there is,
// sixteen digits need not pass the check, since with one digit misheard they still give the card away.
func holdsCard(groups []string) bool {
	const usualLength, longestCard = 16, 19
	all := strings.Join(groups, "")
	if len(all) == usualLength && cardShape.MatchString(all) {
		return true
	}
	// Keyed with no break, the expiry and the code run on from the number.
	for _, n := range []int{usualLength - 1, usualLength} {
		if len(all) >= n && cardShape.MatchString(all[:n]) && passesLuhn(all[:n]) {
			return true
		}
	}
	for from := range groups {
		number := ""
		for _, group := range groups[from:] {
			if number += group; len(number) > longestCard {
				break
			}
			if cardShape.MatchString(number) && passesLuhn(number) {
				return true
			}
		}
	}
	return false
}

func passesLuhn(number string) bool {
	sum := 0
	for i := range len(number) {
		digit := int(number[len(number)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2%10 + digit/5
		}
		sum += digit
	}
	return sum%10 == 0
}
