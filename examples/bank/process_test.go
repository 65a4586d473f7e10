package main

import (
	"bytes"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"testing"

	"disclosegen/internal/test/testenv"
)

const (
	asServer  = "BANK_TEST_AS_SERVER"
	testToken = "a-sample-token-for-the-tests-only"
	testKey   = "a sample store key, for the tests only"
)

// TestMain lets the tests start this binary as the real command.
func TestMain(m *testing.M) {
	if os.Getenv(asServer) != "" {
		main()
		return
	}
	binaries = must(os.MkdirTemp("", "bank"))
	defer os.RemoveAll(binaries)
	m.Run()
}

// gateProcess is "bank serve", or "disclosegen serve", in a process of its own.
type gateProcess struct {
	*testenv.Process
	t     *testing.T
	url   string
	token string // what the test sends
}

func startGate(t *testing.T, db string, flags ...string) *gateProcess {
	t.Helper()
	return start(t, exec.Command(must(os.Executable()), append([]string{"serve", "-addr", "127.0.0.1:0", "-db", db}, flags...)...))
}

// start runs a gate. What cmd has in its Env is added to the usual environment.
func start(t *testing.T, cmd *exec.Cmd) *gateProcess {
	t.Helper()
	cmd.Env = append(environment(), cmd.Env...)
	g := &gateProcess{Process: testenv.Start(t, cmd, os.Kill), t: t, token: testToken}
	g.await("the gate to listen", func() bool {
		g.url = string(regexp.MustCompile(`http://[\d.:]+/gate`).Find(g.Log()))
		return g.url != ""
	})
	return g
}

func environment() []string {
	return append(os.Environ(), asServer+"=1", "DISCLOSURE_GATE_TOKEN="+testToken, "DISCLOSURE_BACKEND_TOKEN=another-"+testToken, "DISCLOSURE_STORE_KEY="+testKey)
}

func (g *gateProcess) kill() { _ = g.Stop(os.Kill) }

func (g *gateProcess) logged(text string) int { return bytes.Count(g.Log(), []byte(text)) }

func (g *gateProcess) await(what string, done func() bool) {
	g.t.Helper()
	testenv.Await(g.t, what, done, g.Process)
}

type (
	object = map[string]any
	reply  = testenv.Reply
)

func (g *gateProcess) post(route, call string, body object) reply {
	body["call"] = call
	return testenv.Post(http.DefaultClient, g.url+"/"+route, g.token, body)
}

func (g *gateProcess) confirm(call string) {
	g.post("begin", call, object{"number": jordanNumber})
	g.post("answer", call, object{"answer": "yes"})
}

func (g *gateProcess) guess(call, passphrase string) reply {
	return g.post("verify", call, object{"factor": "passphrase", "secret": passphrase})
}

func (g *gateProcess) verify(call string) {
	g.t.Helper()
	g.confirm(call)
	if got := g.guess(call, jordanPassphrase); got.Result != "ok" {
		g.t.Fatalf("the right passphrase got %+v", got)
	}
}

func (g *gateProcess) reissue(call string, address object) reply {
	request := object{"action": "reissue_card", "inputs": object{"card": "9931", "address": address}}
	g.post("read_back", call, request)
	return g.post("action", call, request)
}

var (
	addressOnFile = object{"on_file": true}
	addressSpoken = object{"line1": "14 Wexley Row", "city": "Bristol", "postcode": "BS1 4TR"}
)
