package golang_test

import (
	"bytes"
	"fmt"
	"go/format"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"disclosegen/gen"
	"disclosegen/gen/golang"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
)

func TestSpecsBuildVetAndPassTheirTests(t *testing.T) {
	t.Parallel()
	m := newUserModule(t)
	examples, _ := filepath.Glob(filepath.Join(testenv.Root(t), "examples", "*.cue"))
	corners, _ := filepath.Glob(filepath.Join(testenv.Root(t), "internal", "test", "mutation", "testdata", "*.cue"))
	own, _ := filepath.Glob("testdata/*.cue")
	paths := slices.Concat(examples, corners, own)
	for _, path := range paths {
		m.generate(strings.TrimSuffix(filepath.Base(path), ".cue"), specAt(t, path))
	}
	if out, err := m.goCommand("vet", "./..."); err != nil {
		t.Fatalf("go vet: %s", out)
	}
	if out, err := m.goCommand("test", "-vet=off", "-ldflags=-s -w", "./..."); err != nil || strings.Count(out, "ok  \t") != len(paths) {
		t.Errorf("go test: %s", out)
	}
}

// The rows and the runtime each read the policy for themselves, so this holds them to one another.
func TestRandomSpecsPassTheirTests(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	m := newUserModule(t)
	for seed := range 20 {
		m.generate(fmt.Sprint("seed", seed), spectest.Drafts().Example(seed).Spec(t))
	}
	for seed := range 40 {
		m.generate(fmt.Sprint("approvals", seed), spectest.ApprovalDrafts().Example(seed).Spec(t))
	}
	if out, err := m.goCommand("test", "-vet=off", "-ldflags=-s -w", "./..."); err != nil {
		t.Errorf("go test: %s", out)
	}
}

// The policy and the rows are written without gofmt's help.
func TestTablesAreAsGofmtWouldLeaveThem(t *testing.T) {
	testenv.Check(t, 50, func(rt *rapid.T) {
		for _, file := range filesOf(t, spectest.Drafts().Draw(rt, "spec").Spec(rt), golang.Library) {
			if !strings.HasPrefix(file.Path, "policy_gen") {
				continue
			}
			if formatted, err := format.Source(file.Content); err != nil || !bytes.Equal(formatted, file.Content) {
				rt.Fatalf("gofmt would change this: %v\n%s", err, file.Content)
			}
		}
	})
}

func TestProseStaysInItsCommentOrString(t *testing.T) {
	for _, file := range filesOf(t, fixture(t, "awkward"), golang.CopyIn("user/awkward")) {
		if !strings.HasSuffix(file.Path, ".go") {
			continue
		}
		if !bytes.HasPrefix(file.Content, []byte("// "+gen.Notice+"\n")) {
			t.Errorf("%s does not start with the notice", file.Path)
		}
		if formatted, err := format.Source(file.Content); err != nil || !bytes.Equal(formatted, file.Content) {
			t.Errorf("gofmt would change %s: %v", file.Path, err)
		}
		for line := range strings.Lines(string(file.Content)) {
			for _, start := range []string{"//go:build", "// +build", "// Deprecated:", "func init()"} {
				if strings.HasPrefix(strings.TrimSpace(line), start) {
					t.Errorf("%s has the line %q", file.Path, line)
				}
			}
			if strings.ContainsAny(line, "\ufeff\u202e\u2028\r") {
				t.Errorf("%s has an invisible character in %q", file.Path, line)
			}
		}
	}
}

func TestMisuseDoesNotCompile(t *testing.T) {
	t.Parallel()
	cases := []struct{ name, statement, want string }{
		{"proper use", `call.Verified().Balance(ctx); call.ReissueCard(ctx, bank.ReissueCardInput{})`, ""},
		{"balance from the matched view", `call.Matched().Balance(ctx)`, "has no field or method Balance"},
		{"balance from the confirmed view", `call.Confirmed().Balance(ctx)`, "has no field or method Balance"},
		{"a field that is never spoken", `call.Verified().DefaultAccountID(ctx)`, "has no field or method DefaultAccountID"},
		{"a tier as an argument", `call.ReissueCard(ctx, bank.ReissueCardInput{}, bank.TierHigh)`, "too many arguments"},
		{"a tier as an input", `call.ReissueCard(ctx, bank.ReissueCardInput{Tier: bank.TierHigh})`, "unknown field Tier"},
		{"a provenance as an input", `call.ReissueCard(ctx, bank.ReissueCardInput{Provenance: "on_file"})`, "unknown field Provenance"},
		{"a record as if on file", `call.ReissueCard(ctx, bank.ReissueCardInput{Address: bank.OnFile[bank.Address]{}})`, "cannot use"},
		{"a forged permit", `_ = bank.Permit{customer: "c"}`, "unexported field customer"},
		{"a backend that lacks a method", `var _ bank.Backend = struct{}{}`, "missing method"},
	}
	m := newUserModule(t)
	m.generate("bank", spectest.Example(t, "bank"))
	for i, tc := range cases {
		m.write(fmt.Sprintf("case%d/use.go", i),
			`package use; import ("context"; "user/bank"); func use(ctx context.Context, call *bank.Call) {`+tc.statement+`}`)
	}
	out, _ := m.goCommand("build", "./...")
	for i, tc := range cases {
		_, after, failed := strings.Cut(out, fmt.Sprintf("# user/case%d\n", i))
		message, _, _ := strings.Cut(after, "\n")
		if failed != (tc.want != "") || !strings.Contains(message, tc.want) {
			t.Errorf("%s: the compiler said %q, want %q\n%s", tc.name, message, tc.want, out)
		}
	}
}
