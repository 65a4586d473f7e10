// Package play rehearses calls on a spec: live in a terminal, or again from a saved file.
package play

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/store"
	"disclosegen/guard/talk"
	"disclosegen/internal/logtap"
	"disclosegen/internal/report"
	"disclosegen/internal/transcript"
)

// Setup is what calls are played on.
type Setup struct {
	Policy   *policy.Policy
	Backend  func(now func() time.Time) guard.Backend
	Failures io.Writer // is told why the backend failed
}

// defaultTime is when saved calls take place if they do not say.
var defaultTime = time.Date(2030, time.January, 7, 9, 0, 0, 0, time.UTC)

// rig is the runtime on a fresh store, with a clock that only a line of the calls moves.
type rig struct {
	transcript.Phone
	service   *guard.Service
	talk      *talk.Talk
	now       time.Time
	decisions []logtap.Entry
}

func (s Setup) newRig(ctx context.Context) (_ *rig, err error) {
	r := &rig{now: defaultTime}
	now := func() time.Time { return r.now }
	logger := logtap.New(slog.DiscardHandler, func(e logtap.Entry) {
		if e.Failure != "" {
			fmt.Fprintln(s.Failures, "disclosegen:", report.OneLine(e.Failure))
		} else {
			r.decisions = append(r.decisions, e)
		}
	})
	r.service, err = guard.New(ctx, s.Policy, s.Backend(now), guard.Options{Store: store.NewMemory(now), Logger: logger, Now: now})
	if err != nil {
		return nil, err
	}
	r.talk = talk.New(r.service)
	r.Turn, r.SetClock = r.talk.Turn, func(t time.Time) { r.now = t }
	return r, nil
}

// tellFields words the fields that the runtime has just released.
func (r *rig) tellFields(ctx context.Context) ([]transcript.Line, error) {
	var sentences []string
	call, err := r.service.Open(ctx, r.Call)
	if err != nil {
		return nil, err
	}
	p, decisions := r.service.Policy(), r.decisions
	for _, d := range decisions {
		if f := p.Field(d.Subject); d.Event == "field" && f != nil {
			if v, err := call.Field(ctx, f.Name); err == nil {
				sentences = append(sentences, p.Sentence(f.Label, f.Name, v.Value, v.Spoken))
			}
		}
	}
	r.decisions = decisions // reading them again has decided nothing new
	return []transcript.Line{{Kind: transcript.ModelSays, Text: strings.Join(sentences, " ")}}, nil
}

// Replay returns saved calls as they go now.
func (s Setup) Replay(ctx context.Context, saved []transcript.Line) ([]transcript.Line, error) {
	r, err := s.newRig(ctx)
	if err != nil {
		return nil, err
	}
	return r.Replay(ctx, saved)
}
