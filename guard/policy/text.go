package policy

import (
	"slices"
	"strings"
)

// Text is something that is said word for word, with {placeholders} for values.
// {service} has been filled in already. The empty Text is not said.
type Text string

// Placeholders returns what stands between each pair of braces.
func (t Text) Placeholders() []string {
	names := strings.Split(string(t), "{")[1:]
	for i, name := range names {
		names[i], _, _ = strings.Cut(name, "}")
	}
	return names
}

// Fixed returns the words that the spec wrote, less the placeholders.
func (t Text) Fixed() string {
	var pairs []string
	for _, name := range t.Placeholders() {
		pairs = append(pairs, name, "")
	}
	return t.With(pairs...)
}

// Sentences splits after each ".", "?" or "!" that a space follows.
func (t Text) Sentences() []Text {
	var all []Text
	start := 0
	for i := 1; i < len(t); i++ {
		if (t[i] == ' ' || t[i] == '\n') && strings.IndexByte(".?!", t[i-1]) >= 0 {
			all, start = append(all, t[start:i]), i
		}
	}
	return append(all, t[start:])
}

// Without returns the text less each clause that speaks only of things that are absent:
// "Send {amount}, on {day}." becomes "Send {amount}.". If one is in the opening clause,
// or shares its clause with something that is there, it cannot be done.
func (t Text) Without(absent func(placeholder string) bool) (rest Text, ok bool) {
	if !slices.ContainsFunc(t.Placeholders(), absent) {
		return t, true
	}
	for i, sentence := range t.Sentences() {
		body := strings.TrimRight(string(sentence), ".?!")
		var kept []string
		for j, clause := range strings.Split(body, ",") {
			names := Text(clause).Placeholders()
			switch present := len(slices.DeleteFunc(slices.Clone(names), absent)); {
			case present == len(names):
				kept = append(kept, clause)
			case present > 0, j == 0 && (i == 0 || clause != body || strings.HasSuffix(string(sentence), "?")):
				return "", false
			}
		}
		if kept != nil {
			rest += Text(strings.Join(kept, ",")) + sentence[len(body):]
		}
	}
	return rest, true
}

// With fills in placeholders from pairs of name and value. A value is not scanned again.
func (t Text) With(pairs ...string) string {
	if len(pairs) == 0 {
		return string(t)
	}
	pieces := strings.Split(string(t), "{"+pairs[0]+"}")
	for i, piece := range pieces {
		pieces[i] = Text(piece).With(pairs[2:]...)
	}
	return strings.Join(pieces, pairs[1])
}

// Script holds texts by the line that they are for.
type Script map[Line]Text

// Line names a line of the script.
type Line string

// The lines.
const (
	LineGreet          Line = "greet"
	LineConfirm        Line = "confirm"
	LineRepeat         Line = "repeat"
	LineThanks         Line = "thanks"
	LineClosed         Line = "closed"
	LineIdentify       Line = "identify"
	LineRetry          Line = "retry"
	LineLockedOut      Line = "locked_out"
	LineUnavailable    Line = "unavailable"
	LineReadBack       Line = "read_back"
	LineOK             Line = "ok"
	LineDuplicate      Line = "duplicate"
	LinePending        Line = "pending"
	LineStepUpRequired Line = "step_up_required"
	LineCoolingOff     Line = "cooling_off"
	LineRefused        Line = "refused"
	LineNoted          Line = "noted" // a protective action, whatever came of it
)

// ActionLines are the lines that an action may word itself.
var ActionLines = []Line{
	LineReadBack, LineOK, LineDuplicate, LinePending, LineStepUpRequired, LineCoolingOff, LineRefused, LineNoted,
}

// Lines are all the lines of the script, in the order of a call.
var Lines = append([]Line{
	LineGreet, LineConfirm, LineRepeat, LineThanks, LineClosed,
	LineIdentify, LineRetry, LineLockedOut, LineUnavailable,
}, ActionLines...)
