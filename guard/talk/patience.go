package talk

import (
	"context"
	"strings"
	"time"

	"disclosegen/guard/value"
)

// patience is how long the call has gone without getting anywhere.
type patience struct {
	Silences int `json:"silences,omitempty"` // in a row
	Stalled  int `json:"stalled,omitempty"`  // the caller's turns since the last new question or finished request
	// WaitingSince is when the caller asked for time, in Unix seconds.
	WaitingSince int64 `json:"waiting_since,omitempty"`
	Reassured    bool  `json:"reassured,omitempty"`
}

const (
	maxSilences = 3
	maxStalled  = 40
	// A caller who has asked for time gets maxWait, and is told half way that the agent is still there.
	maxWait = 2 * time.Minute
)

func (t *turn) startWaiting(context.Context, command) error {
	t.WaitingSince, t.Reassured = t.call.Now().Unix(), false
	return nil
}

// callerIsBack notes that someone has spoken or pressed a key.
func (t *turn) callerIsBack() { t.Silences, t.WaitingSince = 0, 0 }

func (t *turn) onSilence(ctx context.Context) error {
	t.beginCallerTurn()
	t.dismiss(nil)
	if exit := t.heldExit(); exit != "" { // The model has not answered.
		return t.exitFrom(ctx, exit, fromSpeech)
	}
	return t.dispatch(ctx, t.readSilence())
}

// readSilence returns what a silence, or hold music, comes to.
func (t *turn) readSilence() command {
	c := command{kind: cmdSilence, source: fromRuntime}
	waited, top := t.call.Now().Sub(time.Unix(t.WaitingSince, 0)), t.top()
	switch {
	case waited < maxWait/2, waited < maxWait && t.Reassured:
		c.kind = cmdPause
	case waited < maxWait:
		c.kind, t.Reassured = cmdLongPause, true
	case top.Digits != "":
		return t.readKeys("#")
	case top.Words != "":
		c.kind = cmdIncomplete
	default:
		if t.Silences++; t.Silences >= maxSilences {
			c.kind = cmdAbsent
		}
	}
	return c
}

// keepDigits keeps the start of an answer until the rest comes.
func (t *turn) keepDigits(_ context.Context, c command) error {
	top := t.top()
	top.Early = top.Early || t.overlapsVerdict()
	top.Digits, top.Words = c.value, ""
	return nil
}

// keepWords keeps words that stop in mid-answer, to be read again with those that follow.
func (t *turn) keepWords(_ context.Context, c command) error {
	top := t.top()
	if top.Words = strings.TrimRight(c.words, ". …"); len(top.Words) > value.MaxTextBytes {
		top.Words = ""
	}
	return nil
}
