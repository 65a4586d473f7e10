package livetest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"disclosegen/spec/spectest"
	"disclosegen/templates/guard"
	guardgate "disclosegen/templates/guard/gate"
	"disclosegen/templates/guard/policy"
)

const token = "a-token-for-the-tests-only"

// world is an agent, with a gate and a backend of its own.
type world struct {
	*project
	t       *testing.T
	backend *spectest.Backend
	clock   *spectest.Clock
	env     map[string]string

	mu     sync.Mutex
	fault  fault
	routes []string // that have reached the gate
}

// fault stands between the agent and the gate.
type fault func(route string, w http.ResponseWriter, r *http.Request, gate http.Handler)

func newWorld(t *testing.T, p *project, backend *spectest.Backend) *world {
	return newWorldUnder(t, p, backend, p.spec.Policy)
}

func newWorldUnder(t *testing.T, p *project, backend *spectest.Backend, policy *policy.Policy) *world {
	t.Helper()
	w := &world{project: p, t: t, backend: backend, clock: new(spectest.Clock)}
	gate, err := guardgate.New(spectest.Service(t, policy, backend, guard.Options{Now: w.clock.Now}), token)
	must(t, err)
	w.serve(gate)
	return w
}

func (w *world) serve(gate http.Handler) {
	counted := http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		gate.ServeHTTP(rw, r)
		w.mu.Lock()
		defer w.mu.Unlock()
		w.routes = append(w.routes, path.Base(r.URL.Path))
	})
	server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		w.mu.Lock()
		fault := w.fault
		w.mu.Unlock()
		if fault == nil {
			counted(rw, r)
		} else {
			fault(path.Base(r.URL.Path), rw, r, counted)
		}
	}))
	w.t.Cleanup(server.Close)
	w.env = map[string]string{
		"DISCLOSURE_GATE_URL": server.URL + "/gate", "DISCLOSURE_GATE_TOKEN": token, "DISCLOSURE_GATE_TIMEOUT": "8",
	}
}

func (w *world) setFault(f fault) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.fault = f
}

func (w *world) reached(route string) (times int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, r := range w.routes {
		if r == route {
			times++
		}
	}
	return times
}

func (w *world) lastCode() string {
	w.t.Helper()
	codes := w.backend.Codes()
	if len(codes) == 0 {
		w.t.Fatal("no code was sent")
	}
	return codes[len(codes)-1].Text
}

func (w *world) wantDeeds(n int) []spectest.Deed {
	w.t.Helper()
	deeds := w.backend.Deeds()
	if len(deeds) != n {
		w.t.Fatalf("the backend acted %d times, want %d: %v", len(deeds), n, deeds)
	}
	return deeds
}

// call is one phone call.
type call struct {
	*world
	sender, number string

	transcript []string
	prompts    []prompt
	said       []string // in the latest turn
}

var senders int

// connect opens a call with no /session_start, as the REST channel does.
func (w *world) connect(number string) *call {
	senders++
	return &call{world: w, sender: fmt.Sprint("sender", senders), number: number}
}

func (w *world) dial(number string) *call {
	w.t.Helper()
	return w.connect(number).say("/session_start")
}

// unscripted is what the model says when it is asked and the test gave it no move.
const unscripted = "[the model's own words]"

// say plays a turn in which the model makes the given moves, one for each request.
func (c *call) say(text string, moves ...move) *call {
	c.t.Helper()
	return c.scripted("speech", text, moves)
}

func (c *call) press(digits string) *call {
	c.t.Helper()
	return c.scripted("keypad", digits, nil)
}

func (c *call) staySilent() *call {
	c.t.Helper()
	return c.scripted("silence", "", nil)
}

func (c *call) scripted(kind, text string, moves []move) *call {
	c.t.Helper()
	c.play(kind, text, func(p prompt) []move {
		if text, ok := p.toRephrase(); ok {
			return []move{speak("[reworded] " + text)}
		}
		if len(moves) > 0 && moves[0].fill == p.isFill() {
			next := append([]move{moves[0]}, moves[0].also...)
			moves = moves[1:]
			return next
		}
		if p.isFill() {
			return nil
		}
		return []move{speak(unscripted)}
	})
	if len(moves) > 0 {
		c.fatalf("the model was never asked for %+v", moves)
	}
	return c
}

func (c *call) play(kind, text string, answer func(prompt) []move) {
	c.t.Helper()
	c.said = nil
	c.rasa.model.playing(func(p prompt) []move {
		c.prompts = append(c.prompts, p)
		return answer(p)
	}, func() {
		c.t.Helper()
		c.rasa.do(c.t, "turn", args{
			"project": c.dir, "sender": c.sender, "kind": kind, "text": text, "number": c.number, "env": c.env,
		}, &c.said)
	})
	c.transcript = append(c.transcript, "caller: "+text)
	for _, line := range c.said {
		c.transcript = append(c.transcript, "agent:  "+line)
	}
}

// memory returns each value that is set, by its full key.
func (c *call) memory() (values map[string]any) {
	c.t.Helper()
	c.rasa.do(c.t, "memory", args{"project": c.dir, "sender": c.sender}, &values)
	return values
}

// hears checks all that was said in the latest turn.
func (c *call) hears(lines ...string) *call {
	c.t.Helper()
	if !slices.Equal(c.said, lines) {
		c.fatalf("the caller heard %q, want %q", c.said, lines)
	}
	return c
}

// promptsLack checks the prompts from the given one on, of which there must be some.
func (c *call) promptsLack(from int, values ...string) {
	c.t.Helper()
	if from >= len(c.prompts) {
		c.fatalf("the model was not asked again")
	}
	for _, p := range c.prompts[from:] {
		if value := find(p.raw, values); value != "" {
			c.fatalf("a prompt holds %s", value)
		}
	}
}

// find returns the first of the values that text holds as whole words, with its surroundings.
func find(text string, values []string) string {
	for _, value := range values {
		if at := wordsPattern(value).FindStringIndex(text); at != nil {
			return fmt.Sprintf("%q, in: %s", value, text[max(0, at[0]-120):min(len(text), at[1]+40)])
		}
	}
	return ""
}

var patterns = map[string]*regexp.Regexp{}

func wordsPattern(value string) *regexp.Regexp {
	if patterns[value] == nil {
		patterns[value] = regexp.MustCompile(regexp.QuoteMeta(value) + `\b`)
	}
	return patterns[value]
}

func (c *call) fatalf(format string, a ...any) {
	c.t.Helper()
	c.t.Fatalf("%s\n%s\nRasa's log ends:\n%s", fmt.Sprintf(format, a...), strings.Join(c.transcript, "\n"), c.rasa.logTail())
}
