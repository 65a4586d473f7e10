package guard

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"
)

// harnessWorld is a service with a fake backend, store and clock. Each use of the
// backend or the store is a step, at which a test can stage a failure or a race.
type harnessWorld struct {
	*harnessSpec
	*testing.T
	harnessBooks

	ctx     context.Context
	service *Service
	now     time.Time
	stored  map[string]harnessItem
	log     bytes.Buffer
	calls   int
	doing   string // for messages

	timeout time.Duration   // if set, each action takes all of it
	usedUp  context.Context // by the latest such action; the store refuses it

	steps   []string
	failing map[string]error // by step
	staged  func(step string) error
	cut     int  // the step at which interrupt stages its event
	wasCut  bool // whether there was such a step
}

var (
	errHarnessDown          = errors.New("sample-failure")
	errHarnessRefusal error = Decline("in no spec")
)

func (s *harnessSpec) world(t *testing.T) *harnessWorld {
	s.prepare.Do(s.makeSamples)
	w := &harnessWorld{
		harnessSpec: s, T: t, ctx: context.Background(),
		harnessBooks: harnessBooks{changed: map[string]string{}, onFile: map[string][]harnessHeld{}},
		now:          time.Date(2075, time.February, 3, 4, 5, 6, 0, time.UTC),
		stored:       map[string]harnessItem{}, failing: map[string]error{},
	}
	w.restart()
	return w
}

// play runs one scene in a world of its own.
func (s *harnessSpec) play(t *testing.T, name string, scene func(*harnessWorld)) {
	t.Run(name, func(t *testing.T) { scene(s.world(t)) })
}

// sweep runs a scene once for each step at which it can be interrupted.
func (s *harnessSpec) sweep(t *testing.T, name string, scene func(*harnessWorld)) {
	t.Run(name, func(t *testing.T) {
		for cut, more := 0, true; more; cut++ {
			w := s.world(t)
			w.cut = cut
			scene(w)
			more = w.wasCut
		}
	})
}

func (w *harnessWorld) options() Options {
	return Options{
		Store:   harnessStore{w},
		Key:     []byte("sixteen-byte-key"),
		Logger:  slog.New(slog.NewTextHandler(&w.log, nil)),
		Now:     func() time.Time { return w.now },
		Timeout: w.timeout,
	}
}

// restart replaces the service with another on the same store.
func (w *harnessWorld) restart() {
	service, err := w.start(w, w.options())
	w.must(err)
	w.service = service
}

func (w *harnessWorld) wait(d time.Duration) { w.now = w.now.Add(d) }

func (w *harnessWorld) step(name string) error {
	w.steps = append(w.steps, name)
	if w.staged != nil {
		if err := w.staged(name); err != nil {
			return err
		}
	}
	return w.failing[name]
}

func (w *harnessWorld) count(steps ...string) (n int) {
	for _, taken := range w.steps {
		if slices.Contains(steps, taken) {
			n++
		}
	}
	return n
}

// during stages an event inside the next such step.
func (w *harnessWorld) during(name string, event func()) {
	w.staged = func(step string) error {
		if step == name {
			w.staged = nil
			event()
		}
		return nil
	}
}

// interrupt runs work with an event before one of its steps, which fails if the
// event does. It returns that step, or "" if the work was over by then.
func (w *harnessWorld) interrupt(work func(), event func() error) (at string) {
	left := w.cut
	w.staged = func(step string) error {
		if left--; left >= 0 {
			return nil
		}
		w.staged, w.wasCut, at = nil, true, step
		w.doing += " interrupted after " + strings.Join(w.steps[len(w.steps)-1-w.cut:len(w.steps)-1], ", ")
		return event()
	}
	work()
	w.staged = nil
	return at
}

func (w *harnessWorld) must(err error) {
	w.Helper()
	w.require(err == nil, "unexpected error: %v", err)
}

func (w *harnessWorld) require(holds bool, format string, args ...any) {
	if !holds {
		w.Helper()
		w.Fatalf("%s: "+format, append([]any{w.doing}, args...)...)
	}
}

// harnessStore drops a value as early as a Store may.
type harnessStore struct{ w *harnessWorld }

type harnessItem struct {
	value   []byte
	expires time.Time // zero if it is kept for good
}

func (s harnessStore) held(key string) []byte {
	if item := s.w.stored[key]; item.expires.IsZero() || !s.w.now.After(item.expires) {
		return item.value
	}
	return nil
}

func (s harnessStore) Get(ctx context.Context, key string) ([]byte, error) {
	if ctx == s.w.usedUp {
		return nil, ctx.Err()
	}
	if err := s.w.step("get"); err != nil {
		return nil, err
	}
	return s.held(key), nil
}

func (s harnessStore) CompareAndSwap(_ context.Context, key string, old, next []byte, ttl time.Duration) (bool, error) {
	if err := s.w.step("swap"); err != nil || !bytes.Equal(s.held(key), old) {
		return false, err
	}
	s.w.require(!bytes.Contains(append([]byte(key), next...), []byte("sample-")), "the store was given a value: %q", next)
	item := harnessItem{value: bytes.Clone(next)}
	if ttl != 0 {
		item.expires = s.w.now.Add(ttl)
	}
	s.w.stored[key] = item
	return true, nil
}
