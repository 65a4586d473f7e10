package mutation

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"disclosegen/gen/golang"
	"disclosegen/internal/mutation/probe"
	"disclosegen/spec"
	"disclosegen/templates/guard"
)

// subject is a spec's generated tests, compiled with every mutant in them.
type subject struct {
	*spec.Spec
	t          *testing.T
	binary     string
	conditions []string         // their names, which are the same for every spec
	reachedBy  map[int][]string // for each condition's mutant, the tests to which it makes a difference
}

const switchSource = `package %s

import "user/probe"

var mutateIf = probe.If

func init() { probe.Start(&tables, %d) }
`

func build(t *testing.T, module, path string) *subject {
	s, findings, err := spec.Load(path)
	if s == nil {
		t.Fatalf("%s: %v %v", path, err, findings)
	}
	files, err := golang.Generate(s)
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(module, s.Name)
	b := &subject{Spec: s, t: t, binary: filepath.Join(dir, "tests.exe"), reachedBy: map[int][]string{}}
	for _, file := range files {
		if decides(file.Path) {
			file.Content = instrument(t, file.Path, file.Content, &b.conditions)
		}
		write(t, filepath.Join(dir, file.Path), file.Content)
	}
	write(t, filepath.Join(dir, "mutate.go"), fmt.Appendf(nil, switchSource, s.Name, len(guard.LineNames)))
	compile := exec.Command("go", "test", "-c", "-vet=off", "-ldflags=-s -w", "-o", b.binary)
	compile.Dir, compile.Env = dir, append(os.Environ(), "GOWORK=off")
	if out, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("compiling %s: %v\n%s", s.Name, err, out)
	}
	b.trace()
	return b
}

// trace runs each test with no mutant, which must pass, and notes what it reaches.
func (b *subject) trace() {
	list, _ := b.run("", "-test.list=.")
	for test := range strings.FieldsSeq(list) {
		out, red := b.run(probe.Trace+"=1", "-test.run=^"+test+"$")
		if red {
			b.t.Fatalf("%s fails with no mutant:\n%s", b.Name, out)
		}
		for line := range strings.Lines(out) {
			if n, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(line, probe.Reached))); err == nil {
				b.reachedBy[n] = append(b.reachedBy[n], test)
			}
		}
	}
}

// run reports whether the tests went red. A timeout proves nothing, and is an error.
func (b *subject) run(setting string, args ...string) (output string, red bool) {
	ctx, cancel := context.WithTimeout(b.t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, b.binary, append(args, "-test.failfast")...)
	cmd.Env = append(os.Environ(), "GOMAXPROCS=1", "GOGC=400", setting)
	out, err := cmd.CombinedOutput()
	var exit *exec.ExitError
	if err != nil && (!errors.As(err, &exit) || !exit.Exited()) {
		b.t.Errorf("%s with %s did not run to its end: %v", b.Name, setting, err)
	}
	return string(out), err != nil
}

// newModule returns a module that holds a copy of the probe.
func newModule(t *testing.T) string {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "go.mod"), []byte("module user\n\ngo 1.22\n"))
	if err := os.CopyFS(filepath.Join(dir, "probe"), os.DirFS("probe")); err != nil {
		t.Fatal(err)
	}
	return dir
}

func write(t *testing.T, path string, content []byte) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
		t.Fatal(err)
	}
}

type mutant struct {
	name string
	red  func() bool
}

// survivors tries the mutants, one on each processor, and returns the names of those that stay green.
func survivors(mutants []mutant) (names []string) {
	red := make([]bool, len(mutants))
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	var wg sync.WaitGroup
	for i, m := range mutants {
		slots <- struct{}{}
		wg.Go(func() {
			red[i] = m.red()
			<-slots
		})
	}
	wg.Wait()
	for i, m := range mutants {
		if !red[i] {
			names = append(names, m.name)
		}
	}
	return names
}
