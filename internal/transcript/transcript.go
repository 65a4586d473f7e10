// Package transcript reads and writes saved calls: plain text that a person can read,
// and that can be played again to see whether the agent still says the same.
//
//	dial: +15550100
//	agent: Am I speaking with Jordan, or with someone else?
//	caller: Yes, and I've lost my card.
//	model calls: disclosure_answer {"meaning":"yes"}
//	model calls: reissue_card {}
package transcript

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// Line is one line of a saved call. A comment or a blank line has no Kind, and is kept as it is.
type Line struct {
	Kind Kind
	Text string
}

// Kind is what stands before a line's colon.
type Kind string

// What the caller and the model do.
const (
	Dial       Kind = "dial" // a number, and then any context as name=value
	Caller     Kind = "caller"
	Interrupts Kind = "caller interrupts" // so the agent's last lines were not heard
	// InterruptsLast is words over the agent's last line. The lines before it were heard.
	InterruptsLast Kind = "caller interrupts the last line"
	TransferFails  Kind = "transfer fails"
	Keys           Kind = "keys"
	Silence        Kind = "silence"
	HangsUp        Kind = "caller hangs up"
	ModelCalls     Kind = "model calls" // a tool and its JSON; those in a row are one response
	ModelSays      Kind = "model says"
	// Preamble is words that come in the same response as the ModelCalls after it. The caller hears
	// them, but they do not end the model's turn.
	Preamble Kind = "model says first"
	Time     Kind = "time" // sets the clock, as in 2027-07-26 09:00, which is in UTC
)

// What comes of it.
const (
	Agent    Kind = "agent"
	Result   Kind = "result"
	Transfer Kind = "transfer"
	Ends     Kind = "agent hangs up"
	Holds    Kind = "model holds"    // when that changes
	Missing  Kind = "model is asked" // and the saved call has no answer from it
)

var (
	causes  = []Kind{Dial, Caller, Interrupts, InterruptsLast, TransferFails, Keys, Silence, HangsUp, Preamble, ModelCalls, ModelSays}
	effects = []Kind{Agent, Result, Transfer, Ends, Holds, Missing}
)

// TimeLayout is how a [Time] line is written.
const TimeLayout = "2006-01-02 15:04"

// String returns the line as it is saved, which is always one line.
func (l Line) String() string {
	switch text := strings.Join(strings.Fields(l.Text), " "); {
	case l.Kind == "":
		return l.Text
	case text == "":
		return string(l.Kind)
	default:
		return string(l.Kind) + ": " + text
	}
}

// Parse reads saved calls. Each starts with a dial line.
func Parse(text string) (lines []Line, err error) {
	if !utf8.ValidString(text) {
		return nil, errors.New("it is not saved as UTF-8")
	}
	dialled := false
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\ufeff"))
	for raw := range strings.Lines(text) {
		raw = strings.TrimSpace(raw)
		kind, rest, _ := strings.Cut(raw, ":")
		l := Line{Kind(strings.ToLower(strings.TrimSpace(kind))), strings.TrimSpace(rest)}
		dialled = dialled || l.Kind == Dial
		switch {
		case raw == "" || raw[0] == '#':
			l = Line{Text: raw}
		case l.Kind == Time:
			if _, err := time.Parse(TimeLayout, l.Text); err != nil {
				return nil, fmt.Errorf("line %d must give a time in UTC, such as \"time: 2027-07-26 09:00\"", len(lines)+1)
			}
		case !slices.Contains(causes, l.Kind) && !slices.Contains(effects, l.Kind):
			return nil, fmt.Errorf("line %d starts with %q, but must start with one of %q", len(lines)+1, kind, slices.Concat(causes, effects, []Kind{Time}))
		case !dialled:
			return nil, fmt.Errorf("line %d comes before any call; start with a line such as \"dial: +15550100\"", len(lines)+1)
		}
		lines = append(lines, l)
	}
	if !dialled {
		return nil, errors.New("it has no call; one starts with a line such as \"dial: +15550100\"")
	}
	return lines, nil
}

// Format writes lines as Parse reads them.
func Format(lines []Line) string {
	var b strings.Builder
	for _, l := range lines {
		b.WriteString(l.String() + "\n")
	}
	return b.String()
}
