package main

import (
	"testing"

	"disclosegen/internal/test/testenv"
)

func TestLintScripts(t *testing.T) {
	testenv.Python(t)
	runScripts(t, "testdata/lint")
}
