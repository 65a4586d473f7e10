package rasa

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"disclosegen/guard"
	"disclosegen/guard/gate"
	"disclosegen/guard/store"
	"disclosegen/internal/test/spectest"
)

const token = spectest.Token

// world is an agent, with a gate and a backend of its own.
type world struct {
	*project
	t       *testing.T
	backend *spectest.Backend
	clock   *spectest.Clock
	env     map[string]string

	mu    sync.Mutex
	fault fault
	log   []exchange
}

// event and reply are the parts of the turn protocol that the tests look at.
type (
	event struct {
		Call, Type, Text, Number, Skill string
		Played                          []string
		Context                         map[string]string
	}
	reply struct {
		Say     []struct{ ID, Text string }
		Expects string
		Tier    string
		Closed  bool
	}
	exchange struct {
		event event
		reply reply
		raw   string
	}
)

// fault stands between the agent and the gate.
type fault func(e event, w http.ResponseWriter, r *http.Request, gate http.Handler)

func newWorld(t *testing.T, p *project, backend *spectest.Backend) *world {
	t.Helper()
	w := &world{project: p, t: t, backend: backend, clock: new(spectest.Clock)}
	w.serveGate(backend)
	return w
}

func (w *world) serveGate(backend guard.Backend) {
	options := guard.Options{Now: w.clock.Now, Store: store.NewMemory(w.clock.Now)}
	handler, err := gate.New(spectest.Service(w.t, w.spec.Policy, backend, options), token)
	must(w.t, err)
	w.serve(handler)
}

func (w *world) serve(handler http.Handler) {
	server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		var e event
		_ = json.Unmarshal(body, &e)
		logged := http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
			got := httptest.NewRecorder()
			handler.ServeHTTP(got, r)
			w.record(e, body, got.Body.Bytes())
			maps.Copy(rw.Header(), got.Header())
			rw.WriteHeader(got.Code)
			_, _ = got.Body.WriteTo(rw)
		})
		w.mu.Lock()
		fault := w.fault
		w.mu.Unlock()
		if fault == nil {
			logged(rw, r)
		} else {
			fault(e, rw, r, logged)
		}
	}))
	w.t.Cleanup(server.Close)
	w.env = map[string]string{
		"DISCLOSURE_GATE_URL": server.URL + "/gate", "DISCLOSURE_GATE_TOKEN": token, "DISCLOSURE_GATE_TIMEOUT": "60",
		"DISCLOSURE_APPROVAL_PAUSE": "0", "DISCLOSURE_SLOW_REPLY": "3600", "DISCLOSURE_CALL_DIRECTION": "inbound",
	}
}

func (w *world) record(e event, request, response []byte) {
	x := exchange{event: e, raw: "> " + string(request) + "\n< " + string(response)}
	_ = json.Unmarshal(response, &x.reply)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.log = append(w.log, x)
}

// exchanges returns what has reached the gate.
func (w *world) exchanges() []exchange {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.log)
}

func (w *world) latest() exchange {
	all := w.exchanges()
	if len(all) == 0 {
		return exchange{}
	}
	return all[len(all)-1]
}

func (w *world) setFault(f fault) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.fault = f
}

// meanwhile does something once, while the gate holds the next event of a type.
func (w *world) meanwhile(eventType string, do func()) {
	var once sync.Once
	w.setFault(func(e event, rw http.ResponseWriter, r *http.Request, gate http.Handler) {
		if e.Type == eventType {
			once.Do(do)
		}
		gate.ServeHTTP(rw, r)
	})
}

func (w *world) lastCode() string {
	w.t.Helper()
	codes := w.backend.Codes()
	if len(codes) == 0 {
		w.t.Fatal("no code was sent")
	}
	return codes[len(codes)-1].Text
}
