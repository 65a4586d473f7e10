package main

import (
	"testing"

	"disclosegen/internal/testenv"
)

func TestLintScripts(t *testing.T) {
	testenv.Python(t)
	runScripts(t, "testdata/lint")
}
