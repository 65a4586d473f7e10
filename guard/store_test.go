package guard_test

import (
	"errors"
	"testing"

	"disclosegen/guard"
	"disclosegen/guard/store"
	"disclosegen/internal/test/storetest"
)

type database struct{ storetest.Database }

func forStores(t *testing.T, test func(*testing.T, database)) {
	t.Helper()
	storetest.Each(t, func(t *testing.T, db storetest.Database) { test(t, database{db}) })
}

func (db database) rig(t *testing.T) *rig {
	r := newRig(t)
	r.use(db.Store(t))
	return r
}

// replicas starts a call on each of two services that share a backend.
func (db database) replicas(t *testing.T, start func(*rig, int) line) [2]line {
	first := db.rig(t)
	second := *first
	second.use(db.Store(t))
	return [2]line{start(first, 0), start(&second, 1)}
}

func TestReplicasStartTogether(t *testing.T) {
	forStores(t, func(t *testing.T, db database) {
		r := newRig(t)
		together(8, func(int) {
			s, err := db.Connect()
			if err == nil {
				_, err = guard.New(t.Context(), r.policy, r.backend, guard.Options{Store: s, Key: sampleKey})
			}
			equal(t, "the error", err, nil)
		})
		_, err := guard.New(t.Context(), r.policy, r.backend, guard.Options{Store: db.Store(t), Key: []byte("another sample key")})
		if !errors.Is(err, store.ErrOtherKey) {
			t.Errorf("starting under another key gave %v", err)
		}
	})
}
