package rasa

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"disclosegen/gen/rasa"
	"disclosegen/internal/output"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/spec"
)

// project is a Rasa project with a spec's files generated into it.
type project struct {
	rasa *rasaProcess
	spec *spec.Spec
	dir  string

	storesInSQL bool // which only appends, and so keeps all that was ever stored
}

// newProject copies a team's project, and generates into the copy.
func newProject(t *testing.T, s *spec.Spec, teamDir string) *project {
	t.Helper()
	r := startRasa(t)
	dir, err := os.MkdirTemp(r.dir, s.Name)
	must(t, err)
	must(t, os.CopyFS(dir, os.DirFS(teamDir)))
	files, err := rasa.Generate(s)
	must(t, err)
	plan, err := output.NewPlan(output.Folder{Dir: dir, Files: files})
	must(t, err)
	if len(plan.Obstacles) > 0 {
		t.Fatal(plan.Obstacles)
	}
	must(t, plan.Apply())
	return (&project{rasa: r, spec: s, dir: dir}).withScriptedModel(t)
}

// withScriptedModel must come before Rasa reads the project, since it caches the file.
func (p *project) withScriptedModel(t *testing.T) *project {
	t.Helper()
	const key = "        api_key: ${OPENAI_API_KEY}\n"
	return p.replace(t, "integrations.yml", key, key+"        api_base: "+p.rasa.server.URL+"\n")
}

func readSpec(t *testing.T, path ...string) *spec.Spec {
	t.Helper()
	return spectest.Parse(t, string(readFile(t, path...)))
}

func bankAgent(t *testing.T) string {
	return filepath.Join(testenv.Root(t), "examples", "bank", "agent")
}

func starterAgent(t *testing.T) (dir string) {
	t.Helper()
	startRasa(t).do(t, "starter", args{}, &dir)
	return dir
}

// with adds the files of a folder under testdata.
func (p *project) with(t *testing.T, folder string) *project {
	t.Helper()
	must(t, os.CopyFS(p.dir, os.DirFS(filepath.Join("testdata", folder))))
	return p
}

// replace changes the one place in a file that holds old.
func (p *project) replace(t *testing.T, file, old, replacement string) *project {
	t.Helper()
	path := filepath.Join(p.dir, file)
	content, err := os.ReadFile(path)
	must(t, err)
	if n := strings.Count(string(content), old); n != 1 {
		t.Fatalf("%s holds %q %d times", file, old, n)
	}
	must(t, os.WriteFile(path, []byte(strings.Replace(string(content), old, replacement, 1)), 0o644))
	return p
}

// findings returns what training would report, warnings too.
func (p *project) findings(t *testing.T) (findings []string) {
	t.Helper()
	p.rasa.do(t, "validate", args{"project": p.dir}, &findings)
	return findings
}

// load starts the project's agent.
func (p *project) load(t *testing.T) *project {
	t.Helper()
	p.rasa.do(t, "load", args{"project": p.dir, "sql": p.storesInSQL}, nil)
	return p
}

var loaded = map[string]*project{}

// shared loads a project once, for all the tests that name it.
func shared(t *testing.T, name string, build func() *project) *project {
	t.Helper()
	startRasa(t)
	if loaded[name] == nil {
		loaded[name] = build().load(t)
	}
	return loaded[name]
}
