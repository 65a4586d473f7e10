package hear

import (
	"regexp"
	"slices"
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
		isBirthDate := slices.Contains(kinds, birthDate) && e.hasBirthDate(ts, r)
		if isBirthDate || socialSecurity.MatchString(text[ts[r.from].start:ts[r.to-1].end]) {
			secrets = append(secrets, r)
		}
	}
	return hide(text, ts, secrets)
}

var socialSecurity = regexp.MustCompile(`(^|[^\d-])\d{3}-\d\d-\d{4}($|[^\d-])`)

// hasBirthDate reports whether a run has a whole date, so long ago that it is most likely a birth date.
func (e *Ear) hasBirthDate(ts []token, r run) bool {
	const mostBeforeYear, lastYear, firstShortYear = 6, 2009, 40
	for i := r.from; i < r.to; i++ {
		year, n := e.year(ts[i:r.to])
		rest := ts[i+n:]
		// Two digits are a year only at the end of a clause, and not in "June 4, 50 dollars".
		endsClause := len(rest) == 0 || isPause(rest[0].gap) || e.conjunctions.span(rest) > 0
		if year >= firstShortYear && year < 100 && endsClause && !isPause(ts[i].gap) {
			year += 1900
		}
		if year < 1900 || year > lastYear {
			continue
		}
		for from := max(i-mostBeforeYear, r.from); from < i-1; from++ {
			date := ts[from : i+n]
			// Three bare numbers with spaces between them may be anything.
			_, ordinal := e.ordinal(date)
			if (ordinal > 0 || isTight(ts[i].gap) || e.months.within(date)) && len(e.inAnyOrder(date)) > 0 {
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
			if slices.ContainsFunc(ts[r.from:r.to], e.mayBeCode) && (linked || isNamed && e.copulas.span(after) > 0) {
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

func (l *language) mayBeCode(t token) bool {
	return l.isNumberWord(t) || foreignNumbers().has(t) || l.alphabet.has(t)
}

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
			// "What is my password?" and "the problem is my password" hold none.
			if kind == secretWords && i > clause && !e.notSecrets.has(ts[i-1]) && !e.sentenceWords.has(ts[i-1]) {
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
			return j + max(e.phraseLinks.span(ts[j:]), 1)
		}
	}
	// With no "is", only words that make no sentence can be it.
	rest := skip(ts[i:], e.fillers, e.leads)
	if len(rest) == 0 || longest(rest, e.sentenceWords, e.notSecrets, e.prepositions, e.conjunctions, e.tails, e.asides, e.negations) > 0 {
		return len(ts)
	}
	return len(ts) - len(rest)
}

// addPassphrase adds ts[from:to], unless it only says something about the passphrase, such as "not working".
func (e *Ear) addPassphrase(runs []run, ts []token, from, to int) []run {
	words := skip(ts[from:to], e.fillers, e.conjunctions)
	other := skip(words, e.notSecrets, e.asides, e.tails, e.sentenceWords, e.prepositions, e.determiners, e.conjunctions)
	if len(words) == 0 || e.notSecrets.within(words) && len(other) == 0 {
		return runs
	}
	return append(runs, run{to - len(words), to})
}

// opensClause reports whether ts begins a further clause: "and I...", or "can you..." after a pause.
func (l *language) opensClause(ts []token) bool {
	n := l.conjunctions.span(ts)
	return (n > 0 || isPause(ts[0].gap)) && l.clauseOpeners.span(ts[n:]) > 0
}
