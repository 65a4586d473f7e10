package audit

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"disclosegen/internal/report"
)

// Text returns the section as a table for a terminal.
func (s Section) Text() string {
	var b strings.Builder
	fmt.Fprintln(&b, s.Title)
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	write := func(cells []string) {
		for _, cell := range cells {
			fmt.Fprint(table, "\t", report.OneLine(strings.ReplaceAll(cell, "\t", " ")))
		}
		fmt.Fprintln(table)
	}
	if len(s.Rows) > 0 {
		write(s.Head)
	}
	for _, row := range s.Rows {
		write(row.Cells)
	}
	table.Flush()
	return b.String()
}

// Text returns the story for a terminal, with the time beside each event.
func (s Story) Text() string {
	var b strings.Builder
	fmt.Fprintln(&b, report.OneLine(s.Title()))
	for _, m := range s.Moments {
		fmt.Fprintf(&b, "  %s  %s\n", m.At.UTC().Format(time.TimeOnly), report.OneLine(m.Text))
	}
	fmt.Fprintf(&b, "  %s\n", report.OneLine(s.Verdict))
	return b.String()
}
