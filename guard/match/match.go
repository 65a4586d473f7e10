// Package match says when two texts are the same, or nearly the same, however
// they were typed or transcribed. Records, secrets, identifiers and the ledger
// all go by it.
package match

import (
	"regexp"
	"strings"
)

// Key returns one text for all the texts that are the same. It ignores case,
// white space, invisible characters, punctuation and Unicode form. Accents and
// symbols count, but a text with no letter or digit has the key "".
//
// Separators count in two places:
//
//   - Between digits, in a text that has a word: "Flat 1 12" is not "Flat 11 2".
//     A word is three letters with no digit among them. An IBAN has none. A
//     number of ten digits or more, or of four or more spelt out, has no gaps.
//   - Inside an e-mail address, where j.smith and js.mith may be two mailboxes.
//
// Keys are stored as hashes, so the result must never change. It goes by
// Unicode 15.0, whatever version the Go that builds it has.
func Key(text string) string {
	folded := fold(text)
	if address, ok := email(folded); ok {
		return address
	}
	bare := strings.Map(func(r rune) rune { return keepIf(r, !isSeparator(r)) }, folded)
	switch {
	case !strings.ContainsFunc(bare, isAlphanumeric):
		return ""
	case len(bare) == len(folded) || !hasWord(bare) || isIBAN(bare):
		return bare
	}
	var key strings.Builder
	key.Grow(len(folded))
	var groups []string // of the number being read
	for token := range strings.FieldsFuncSeq(folded, isSeparator) {
		for token != "" {
			rest := strings.TrimLeftFunc(token, isDigit)
			if rest != token {
				groups = append(groups, token[:len(token)-len(rest)])
			}
			if token = strings.TrimLeftFunc(rest, notDigit); rest != "" {
				key.WriteString(joinGroups(groups))
				key.WriteString(rest[:len(rest)-len(token)])
				groups = groups[:0]
			}
		}
	}
	key.WriteString(joinGroups(groups))
	return key.String()
}

// Same reports whether a and b have the same [Key].
func Same(a, b string) bool { return Key(a) == Key(b) }

const (
	wordLetters      = 3
	speltOutDigits   = 4  // "Flat 1/2, 3 Mill Lane" has three
	longNumberDigits = 10 // a phone, card or account number, which people group as they like
	firstIdeograph   = 0x2E80
)

func joinGroups(groups []string) string {
	digits := strings.Join(groups, "")
	if len(digits) >= longNumberDigits || len(digits) >= speltOutDigits && len(digits) == len(groups) {
		return digits
	}
	return strings.Join(groups, " ")
}

func hasWord(bare string) bool {
	letters := 0
	for _, r := range bare {
		if isDigit(r) {
			letters = 0
		} else if isLetter(r) {
			if letters++; letters == wordLetters || r >= firstIdeograph {
				return true
			}
		}
	}
	return false
}

var (
	ibanShape  = regexp.MustCompile(`^[a-z]{2}\d\d[a-z\d]{11,30}$`)
	emailShape = regexp.MustCompile(`^[^@]+@[^@]+\.[^@.\d]{2,}$`)
)

// isIBAN goes by shape and not by check digits, so a misheard IBAN is one text too.
func isIBAN(bare string) bool {
	return count(bare, isDigit) >= longNumberDigits && ibanShape.MatchString(bare)
}

// email returns the address that a text holds, with the punctuation that a mailbox can have.
func email(folded string) (string, bool) {
	if !strings.Contains(folded, "@") {
		return "", false
	}
	address := strings.Map(func(r rune) rune { return keepIf(r, r > ' ' && !strings.ContainsRune(`"(),:;<>[\]`, r)) }, folded)
	address = strings.TrimLeft(strings.TrimRightFunc(address, isSeparator), ".'`")
	return address, emailShape.MatchString(address) && strings.ContainsFunc(address, isAlphanumeric)
}

func digitsIn(folded string) string {
	return strings.Map(func(r rune) rune { return keepIf(r, isDigit(r)) }, folded)
}

func lettersIn(folded string) string {
	return strings.Map(func(r rune) rune { return keepIf(r, isLetter(r)) }, folded)
}

func count(text string, counts func(rune) bool) (n int) {
	for _, r := range text {
		if counts(r) {
			n++
		}
	}
	return n
}

// keepIf is for [strings.Map].
func keepIf(r rune, keep bool) rune {
	if keep {
		return r
	}
	return -1
}

func notDigit(r rune) bool { return !isDigit(r) }

func isAlphanumeric(r rune) bool { return isLetter(r) || isDigit(r) }
