package deploy

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"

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

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// server is a process that listens on loopback.
type server struct {
	t     *testing.T
	addr  string
	cmd   *exec.Cmd
	ended chan struct{}
	log   string // the file
}

// startServer returns once the command answers HTTP at addr, or has ended.
func startServer(t *testing.T, addr string, cmd *exec.Cmd) *server {
	t.Helper()
	s := &server{t: t, addr: addr, cmd: cmd, ended: make(chan struct{}), log: filepath.Join(t.TempDir(), "log")}
	log := must(os.Create(s.log))
	defer log.Close()
	cmd.Stderr = log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = cmd.Wait() // ProcessState has the status
		close(s.ended)
	}()
	t.Cleanup(s.terminate)
	await(t, cmd.String(), func() bool { return s.hasEnded() || s.health() != 0 })
	return s
}

func (s *server) hasEnded() bool {
	select {
	case <-s.ended:
		return true
	default:
		return false
	}
}

func (s *server) logged() string { return string(must(os.ReadFile(s.log))) }

// running ends the test unless the server has started.
func (s *server) running() *server {
	s.t.Helper()
	if s.hasEnded() {
		s.t.Fatalf("%s did not start:\n%s", s.cmd, s.logged())
	}
	return s
}

func (s *server) terminate() {
	_ = s.cmd.Process.Signal(syscall.SIGTERM) // it may have ended already
	<-s.ended
}

func (s *server) stop() {
	s.t.Helper()
	s.terminate()
	if !s.cmd.ProcessState.Success() {
		s.t.Errorf("%s ended with %v", s.cmd, s.cmd.ProcessState)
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

type object = map[string]any

type reply struct{ Result, Reference, Error string }

// post reports a broken connection as a reply with an error.
func post(client *http.Client, gate, token, route string, body object) reply {
	request := must(http.NewRequest(http.MethodPost, gate+"/"+route, bytes.NewReader(must(json.Marshal(body)))))
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := client.Do(request)
	if err != nil {
		return reply{Error: err.Error()}
	}
	defer response.Body.Close()
	var r reply
	if err := json.NewDecoder(response.Body).Decode(&r); err != nil {
		return reply{Error: err.Error()}
	}
	return r
}
