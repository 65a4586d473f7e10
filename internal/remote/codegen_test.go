package remote_test

import (
	"bufio"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"disclosegen/gen/openapi"
	"disclosegen/guard/policy"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
)

func TestAServerFromOAPICodegenCompletesACall(t *testing.T) {
	generator := testenv.OAPICodegen(t)
	t.Parallel()
	p, dir := backendProject(t, "oapi")
	run(t, dir, generator, "-package", "main", "-o", "api.go", "backend.yaml")
	run(t, dir, "go", "build", "-trimpath", "-o", "backend.exe")
	checkCalls(t, p, listen(t, dir, filepath.Join(dir, "backend.exe")))
}

func TestAServerFromDatamodelCodeGeneratorCompletesACall(t *testing.T) {
	python := testenv.DatamodelPython(t)
	t.Parallel()
	p, dir := backendProject(t, "datamodel")
	run(t, dir, python, "-m", "datamodel_code_generator", "--input", "backend.yaml", "--input-file-type", "openapi", "--output", "models.py",
		"--generate-server", "fastapi", "--server-output", "server", "--server-package", "server", "--server-model-package", "models")
	checkCalls(t, p, listen(t, dir, python, "serve.py"))
}

// backendProject returns a folder that holds the clinic's OpenAPI file, and what a team writes by hand for a generator.
func backendProject(t *testing.T, generator string) (p *policy.Policy, dir string) {
	p, dir = spectest.Parse(t, string(must(os.ReadFile("testdata/clinic.cue")))).Policy, t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", generator))); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "backend.yaml"), must(openapi.Generate(p, "backend.yaml"))[0].Content, 0o644); err != nil {
		t.Fatal(err)
	}
	return p, dir
}

func run(t *testing.T, dir, program string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

// listen starts a server that prints its address.
func listen(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = dir, t.Output()
	stdout := must(cmd.StdoutPipe())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	address, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatal("the server did not start")
	}
	return strings.TrimSpace(address)
}

// checkCalls plays calls that use every path, and then one in which the number is withheld and a list is empty.
func checkCalls(t *testing.T, p *policy.Policy, address string) {
	t.Helper()
	reference := httptest.NewServer(clinic)
	defer reference.Close()
	calls := string(must(os.ReadFile("testdata/clinic.txt")))
	want, _ := replay(t, p, reference.URL, calls)
	got, failures := replay(t, p, address, calls)
	if got != want || failures != "" || !strings.Contains(got, "result: move ok REF-1001") {
		t.Errorf("the calls went\n%s\nwith the failures\n%s", got, failures)
	}

	forThemself := strings.NewReplacer("+15550100", "anonymous", "model calls: disclosure_act_for {\"who\":\"Alex\"}\n", "").Replace(calls)
	got, failures = replay(t, p, address, forThemself)
	if failures != "" || !strings.Contains(got, "result: list ok") || strings.Contains(got, "result: move ok") {
		t.Errorf("with no visit on file, the calls went\n%s\nwith the failures\n%s", got, failures)
	}
}
