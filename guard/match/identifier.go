package match

import (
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
