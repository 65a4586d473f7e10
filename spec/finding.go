package spec

import (
	"cmp"
	"fmt"
	"slices"
)

// Pos is a place in a file, named as the user named it. Line and Column start
// at 1, and are 0 if the place is the whole file.
type Pos struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

func (p Pos) String() string {
	return fmt.Sprintf("%s:%d:%d", p.File, max(p.Line, 1), max(p.Column, 1))
}

// Severity says whether a finding fails a command.
type Severity string

// Only an Error fails a command.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Notice  Severity = "notice"
)

// Finding is one thing that a command has to report.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Pos
	Message string `json:"message"`
	Detail  string `json:"-"` // lines that show it, such as a diff
}

func (f Finding) String() string {
	return fmt.Sprintf("%s: %s: %s [%s]", f.Pos, f.Severity, f.Message, f.Rule)
}

// Findings is what one run found.
type Findings []Finding

// Failed reports whether any finding is an error.
func (fs Findings) Failed() bool {
	return slices.ContainsFunc(fs, func(f Finding) bool { return f.Severity == Error })
}

// Sorted orders the findings by position, in place, and drops repeats.
func (fs Findings) Sorted() Findings {
	slices.SortFunc(fs, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(a.File, b.File),
			cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Column, b.Column),
			cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.Message, b.Message),
		)
	})
	return slices.Compact(fs)
}

// Rule describes one kind of finding, for explain and the reference pages.
type Rule struct {
	ID       string
	Severity Severity
	Summary  string // one sentence: when it is reported
	Why      string // why it matters
	Fix      string // what to write instead
}

// At returns a finding of this rule.
func (r Rule) At(pos Pos, format string, args ...any) Finding {
	return Finding{Rule: r.ID, Severity: r.Severity, Pos: pos, Message: fmt.Sprintf(format, args...)}
}
