package rasa

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"disclosegen/internal/test/relaytest"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/transcript"
)

func TestSavedCallsGoTheSameThroughRasa(t *testing.T) {
	for _, suite := range relaytest.Suites(t) {
		for _, file := range suite.Files {
			t.Run(suite.Name+"/"+filepath.Base(file), func(t *testing.T) {
				w := &world{project: starterProject(t, suite.Name, suite.Spec), t: t, clock: new(spectest.Clock)}
				w.setClock(relaytest.Start)
				w.serveGate(suite.Backend(t, w.clock.Now))
				steps, _ := suite.Steps(t, file)
				w.replay(steps)
			})
		}
	}
}

func readFile(t *testing.T, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return content
}

func (w *world) setClock(now time.Time) { w.clock.Advance(now.Sub(w.clock.Now())) }

var callerActs = map[transcript.Kind]string{
	transcript.Dial: "dial", transcript.Caller: "speech", transcript.Keys: "keys", transcript.Silence: "silence",
	transcript.HangsUp: "hang_up", transcript.TransferFails: "silence", // the caller is still there
}

// replay plays saved calls on the streaming channel, and compares all that the caller hears.
func (w *world) replay(steps []relaytest.Step) {
	w.t.Helper()
	var c *call
	var want, got []string
	for _, step := range steps {
		switch step.Kind {
		case transcript.Time:
			now, err := time.Parse(transcript.TimeLayout, step.Text)
			must(w.t, err)
			w.setClock(now)
			continue
		case transcript.Dial:
			start := transcript.Start(step.Text)
			c = w.connect(stream, args{"user_phone": start.Number, "extra": start.Context})
		default:
		}
		if step.TalkedOver >= 0 {
			// With barge-in off, a caller hears the rest of the lines after they have spoken.
			leftOver := max(0, len(want)-len(got))
			c.hearingOnly(leftOver + step.TalkedOver)
		}
		for _, line := range step.Hears {
			want = append(want, asHeard(line))
		}
		got = append(got, c.counted(callerActs[step.Kind], step.Text, modelMoves(w.t, step.Model)).heard...)
	}
	if diff := udiff.Unified("play", "Rasa", strings.Join(want, "\n")+"\n", strings.Join(got, "\n")+"\n"); diff != "" {
		c.fatalf("%s", diff)
	}
}

func asHeard(line transcript.Line) string {
	switch line.Kind {
	case transcript.Transfer:
		return "[transfers to " + line.Text + "]"
	case transcript.Ends:
		return hangsUp
	default:
		return line.Text
	}
}

func modelMoves(t *testing.T, responses [][]transcript.Line) []move {
	moves := make([]move, len(responses))
	for i, response := range responses {
		for _, line := range response {
			if line.Kind == transcript.ModelSays {
				moves[i] = moves[i].and(speak(line.Text))
				continue
			}
			name, text, _ := strings.Cut(line.Text, " ")
			var arguments args
			if text != "" {
				must(t, json.Unmarshal([]byte(text), &arguments))
			}
			moves[i] = moves[i].and(use(name, arguments))
		}
	}
	return moves
}

// counted plays a turn, and checks that the gate gets one request for it, or for each
// of its keys, and one more for each of the model's responses and for a notice, a skill or a call that ends.
func (c *call) counted(kind, text string, moves []move) *call {
	c.t.Helper()
	from, asked, allowed := len(c.exchanges()), len(c.prompts), 1
	if kind == "keys" {
		allowed = len(text)
	}
	c.scripted(kind, text, moves)
	sent := slices.DeleteFunc(c.exchanges()[from:], func(x exchange) bool {
		return x.event.Type == "end" || x.event.Type == "played" || x.event.Type == "resume" && x.event.Skill != ""
	})
	if allowed += len(c.prompts) - asked; len(sent) > allowed {
		c.fatalf("the gate got %d requests, want %d", len(sent), allowed)
	}
	return c
}
