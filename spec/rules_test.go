package spec_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"disclosegen/internal/test/testenv"
	"disclosegen/spec"
	"disclosegen/spec/load"
)

// ruleCase is one section of testdata/rules/<rule>.txtar: edits to a clean spec.
//
//	use path   the spec to edit, if not testdata/bank.cue
//	words path write each word of this file of built-in words
//	- text     replace this text...
//	+ text     ...by this; with no - before it, add a line at the end
//	= finding  the golden result
//
// A case gives exactly one finding, of the file's rule, unless its title starts
// with "clean:" or "several:".
type ruleCase struct {
	title, edits, src string
}

func readCase(t testing.TB, section txtar.File) ruleCase {
	c := ruleCase{title: section.Name, src: plainBank(t)}
	old := ""
	for line := range strings.Lines(string(section.Data)) {
		op, text, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		switch {
		case op == "=" || op == "":
			continue
		case op == "use":
			c.src = readFile(t, text)
		case op == "words":
			c.src += "_file: " + readFile(t, text) + "words: _file.words\n"
		case op == "-" && strings.Contains(c.src, text):
			old = text
		case op == "+" && old != "":
			c.src, old = strings.Replace(c.src, old, text, 1), ""
		case op == "+":
			c.src += text + "\n"
		default:
			t.Fatalf("%s: cannot apply %q", c.title, line)
		}
		c.edits += line
	}
	return c
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// plainBank is the spec that most tests edit. It is not the example, which is free to change.
func plainBank(t testing.TB) string { return readFile(t, "testdata/bank.cue") }

func rulePath(rule spec.Rule) string { return filepath.Join("testdata", "rules", rule.ID+".txtar") }

func TestRules(t *testing.T) {
	for _, rule := range spec.Rules() {
		t.Run(rule.ID, func(t *testing.T) {
			if rule.Summary == "" || rule.Why == "" || rule.Fix == "" {
				t.Error("the rule is not explained")
			}
			archive := txtar.Parse([]byte(readFile(t, rulePath(rule))))
			for i, section := range archive.Files {
				c := readCase(t, section)
				s, findings := load.Source("spec.cue", []byte(c.src))
				if (s == nil) != findings.Failed() || !c.expects(rule, findings) {
					t.Errorf("%s: got %q", c.title, findings)
				}
				for _, f := range findings {
					c.edits += "= " + f.String() + "\n"
					if strings.Contains(f.Message, "disjunction") || strings.Contains(f.Message, "%!") {
						t.Errorf("%s: unreadable message %q", c.title, f.Message)
					}
				}
				archive.Files[i].Data = []byte(c.edits + "\n")
			}
			testenv.Golden(t, rulePath(rule), strings.TrimSuffix(string(txtar.Format(archive)), "\n"))
		})
	}
}

func (c ruleCase) expects(rule spec.Rule, findings spec.Findings) bool {
	hasRule := slices.ContainsFunc(findings, func(f spec.Finding) bool { return f.Rule == rule.ID })
	switch kind, _, _ := strings.Cut(c.title, ":"); kind {
	case "clean":
		return len(findings) == 0
	case "several":
		return hasRule && len(findings) > 1
	}
	return hasRule && len(findings) == 1
}
