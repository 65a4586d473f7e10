package rasa

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"disclosegen/internal/test/testenv"
)

// rasaProcess is the one Python process of the suite, since importing Rasa is
// slow. The tests therefore run one at a time.
type rasaProcess struct {
	cmd    *exec.Cmd
	alive  io.Closer // it ends when this is closed
	url    string
	dir    string // holds its log and its projects
	model  *model
	server *httptest.Server // serves the model
}

var running *rasaProcess

func TestMain(m *testing.M) {
	m.Run()
	if running != nil {
		if err := running.stop(); err != nil {
			fmt.Fprintln(os.Stderr, "stopping Rasa:", err)
		}
	}
}

func startRasa(t *testing.T) *rasaProcess {
	t.Helper()
	python := testenv.RasaPython(t)
	if running != nil {
		return running
	}
	dir, err := os.MkdirTemp("", "livetest")
	must(t, err)
	log, err := os.Create(filepath.Join(dir, "log"))
	must(t, err)
	defer log.Close()

	r := &rasaProcess{dir: dir, model: new(model), cmd: exec.Command(python, filepath.Join("testdata", "driver.py"))}
	r.server = httptest.NewServer(r.model)
	r.cmd.Env = append(os.Environ(), "OPENAI_API_KEY=placeholder", "RASA_TELEMETRY_ENABLED=false", "DO_NOT_TRACK=1",
		"LITELLM_LOCAL_MODEL_COST_MAP=True", "LLM_API_HEALTH_CHECK=false", "TMPDIR="+dir,
		"OPENAI_BASE_URL="+r.server.URL) // so that no mistake in a test can reach a real provider
	r.cmd.Stderr = log
	r.alive, err = r.cmd.StdinPipe()
	must(t, err)
	out, err := r.cmd.StdoutPipe()
	must(t, err)
	must(t, r.cmd.Start())
	if _, err := fmt.Fscanln(out, &r.url); err != nil {
		t.Fatalf("Rasa did not start: %v\n%s", err, r.logTail())
	}
	running = r
	return r
}

func (r *rasaProcess) stop() error {
	r.server.Close()
	return errors.Join(r.alive.Close(), r.cmd.Wait(), os.RemoveAll(r.dir))
}

// try runs one of the driver's commands.
func (r *rasaProcess) try(command string, arguments args, result any) error {
	body, err := json.Marshal(arguments)
	if err != nil {
		return err
	}
	client := http.Client{Timeout: 3 * time.Minute} // only so that a hang fails with a log
	response, err := client.Post(r.url+"/"+command, "application/json", bytes.NewReader(body))
	if err != nil {
		return fmt.Errorf("%w\n%s", err, r.logTail())
	}
	defer response.Body.Close()
	reply := struct {
		Result any
		Error  string
	}{Result: result}
	if err := json.NewDecoder(response.Body).Decode(&reply); err != nil || reply.Error == "" {
		return err
	}
	return fmt.Errorf("%s: %s", command, reply.Error)
}

func (r *rasaProcess) do(t *testing.T, command string, arguments args, result any) {
	t.Helper()
	must(t, r.try(command, arguments, result))
}

func (r *rasaProcess) logTail() string {
	log, _ := os.ReadFile(filepath.Join(r.dir, "log"))
	return string(log[max(0, len(log)-500):])
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
