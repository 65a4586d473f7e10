package spectest

import (
	"context"
	"log/slog"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/store"
	"disclosegen/internal/test/testenv"
	"disclosegen/spec"
	"disclosegen/spec/load"
)

// T is the part of testing.T that rapid.T has too.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Example loads a spec under examples/, such as "bank".
func Example(t testing.TB, name string) *spec.Spec {
	t.Helper()
	s, findings, err := load.Spec(filepath.Join(testenv.Root(t), "examples", name+".cue"))
	if err != nil || s == nil {
		t.Fatalf("loading %s: %v %v", name, err, findings)
	}
	return s
}

// Parse loads a spec from its source.
func Parse(t T, source string) *spec.Spec {
	t.Helper()
	s, findings := load.Source("spec.cue", []byte(source))
	if s == nil {
		t.Fatalf("%v\nin this spec:\n%s", findings, source)
	}
	return s
}

// Service runs a policy over a backend. Unless opts says otherwise, it logs nothing
// and keeps its state in memory.
func Service(t T, p *policy.Policy, backend guard.Backend, opts guard.Options) *guard.Service {
	t.Helper()
	if opts.Logger == nil {
		opts.Logger = slog.New(slog.DiscardHandler)
	}
	if opts.Store == nil {
		opts.Store = store.NewMemory(time.Now)
	}
	service, err := guard.New(context.Background(), p, backend, opts)
	if err != nil {
		t.Fatalf("starting the service: %v", err)
	}
	return service
}

// Clock is a clock that moves only when told to. The zero Clock is ready to use.
type Clock struct{ elapsed atomic.Int64 }

// Now suits guard.Options.Now.
func (c *Clock) Now() time.Time {
	return time.Date(2030, time.January, 1, 9, 0, 0, 0, time.UTC).Add(time.Duration(c.elapsed.Load()))
}

// Advance moves the clock on.
func (c *Clock) Advance(d time.Duration) { c.elapsed.Add(int64(d)) }
