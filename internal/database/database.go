// Package database opens the store that a --db flag names.
package database

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite" // the "sqlite" driver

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
	db, newStore := &DB{}, store.NewPostgres
	if strings.HasPrefix(source, "postgres://") || strings.HasPrefix(source, "postgresql://") {
		db.sql, err = openPostgres(source)
	} else {
		newStore = store.NewSQLite
		db.sql, err = openSQLite(source, create)
	}
	if err != nil {
		return nil, err
	}
	if err := check(db.sql); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	db.Store, err = newStore(ctx, db.sql)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// hostTimeout is how long one host of a URL may take to connect. It leaves time to try the
// next within the store's own limit.
const hostTimeout = 3 * time.Second

// openPostgres connects to the primary among a URL's hosts, unless the URL asks for something else.
func openPostgres(source string) (*sql.DB, error) {
	config, err := pgx.ParseConfig(source)
	if err != nil {
		return nil, err
	}
	if config.ValidateConnect == nil {
		config.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsPrimary
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, hostTimeout)
	return stdlib.OpenDB(*config), nil
}

func openSQLite(path string, create int) (*sql.DB, error) {
	if strings.Contains(path, "://") || strings.Contains(path, "host=") || path == ":memory:" {
		return nil, errors.New("give the path of a SQLite file, or a postgres:// URL")
	}
	// The system says why a file cannot be opened, and SQLite does not.
	file, err := os.OpenFile(path, os.O_RDWR|create, 0o600)
	if err != nil {
		return nil, err
	}
	if err := file.Close(); err != nil {
		return nil, err
	}
	// As a URL, the name has no character that is the driver's syntax.
	return sql.Open("sqlite", "file:"+url.PathEscape(filepath.ToSlash(path))+"?mode=rw&_pragma=busy_timeout(5000)")
}
