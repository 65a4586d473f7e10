package spec

import "disclosegen/spec/internal/finding"

type (
	// Pos is a place in a file: its File, Line and Column.
	Pos = finding.Pos
	// Severity says whether a finding fails a command.
	Severity = finding.Severity
	// Finding is one thing that a command has to report.
	Finding = finding.Finding
	// Findings is what one run found.
	Findings = finding.Findings
	// Rule describes one kind of finding, for explain and the reference pages.
	Rule = finding.Rule
)

// Only an Error fails a command.
const (
	Error   = finding.Error
	Warning = finding.Warning
	Notice  = finding.Notice
)
