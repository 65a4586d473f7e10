package match

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Digits returns, in ASCII, the digits of a text that has at least one, in any
// script, and nothing else but white space and punctuation.
func Digits(text string) (digits string, ok bool) {
	folded := fold(text)
	if strings.ContainsFunc(folded, func(r rune) bool { return !isDigit(r) && !isSeparator(r) }) {
		return "", false
	}
	digits = digitsIn(folded)
	return digits, digits != ""
}

// Plain returns an identifier as a backend should get it: composed, in ASCII
// where it was full-width, with single spaces, and without invisible characters,
// a closing full stop or surrounding quotes. The rest is as it was said.
func Plain(text string) string {
	const quotes = `"'‘’‚“”„«»‹›「」`
	text = strings.Join(strings.Fields(compose(decompose(text))), " ")
	for {
		text = strings.TrimLeft(strings.TrimRight(text, ".。 "), " ")
		first, start := utf8.DecodeRuneInString(text)
		last, end := utf8.DecodeLastRuneInString(text[start:])
		if !strings.ContainsRune(quotes, first) || !strings.ContainsRune(quotes, last) {
			return text
		}
		text = text[start : len(text)-end]
	}
}

// withheld holds what Twilio passes on in place of a number: ANONYMOUS, BLOCKED,
// RESTRICTED (also as a North American number), UNAVAILABLE and UNKNOWN as spelt
// on a keypad, and 464 for none.
var withheld = []string{"266696687", "2562533", "7378742833", "17378742833", "86282452253", "8656696", "464"}

const (
	minInternationalDigits = 8  // without a plus, fewer are an extension or a local number
	maxInternationalDigits = 15 // ITU-T E.164
)

// Number returns a calling number, or the tel or SIP address that holds one, as
// a plus and digits. An extension, or a national number that starts with 0, is
// only digits. A number that is withheld, or is no number, gives "".
func Number(raw string) string {
	text := fold(raw)
	text = text[strings.LastIndexByte(text, '<')+1:] // after a display name
	if scheme, rest, ok := strings.Cut(text, ":"); ok {
		// A SIP address with no user is a host, and 192.0.2.10 is not a number.
		scheme = strings.TrimSpace(scheme)
		sipUser := (scheme == "sip" || scheme == "sips") && strings.ContainsAny(rest, "@+")
		if scheme != "tel" && !sipUser {
			return ""
		}
		text = rest
	}
	if end := strings.IndexAny(text, "@;:>"); end >= 0 {
		text = text[:end]
	}
	text, plus := strings.CutPrefix(strings.TrimLeft(strings.Replace(text, "%2b", "+", 1), " \t("), "+")
	if plus || strings.HasPrefix(text, "00") {
		text = strings.Replace(text, "(0)", "", 1) // +44 (0)20 ...
	}
	digits, _ := Digits(text)
	if rest, ok := strings.CutPrefix(digits, "00"); ok && len(rest) >= minInternationalDigits && rest[0] != '0' {
		digits = rest
	}
	switch significant := strings.TrimLeft(digits, "0"); {
	case significant == "", len(digits) > maxInternationalDigits, slices.Contains(withheld, significant):
		return ""
	case digits[0] == '0', !plus && len(digits) < minInternationalDigits:
		return digits
	}
	return "+" + digits
}
