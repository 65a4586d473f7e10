package testenv

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// Process is a command that runs beside a test, with its standard error in a file.
type Process struct {
	Cmd     *exec.Cmd
	LogPath string

	t     testing.TB
	ended chan struct{}
	err   error // It is set before ended is closed.
}

// Start starts a command. If it is still running when the test ends, it is sent the signal last.
func Start(t testing.TB, cmd *exec.Cmd, last os.Signal) *Process {
	t.Helper()
	p := &Process{Cmd: cmd, LogPath: filepath.Join(t.TempDir(), "log"), t: t, ended: make(chan struct{})}
	log, err := os.Create(p.LogPath)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd.Stderr = log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		p.err = cmd.Wait()
		close(p.ended)
	}()
	t.Cleanup(func() { _ = p.Stop(last) })
	return p
}

// Wait returns once the process has ended, with an error unless its status was 0.
func (p *Process) Wait() error {
	<-p.ended
	return p.err
}

// Stop sends a signal, and is then like Wait.
func (p *Process) Stop(signal os.Signal) error {
	_ = p.Cmd.Process.Signal(signal) // It may have ended already.
	return p.Wait()
}

// HasEnded reports whether the process has ended.
func (p *Process) HasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// Log returns what the process has written to standard error so far.
func (p *Process) Log() []byte {
	p.t.Helper()
	log, err := os.ReadFile(p.LogPath)
	if err != nil {
		p.t.Fatal(err)
	}
	return log
}

// Await polls until done is true. After a minute it ends the test, and shows the logs of the processes.
func Await(t testing.TB, what string, done func() bool, processes ...*Process) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			for _, p := range processes {
				t.Logf("%s logged:\n%s", p.Cmd, p.Log())
			}
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Reply is the outcome in a reply from one of a gate's step routes.
type Reply struct{ Result, Reference, Error string }

// Post sends a request to a gate. A broken connection is a reply with an error, since tests stop gates under load.
func Post(client *http.Client, url, token string, body any) Reply {
	var r Reply
	if err := post(client, url, token, body, &r); err != nil {
		return Reply{Error: err.Error()}
	}
	return r
}

func post(client *http.Client, url, token string, body any, r *Reply) error {
	data, err := json.Marshal(body)
	if err != nil {
		return err
	}
	request, err := http.NewRequest(http.MethodPost, url, bytes.NewReader(data))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return json.NewDecoder(response.Body).Decode(r)
}
