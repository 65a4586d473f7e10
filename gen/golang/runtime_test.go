package golang_test

import (
	"path/filepath"
	"strings"
	"testing"

	"disclosegen/gen/golang"
	"disclosegen/guard"
	"disclosegen/internal/test/spectest"
)

// Another version's package may use many names that the runtime lacks, and the compiler lists only ten.
func TestAPackageForAnotherRuntimeSaysToGenerateAgain(t *testing.T) {
	t.Parallel()
	m := newUserModule(t)
	otherVersion := strings.NewReplacer("Undefined"+guard.Version, "Undefined00000000", "guard.", "guard.Old")
	stamped := 0
	for _, file := range filesOf(t, spectest.Example(t, "bank"), golang.Library) {
		stamped += strings.Count(string(file.Content), guard.Version)
		m.write(filepath.Join("bank", file.Path), otherVersion.Replace(string(file.Content)))
	}
	if stamped != 1 {
		t.Errorf("the version is in the package %d times, want once", stamped)
	}
	out, err := m.goCommand("build", "./bank")
	if err == nil || !strings.Contains(out, "RunGenerateAgainIfUndefined00000000") {
		t.Errorf("the compiler said:\n%s", out)
	}
}

// Each file of a copy gains a header, so this shows that the runtime can still read its data files.
func TestACopyOfTheRuntimeComparesAnswers(t *testing.T) {
	t.Parallel()
	m := newUserModule(t)
	for _, file := range filesOf(t, fixture(t, "compared"), golang.CopyIn("user/compared")) {
		m.write(filepath.Join("compared", file.Path), string(file.Content))
	}
	if out, err := m.goCommand("test", "-vet=off", "./compared"); err != nil {
		t.Errorf("go test: %s", out)
	}
}
