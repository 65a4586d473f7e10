// Package logtap lets a command watch the runtime's decision log.
package logtap

import (
	"context"
	"log/slog"

	"disclosegen/guard/evidence"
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
	r.Attrs(func(a slog.Attr) bool {
		if entry, ok := a.Value.Any().(*evidence.Entry); ok {
			for _, step := range entry.Steps {
				if step.Rule != "" && step.Result != "" {
					t.see(Entry{Event: step.Kind, Subject: step.Name, Result: step.Result, Rule: step.Rule})
				}
			}
		} else if a.Key == "error" {
			t.see(Entry{Failure: a.Value.String()})
		}
		return true
	})
	return t.Handler.Handle(ctx, r)
}
