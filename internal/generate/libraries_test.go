package generate

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"disclosegen/gen"
	"disclosegen/gen/golang"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
)

func listRuntime(t *testing.T, args ...string) []string {
	t.Helper()
	out, err := testenv.Go(testenv.Root(t), slices.Concat([]string{"list"}, args, []string{"./guard/..."})...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return slices.Compact(slices.Sorted(strings.FieldsSeq(string(out))))
}

func TestTheRuntimeNeedsOnlyItsListedLibraries(t *testing.T) {
	imported := listRuntime(t, "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}{{end}}{{end}}")
	if listed := slices.Sorted(maps.Keys(runtimeNeeds().libraries)); !slices.Equal(imported, listed) {
		t.Errorf("the runtime depends on %s, but a generated go.mod would require %s", imported, listed)
	}
}

func TestTheCopyHasEachFileOfTheRuntimeAndDiffersOnlyInAnImportPath(t *testing.T) {
	bank, copyPath := spectest.Example(t, "bank").Policy, golang.CopyIn("disclosegen/bank") // whose imports sort as the library's do
	contents := func(runtime golang.Runtime) map[string]string {
		files, err := golang.Generate(bank, runtime)
		if err != nil {
			t.Fatal(err)
		}
		byPath := map[string]string{}
		for _, file := range files {
			byPath[file.Path] = strings.ReplaceAll(string(file.Content), string(copyPath), string(golang.Library))
		}
		return byPath
	}
	copied := contents(copyPath)
	for name, imported := range contents(golang.Library) {
		if copied[name] != imported {
			t.Errorf("%s differs in more than an import path", name)
		}
		delete(copied, name)
	}
	delete(copied, "internal/.gitattributes")
	for _, file := range listRuntime(t, "-f", `{{range .GoFiles}}{{$.ImportPath}}/{{.}} {{end}}{{range .EmbedFiles}}{{$.ImportPath}}/{{.}} {{end}}`) {
		name := path.Join("internal", strings.TrimPrefix(file, "disclosegen/"))
		if !strings.HasPrefix(copied[name], "// "+gen.Notice) {
			t.Errorf("the copy lacks %s", name)
		}
		delete(copied, name)
	}
	if len(copied) > 0 {
		t.Errorf("the copy has files that no build needs: %s", slices.Sorted(maps.Keys(copied)))
	}
}

func TestAGoModIsUntouchedUntilRewritingItWouldLoseSomething(t *testing.T) {
	n := needs{goVersion: "1.26.0", libraries: map[string]string{"golang.org/x/text": "v0.43.0"}}
	const start = "// " + gen.Notice + "\n\nmodule bank\n\n"
	for goMod, want := range map[string]bool{
		string(n.goMod("bank").Content):                             true,
		start + "go 1.22\n":                                         true,
		start + "go 1.26.0\nrequire golang.org/x/text v0.42.0\n":    true,
		start + "go 1.26.0\nrequire golang.org/x/text v0.44.0\n":    false,
		start + "go 1.26.0\nrequire modernc.org/sqlite v1.63.0\n":   false,
		start + "go 1.26.0\nreplace golang.org/x/text => ../text\n": false,
		start + "go 1.26.0\ntoolchain go1.26.8\n":                   false,
		start + "go 1.27.0\n":                                       false,
		"module bank\n\ngo 1.26.0\n":                                false,
	} {
		if got := n.isUntouched([]byte(goMod)); got != want {
			t.Errorf("untouched is %t for:\n%s", got, goMod)
		}
	}
}
