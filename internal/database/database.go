// Package database opens the store that a --db flag names.
package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "github.com/jackc/pgx/v5/stdlib" // the "pgx" driver
	_ "modernc.org/sqlite"             // the "sqlite" driver

	"disclosegen/guard/store"
)

// DB is an open store.
type DB struct {
	store.Store
	sql *sql.DB
}

// Close closes the connections.
func (db *DB) Close() error { return db.sql.Close() }

// IsNewTo reports whether the spec of this name has never run on the database.
func (db *DB) IsNewTo(ctx context.Context, name string) bool {
	return errors.Is(store.CheckUsed(ctx, db.sql, name), sql.ErrNoRows)
}

// Open opens a SQLite file or a postgres:// URL, and creates what is missing.
func Open(ctx context.Context, source string) (*DB, error) {
	return open(ctx, source, os.O_CREATE, func(*sql.DB) error { return nil })
}

// OpenUsed opens a database only if the spec of this name has run on it, and creates nothing.
// In any other, every customer would seem to have no lock and nothing pending.
func OpenUsed(ctx context.Context, source, name string) (*DB, error) {
	return open(ctx, source, 0, func(db *sql.DB) error {
		if err := db.PingContext(ctx); err != nil {
			return err
		}
		if err := store.CheckUsed(ctx, db, name); err != nil {
			return fmt.Errorf("no spec named %q has run on it (%w)", name, err)
		}
		return nil
	})
}

func open(ctx context.Context, source string, create int, check func(*sql.DB) error) (_ *DB, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot use the database that --db names: %w", err)
		}
	}()
	driver, newStore := "pgx", store.NewPostgres
	if !strings.HasPrefix(source, "postgres://") && !strings.HasPrefix(source, "postgresql://") {
		driver, newStore = "sqlite", store.NewSQLite
		if source, err = sqliteSource(source, create); err != nil {
			return nil, err
		}
	}
	db := &DB{}
	if db.sql, err = sql.Open(driver, source); err != nil {
		return nil, err
	}
	if err = check(db.sql); err == nil {
		db.Store, err = newStore(ctx, db.sql)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// sqliteSource returns a file's name as a URL, in which no character is the driver's syntax.
func sqliteSource(path string, create int) (string, error) {
	if strings.Contains(path, "://") || strings.Contains(path, "host=") || path == ":memory:" {
		return "", errors.New("give the path of a SQLite file, or a postgres:// URL")
	}
	// The system says why a file cannot be opened, and SQLite does not.
	file, err := os.OpenFile(path, os.O_RDWR|create, 0o600)
	if err != nil {
		return "", err
	}
	return "file:" + url.PathEscape(filepath.ToSlash(path)) + "?mode=rw&_pragma=busy_timeout(5000)", file.Close()
}
