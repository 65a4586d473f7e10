package main

import (
	"io"

	"disclosegen/internal/report"
	"disclosegen/spec"
)

// conclude prints findings, and fails the command if any is an error.
func conclude(w io.Writer, format report.Format, findings spec.Findings) error {
	if err := report.Print(w, format, findings); err != nil || !findings.Failed() {
		return err
	}
	return errFindings
}
