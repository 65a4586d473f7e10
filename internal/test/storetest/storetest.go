// Package storetest runs a test on each kind of store, over real databases.
package storetest

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	_ "modernc.org/sqlite" // the driver

	"disclosegen/guard/store"
	"disclosegen/internal/test/testenv"
)

// Database is an empty place for values, which several stores can share.
type Database struct {
	// Connect opens a store, as another process would.
	Connect func() (store.Store, error)
	// Open returns a connection of the test's own. It is nil for memory.
	Open func() *sql.DB
}

// Each runs a test on each kind of database.
func Each(t *testing.T, test func(*testing.T, Database)) {
	t.Helper()
	t.Run("memory", func(t *testing.T) { test(t, Memory()) })
	t.Run("sqlite", func(t *testing.T) {
		test(t, SQL(t, "sqlite", filepath.Join(t.TempDir(), "store.db")+"?_pragma=synchronous(off)", store.NewSQLite))
	})
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t, testenv.PostgresDatabase(t))) })
	t.Run("pgbouncer", func(t *testing.T) { test(t, Postgres(t, testenv.PgBouncerDatabase(t))) })
	for _, level := range []string{"repeatable read", "serializable"} {
		t.Run(level, func(t *testing.T) {
			url := testenv.PostgresDatabase(t)
			testenv.PostgresDefault(t, url, "default_transaction_isolation = '"+level+"'")
			test(t, Postgres(t, url))
		})
	}
}

// Postgres returns the Database at a URL.
func Postgres(t testing.TB, url string) Database { return SQL(t, "pgx", url, store.NewPostgres) }

// Memory returns a Database in this process.
func Memory() Database {
	s := store.NewMemory(time.Now)
	return Database{Connect: func() (store.Store, error) { return s, nil }}
}

// SQL returns the Database at source.
func SQL(t testing.TB, driver, source string, newStore func(context.Context, *sql.DB) (store.Store, error)) Database {
	open := func() *sql.DB {
		db, err := sql.Open(driver, source)
		if err != nil {
			panic(err) // the driver is linked in
		}
		t.Cleanup(func() { db.Close() })
		return db
	}
	return Database{Open: open, Connect: func() (store.Store, error) { return newStore(t.Context(), open()) }}
}

// Store is Connect, and ends the test on an error.
func (db Database) Store(t testing.TB) store.Store {
	t.Helper()
	s, err := db.Connect()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// Get is s.Get, and ends the test on an error.
func Get(t testing.TB, s store.Store, key string) []byte {
	t.Helper()
	value, err := s.Get(t.Context(), key)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// Swap is s.CompareAndSwap, and ends the test on an error.
func Swap(t testing.TB, s store.Store, key string, old, next []byte, ttl time.Duration) bool {
	t.Helper()
	swapped, err := s.CompareAndSwap(t.Context(), key, old, next, ttl)
	if err != nil {
		t.Fatal(err)
	}
	return swapped
}

// Sweep writes enough keys to set off the sweep in every shard of a memory store.
func Sweep(t testing.TB, s store.Store) {
	t.Helper()
	Fill(t, s, 2048)
}

// Fill writes the same n keys each time.
func Fill(t testing.TB, s store.Store, n int) {
	t.Helper()
	for i := range n {
		key := fmt.Sprint("filler ", i)
		Swap(t, s, key, Get(t, s, key), []byte("x"), store.Forever)
	}
}
