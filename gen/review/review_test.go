package review

import (
	"path/filepath"
	"testing"

	"disclosegen/internal/testenv"
	"disclosegen/spec"
	"disclosegen/spec/spectest"
)

var examples = []string{"bank", "bank_de", "carrier", "clinic"}

func generate(t testing.TB, s *spec.Spec) (markdown, page string) {
	t.Helper()
	files, err := Generate(s)
	if err != nil || len(files) != 2 || files[0].Path != "review.md" || files[1].Path != "review.html" {
		t.Fatalf("Generate gave %d files and %v", len(files), err)
	}
	return string(files[0].Content), string(files[1].Content)
}

func TestExamples(t *testing.T) {
	for _, name := range examples {
		t.Run(name, func(t *testing.T) {
			markdown, _ := generate(t, spectest.Example(t, name))
			testenv.Golden(t, filepath.Join("testdata", name+".md"), markdown)
		})
	}
}
