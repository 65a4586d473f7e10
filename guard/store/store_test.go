package store_test

import (
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"disclosegen/guard/store"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/storetest"
)

const day = 24 * time.Hour

// database gives stores that expire their values by its clock.
type database struct {
	storetest.Database
	clock *spectest.Clock
}

func forStores(t *testing.T, test func(*testing.T, database)) {
	t.Helper()
	storetest.Each(t, func(t *testing.T, db storetest.Database) { test(t, database{db, new(spectest.Clock)}) })
}

func (db database) store(t *testing.T) store.Store {
	t.Helper()
	s := db.Store(t)
	store.SetClock(s, db.clock.Now)
	return s
}

func (db database) count(t *testing.T) (n int) {
	t.Helper()
	if db.Open == nil {
		return store.CountInMemory(db.Store(t))
	}
	conn, options := db.Open(), []any{}
	if _, isPostgres := conn.Driver().(*stdlib.Driver); isPostgres {
		options = append(options, pgx.QueryExecModeExec) // for PgBouncer
	}
	must(t, conn.QueryRow("SELECT count(*) FROM disclosure_v1", options...).Scan(&n))
	return n
}

// sweepAll writes enough keys to set off the sweep in every part of a store.
func sweepAll(t *testing.T, s store.Store) {
	t.Helper()
	storetest.Fill(t, s, store.WritesToSweep(s))
}

func TestStoreSwapsOnlyWhatItHolds(t *testing.T) {
	forStores(t, func(t *testing.T, db database) {
		s, one, two := db.store(t), []byte{0, 0xff, '\'', '1'}, []byte("12")
		equal(t, "an unknown key", storetest.Get(t, s, "key"), nil)
		equal(t, "replacing nothing", storetest.Swap(t, s, "key", one, two, 0), false)
		equal(t, "creating", storetest.Swap(t, s, "key", nil, one, 0), true)
		equal(t, "creating again", storetest.Swap(t, s, "key", nil, two, 0), false)
		equal(t, "replacing another value", storetest.Swap(t, s, "key", two, two, 0), false)
		equal(t, "the value", storetest.Get(t, db.store(t), "key"), one)
		equal(t, "replacing", storetest.Swap(t, s, "key", one, two, 0), true)
		equal(t, "replacing a look-alike", storetest.Swap(t, s, "key", []byte("12.0"), one, 0), false)
		equal(t, "replacing with itself", storetest.Swap(t, s, "key", two, two, 0), true)
		two[0] = 'x'
		equal(t, "the value", string(storetest.Get(t, s, "key")), "12")
		equal(t, "another key", storetest.Get(t, s, "KEY"), nil)
	})
}

func TestStoreHasOneWinnerForEachSwap(t *testing.T) {
	forStores(t, func(t *testing.T, db database) {
		stores := []store.Store{db.store(t), db.store(t)}
		for range 3 {
			old := storetest.Get(t, stores[0], "key")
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
		s, value := db.store(t), []byte("value")
		for key, ttl := range map[string]time.Duration{"brief": time.Hour, "renewed": time.Hour, "kept": 0} {
			storetest.Swap(t, s, key, nil, value, ttl)
		}
		db.clock.Advance(time.Hour)
		sweepAll(t, s)
		equal(t, "at its last moment", storetest.Get(t, s, "brief"), value)
		storetest.Swap(t, s, "renewed", value, value, time.Hour)
		db.clock.Advance(2 * time.Minute)
		sweepAll(t, s)
		equal(t, "once expired", storetest.Get(t, s, "brief"), nil)
		equal(t, "once renewed", storetest.Get(t, s, "renewed"), value)
		db.clock.Advance(36500 * day)
		sweepAll(t, s)
		equal(t, "with no expiry", storetest.Get(t, s, "kept"), value)
	})
}

func TestStoreSweepsABacklog(t *testing.T) {
	forStores(t, func(t *testing.T, db database) {
		s := db.store(t)
		sweepAll(t, s)
		before := db.count(t)
		together(4, func(worker int) {
			for i := range 300 {
				_, err := s.CompareAndSwap(t.Context(), fmt.Sprint(worker, "/", i), nil, []byte("value"), time.Minute)
				equal(t, "the error", err, nil)
			}
		})
		db.clock.Advance(2 * time.Minute)
		sweepAll(t, s)
		equal(t, "values", db.count(t), before)
	})
}

func equal[T any](t testing.TB, what string, got, expected T) {
	t.Helper()
	if !reflect.DeepEqual(got, expected) {
		t.Errorf("%s: got %+v, want %+v", what, got, expected)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// together runs n copies of work at once.
func together(n int, work func(i int)) {
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() { work(i) })
	}
	group.Wait()
}
