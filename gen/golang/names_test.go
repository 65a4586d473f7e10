package golang_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strings"
	"testing"

	"disclosegen/gen/golang"
	"disclosegen/internal/test/spectest"
	"disclosegen/spec"
	"disclosegen/spec/load"
)

const smallSpec = `
name: "small"
service: "Sample"
tiers: ["none", "zz"]
stages: [{name: "zz", on: "verification", tier: "zz"}]
factors: zz: {grants: "zz", ask: "PIN?"}
`

// ownNames returns the names that a package has whatever its spec says: those at
// package level, and the methods of Call.
func ownNames(t *testing.T) (topLevel, callMethods []string) {
	t.Helper()
	source := smallSpec + `fields: {zz_a: speak: "always", zz_b: speak: "zz"}`
	for _, file := range filesOf(t, spectest.Parse(t, source), golang.CopyIn("user/small")) {
		if strings.HasPrefix(file.Path, "internal/") {
			continue
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), file.Path, file.Content, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(parsed, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.TypeSpec:
				topLevel = append(topLevel, n.Name.Name)
			case *ast.ValueSpec:
				for _, name := range n.Names {
					topLevel = append(topLevel, name.Name)
				}
			case *ast.FuncDecl:
				if n.Recv == nil {
					topLevel = append(topLevel, n.Name.Name)
				} else if star, ok := n.Recv.List[0].Type.(*ast.StarExpr); ok && fmt.Sprint(star.X) == "Call" {
					callMethods = append(callMethods, n.Name.Name)
				}
			default:
				return true
			}
			return false
		})
	}
	fromTheSpec := func(name string) bool { return strings.Contains(name, "Zz") || name == "TierNone" }
	return slices.DeleteFunc(topLevel, fromTheSpec), slices.DeleteFunc(callMethods, fromTheSpec)
}

func clashes(source string) bool {
	_, findings := load.Source("spec.cue", []byte(smallSpec+source))
	return slices.ContainsFunc(findings, func(f spec.Finding) bool { return f.Rule == "name-clash" })
}

func TestASpecCannotTakeTheGeneratorsOwnNames(t *testing.T) {
	word := regexp.MustCompile(`[A-Z]+[a-z0-9]*`)
	specName := func(goName string) (string, bool) {
		name := strings.ToLower(strings.Join(word.FindAllString(goName, -1), "_"))
		return name, golang.GoName(name) == goName
	}
	topLevel, callMethods := ownNames(t)
	if !slices.Contains(topLevel, "Service") || !slices.Contains(callMethods, "Verify") {
		t.Fatalf("found only %v and %v", topLevel, callMethods)
	}
	for _, goName := range topLevel {
		if name, possible := specName(goName); possible && !clashes(fmt.Sprintf("records: %q: {}", name)) {
			t.Errorf("a record may be called %s, though the package has its own %s", name, goName)
		}
	}
	for _, goName := range callMethods {
		if name, possible := specName(goName); possible && !clashes(fmt.Sprintf(`actions: %q: {about: "x", tier: "zz"}`, name)) {
			t.Errorf("an action may be called %s, though Call has its own %s", name, goName)
		}
	}
}

func TestNamesThatBecomeOneAreRefused(t *testing.T) {
	const action = `{about: "x", tier: "zz"}`
	for source, want := range map[string]bool{
		`fields: {line1: speak: "zz", line_1: speak: "zz"}`:                                       true,
		`actions: a: {about: "x", tier: "zz", declines: refused: "No."}`:                          true,
		`fields: format: speak: "zz"`:                                                             true,
		`fields: zz_view: speak: "zz"`:                                                            true,
		`records: a: parts: ["log_value"]`:                                                        true,
		`records: pay_input: {}, actions: pay: ` + action:                                         true,
		`records: card: {}, actions: card_records: ` + action:                                     true,
		`actions: check_zz: ` + action:                                                            true,
		`actions: zz: ` + action:                                                                  true,
		`records: card: {}, fields: card: speak: "zz"`:                                            false,
		`actions: [string]: declines: no: "No.", actions: {a: ` + action + `, b: ` + action + `}`: false,
	} {
		if got := clashes(source); got != want {
			t.Errorf("%s: clash is %v", source, got)
		}
	}
}

func TestGoName(t *testing.T) {
	for name, goName := range map[string]string{
		"account_id": "AccountID", "identified": "Identified", "line_1": "Line1", "line1": "Line1",
		"swap_sim": "SwapSIM", "simple": "Simple", "a__b_": "AB", "type": "Type",
	} {
		if got := golang.GoName(name); got != goName {
			t.Errorf("%s is %s, want %s", name, got, goName)
		}
	}
}
