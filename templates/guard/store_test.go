package guard_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"disclosegen/internal/testenv"
	"disclosegen/spec/spectest"
	"disclosegen/templates/guard"
	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/store"
	"disclosegen/templates/guard/value"
)

// database is an empty place for values, which several stores can share.
type database struct {
	clock   *spectest.Clock
	connect func() (store.Store, error) // as another process would
	count   func() int
}

func forStores(t *testing.T, test func(*testing.T, database)) {
	t.Helper()
	t.Run("memory", func(t *testing.T) { test(t, inMemory()) })
	t.Run("sqlite", func(t *testing.T) {
		test(t, inSQL(t, "sqlite", filepath.Join(t.TempDir(), "store.db")+"?_pragma=synchronous(off)", store.NewSQLite))
	})
	t.Run("postgres", func(t *testing.T) { test(t, inSQL(t, "pgx", testenv.PostgresDatabase(t), store.NewPostgres)) })
}

func inMemory() database {
	clock := new(spectest.Clock)
	store := store.NewMemory(clock.Now)
	return database{clock, func() (store.Store, error) { return store, nil }, func() int { return guard.CountInMemory(store) }}
}

func inSQL(t *testing.T, driver, source string, newStore func(context.Context, *sql.DB) (store.Store, error)) database {
	open := func() *sql.DB {
		db, err := sql.Open(driver, source)
		if err != nil {
			panic(err) // the driver is linked in
		}
		t.Cleanup(func() { db.Close() })
		return db
	}
	clock, db := new(spectest.Clock), open()
	return database{
		clock: clock,
		connect: func() (store.Store, error) {
			store, err := newStore(t.Context(), open())
			if err == nil {
				guard.SetSQLClock(store, clock.Now)
			}
			return store, err
		},
		count: func() (n int) {
			must(t, db.QueryRow("SELECT count(*) FROM disclosure_v1").Scan(&n))
			return n
		},
	}
}

func (db database) store(t *testing.T) store.Store {
	t.Helper()
	store, err := db.connect()
	must(t, err)
	return store
}

func (db database) rig(t *testing.T) *rig {
	r := newRig(t)
	r.clock = db.clock
	r.use(db.store(t))
	return r
}

// replicas starts a call on each of two services that share a backend.
func (db database) replicas(t *testing.T, start func(*rig, int) line) [2]line {
	first := db.rig(t)
	second := *first
	second.use(db.store(t))
	return [2]line{start(first, 0), start(&second, 1)}
}

func swap(t *testing.T, store store.Store, key string, old, next []byte, ttl time.Duration) bool {
	t.Helper()
	swapped, err := store.CompareAndSwap(t.Context(), key, old, next, ttl)
	must(t, err)
	return swapped
}

func get(t *testing.T, store store.Store, key string) []byte {
	t.Helper()
	value, err := store.Get(t.Context(), key)
	must(t, err)
	return value
}

// sweepAll writes enough keys to set off the sweep in every part of a store.
func sweepAll(t *testing.T, store store.Store) {
	t.Helper()
	for i := range guard.WritesToSweep(store) {
		key := fmt.Sprint("filler ", i)
		swap(t, store, key, get(t, store, key), []byte("x"), 0)
	}
}

func TestStoreSwapsOnlyWhatItHolds(t *testing.T) {
	forStores(t, func(t *testing.T, db database) {
		store, one, two := db.store(t), []byte{0, 0xff, '\'', '1'}, []byte("12")
		equal(t, "an unknown key", get(t, store, "key"), nil)
		equal(t, "replacing nothing", swap(t, store, "key", one, two, 0), false)
		equal(t, "creating", swap(t, store, "key", nil, one, 0), true)
		equal(t, "creating again", swap(t, store, "key", nil, two, 0), false)
		equal(t, "replacing another value", swap(t, store, "key", two, two, 0), false)
		equal(t, "the value", get(t, db.store(t), "key"), one)
		equal(t, "replacing", swap(t, store, "key", one, two, 0), true)
		equal(t, "replacing a look-alike", swap(t, store, "key", []byte("12.0"), one, 0), false)
		equal(t, "replacing with itself", swap(t, store, "key", two, two, 0), true)
		two[0] = 'x'
		equal(t, "the value", string(get(t, store, "key")), "12")
		equal(t, "another key", get(t, store, "KEY"), nil)
	})
}

func TestStoreHasOneWinnerForEachSwap(t *testing.T) {
	forStores(t, func(t *testing.T, db database) {
		stores := []store.Store{db.store(t), db.store(t)}
		for range 3 {
			old := get(t, stores[0], "key")
			var winners atomic.Int32
			together(20, func(i int) {
				swapped, err := stores[i%2].CompareAndSwap(t.Context(), "key", old, fmt.Appendf(nil, "%s %d", old, i), 0)
				equal(t, "the error", err, nil)
				if swapped {
					winners.Add(1)
				}
			})
			equal(t, "winners", winners.Load(), 1)
		}
	})
}

func TestStoreDropsValuesWhenTheyExpireAndNotBefore(t *testing.T) {
	forStores(t, func(t *testing.T, db database) {
		store, value := db.store(t), []byte("value")
		for key, ttl := range map[string]time.Duration{"brief": time.Hour, "renewed": time.Hour, "kept": 0} {
			swap(t, store, key, nil, value, ttl)
		}
		db.clock.Advance(time.Hour)
		sweepAll(t, store)
		equal(t, "at its last moment", get(t, store, "brief"), value)
		swap(t, store, "renewed", value, value, time.Hour)
		db.clock.Advance(2 * time.Minute)
		sweepAll(t, store)
		equal(t, "once expired", get(t, store, "brief"), nil)
		equal(t, "once renewed", get(t, store, "renewed"), value)
		db.clock.Advance(36500 * day)
		sweepAll(t, store)
		equal(t, "with no expiry", get(t, store, "kept"), value)
	})
}

func TestStoreSweepsABacklog(t *testing.T) {
	forStores(t, func(t *testing.T, db database) {
		store := db.store(t)
		sweepAll(t, store)
		before := db.count()
		together(4, func(worker int) {
			for i := range 300 {
				_, err := store.CompareAndSwap(t.Context(), fmt.Sprint(worker, "/", i), nil, []byte("value"), time.Minute)
				equal(t, "the error", err, nil)
			}
		})
		db.clock.Advance(2 * time.Minute)
		sweepAll(t, store)
		equal(t, "values", db.count(), before)
	})
}

func TestReplicasStartTogether(t *testing.T) {
	forStores(t, func(t *testing.T, db database) {
		r := newRig(t)
		together(8, func(int) {
			store, err := db.connect()
			if err == nil {
				_, err = guard.New(t.Context(), r.policy, r.backend, guard.Options{Store: store, Key: sampleKey})
			}
			equal(t, "the error", err, nil)
		})
		_, err := guard.New(t.Context(), r.policy, r.backend, guard.Options{Store: db.store(t), Key: []byte("another sample key")})
		if !errors.Is(err, store.ErrOtherKey) {
			t.Errorf("starting under another key gave %v", err)
		}
	})
}

func TestTheStoreStaysBounded(t *testing.T) {
	forStores(t, func(t *testing.T, db database) { stayBounded(t, db, 100, 3*time.Hour) })
}

func TestMemoryStaysBoundedOverAMillionCalls(t *testing.T) {
	testenv.Slow(t)
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before, db := heap(), inMemory()
	stayBounded(t, db, 1_000_000, 10*time.Second)
	if grown, values := heap()-before, db.count(); grown > 1000*values {
		t.Errorf("the heap grew by %d bytes, for %d values", grown, values)
	}
}

// anyone is a backend that keeps nothing, and for which every identifier is a customer.
type anyone struct{ guard.Backend }

func (anyone) Facts(context.Context) (map[string]any, error) {
	return map[string]any{"time_of_day": "morning"}, nil
}

func (anyone) ByIdentifier(_ context.Context, identifier string) (string, error) {
	return string(identifier), nil
}

func (anyone) Profile(context.Context, string) (map[string]any, error) { return nil, nil }

func (anyone) Check(context.Context, string, string, string, value.Secret) (bool, error) {
	return true, nil
}

func (anyone) Records(context.Context, string, string) ([]policy.OnFile, error) {
	return []policy.OnFile{{Parts: value.Parts{"a", "b", "c"}, Since: time.Unix(1, 0)}}, nil
}

func (anyone) Act(_ context.Context, permit guard.Permit, _ string, _ map[string]any) (string, map[string]any, error) {
	if permit.Key()[0] < '4' {
		return "", nil, spectest.ErrRefused
	}
	return "REF", nil, nil
}

// stayBounded plays calls that each verify a new customer and ask for a card.
func stayBounded(t *testing.T, db database, calls int, gap time.Duration) {
	policy, ctx, store := bankPolicy(t), t.Context(), db.store(t)
	service := spectest.Service(t, policy, anyone{}, guard.Options{Store: store, Key: sampleKey, Now: db.clock.Now})
	request, err := spectest.Request(policy, "reissue", reissue(onFile, onFile).Inputs)
	must(t, err)
	for i := range calls {
		db.clock.Advance(gap)
		id := fmt.Sprint(i)
		call, err := service.Begin(ctx, id, "")
		must(t, err)
		_, err = call.Identify(ctx, id)
		must(t, err)
		_, err = call.Verify(ctx, 1, "right")
		must(t, err)
		_, err = call.Do(ctx, request)
		must(t, err)
	}
	// A call is kept for a day after it goes idle, a tally briefly, and an entry
	// with its three pointers for a day. A sweep may lag a little.
	kept := int((day + time.Hour) / gap)
	if values := db.count(); values < 2*kept || values > 5*kept+128 {
		t.Errorf("%d values are held for the last %d of %d calls", values, kept, calls)
	}
}
