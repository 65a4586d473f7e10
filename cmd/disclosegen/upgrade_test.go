package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"disclosegen/gen"
	"disclosegen/internal/test/testenv"
)

// A user of the first release runs this one over their project. See testdata/release1.
func TestUpgradeFromTheFirstRelease(t *testing.T) {
	t.Parallel()
	project := t.TempDir()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(os.CopyFS(project, os.DirFS("testdata/release1")))
	check(os.CopyFS(filepath.Join(project, "examples", "bank"), os.DirFS("testdata/release1/added")))
	for _, name := range []string{"go.mod", "go.sum"} { // for the database drivers
		check(os.WriteFile(filepath.Join(project, name), []byte(readFile(t, testenv.Root(t), name)), 0o644))
	}
	check(os.CopyFS(filepath.Join(project, "guard"), os.DirFS(filepath.Join(testenv.Root(t), "guard"))))
	pkg, stale := filepath.Join(project, "generated", "bank"), "// "+gen.Notice+"\n\npackage bank\n"
	flatFiles := strings.Fields(readFile(t, project, "flat_files.txt"))
	check(os.MkdirAll(pkg, 0o755))
	for _, name := range flatFiles {
		check(os.WriteFile(filepath.Join(pkg, name), []byte(stale), 0o644))
	}

	command(t, project, "disclosegen", "generate", "examples/bank.cue")
	for _, name := range flatFiles {
		if content, _ := os.ReadFile(filepath.Join(pkg, name)); string(content) == stale {
			t.Errorf("%s was left behind", name)
		}
	}
	if out := command(t, project, "go", "test", "-v", "-run=TestTheReleasesDatabase", "./examples/bank"); !strings.Contains(out, "--- PASS") {
		t.Errorf("the database was not served:\n%s", out)
	}
}
