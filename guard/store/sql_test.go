package store_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"disclosegen/guard/store"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/storetest"
	"disclosegen/internal/test/testenv"
)

func sqliteFile(t testing.TB) storetest.Database {
	return storetest.SQL(t, "sqlite", filepath.Join(t.TempDir(), "store.db"), store.NewSQLite)
}

func exec(t *testing.T, db *sql.DB, statement string) {
	t.Helper()
	_, err := db.Exec(statement)
	must(t, err)
}

// requireExactCounts has many callers of some stores add to a few shared counters.
func requireExactCounts(t *testing.T, stores ...store.Store) {
	t.Helper()
	const callers, counters = 24, 5
	together(callers, func(caller int) {
		for i := range counters {
			s, key := stores[caller%len(stores)], fmt.Sprint("counter ", (caller+i)%counters)
			for swapped, err := false, error(nil); !swapped && err == nil; {
				old := storetest.Get(t, s, key)
				n, _ := strconv.Atoi(string(old))
				swapped, err = s.CompareAndSwap(t.Context(), key, old, []byte(strconv.Itoa(n+1)), time.Hour)
				equal(t, "the error", err, nil)
			}
		}
	})
	for i := range counters {
		equal(t, "the count", string(storetest.Get(t, stores[0], fmt.Sprint("counter ", i))), strconv.Itoa(callers))
	}
}

func TestReplicasLoseNoUpdate(t *testing.T) {
	forStores(t, func(t *testing.T, db database) { requireExactCounts(t, db.store(t), db.store(t), db.store(t)) })
}

// Reads that share a statement must not share one that began before they did.
func TestAReadSeesEveryWriteAcknowledgedBeforeIt(t *testing.T) {
	forStores(t, func(t *testing.T, db database) {
		writer, reader := db.store(t), db.store(t)
		together(16, func(caller int) {
			key := fmt.Sprintf(`"key" {%d}, \ '`, caller)
			var old []byte
			for i := range 15 {
				next := fmt.Append(nil, caller, " ", i)
				swapped, err := writer.CompareAndSwap(t.Context(), key, old, next, time.Hour)
				equal(t, "the swap", []any{swapped, err}, []any{true, nil})
				for range 3 {
					old, err = reader.Get(t.Context(), key)
					equal(t, "the read", []any{string(old), err}, []any{string(next), nil})
				}
			}
		})
	})
}

func TestSQLiteWaitsForARivalOnANewConnection(t *testing.T) {
	file := sqliteFile(t)
	var stores []store.Store
	for range 2 {
		db := file.Open()
		s, err := store.NewSQLite(t.Context(), db)
		must(t, err)
		stores = append(stores, s)
		// The driver drops a connection whose query is cancelled, and its settings with it.
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		_, err = db.ExecContext(ctx, `WITH RECURSIVE endless(n) AS (SELECT 1 UNION ALL SELECT n FROM endless) SELECT count(*) FROM endless`)
		cancel()
		equal(t, "it was cancelled", errors.Is(err, context.DeadlineExceeded), true)
	}
	requireExactCounts(t, stores...)
}

func TestACallerWhoGivesUpFailsNobodyElse(t *testing.T) {
	forStores(t, func(t *testing.T, db database) {
		stores := []store.Store{db.store(t), db.store(t)}
		together(9, func(i int) {
			if i == 0 {
				requireExactCounts(t, stores...)
				return
			}
			for wait := range 30 {
				ctx, cancel := context.WithTimeout(t.Context(), time.Duration(wait)*20*time.Microsecond)
				_, _ = stores[i%2].Get(ctx, "counter 0")
				_, _ = stores[i%2].CompareAndSwap(ctx, fmt.Sprint(i, " ", wait), nil, []byte("x"), time.Hour)
				cancel()
			}
		})
	})
}

func TestAPostgresRoleThatOnlyReadsAndWritesStarts(t *testing.T) {
	role, source := testenv.PostgresRole(t), testenv.PostgresDatabase(t)
	owner := storetest.Postgres(t, source)
	owner.Store(t)
	exec(t, owner.Open(), "REVOKE CREATE ON SCHEMA public FROM PUBLIC; GRANT SELECT, INSERT, UPDATE, DELETE ON disclosure_v1 TO "+role)
	address, err := url.Parse(source)
	must(t, err)
	address.User = url.User(role)
	db := database{storetest.Postgres(t, address.String()), new(spectest.Clock)}
	s := db.store(t)
	requireExactCounts(t, s, db.store(t))
	db.clock.Advance(day)
	sweepAll(t, s)
	equal(t, "a value that has expired", storetest.Get(t, s, "counter 0"), nil)
}

// requireRecovery checks that writes fail, and change nothing, from spoil until mend.
func requireRecovery(t *testing.T, s store.Store, spoil, mend func()) {
	t.Helper()
	old, large := []byte("old"), make([]byte, 1<<16)
	storetest.Swap(t, s, "key", nil, old, store.Forever)
	spoil()
	together(8, func(int) {
		if swapped, err := s.CompareAndSwap(t.Context(), "key", old, large, store.Forever); swapped || err == nil {
			t.Errorf("the write gave %v, %v", swapped, err)
		}
	})
	mend()
	equal(t, "the write afterwards", storetest.Swap(t, s, "key", old, large, store.Forever), true)
}

func TestSQLiteRecoversFromFailedWrites(t *testing.T) {
	for name, pragmas := range map[string][2]string{
		"read-only": {"query_only = on", "query_only = off"},
		"full":      {"max_page_count = 1", "max_page_count = 100000"},
	} {
		t.Run(name, func(t *testing.T) {
			db := sqliteFile(t).Open()
			s, err := store.NewSQLite(t.Context(), db)
			must(t, err)
			requireRecovery(t, s, func() { exec(t, db, "PRAGMA "+pragmas[0]) }, func() { exec(t, db, "PRAGMA "+pragmas[1]) })
		})
	}
}

// A session stays read-only for as long as it lives, as one to a demoted primary does.
func TestPostgresRecoversFromBeingReadOnly(t *testing.T) {
	source := testenv.PostgresDatabase(t)
	db := storetest.Postgres(t, source).Open()
	s, err := store.NewPostgres(t.Context(), db)
	must(t, err)
	requireRecovery(t, s, func() {
		testenv.PostgresDefault(t, source, "default_transaction_read_only = on")
		db.SetMaxIdleConns(0)
		db.SetMaxIdleConns(2)
	}, func() { testenv.PostgresDefault(t, source, "default_transaction_read_only = off") })
}

func TestPostgresAcknowledgesNoWriteWhoseCommitFails(t *testing.T) {
	db := storetest.Postgres(t, testenv.PostgresDatabase(t))
	requireRecovery(t, db.Store(t), func() {
		exec(t, db.Open(), `
			CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
			CREATE CONSTRAINT TRIGGER at_commit AFTER UPDATE ON disclosure_v1 INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION no_room()`)
	}, func() { exec(t, db.Open(), "DROP FUNCTION no_room CASCADE") })
}

func TestSQLiteReadsWaitForALockOnANewConnection(t *testing.T) {
	file := sqliteFile(t)
	db, rival := file.Open(), file.Open()
	s, err := store.NewSQLite(t.Context(), db)
	must(t, err)
	db.SetMaxIdleConns(0)
	exec(t, rival, "PRAGMA locking_mode = exclusive; INSERT INTO disclosure_v1 VALUES ('key', x'78', 0)")
	time.AfterFunc(50*time.Millisecond, func() { rival.Close() })
	equal(t, "the value", string(storetest.Get(t, s, "key")), "x")
}
