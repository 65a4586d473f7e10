package golang_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"disclosegen/gen"
	"disclosegen/gen/golang"
	"disclosegen/spec"
	"disclosegen/spec/load"
)

// userModule is an empty module with no dependency, at the oldest Go that the
// generated code supports.
type userModule struct {
	t   *testing.T
	dir string
}

func newUserModule(t *testing.T) userModule {
	m := userModule{t, t.TempDir()}
	m.write("go.mod", "module user\n\ngo 1.22\n")
	return m
}

func (m userModule) write(path, content string) {
	m.t.Helper()
	path = filepath.Join(m.dir, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		m.t.Fatal(err)
	}
}

func (m userModule) generate(folder string, s *spec.Spec) {
	m.t.Helper()
	for _, file := range filesOf(m.t, s, "user/"+folder) {
		m.write(filepath.Join(folder, file.Path), string(file.Content))
	}
}

// generateBeside is generate for packages that share one runtime, which is then compiled once.
func (m userModule) generateBeside(folder string, s *spec.Spec) {
	m.t.Helper()
	for _, file := range filesOf(m.t, s, "user") {
		if !strings.HasPrefix(file.Path, "internal/") {
			file.Path = filepath.Join(folder, file.Path)
		}
		m.write(file.Path, string(file.Content))
	}
}

func (m userModule) goCommand(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	// With -trimpath, the build cache knows a copy of the runtime in any folder.
	cmd.Dir, cmd.Env = m.dir, append(os.Environ(), "GOWORK=off", "GOPROXY=off", "GOFLAGS=-trimpath")
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func filesOf(t *testing.T, s *spec.Spec, importPath string) []gen.File {
	t.Helper()
	files, err := golang.Generate(s.Policy, golang.CopyIn(importPath))
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func fixture(t *testing.T, name string) *spec.Spec {
	t.Helper()
	return specAt(t, filepath.Join("testdata", name+".cue"))
}

func specAt(t *testing.T, path string) *spec.Spec {
	t.Helper()
	s, findings, err := load.Spec(path)
	if s == nil {
		t.Fatalf("%s: %v %v", path, err, findings)
	}
	return s
}
