package livekit

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"disclosegen/gen/python"
	"disclosegen/guard"
	"disclosegen/guard/gate"
	"disclosegen/guard/store"
	"disclosegen/guard/talk"
	"disclosegen/guard/value"
	"disclosegen/internal/output"
	"disclosegen/internal/sample"
	"disclosegen/internal/test/relaytest"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/internal/transcript"
	"disclosegen/spec"
)

const token = spectest.Token

// Steps that a saved call does not have.
const (
	types       transcript.Kind = "caller types"
	anotherKeys transcript.Kind = "another's keys"
	handOff     transcript.Kind = "hand-off"
	lineEnds    transcript.Kind = "line ends"
	makesSound  transcript.Kind = "makes a sound"
	transcribed transcript.Kind = "transcript arrives"
	waits       transcript.Kind = "waits"
)

// step is one thing that the caller does.
type step struct {
	Kind        transcript.Kind
	Text        string
	Guess       string              // what recognition offers before the words are final
	Model       [][]transcript.Line // its responses, in turn
	Hold        string              // a line with this text is still playing at the next step
	BrokenVoice bool

	Alternatives    []string
	Pause           float64 // seconds for which an answer to a read-back is held
	SlowReply       float64 // seconds before the holding line; never if 0
	TransferFails   bool
	TranscriptDelay float64 // seconds after which a sound with no transcript is noise; never if 0

	Gate    string // for a dial
	Context map[string]string
}

// outcome is what came of a step.
type outcome struct {
	Lines      []transcript.Line // that began to play, and a transfer or a hang-up
	Prompts    []string
	Held       bool
	History    string   // the agent's
	Transcript string   // the session's
	Announced  []string // the caller's words so far, as conversation_item_added gave them
}

func (o outcome) said() string { return transcript.Format(o.Lines) }

// kept is all that LiveKit holds or has passed on, apart from prompts.
func (o outcome) kept() string { return o.History + o.Transcript + strings.Join(o.Announced, " ") }

// phone is testdata/phone.py, with the package that is generated for a spec.
type phone struct {
	spec     *spec.Spec
	steps    *json.Encoder
	outcomes *json.Decoder
	log      string
}

func newPhone(t *testing.T, s *spec.Spec) *phone {
	t.Helper()
	cmd, dir := exec.Command(testenv.LiveKitPython(t), "-B", "-m", "testdata.phone"), t.TempDir()
	p := &phone{s, json.NewEncoder(must(cmd.StdinPipe())), json.NewDecoder(must(cmd.StdoutPipe())), filepath.Join(dir, "log")}
	log := must(os.Create(p.log))
	defer log.Close()
	cmd.Env, cmd.Stderr = append(os.Environ(), clientEnvironment(t, s)...), log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	return p
}

// clientEnvironment generates a spec's package, and returns the variables with which Python uses it.
func clientEnvironment(t *testing.T, s *spec.Spec) []string {
	t.Helper()
	dir := t.TempDir()
	if err := must(output.NewPlan(output.Folder{Dir: dir, Files: must(python.Generate(s))})).Apply(); err != nil {
		t.Fatal(err)
	}
	return []string{"PYTHONPATH=" + dir, "DISCLOSURE_GATE_TOKEN=" + token, "DISCLOSURE_GATE_TIMEOUT=60"}
}

// world is a gate on loopback, over sample customers.
type world struct {
	guard.Backend
	test    *testing.T
	service *guard.Service
	url     string
	now     atomic.Pointer[time.Time]

	checks, irreversible atomic.Int32
	down, losesReplies   atomic.Bool
	downAt               atomic.Value // a text: the gate is down for events that have it
	slowAt               atomic.Value // a text: the gate takes a second over events that have it

	mu     sync.Mutex
	events []string   // as JSON
	reply  talk.Reply // the latest that has lines, or asks for the model
}

func newWorld(t *testing.T, s *spec.Spec, customers []byte) *world {
	t.Helper()
	w := &world{test: t}
	w.setClock(relaytest.Start)
	now := func() time.Time { return *w.now.Load() }
	w.Backend = must(sample.Parse(s.Policy, "sample", customers)).Backend(now)
	w.service = spectest.Service(t, s.Policy, w, guard.Options{Now: now, Store: store.NewMemory(now)})
	handler := must(gate.New(w.service, token))
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		w.mu.Lock()
		w.events = append(w.events, string(body))
		w.mu.Unlock()
		if at, _ := w.slowAt.Load().(string); at != "" && bytes.Contains(body, []byte(at)) {
			time.Sleep(time.Second)
		}
		switch at, _ := w.downAt.Load().(string); {
		case w.losesReplies.Load():
			handler.ServeHTTP(httptest.NewRecorder(), r)
			fallthrough
		case w.down.Load(), at != "" && bytes.Contains(body, []byte(at)):
			panic(http.ErrAbortHandler)
		}
		got := httptest.NewRecorder()
		handler.ServeHTTP(got, r)
		w.record(got.Body.Bytes())
		maps.Copy(reply.Header(), got.Header())
		reply.WriteHeader(got.Code)
		_, _ = got.Body.WriteTo(reply)
	}))
	t.Cleanup(server.Close)
	w.url = server.URL
	return w
}

func (w *world) record(body []byte) {
	var reply talk.Reply
	_ = json.Unmarshal(body, &reply) // an error's reply has no lines
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(reply.Say) > 0 || reply.Model != nil {
		w.reply = reply
	}
}

func (w *world) latest() talk.Reply {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.reply
}

func (w *world) setClock(now time.Time) { w.now.Store(&now) }

func (w *world) Check(ctx context.Context, c guard.Challenge, answer value.Secret) (bool, error) {
	w.checks.Add(1)
	return w.Backend.Check(ctx, c, answer)
}

func (w *world) Act(ctx context.Context, permit guard.Permit, r guard.Request) (guard.Receipt, error) {
	if w.service.Policy().Action(r.Action).Irreversible {
		w.irreversible.Add(1)
	}
	return w.Backend.Act(ctx, permit, r)
}

func (w *world) received() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return strings.Join(w.events, "\n")
}

// call is the calls of one test to one world.
type call struct {
	*phone
	*world
	t       *testing.T
	open    bool
	prompts string // so far
	story   string
}

func (p *phone) to(t *testing.T, w *world) *call {
	c := &call{phone: p, world: w, t: t}
	t.Cleanup(func() {
		c.hangUp()
		if t.Failed() {
			t.Logf("the call:\n%sPython's log:\n%s", c.story, must(os.ReadFile(p.log)))
		}
	})
	return c
}

func (c *call) hangUp() {
	if c.open {
		c.do(step{Kind: transcript.HangsUp})
	}
}

func (c *call) do(s step) (o outcome) {
	c.t.Helper()
	if s.Kind == transcript.Dial {
		c.hangUp()
	}
	s.Gate, c.open = c.url, s.Kind != transcript.HangsUp
	err := c.steps.Encode(s)
	if err == nil {
		err = c.outcomes.Decode(&o)
	}
	c.story += transcript.Line{Kind: s.Kind, Text: s.Text}.String() + "\n"
	for _, response := range s.Model[:min(len(s.Model), len(o.Prompts))] {
		c.story += transcript.Format(response)
	}
	c.story += o.said()
	if err != nil {
		c.open = false
		c.t.Fatalf("phone.py has stopped: %v", err)
	}
	c.prompts += strings.Join(o.Prompts, "\n")
	return o
}

// hears takes a step, after which the caller must hear a text.
func (c *call) hears(text string, s step) outcome {
	c.t.Helper()
	o := c.do(s)
	if !strings.Contains(o.said(), text) {
		c.t.Fatalf("the caller did not hear %q", text)
	}
	return o
}

func (c *call) lacks(what, text string, secrets ...string) {
	c.t.Helper()
	for _, secret := range secrets {
		if strings.Contains(strings.ToLower(text), strings.ToLower(secret)) {
			c.t.Errorf("%q is in %s:\n%s", secret, what, text)
		}
	}
}

func dial(number string) step { return step{Kind: transcript.Dial, Text: number} }
func keys(digits string) step { return step{Kind: transcript.Keys, Text: digits} }

// says has one response of the model's for each of responses: a tool's call if it ends in "}", or else words.
func says(text string, responses ...string) step {
	s := step{Kind: transcript.Caller, Text: text}
	for _, response := range responses {
		s.Model = append(s.Model, []transcript.Line{modelLine(response)})
	}
	return s
}

func modelLine(text string) transcript.Line {
	if strings.HasSuffix(text, "}") {
		return transcript.Line{Kind: transcript.ModelCalls, Text: text}
	}
	return transcript.Line{Kind: transcript.ModelSays, Text: text}
}

func (s step) holding(line string) step {
	s.Hold = line
	return s
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
