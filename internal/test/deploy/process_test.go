package deploy

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"

	"disclosegen/internal/test/testenv"
)

// lastRelease is the commit from which users upgrade.
const lastRelease = "16661d1"

var binaries string // a folder that lasts as long as the tests

func TestMain(m *testing.M) {
	binaries = must(os.MkdirTemp("", "deploy"))
	defer os.RemoveAll(binaries)
	m.Run()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// run returns all that a command prints, and ends the test if it fails.
func run(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

var buildThisRelease = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-buildvcs=auto", "-o", binaries, "disclosegen/cmd/disclosegen").CombinedOutput()
})

func thisRelease(t *testing.T) string {
	t.Helper()
	if out, err := buildThisRelease(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return filepath.Join(binaries, "disclosegen")
}

// buildLastRelease builds the command from this repository's history.
func buildLastRelease(t *testing.T) string {
	t.Helper()
	source := testenv.Commit(t, lastRelease)
	build := exec.Command("go", "build", "-buildvcs=false", "-o", "disclosegen", "./cmd/disclosegen")
	build.Dir = source
	run(t, build)
	return filepath.Join(source, "disclosegen")
}

// server is a process that listens on loopback.
type server struct {
	*testenv.Process
	t    *testing.T
	addr string
}

// startServer returns once the command answers HTTP at addr, or has ended.
func startServer(t *testing.T, addr string, cmd *exec.Cmd) *server {
	t.Helper()
	s := &server{testenv.Start(t, cmd, syscall.SIGTERM), t, addr}
	testenv.Await(t, cmd.String(), func() bool { return s.HasEnded() || s.health() != 0 }, s.Process)
	return s
}

// running ends the test unless the server has started.
func (s *server) running() *server {
	s.t.Helper()
	if s.HasEnded() {
		s.t.Fatalf("%s did not start:\n%s", s.Cmd, s.Log())
	}
	return s
}

func (s *server) stop() {
	s.t.Helper()
	if err := s.Stop(syscall.SIGTERM); err != nil {
		s.t.Errorf("%s ended with %v", s.Cmd, err)
	}
}

// health returns the status of the gate's health check, or 0 if nothing answers.
func (s *server) health() int {
	response, err := http.Get("http://" + s.addr + "/gate/health")
	if err != nil {
		return 0
	}
	response.Body.Close()
	return response.StatusCode
}

type (
	object = map[string]any
	reply  = testenv.Reply
)
