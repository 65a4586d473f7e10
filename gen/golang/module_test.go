package golang_test

import (
	"os"
	"path/filepath"
	"testing"

	"disclosegen/gen"
	"disclosegen/gen/golang"
	"disclosegen/internal/test/testenv"
	"disclosegen/spec"
	"disclosegen/spec/load"
)

// userModule is a module named "user" that requires this one.
type userModule struct {
	t   *testing.T
	dir string
}

func newUserModule(t *testing.T) userModule { return userModule{t, testenv.UserModule(t, "user")} }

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
	for _, file := range filesOf(m.t, s, golang.Library) {
		m.write(filepath.Join(folder, file.Path), string(file.Content))
	}
}

func (m userModule) goCommand(args ...string) (string, error) {
	out, err := testenv.Go(m.dir, args...).CombinedOutput()
	return string(out), err
}

func filesOf(t *testing.T, s *spec.Spec, runtime golang.Runtime) []gen.File {
	t.Helper()
	files, err := golang.Generate(s.Policy, runtime)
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
