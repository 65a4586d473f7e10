package golang_test

import (
	_ "embed"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"disclosegen/gen"
	"disclosegen/gen/golang"
	"disclosegen/internal/test/testenv"
)

func contentOf(t *testing.T, files []gen.File, path string) string {
	t.Helper()
	i := slices.IndexFunc(files, func(file gen.File) bool { return file.Path == path })
	if i < 0 {
		t.Fatalf("there is no %s", path)
	}
	return string(files[i].Content)
}

func TestASpecWithNoNewKeyKeepsTheFirstReleasesBackend(t *testing.T) {
	released := specAt(t, filepath.Join(testenv.Root(t), "cmd", "disclosegen", "testdata", "release1", "examples", "bank.cue"))
	source := contentOf(t, filesOf(t, released, golang.Library), "backend_gen.go")
	declaration := regexp.MustCompile(`(?ms)^type Backend interface \{$.*?^\}`).FindString(source)
	var methods []string
	for _, match := range regexp.MustCompile(`(?m)^\t(\w+)\(`).FindAllStringSubmatch(declaration, -1) {
		methods = append(methods, match[1])
	}
	const want = "Facts ByNumber ByIdentifier Profile CheckPassphrase SendOneTimeCode CheckOneTimeCode " +
		"CardRecords AddressRecords ViewTransactions ReissueCard"
	if got := strings.Join(methods, " "); got != want {
		t.Errorf("the methods are %s", got)
	}
}

// The fake backend is made to report to testdata/spy_test.go while the generated rows are played.
func TestEachBackendMethodCanReadTheCall(t *testing.T) {
	t.Parallel()
	keys := specAt(t, filepath.Join(testenv.Root(t), "internal", "test", "mutation", "testdata", "keys.cue"))
	m := newUserModule(t)
	m.generate("keys", keys)
	fake := regexp.MustCompile(`(?m)^(func \(f guardFake\) (\w+))\(\w+ context.Context(.*\{)$`).
		ReplaceAllString(contentOf(t, filesOf(t, keys, golang.Library), "backend_gen_test.go"), `$1(ctx context.Context$3 spy(ctx, "$2")`)
	m.write("keys/backend_gen_test.go", fake)
	m.write("keys/spy_test.go", spy)
	if out, err := m.goCommand("test", "-vet=off", "-ldflags=-s -w", "./keys"); err != nil {
		t.Error(out)
	}
}

//go:embed testdata/spy_test.go
var spy string
