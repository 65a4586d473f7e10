package hear

import (
	"regexp"
	"slices"
	"strings"
)

// MaskCards masks a payment card's number, expiry and security code, and nothing else.
func (e *Ear) MaskCards(text string) (masked string, found bool) {
	ts := e.tokens(text)
	return hide(text, ts, e.cards(ts, e.secretRuns(ts)))
}

// cards returns the runs that hold a security code or a card's number. Beside a number, any other digits
// that are not money may be its expiry or its code.
func (e *Ear) cards(ts []token, runs []run) []run {
	const fewestNamed, fewestInCode = 7, 3
	codes := e.namedRuns(ts, runs, cardCode)
	hasNumber := slices.ContainsFunc(e.namedRuns(ts, runs, cardNumber), func(r run) bool {
		return len(strings.Join(e.digitGroups(ts[r.from:r.to]), "")) >= fewestNamed
	})
	var (
		details []run
		all     strings.Builder
	)
	for _, r := range runs {
		words := ts[r.from:r.to]
		groups := e.digitGroups(words)
		digits := strings.Join(groups, "")
		isMoney := r.to < len(ts) && e.currencies.has(ts[r.to]) || r.from > 0 && e.currencies.has(ts[r.from-1])
		isNumber := !e.opensIBAN(words) && holdsCard(groups)
		if isNumber || !isMoney && (len(digits) >= fewestInCode || e.months.within(words)) {
			details = append(details, r)
			all.WriteString(digits)
		}
		hasNumber = hasNumber || isNumber
	}
	// Other words may break the number up: "4111 1111, then 1111 1111".
	if hasNumber || isCardNumber(all.String()) {
		return append(codes, details...)
	}
	return codes
}

// opensIBAN reports whether a run opens with two letters, as a bank account's number does. Some of its digits may pass for a card's.
func (l *language) opensIBAN(ts []token) bool {
	if len(ts) < 2 || ts[0].kind != word {
		return false
	}
	return len(ts[0].raw) == 2 && (ts[0].glued || ts[0].isCapitals()) && !l.asides.has(ts[0]) || ts[0].isLetter() && ts[1].isLetter()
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
		if len(all) >= n && isCardNumber(all[:n]) {
			return true
		}
	}
	for from := range groups {
		number := ""
		for _, group := range groups[from:] {
			if number += group; len(number) > longestCard {
				break
			}
			if isCardNumber(number) {
				return true
			}
		}
	}
	return false
}

func isCardNumber(digits string) bool {
	const shortestCard = 13
	return len(digits) >= shortestCard && passesLuhn(digits) && cardShape.MatchString(digits)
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
