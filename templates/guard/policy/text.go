package policy

import "strings"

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

// With fills in placeholders from pairs of name and value. A value is not scanned again.
func (t Text) With(pairs ...string) string {
	braced := make([]string, len(pairs))
	for i := 0; i < len(pairs); i += 2 {
		braced[i], braced[i+1] = "{"+pairs[i]+"}", pairs[i+1]
	}
	return strings.NewReplacer(braced...).Replace(string(t))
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
)

// ActionLines are the lines that an action may word itself.
var ActionLines = []Line{
	LineReadBack, LineOK, LineDuplicate, LinePending, LineStepUpRequired, LineCoolingOff, LineRefused,
}

// Lines are all the lines of the script, in the order of a call.
var Lines = append([]Line{
	LineGreet, LineConfirm, LineRepeat, LineThanks, LineClosed,
	LineIdentify, LineRetry, LineLockedOut, LineUnavailable,
}, ActionLines...)
