package livekit

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"disclosegen/guard/talk"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/transcript"
)

func TestSavedCallsGoAsInPlay(t *testing.T) {
	samples := must(filepath.Glob("../../../examples/*/sample.yml"))
	if len(samples) == 0 {
		t.Fatal("no example has a sample")
	}
	for _, customers := range samples {
		dir := filepath.Dir(customers)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			p := newPhone(t, spectest.Example(t, filepath.Base(dir)))
			for _, file := range must(filepath.Glob(dir + "/calls/*.txt")) {
				t.Run(filepath.Base(file), func(t *testing.T) {
					compare(t, p, must(os.ReadFile(customers)), must(transcript.Parse(string(must(os.ReadFile(file))))))
				})
			}
		})
	}
}

// compare plays saved calls as play does, and then through LiveKit.
func compare(t *testing.T, p *phone, customers []byte, saved []transcript.Line) {
	direct := newWorld(t, p.spec, customers)
	played := must((&transcript.Phone{Turn: talk.New(direct.service).Turn, SetClock: direct.setClock}).Replay(t.Context(), saved))

	c := p.to(t, newWorld(t, p.spec, customers))
	var got []transcript.Line
	for _, s := range stepsOf(played) {
		if s.Kind == transcript.Time {
			c.setClock(must(time.Parse(transcript.TimeLayout, s.Text)))
			continue
		}
		o := c.do(s)
		if got = append(got, o.Lines...); len(o.Prompts) != len(s.Model) {
			t.Errorf("after %q the model was asked %d times, and in play %d times", s.Text, len(o.Prompts), len(s.Model))
		}
	}
	if diff := udiff.Unified("play", "LiveKit", transcript.Format(audible(played)), transcript.Format(got)); diff != "" || len(got) == 0 {
		t.Errorf("%d lines were said\n%s", len(got), diff)
	}
	if got, want := c.irreversible.Load(), direct.irreversible.Load(); got != want {
		t.Errorf("%d irreversible actions ran, and in play %d", got, want)
	}
}

func stepsOf(lines []transcript.Line) (steps []step) {
	began := 0 // where the last step is in lines
	for i, l := range lines {
		last := len(steps) - 1
		switch l.Kind {
		case transcript.Dial:
			start := transcript.Start(l.Text)
			steps = append(steps, step{Kind: l.Kind, Text: start.Number, Context: start.Context})
		case transcript.Interrupts:
			steps[last].Hold = audible(lines[began:i])[0].Text
			fallthrough
		case transcript.Caller, transcript.Keys, transcript.Silence, transcript.HangsUp, transcript.Time:
			steps = append(steps, step{Kind: l.Kind, Text: l.Text})
		case transcript.ModelCalls, transcript.ModelSays:
			if model := steps[last].Model; l.Kind == transcript.ModelCalls && lines[i-1].Kind == l.Kind {
				model[len(model)-1] = append(model[len(model)-1], l)
			} else {
				steps[last].Model = append(steps[last].Model, []transcript.Line{l})
			}
		case transcript.Missing:
			steps[last].Model = append(steps[last].Model, []transcript.Line{})
		default:
		}
		if len(steps) > last+1 {
			began = i
		}
	}
	return steps
}

// audible returns what a caller can tell of the agent's side.
func audible(lines []transcript.Line) (heard []transcript.Line) {
	for _, l := range lines {
		if l.Kind == transcript.ModelSays {
			l.Kind = transcript.Agent
		}
		if l.Kind == transcript.Transfer {
			l.Text, _, _ = strings.Cut(l.Text, " ")
		}
		if slices.Contains([]transcript.Kind{transcript.Agent, transcript.Transfer, transcript.Ends}, l.Kind) {
			heard = append(heard, l)
		}
	}
	return heard
}
