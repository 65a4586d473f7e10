package gate

import (
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"

	"disclosegen/guard/value"
)

// MinTokenLength is the least number of characters in a token. In hexadecimal it is 128 bits.
const MinTokenLength = 32

var errWeakToken = fmt.Errorf("each of the gate's tokens needs at least %d characters, and commas separate them; "+
	"make one with 'openssl rand -hex 32'", MinTokenLength)

// Tokens are the bearer tokens that a server accepts. There can be several, so that
// one can be replaced with no failed call.
type Tokens []value.Secret

// ParseTokens reads one token, or several separated by commas. It refuses a weak one.
func ParseTokens(list string) (Tokens, error) {
	var tokens Tokens
	for _, token := range strings.Split(list, ",") {
		token = strings.TrimSpace(token)
		if token == "" {
			continue // as in "$NEW,$OLD" once OLD is unset
		}
		if utf8.RuneCountInString(token) < MinTokenLength {
			return nil, errWeakToken
		}
		tokens = append(tokens, value.NewSecret(token))
	}
	if tokens == nil {
		return nil, errWeakToken
	}
	return tokens, nil
}

// Has reports whether a text is one of the tokens.
func (tokens Tokens) Has(text string) bool {
	for _, token := range tokens {
		if value.SameBytes(text, token.Reveal()) {
			return true
		}
	}
	return false
}

// Admit reports whether a request carries one of the tokens.
func (tokens Tokens) Admit(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && tokens.Has(token)
}
