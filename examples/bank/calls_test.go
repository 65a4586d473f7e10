package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"disclosegen/internal/testenv"
)

func TestTheREADMEShowsWhatIsPrinted(t *testing.T) {
	var printed strings.Builder
	if err := playCalls(t.Context(), &printed); err != nil {
		t.Fatal(err)
	}
	readme, err := os.ReadFile(filepath.Join(testenv.Root(t), "README.md"))
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(readme), "```text\n"+printed.String()+"```\n") {
		t.Errorf("README.md does not show this:\n%s", printed.String())
	}
}
