package spec

import "strings"

// Text is something that is said word for word. The zero Text is not said.
type Text struct {
	Pos      Pos  // of the nearest thing that the user wrote, if Default
	Default  bool // the user did not write it
	Segments []Segment
}

// Segment is literal words or one placeholder. {service} is already literal.
type Segment struct {
	Literal string

	Placeholder string // what stands between the braces; at most one of the rest is set
	Field       *Field
	Input       *Input
	Return      *Return
	Reference   bool
}

// String returns the text with its placeholders in braces.
func (t Text) String() string {
	var b strings.Builder
	for _, s := range t.Segments {
		if s.Placeholder == "" {
			b.WriteString(s.Literal)
		} else {
			b.WriteString("{" + s.Placeholder + "}")
		}
	}
	return b.String()
}

// IsZero reports whether there is nothing to say.
func (t Text) IsZero() bool { return len(t.Segments) == 0 }

// Line names a line of the script.
type Line string

// The lines that the gate says.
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

// ActionLines are the lines that an action may write for itself.
var ActionLines = []Line{
	LineReadBack, LineOK, LineDuplicate, LinePending, LineStepUpRequired, LineCoolingOff, LineRefused,
}

// Lines are all the lines of the script, in the order of a call.
var Lines = append([]Line{
	LineGreet, LineConfirm, LineRepeat, LineThanks, LineClosed,
	LineIdentify, LineRetry, LineLockedOut, LineUnavailable,
}, ActionLines...)

// Words are the small words around the script: how values are spoken, and what
// is said between requests. Some languages have them built in.
type Words struct {
	Yes, No     string   // a bool
	And         string   // before the last item of a list
	None        string   // an empty list, or an optional input that was left out
	DecimalMark string   // the point in 2,150.00
	GroupMark   string   // the comma in 2,150.00
	Date        string   // such as "{day} {month} {year}"
	Months      []string // twelve
	OnFile      string   // the default of Record.OnFile
	Reference   string   // follows the script's ok and duplicate: "The reference is {reference}."

	AnythingElse string // after a request
	Cancelled    string // the caller declined the read-back, or gave up on a request
	StillThere   string // after silence
	CannotHelp   string // the agent has no skill for the request
	Resume       string // after a digression
	Goodbye      string
}
