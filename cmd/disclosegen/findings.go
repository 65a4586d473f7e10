package main

import (
	"io"

	"disclosegen/internal/report"
	"disclosegen/spec"
)

// conclude prints findings, and fails the command if any is an error.
func conclude(w io.Writer, format report.Format, findings spec.Findings) error {
	return concludeWithDetail(w, format, report.Items(findings))
}

func concludeWithDetail(w io.Writer, format report.Format, items []report.Item) error {
	if err := report.Print(w, format, items); err != nil {
		return err
	}
	for _, item := range items {
		if item.Severity == spec.Error {
			return errFindings
		}
	}
	return nil
}
