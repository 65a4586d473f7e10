package value

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"unicode"
)

const redactedText = "[redacted]"

// Redacted keeps the struct that embeds it out of fmt, slog and JSON output.
type Redacted struct{}

// Format implements [fmt.Formatter].
func (Redacted) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, redactedText) }

// LogValue implements [slog.LogValuer].
func (Redacted) LogValue() slog.Value { return slog.StringValue(redactedText) }

// MarshalJSON implements [encoding/json.Marshaler].
func (Redacted) MarshalJSON() ([]byte, error) { return []byte(`"` + redactedText + `"`), nil }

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

// Matches compares the answer with want in constant time. It ignores case, white
// space and punctuation, which are the transcriber's. Nothing matches an empty want.
func (s Secret) Matches(want string) bool {
	want = asHeard(want)
	return !Blank(want) && SameBytes(asHeard(s.Reveal()), want)
}

func asHeard(text string) string {
	return Fold(strings.Join(strings.FieldsFunc(text, unicode.IsPunct), ""))
}

// SameBytes compares two texts in constant time.
func SameBytes(a, b string) bool {
	hashA, hashB := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(hashA[:], hashB[:]) == 1
}
