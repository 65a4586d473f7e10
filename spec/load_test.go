package spec_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"disclosegen/guard/talk"
	"disclosegen/spec"
	"disclosegen/spec/load"
)

// wholeSpecs use every key between them.
var wholeSpecs = []string{
	"testdata/bank.cue", "testdata/utility.cue",
	"diff/testdata/specs/bank_de.cue", "diff/testdata/specs/carrier.cue", "diff/testdata/specs/clinic.cue",
}

func mustParse(t testing.TB, src string) *spec.Spec {
	t.Helper()
	s, findings := load.Source("spec.cue", []byte(src))
	if findings != nil {
		t.Fatal(findings)
	}
	return s
}

// wantFinding checks that there is one finding, whose text has all the pieces.
func wantFinding(t *testing.T, findings spec.Findings, pieces ...string) {
	t.Helper()
	if len(findings) != 1 {
		t.Fatalf("got %d findings, want 1: %.500q", len(findings), findings)
	}
	for _, piece := range pieces {
		if text := filepath.ToSlash(findings[0].String()); !strings.Contains(text, piece) {
			t.Errorf("got %s\nwant it to have %q", text, piece)
		}
	}
}

// loadIn writes the files to a new working folder, and loads path there.
func loadIn(t *testing.T, files map[string]string, path string) (*spec.Spec, spec.Findings) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	s, findings, err := load.Spec(path)
	if err != nil {
		t.Fatal(err)
	}
	return s, findings
}

func TestExamplesAreClean(t *testing.T) {
	paths, _ := filepath.Glob("../examples/*.cue")
	if len(paths) == 0 {
		t.Fatal("there are no examples")
	}
	for _, path := range paths {
		s, findings, err := load.Spec(path)
		if s != nil && s.Identifier.Grants > 0 { // which is always warned of
			wantFinding(t, findings, "identifier.grants")
		} else if findings != nil || err != nil {
			t.Errorf("%s: %v %v", path, findings, err)
		}
	}
}

func TestLoadNeedsSomethingToRead(t *testing.T) {
	if _, _, err := load.Spec("testdata/absent.cue"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: got %v", err)
	}
	if _, _, err := load.Spec(t.TempDir()); err == nil || !strings.Contains(err.Error(), "no .cue file") {
		t.Errorf("an empty folder: got %v", err)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	bank := plainBank(t) + "script: greet: \"\"\"\n\tHello.\n\tHow can I help?\n\t\"\"\"\n"
	for _, src := range []string{bank, bank + "_helper: 1\n"} {
		want := mustParse(t, src).Fingerprint
		for name, saved := range map[string]string{
			"BOM":            "\ufeff" + src,
			"CRLF":           strings.ReplaceAll(src, "\n", "\r\n"),
			"CR":             strings.ReplaceAll(src, "\n", "\r"),
			"spaces":         strings.ReplaceAll(src, "\t", "    "),
			"no last return": strings.TrimSpace(src),
		} {
			if got := mustParse(t, saved).Fingerprint; got != want {
				t.Errorf("%s changes the policy", name)
			}
		}
	}
}

func TestFilesThatCannotBeRead(t *testing.T) {
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + plainBank(t))) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, c := range map[string]struct{ src, want string }{
		"empty":         {"", "spec.cue:1:1: error: the spec is empty"},
		"only comments": {"// To do.\npackage bank\n", "the spec is empty"},
		"UTF-16":        {string(wide), "is UTF-16"},
		"Latin-1":       {"name: \"a\"\nservice: \"M\xfcller\"\n", "spec.cue:2:12: error: the file is not UTF-8"},
		"after a BOM":   {"\ufeffname: }", "spec.cue:1:7:"},
		"a list":        {"[1]", "the spec is a list"},
	} {
		t.Run(name, func(t *testing.T) {
			_, findings := load.Source("spec.cue", []byte(c.src))
			wantFinding(t, findings, c.want)
		})
	}
}

func TestFolder(t *testing.T) {
	const assertion = "package bank\n\nfields: [=~\"balance\"]: speak: \"verified\" | \"never\"\n"
	const module = "module: \"example.com/bank\"\nlanguage: version: \"v0.17.0\"\n"
	bank := plainBank(t)
	early := strings.Replace(bank, `balance: {speak: "verified"`, `balance: {speak: "confirmed"`, 1)
	importing := func(path string) string {
		return strings.Replace(bank, "package bank", "package bank\nimport \""+path+"\"", 1) + "idle: policy.idle\n"
	}
	for name, c := range map[string]struct {
		files map[string]string
		want  []string
	}{
		"an assertion that holds": {files: map[string]string{"d/audit.cue": assertion}},
		"an assertion that fails": {
			map[string]string{"d/audit.cue": assertion, "d/bank.cue": early},
			[]string{"d/bank.cue:41:12: ", "d/audit.cue:3:24"},
		},
		"a mistake in a block that an assertion names": {
			map[string]string{
				"d/audit.cue": "package bank\nfields: customer_tier: type: \"text\"\n",
				"d/bank.cue":  strings.Replace(bank, `customer_tier: {speak: "confirmed",`, `customer_tier: {masked: false,`, 1),
			},
			[]string{"d/bank.cue:37:2: ", "has no speak"},
		},
		"a file outside the package": {
			map[string]string{"d/audit.cue": "idle: minutes: <5\n"},
			[]string{"d/audit.cue:1:1: ", "`package bank`"},
		},
		"files that cue passes over": {files: map[string]string{
			"d/_old.cue": "}", "d/.swap.cue": "}", "d/run_tool.cue": "}", "d/notes.txt": "}", "d/sub/other.cue": "}",
		}},
		"a file behind a build attribute":    {files: map[string]string{"d/test.cue": "@if(test)\npackage bank\nname: \"other\"\n"}},
		"an ignored file of another package": {files: map[string]string{"d/old.cue": "@ignore()\npackage old\nname: }"}},
		"an ignored file that says more": {
			map[string]string{"d/a.cue": "@ignore()\n" + bank + "about: \"Old.\"\n", "d/bank.cue": strings.Replace(bank, "service:", "//", 1)},
			[]string{"d/bank.cue:1:1: ", "has no service"},
		},
		"an ignored file in a module": {files: map[string]string{"cue.mod/module.cue": module, "d/a.cue": "@ignore()\npackage bank\nname: 1"}},
		"only ignored files":          {map[string]string{"d/bank.cue": "@ignore()\n" + bank}, []string{"d/bank.cue:1:1: ", "@ignore()"}},
		"a package of the same module": {files: map[string]string{
			"cue.mod/module.cue": module,
			"policy/policy.cue":  "package policy\nidle: minutes: 5\n",
			"d/bank.cue":         importing("example.com/bank/policy"),
		}},
		"an assertion higher in the module": {
			map[string]string{"cue.mod/module.cue": module, "audit.cue": assertion, "d/bank.cue": early},
			[]string{"d/bank.cue:41:12: ", " audit.cue:3:24"},
		},
		"a module that would have to be downloaded": {
			map[string]string{
				"cue.mod/module.cue": module + "deps: \"example.com/policy@v0\": v: \"v0.1.0\"\n",
				"d/bank.cue":         importing("example.com/policy"),
			},
			[]string{"d/bank.cue:3:8: ", "never downloaded"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("CUE_REGISTRY", "none") // so that even a broken loader stays off the network
			files := map[string]string{"d/bank.cue": bank}
			maps.Copy(files, c.files)
			s, findings := loadIn(t, files, "d")
			if c.want != nil {
				wantFinding(t, findings, c.want...)
			} else if findings != nil || s.Name != "bank" {
				t.Error(findings)
			}
		})
	}
}

// Each result is that of cue vet on the same file.
func TestOneFileLoadsAsInCUE(t *testing.T) {
	bank := plainBank(t)
	for src, refusal := range map[string]string{
		"@ignore()\n" + bank:                                         "@ignore() attribute found",
		"\ufeff// Old.\r@if(test)\r" + bank:                          "@if(test) did not match",
		"@if(test)\n" + strings.Replace(bank, "package bank", "", 1): "@if(test) did not match",
		"@if(test &&)\n" + bank:                                      "@if cannot be read",
		"@if(!test)\n" + bank:                                        "",
		"@owner(cards)\n" + bank:                                     "",
		bank + "X=idle: minutes: 5\n":                                "unreferenced alias",
	} {
		_, inMemory := load.Source("old", []byte(src))
		_, onDisk := loadIn(t, map[string]string{"old": src}, "old")
		for _, findings := range []spec.Findings{inMemory, onDisk} {
			if refusal != "" {
				wantFinding(t, findings, "old:", refusal)
			} else if findings != nil {
				t.Error(findings)
			}
		}
	}
}

func TestNamingOneFileOfAPackageWarns(t *testing.T) {
	bank := plainBank(t)
	s, findings := loadIn(t, map[string]string{
		"d/bank.cue":   bank,
		"d/audit.cue":  "\ufeffpackage bank\r\nfields: [=~\"balance\"]: speak: \"never\"\r\n",
		"d/old.cue":    bank,
		"d/schema.cue": "package bank\n" + spec.Schema() + "#Spec\n",
		"d/other.cue":  "package other\nidle: minutes: 5\n",
		"d/unused.cue": "@ignore()\npackage bank\nidle: minutes: 5\n",
		"d/broken.cue": "package bank\nidle: {\n",
	}, "./d/bank.cue")
	wantFinding(t, findings, "d/audit.cue:1:1: warning: ", `name the folder, "d"`)
	if s == nil {
		t.Error("a warning refused the spec")
	}
}

func TestAssertionsKeepSourceOrder(t *testing.T) {
	s, findings := loadIn(t, map[string]string{
		"audit.cue": "package bank\nfactors: one_time_code: sent: true\nfields: balance: speak: \"verified\"\n",
		"bank.cue":  plainBank(t),
	}, ".")
	if findings != nil {
		t.Fatal(findings)
	}
	if first := s.Factors[0].Name; first != "passphrase" {
		t.Errorf("the first factor is %s", first)
	}
	if last := s.Fields[len(s.Fields)-1]; s.At("fields", last.Name) != (spec.Pos{File: "bank.cue", Line: 41, Column: 2}) {
		t.Errorf("the last field is %s at %s", last.Name, s.At("fields", last.Name))
	}
}

func TestLimits(t *testing.T) {
	bank := plainBank(t)
	const thousand = "import \"list\"\n_n: list.Range(0, 1000, 1)\n"
	for name, c := range map[string]struct{ src, want string }{
		"size":              {bank + strings.Repeat("// padding\n", spec.MaxBytes/10), "larger than the limit of 4 MiB"},
		"nested fields":     {strings.Repeat("a: ", 100_000) + "1", "nested too deeply"},
		"nested blocks":     {strings.Repeat("a: {b: 1, ", 100_000), "nested too deeply"},
		"nested lists":      {"a: " + strings.Repeat("[", 100_000), "nested too deeply"},
		"after a text":      {`a: "\((1)) and \("\(2)")", ` + strings.Repeat("a: ", 100_000) + "1", "nested too deeply"},
		"a long expression": {"a: 1" + strings.Repeat("+1", 100_000), "terms in one expression"},
		"nested by reference": {
			"_a: " + strings.Repeat("a: ", 60) + "1\nb: " + strings.Repeat("b: ", 60) + "_a", "nested too deeply",
		},
		"text":    {thousand + "_t: \"x\" * 50000\na: [for n in _n {_t}]", "MiB of text"},
		"fields":  {string(bigSpec(t, 20_000, 0)), "fields has 20007 entries; the limit is 20000"},
		"actions": {string(bigSpec(t, 0, 99)), "actions has 101 entries; the limit is 100"},
	} {
		t.Run(name, func(t *testing.T) {
			_, findings := load.Source("spec.cue", []byte(c.src))
			wantFinding(t, findings, c.want, "[limit]")
		})
	}
}

func TestLargeSpecLoads(t *testing.T) {
	if s := mustParse(t, string(bigSpec(t, 10_000, 98))); len(s.Fields) != 10_007 || len(s.Actions) != 100 {
		t.Errorf("got %d fields and %d actions", len(s.Fields), len(s.Actions))
	}
}

func TestTheLargestSpecsToolsFitInOneRequest(t *testing.T) {
	const openAILimit, rasasOwn, teamsOwn = 128, 10, 8
	var largest *spec.Spec
	for _, actions := range []int{98, 110, 130} {
		if s, _ := load.Source("spec.cue", bigSpec(t, actions, actions)); s != nil {
			largest = s
		}
	}
	if tools := len(talk.Tools(largest.Policy)); tools+rasasOwn+teamsOwn > openAILimit {
		t.Errorf("a spec with %d actions is accepted, and has %d tools", len(largest.Actions), tools)
	}
}

// FuzzParse holds that any spec gives either a model that can be used, or an error.
func FuzzParse(f *testing.F) {
	for _, path := range wholeSpecs {
		f.Add(readFile(f, path))
	}
	f.Fuzz(func(t *testing.T, src string) {
		s, findings := load.Source("spec.cue", []byte(src))
		if (s == nil) != findings.Failed() {
			t.Fatalf("got spec %v with findings %v", s, findings)
		}
		for _, f := range findings {
			if f.File != "spec.cue" {
				t.Errorf("%s is not in the user's file", f)
			}
		}
	})
}

func TestAnEarlierSpecIsRefusedOnlyIfAClashHidesItsMeaning(t *testing.T) {
	const matched = `{name: "matched", on: "lookup"},`
	for name, c := range map[string]struct {
		old, new string
		readable bool
	}{
		"a tier twice":    {`["none", "low"`, `["none", "none"`, false},
		"a stage twice":   {matched, `{name: "verified", on: "lookup"},`, false},
		"a part twice":    {`"city", "postcode"]`, `"line1", "postcode"]`, false},
		"a role twice":    {"customer_name: {", `customer_name: {roles: ["self", "self"]`, false},
		"a match twice":   {`match: ["line1"`, `match: ["line1", "line1"`, true},
		"a reserved part": {`"city", "postcode"]`, `"city", "postcode", "all"]`, true},
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := loadIn(t, map[string]string{"old.cue": strings.Replace(plainBank(t), c.old, c.new, 1)}, "old.cue")
			want(t, "valid", s != nil, false)
			s, findings, err := load.Earlier("old.cue")
			if err != nil || (s != nil) != c.readable {
				t.Fatalf("readable is %t, with %v and %v", s != nil, findings, err)
			}
			if !c.readable {
				wantFinding(t, findings, "[name-clash]")
			}
		})
	}
}

func TestAnEntryWithNoNameIsAFinding(t *testing.T) {
	for _, lines := range []string{
		`actions: go: {about: "Go.", tier: "low", inputs: "": {record: "address", provenance: on_file: tier: "low"}
			when: far: {input: "to.city", is: "Leeds", tier: "never"}}`,
		`records: "": {}, factors: code: {grants: "high", ask: "The code?", sent_to: {}}`,
	} {
		_, findings := load.Source("spec.cue", []byte(plainBank(t)+lines))
		wantFinding(t, findings[:1], `has "", which cannot be a name`)
	}
}
