// Package headstart keeps the program's start-up out of the way of its quick commands.
//
// The telephone library unpacks its data while it is initialised, which takes about a third as long
// as vetting a small spec, and would do so again in the child that evaluates the spec. This package is
// initialised before that library, so the two processes get ready at the same time.
package headstart

import (
	"os"
	"slices"

	"disclosegen/internal/child"
)

func init() {
	if len(os.Args) > 1 && slices.Contains([]string{"vet", "generate", "check", "diff"}, os.Args[1]) {
		child.Prepare()
	}
}
