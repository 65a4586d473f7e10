// Package logtap lets a command watch the runtime's decision log.
package logtap

import (
	"context"
	"log/slog"
)

// Entry is a line of the log. Its texts are names from the spec, never values.
type Entry struct {
	Event, Subject, Result, Rule string
	Failure                      string // set, in place of the rest, if the store or the backend failed
}

// New returns a logger that shows see each decision and failure, and then passes it to next.
func New(next slog.Handler, see func(Entry)) *slog.Logger { return slog.New(tap{next, see}) }

type tap struct {
	slog.Handler
	see func(Entry)
}

func (tap) Enabled(context.Context, slog.Level) bool { return true }

func (t tap) Handle(ctx context.Context, r slog.Record) error {
	var e Entry
	r.Attrs(func(a slog.Attr) bool {
		switch a.Key {
		case "event":
			e.Event = a.Value.String()
		case "subject":
			e.Subject = a.Value.String()
		case "result":
			e.Result = a.Value.String()
		case "rule":
			e.Rule = a.Value.String()
		case "error":
			e.Failure = a.Value.String()
		}
		return true
	})
	if e != (Entry{}) {
		t.see(e)
	}
	return t.Handler.Handle(ctx, r)
}
