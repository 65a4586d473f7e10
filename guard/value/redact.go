package value

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"disclosegen/guard/match"
)

const redactedText = "[redacted]"

// Redacted keeps the struct that embeds it out of fmt, slog and JSON output.
type Redacted struct{}

// Format implements [fmt.Formatter].
func (Redacted) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, redactedText) }

// LogValue implements [slog.LogValuer].
func (Redacted) LogValue() slog.Value { return slog.StringValue(redactedText) }

var errRedacted = errors.New("this type is redacted, so that no log can hold it; copy its fields to a type of your own")

// MarshalJSON fails, since a backend that sent a placeholder on would act on it.
func (Redacted) MarshalJSON() ([]byte, error) { return nil, errRedacted }

// Secret is a caller's answer to a factor. It prints redacted.
type Secret struct {
	Redacted
	reveal func() string // fmt cannot see into a func, even in another struct's private field
}

// NewSecret wraps a text.
func NewSecret(text string) Secret { return Secret{reveal: func() string { return text }} }

// Reveal returns the answer as the caller gave it.
func (s Secret) Reveal() string {
	if s.reveal == nil {
		return ""
	}
	return s.reveal()
}

// Matches compares the answer with want, as [match.Secret] does.
func (s Secret) Matches(want string) bool { return match.Secret(s.Reveal(), want) }

// SameBytes compares two texts in constant time.
func SameBytes(a, b string) bool {
	hashA, hashB := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(hashA[:], hashB[:]) == 1
}
