package mutation

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"disclosegen/gen"
	"disclosegen/gen/golang"
	"disclosegen/internal/test/mutation/probe"
	"disclosegen/internal/test/testenv"
	"disclosegen/spec"
	"disclosegen/spec/load"
)

// The least share of mutants that must turn the tests red, in percent. Some change nothing,
// such as a row's tier moved below its action's. Some texts are said only by the agent.
const (
	ruleFloor    = 85
	wordingFloor = 70
	keyFloor     = 95 // of the keys that hold a rule, those with a red mutant
)

func TestGeneratedTestsGoRed(t *testing.T) {
	testenv.Slow(t)
	examples, _ := filepath.Glob(filepath.Join(testenv.Root(t), "examples", "*.cue"))
	corners, _ := filepath.Glob("testdata/*.cue")
	var rules, wordings, keys score
	noticed := map[string]bool{}
	for _, path := range append(examples, corners...) {
		s, findings, err := load.Spec(path)
		if s == nil {
			t.Fatalf("%s: %v %v", path, err, findings)
		}
		binary, mutants := compile(t, s), probe.Mutants(s.Policy)
		if out, red := run(t, binary, ""); red {
			t.Fatalf("%s fails with no mutant:\n%s", s.Name, out)
		}
		chosen := oneOfEachKind(mutants)
		for i, red := range runEach(t, binary, chosen) {
			m := mutants[chosen[i]]
			if m.Wording {
				wordings.add(s.Name+m.Name, red)
				continue
			}
			rules.add(s.Name+m.Name, red)
			key, _, _ := strings.Cut(kind(m), " ")
			noticed[key] = noticed[key] || red
		}
	}
	for _, key := range slices.Sorted(maps.Keys(noticed)) {
		keys.add(key, noticed[key])
	}
	rules.check(t, "changes to a rule", ruleFloor)
	wordings.check(t, "changes to a text", wordingFloor)
	keys.check(t, "keys", keyFloor)
}

var specsOwnNames = regexp.MustCompile(`\.[a-z0-9][^. ]*`)

// kind is a mutant's key and change, such as ".Actions.Tier down".
func kind(m probe.Mutant) string { return specsOwnNames.ReplaceAllString(m.Name, "") }

// oneOfEachKind returns the index of each kind's middle mutant, so that the time
// goes by how many keys a spec uses and not by its length.
func oneOfEachKind(mutants []probe.Mutant) (chosen []int) {
	kinds := map[string][]int{}
	for i, m := range mutants {
		kinds[kind(m)] = append(kinds[kind(m)], i)
	}
	for _, all := range kinds {
		chosen = append(chosen, all[len(all)/2])
	}
	slices.Sort(chosen)
	return chosen
}

type score struct {
	killed    int
	survivors []string
}

func (s *score) add(name string, red bool) {
	if red {
		s.killed++
	} else {
		s.survivors = append(s.survivors, name)
	}
}

func (s *score) check(t *testing.T, what string, floor int) {
	total := s.killed + len(s.survivors)
	t.Logf("%d of %d %s went red. These did not:\n%s", s.killed, total, what, strings.Join(s.survivors, "\n"))
	if total == 0 || 100*s.killed < floor*total {
		t.Errorf("that is under %d%%; add rows in gen/golang that notice them", floor)
	}
}

// compile builds a spec's generated tests, with the probe in them.
func compile(t *testing.T, s *spec.Spec) (binary string) {
	files, err := golang.Generate(s.Policy, golang.Library)
	if err != nil {
		t.Fatal(err)
	}
	dir := testenv.UserModule(t, "user")
	for _, file := range append(files,
		gen.File{Path: "mutate.go", Content: fmt.Appendf(nil, `package %s; import "user/probe"; func init() { probe.Start(&guardPolicy) }`, s.Name)},
	) {
		path := filepath.Join(dir, file.Path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, file.Content, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.CopyFS(filepath.Join(dir, "probe"), os.DirFS("probe")); err != nil {
		t.Fatal(err)
	}
	binary = filepath.Join(dir, "tests.exe")
	cmd := testenv.Go(dir, "test", "-c", "-vet=off", "-ldflags=-s -w", "-o", binary)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("compiling %s: %v\n%s", s.Name, err, out)
	}
	return binary
}

// runEach tries the mutants, one on each processor.
func runEach(t *testing.T, binary string, mutants []int) (red []bool) {
	red = make([]bool, len(mutants))
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	var wg sync.WaitGroup
	for i, mutant := range mutants {
		slots <- struct{}{}
		wg.Go(func() {
			_, red[i] = run(t, binary, fmt.Sprint(mutant))
			<-slots
		})
	}
	wg.Wait()
	return red
}

// run reports whether the tests went red. A timeout proves nothing, and is an error.
func run(t *testing.T, binary, mutant string) (output string, red bool) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, binary, "-test.failfast")
	cmd.Env = append(os.Environ(), "GOMAXPROCS=1", "GOGC=400", probe.Setting+"="+mutant)
	out, err := cmd.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || !exit.Exited()) {
		t.Errorf("mutant %s did not run to its end: %v", mutant, err)
	}
	return string(out), err != nil
}
