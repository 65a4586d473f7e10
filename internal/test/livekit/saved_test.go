package livekit

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"disclosegen/internal/test/relaytest"
	"disclosegen/internal/transcript"
)

func TestSavedCallsGoAsInPlay(t *testing.T) {
	for _, suite := range relaytest.Suites(t) {
		t.Run(suite.Name, func(t *testing.T) {
			p := newPhone(t, suite.Spec)
			for _, file := range suite.Files {
				t.Run(filepath.Base(file), func(t *testing.T) {
					steps, irreversible := suite.Steps(t, file)
					c := p.to(t, newWorld(t, suite.Spec, suite.Sample))
					c.replay(steps)
					if got := int(c.irreversible.Load()); got != irreversible {
						t.Errorf("%d irreversible actions ran, and in play %d", got, irreversible)
					}
				})
			}
		})
	}
}

// replay takes the steps, and compares all that the caller hears.
func (c *call) replay(steps []relaytest.Step) {
	c.t.Helper()
	var want, got []transcript.Line
	for i, saved := range steps {
		s := step{Kind: saved.Kind, Text: saved.Text, Model: saved.Model}
		s.TransferFails = i+1 < len(steps) && steps[i+1].Kind == transcript.TransferFails
		if saved.TalkedOver >= 0 {
			s.Hold = saved.Hears[saved.TalkedOver].Text
			saved.Hears = saved.Hears[:saved.TalkedOver+1] // the rest never begin
		}
		want = slices.Concat(want, saved.Hears)
		switch saved.Kind {
		case transcript.Time:
			c.setClock(must(time.Parse(transcript.TimeLayout, saved.Text)))
			continue
		case transcript.TransferFails: // it has failed in the step before
			continue
		case transcript.Dial:
			start := transcript.Start(saved.Text)
			s.Text, s.Context = start.Number, start.Context
		default:
		}
		o := c.do(s)
		if got = append(got, o.Lines...); len(o.Prompts) != len(s.Model) {
			c.t.Errorf("after %q the model was asked %d times, and in play %d times", s.Text, len(o.Prompts), len(s.Model))
		}
	}
	if diff := udiff.Unified("play", "LiveKit", transcript.Format(want), transcript.Format(got)); diff != "" || len(got) == 0 {
		c.t.Errorf("%d lines were said\n%s", len(got), diff)
	}
}
