package guard_test

import (
	"context"
	"testing"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/store"
	"disclosegen/internal/test/spectest"
)

// pause runs other work in the middle of a request, at one use of the backend or the store.
type pause struct {
	at, uses int
	during   string // the use at which it ran
}

// eachPause runs a scene once for each point at which its request can be held up.
func eachPause(t *testing.T, scene func(p *pause)) {
	t.Helper()
	for at := 1; ; at++ {
		p := &pause{at: at}
		if scene(p); t.Failed() {
			t.Fatalf("with a pause at use %d, of %s", at, p.during)
		}
		if p.during == "" {
			if at == 1 {
				t.Fatal("the request never paused")
			}
			return
		}
	}
}

func (p *pause) then(work func()) func(string) error {
	return func(name string) error {
		if p.uses++; p.uses == p.at {
			p.during = name
			work()
		}
		return nil
	}
}

// fail is like then, and makes that use fail.
func (p *pause) fail(work func()) func(string) error {
	return func(name string) (err error) {
		_ = p.then(func() { err = spectest.ErrInjected; work() })(name)
		return err
	}
}

// hold runs a hook before each use of the backend and of the store.
func (r *rig) hold(hook func(string) error) { r.backend.Before, r.store.Before = hook, hook }

// during runs work when the backend's method or action of this name is next called.
func (r *rig) during(name string, work func()) {
	r.backend.Before = func(asked string) error {
		if asked == name {
			r.backend.Before = nil
			work()
		}
		return nil
	}
}

// hookedStore fails a write if its hook does.
type hookedStore struct {
	store.Store
	beforeWrite func(context.Context) error
}

func (s hookedStore) CompareAndSwap(ctx context.Context, key string, old, next []byte, ttl time.Duration) (bool, error) {
	if err := s.beforeWrite(ctx); err != nil {
		return false, err
	}
	return s.Store.CompareAndSwap(ctx, key, old, next, ttl)
}

func (r *rig) beforeNextWrite(work func()) {
	plain := r.store.Store
	r.store.Store = hookedStore{plain, func(context.Context) error {
		r.store.Store = plain
		work()
		return nil
	}}
}

// recordWrites returns a map that holds what is written from now on.
func (r *rig) recordWrites() map[string][]byte {
	written := map[string][]byte{}
	r.store.After = func(key string, value []byte) error {
		written[key] = value
		return nil
	}
	return written
}

// ending makes each action end with err, once the backend has seen it, while work runs.
func (r *rig) ending(err error, work func()) {
	r.backend.After = func(string) error { return err }
	work()
	r.backend.After = nil
}

// loses makes a request whose outcome the backend does not give.
func (l line) loses(request op) {
	l.t.Helper()
	l.ending(spectest.ErrInjected, func() { want(l.t, l.do(request), reply{Result: guard.ResultPending}) })
}
