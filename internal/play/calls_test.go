package play_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"disclosegen/internal/play"
	"disclosegen/internal/sample"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/internal/transcript"
)

// TestSavedCalls plays NAME/calls on NAME.cue and NAME/sample.yml, for each example and each spec in testdata.
func TestSavedCalls(t *testing.T) {
	for _, spec := range append(glob(t, testenv.Root(t), "examples", "*.cue"), glob(t, "testdata", "*.cue")...) {
		dir := strings.TrimSuffix(spec, ".cue")
		t.Run(filepath.Base(dir), func(t *testing.T) {
			p := spectest.Parse(t, read(t, spec)).Policy
			customers, err := sample.Parse(p, "sample.yml", []byte(read(t, filepath.Join(dir, "sample.yml"))))
			if err != nil {
				t.Fatal(err)
			}
			for _, file := range glob(t, dir, "calls", "*.txt") {
				t.Run(filepath.Base(file), func(t *testing.T) {
					saved, err := transcript.Parse(read(t, file))
					if err != nil {
						t.Fatal(err)
					}
					played, err := play.Setup{Policy: p, Backend: customers.Backend, Failures: t.Output()}.Replay(t.Context(), saved)
					if err != nil {
						t.Fatalf("%v after\n%s", err, transcript.Format(played))
					}
					testenv.Golden(t, file, transcript.Format(played))
				})
			}
		})
	}
}

func glob(t *testing.T, pattern ...string) []string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(pattern...))
	if len(files) == 0 {
		t.Fatalf("there is no %s", filepath.Join(pattern...))
	}
	return files
}

func read(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
