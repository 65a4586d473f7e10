package rasa

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"disclosegen/guard/talk"
	"disclosegen/internal/sample"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/internal/transcript"
)

// The examples' own tests hold these files to what play says.
func TestSavedCallsGoTheSameThroughRasa(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(testenv.Root(t), "examples", "*", "calls", "*.txt"))
	if err != nil || len(files) == 0 {
		t.Fatal("no saved calls", err)
	}
	for _, file := range files {
		dir := filepath.Dir(filepath.Dir(file))
		t.Run(filepath.Base(dir)+"/"+filepath.Base(file), func(t *testing.T) {
			p := exampleProject(t, filepath.Base(dir))
			customers, err := sample.Parse(p.spec.Policy, "sample.yml", readFile(t, dir, "sample.yml"))
			must(t, err)
			saved, err := transcript.Parse(string(readFile(t, file)))
			must(t, err)
			w := &world{project: p, t: t, clock: new(spectest.Clock)}
			w.setClock("2030-01-07 09:00") // as play does
			w.serveGate(customers.Backend(w.clock.Now))
			w.replay(saved)
		})
	}
}

func readFile(t *testing.T, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return content
}

func (w *world) setClock(text string) {
	now, err := time.Parse(transcript.TimeLayout, text)
	must(w.t, err)
	w.clock.Advance(now.Sub(w.clock.Now()))
}

var callerActs = map[transcript.Kind]string{
	transcript.Dial: "dial", transcript.Caller: "speech", transcript.Interrupts: "speech",
	transcript.Keys: "keys", transcript.Silence: "silence", transcript.HangsUp: "hang_up",
}

// replay plays saved calls on the streaming channel, and compares all that the caller hears.
func (w *world) replay(saved []transcript.Line) {
	w.t.Helper()
	var c *call
	var want, got []string
	for i, line := range saved {
		switch line.Kind {
		case transcript.Time:
			w.setClock(line.Text)
		case transcript.Dial:
			c = w.connect(stream, dialMetadata(w.t, line))
		case transcript.Agent, transcript.ModelSays:
			want = append(want, line.Text)
		case transcript.Transfer:
			want = append(want, "[transfers to "+strings.Fields(line.Text)[0]+"]")
		case transcript.Ends:
			want = append(want, hangsUp)
		}
		if act := callerActs[line.Kind]; act != "" {
			moves, next := modelMoves(w.t, saved[i+1:])
			if next == transcript.Interrupts {
				c.hearingOnly(0) // with barge-in off, they hear it after they have spoken
			}
			got = append(got, c.counted(act, line.Text, moves).heard...)
		}
	}
	if diff := udiff.Unified("saved", "heard", strings.Join(want, "\n")+"\n", strings.Join(got, "\n")+"\n"); diff != "" {
		c.fatalf("%s", diff)
	}
}

// modelMoves returns the model's responses up to the caller's next turn, and the kind of that turn.
func modelMoves(t *testing.T, lines []transcript.Line) (moves []move, next transcript.Kind) {
	for i, line := range lines {
		switch {
		case callerActs[line.Kind] != "":
			return moves, line.Kind
		case line.Kind == transcript.ModelSays:
			moves = append(moves, speak(line.Text))
		case line.Kind == transcript.ModelCalls:
			name, text, _ := strings.Cut(line.Text, " ")
			var arguments args
			if text != "" {
				must(t, json.Unmarshal([]byte(text), &arguments))
			}
			if i == 0 || lines[i-1].Kind != transcript.ModelCalls {
				moves = append(moves, move{})
			}
			moves[len(moves)-1] = moves[len(moves)-1].and(use(name, arguments))
		}
	}
	return moves, ""
}

func dialMetadata(t *testing.T, dial transcript.Line) args {
	metadata := args{}
	_, err := transcript.Replay(t.Context(), func(_ context.Context, _ string, start talk.Event) (talk.Reply, error) {
		metadata["user_phone"], metadata["extra"] = start.Number, start.Context
		return talk.Reply{}, nil
	}, []transcript.Line{dial})
	must(t, err)
	return metadata
}

// counted plays a turn, and checks that the gate gets one request for it, or for each
// of its keys, and one more for each of the model's responses and for a skill or a call that ends.
func (c *call) counted(kind, text string, moves []move) *call {
	c.t.Helper()
	from, asked, allowed := len(c.exchanges()), len(c.prompts), 1
	if kind == "keys" {
		allowed = len(text)
	}
	c.scripted(kind, text, moves)
	sent := slices.DeleteFunc(c.exchanges()[from:], func(x exchange) bool {
		return x.event.Type == "end" || x.event.Type == "resume" && x.event.Skill != ""
	})
	if allowed += len(c.prompts) - asked; len(sent) > allowed {
		c.fatalf("the gate got %d requests, want %d", len(sent), allowed)
	}
	return c
}
