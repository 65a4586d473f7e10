package golang_test

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"disclosegen/gen/golang"
	"disclosegen/internal/test/spectest"
)

func TestTheBanksPackageIsSmallEnoughToReview(t *testing.T) {
	var files, lines, rowLines, testFiles int
	for _, file := range filesOf(t, spectest.Example(t, "bank"), golang.CopyIn("user/bank")) {
		isTest := strings.HasSuffix(file.Path, "_test.go")
		if strings.HasPrefix(file.Path, "internal/") {
			if isTest {
				t.Errorf("%s tests the runtime, which is not the user's job", file.Path)
			}
			continue
		}
		files++
		if n := bytes.Count(file.Content, []byte("\n")); file.Path == "policy_gen_test.go" {
			rowLines = n // a row has a line for each of its cells
		} else {
			lines += n
		}
		if isTest {
			testFiles++
		}
	}
	if files > 14 || lines > 1900 || rowLines > 500 || testFiles == 0 {
		t.Errorf("%d files, %d lines and %d more of rows, with %d files of tests; want at most 14, 1,900 and 500, with some", files, lines, rowLines, testFiles)
	}
}

func TestTheBanksPackageAsItsUserSeesIt(t *testing.T) {
	t.Parallel()
	m := newUserModule(t)
	m.generate("bank", spectest.Example(t, "bank"))

	t.Run("it depends on no CUE, cobra, database driver or generator", func(t *testing.T) {
		out, err := m.goCommand("list", "-deps", "-test", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", "./...")
		if err != nil || !strings.Contains(out, "disclosegen/guard\n") {
			t.Fatalf("go list: %s", out)
		}
		allowed := regexp.MustCompile(`^(user/bank|disclosegen/guard|golang.org/x/text|github.com/nyaruka/phonenumbers|google.golang.org/protobuf)\b`)
		for line := range strings.Lines(out) {
			if !allowed.MatchString(line) {
				t.Errorf("it imports %s", line)
			}
		}
	})

	t.Run("go doc shows the types with their fields", func(t *testing.T) {
		out, _ := m.goCommand("doc", "-all", "./bank")
		for name, members := range map[string]string{
			"Options": "Store Key Logger Now Timeout",
			"Status":  "Stage Tier Closed Result Say Next Ask Choices",
			"Goal":    "Tier Stage Factor Request Resend",
			"Outcome": "Result Reference Needs Decline Say",
			"Value":   "Value Spoken Masked",
			"OnFile":  "Record Since",
			"Store":   "Get CompareAndSwap",
			"Backend": "Facts ByNumber Profile CheckPassphrase SendOneTimeCode CardRecords ReissueCard Handoff",
		} {
			declaration := regexp.MustCompile(`(?ms)^type ` + name + `\b[^=\n]*\{$.*?^\}`).FindString(out)
			for member := range strings.FieldsSeq(members) {
				if !regexp.MustCompile(`\n\t` + member + `\b`).MatchString(declaration) {
					t.Errorf("%s is shown without %s:\n%s", name, member, declaration)
				}
			}
		}
		for _, method := range []string{
			"Permit) Customer(", "Permit) Key(", "Secret) Matches(", "Decimal) Cents(", "Date) Time(",
			"Service) Handler(", "Service) Show(", "Service) Unlock(", "Service) Settle(", "Service) Erase(", "Call) Turn(",
		} {
			if !strings.Contains(out, method) {
				t.Errorf("%s is not shown", method)
			}
		}
	})

	t.Run("a file beside it has plain names to itself", func(t *testing.T) {
		m.write("bank/mine.go", "package bank\n\ntype (\n\trecord int\n\tturn int\n\tpolicy int\n\tstore int\n\tvalue int\n)\n")
		if out, err := m.goCommand("vet", "./bank"); err != nil {
			t.Error(out)
		}
	})

	t.Run("a file beside it cannot make a permit", func(t *testing.T) {
		for _, forgery := range []string{
			`var _ = Permit{customer: "c"}`,
			`var _ = Permit{"c", "k"}`,
			`func forge(p *Permit) { p.customer = "c" }`,
			`var _ = Permit(struct{ customer, key string }{})`,
		} {
			m.write("bank/mine.go", "package bank\n\n"+forgery+"\n")
			if out, err := m.goCommand("build", "./bank"); err == nil || !strings.Contains(out, "mine.go:3") {
				t.Errorf("%s: the compiler said %q", forgery, out)
			}
		}
	})
}

// A reviewer checks these rows against the spec, in a pull request's narrow column.
func TestTheRowsOfEachExampleHaveShortLines(t *testing.T) {
	for _, name := range []string{"airline", "bank", "bank_de", "carrier", "clinic", "collector"} {
		rows := contentOf(t, filesOf(t, spectest.Example(t, name), golang.Library), "policy_gen_test.go")
		for line := range strings.Lines(rows) {
			isJSON := strings.Contains(line, "Arguments:") // which repeats Inputs, for the model's tools
			if len(strings.TrimSpace(line)) > 120 && !isJSON {
				t.Errorf("%s has a long line: %s", name, line)
			}
		}
	}
}
