package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"disclosegen/gen"
	"disclosegen/internal/test/testenv"
)

// edit is a change that a user makes by hand to the files that a pattern matches, under examples/.
type edit struct{ files, old, new string }

// releases holds, for each release in testdata, the changelog's steps that its bank needs.
var releases = map[string][]edit{
	"release1": {
		{"bank/process_test.go", `"a-token-for-tests"`, `"a-token-for-tests-that-is-long-enough"`},
	},
	"release2": {},
}

// A user who has the tool line runs this release over their project, builds their program, and serves their database.
func TestUpgradeFromEachRelease(t *testing.T) {
	t.Parallel()
	for release, steps := range releases {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			project := testenv.UserModule(t, "town")
			restore(t, project, release)
			for _, step := range steps {
				step.apply(t, project)
			}
			command(t, project, "disclosegen", "generate", "examples/bank.cue")
			checkNothingIsStale(t, project)
			out, err := testenv.Go(project, "test", "-v", "-vet=off", "-run=TestTheReleasesDatabase", "./examples/bank").CombinedOutput()
			if err != nil || !strings.Contains(string(out), "--- PASS") {
				t.Errorf("the database was not served:\n%s", out)
			}
		})
	}
}

func TestAnUpgradeReplacesTheWholeOfAnOldCopy(t *testing.T) {
	t.Parallel()
	for release, steps := range releases {
		project := newModule(t)
		restore(t, project, release)
		for _, step := range steps {
			step.apply(t, project)
		}
		out := command(t, project, "disclosegen", "generate", "examples/bank.cue")
		checkNothingIsStale(t, project)
		if !strings.Contains(out, "The runtime was copied") || !strings.Contains(out, "\n  go mod tidy\n") {
			t.Errorf("over %s, generate said:\n%s", release, out)
		}
	}
}

const staleText = "// " + gen.Notice + "\n\npackage stale\n"

// restore lays out a release's project in the module "town", with a stand-in for each file that it generated.
func restore(t *testing.T, project, release string) {
	t.Helper()
	bank := filepath.Join(project, "examples", "bank")
	check(t, os.CopyFS(project, os.DirFS(filepath.Join("testdata", release))))
	check(t, os.CopyFS(bank, os.DirFS(filepath.Join("testdata", release, "added"))))
	check(t, os.CopyFS(bank, os.DirFS(filepath.Join("testdata", "upgrade"))))
	edit{"bank/*.go", `"disclosegen/generated/bank"`, `"town/generated/bank"`}.apply(t, project)
	for name := range strings.FieldsSeq(readFile(t, project, "generated_files.txt")) {
		name = filepath.Join(project, "generated", "bank", name)
		check(t, os.MkdirAll(filepath.Dir(name), 0o755))
		check(t, os.WriteFile(name, []byte(staleText), 0o644))
	}
}

func (e edit) apply(t *testing.T, project string) {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(project, "examples", e.files))
	check(t, err)
	found := false
	for _, name := range names {
		text := readFile(t, "", name)
		found = found || strings.Contains(text, e.old)
		check(t, os.WriteFile(name, []byte(strings.ReplaceAll(text, e.old, e.new)), 0o644))
	}
	if !found {
		t.Fatalf("%s does not hold %s", e.files, e.old)
	}
}

func checkNothingIsStale(t *testing.T, project string) {
	t.Helper()
	check(t, filepath.WalkDir(filepath.Join(project, "generated"), func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		entries, _ := os.ReadDir(name) // a file has none
		if entry.IsDir() && len(entries) == 0 || !entry.IsDir() && readFile(t, "", name) == staleText {
			t.Errorf("%s was left behind", name)
		}
		return nil
	}))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
