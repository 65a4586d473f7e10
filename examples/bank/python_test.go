package main

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"disclosegen/internal/test/openapitest"
	"disclosegen/internal/test/testenv"
)

var (
	binaries    string // a folder that lasts as long as the tests
	disclosegen = sync.OnceValue(func() string {
		path := filepath.Join(binaries, "disclosegen")
		if out, err := exec.Command("go", "build", "-o", path, "disclosegen/cmd/disclosegen").CombinedOutput(); err != nil {
			panic(string(out))
		}
		return path
	})
)

// startServe runs "disclosegen serve" on the bank's spec.
func startServe(t *testing.T, db string, flags ...string) *gateProcess {
	t.Helper()
	return start(t, serveCommand(db, flags...))
}

func serveCommand(db string, flags ...string) *exec.Cmd {
	return exec.Command(disclosegen(), append([]string{"serve", "../bank.cue", "--addr", "127.0.0.1:0", "--db", db}, flags...)...)
}

// with adds settings to a command's environment.
func with(cmd *exec.Cmd, settings ...string) *exec.Cmd {
	cmd.Env = append(cmd.Env, settings...)
	return cmd
}

// admin runs "disclosegen admin", and returns all that it prints.
func admin(db string, args ...string) (string, error) {
	cmd := exec.Command(disclosegen(), append([]string{"admin", "../bank.cue", "--db", db}, args...)...)
	cmd.Env = environment()
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func sqliteFile(t testing.TB) string { return filepath.Join(t.TempDir(), "a bank?#%41.db") }

const reissuePath = "/actions/reissue_card"

// pythonBank is backend.py, behind a server that holds both sides to backend.yaml.
type pythonBank struct {
	*openapitest.Server
	held    sync.RWMutex // while it is locked, a card is posted but the reply is kept back
	reached atomic.Int32 // how often backend.py has answered a request for a card
}

// listenAt starts backend.py, and returns its address.
func listenAt(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	stdout := must(cmd.StdoutPipe())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	return strings.TrimSpace(must(bufio.NewReader(stdout).ReadString('\n')))
}

func startPython(t *testing.T) *pythonBank {
	t.Helper()
	cmd := exec.Command(testenv.Python(t), "backend.py", "0")
	// In this zone it is nine in the morning, as in the saved calls.
	cmd.Env = append(environment(), fmt.Sprintf("TZ=TEST%+d", time.Now().UTC().Hour()-9))
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(listenAt(t, cmd))))
	b := &pythonBank{}
	b.Server = openapitest.NewServer(t, must(os.ReadFile("backend.yaml")), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if proxy.ServeHTTP(w, r.WithContext(context.WithoutCancel(r.Context()))); r.URL.Path == reissuePath {
			b.reached.Add(1)
			b.held.RLock()
			defer b.held.RUnlock()
		}
	}))
	return b
}

// holdReissue asks a gate for a card, and returns once it has been posted. The gate hears of it after release.
func (b *pythonBank) holdReissue(g *gateProcess) (outcome <-chan reply, release func()) {
	g.verify("call")
	b.held.Lock()
	release = sync.OnceFunc(b.held.Unlock)
	g.t.Cleanup(release)
	replies := make(chan reply, 1)
	go func() { replies <- g.reissue("call", addressOnFile) }()
	g.await("the card to be posted", func() bool { return b.reached.Load() > 0 })
	return replies, release
}

func TestThePythonBackendNeedsItsToken(t *testing.T) {
	cmd := exec.Command(testenv.Python(t), "backend.py", "0")
	cmd.Env = append(environment(), "DISCLOSURE_BACKEND_TOKEN=not the gate's")
	gate := startServe(t, sqliteFile(t), "--backend", listenAt(t, cmd))
	if got := gate.post("begin", "call", object{"number": jordanNumber}); got.Error != "unavailable" || gate.logged("POST by_number: the status is 401") != 1 {
		t.Errorf("got %+v, and logged\n%s", got, gate.Log())
	}
}
