package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync/atomic"
	"time"
)

// These statements are valid in both SQLite and PostgreSQL. The table's name
// carries the version of its layout.
const (
	sqlCreateTable = `CREATE TABLE IF NOT EXISTS disclosure_v1 (id TEXT PRIMARY KEY, value BYTEA NOT NULL, expires BIGINT NOT NULL)`
	sqlCreateIndex = `CREATE INDEX IF NOT EXISTS disclosure_v1_expires ON disclosure_v1 (expires)`
	sqlGet         = `SELECT value FROM disclosure_v1 WHERE id = $1`
	sqlInsert      = `INSERT INTO disclosure_v1 (value, expires, id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`
	sqlSwap        = `UPDATE disclosure_v1 SET value = $1, expires = $2 WHERE id = $3 AND value = $4`
	sqlSweep       = `DELETE FROM disclosure_v1 WHERE expires <= $1 AND id IN (SELECT id FROM disclosure_v1 WHERE expires <= $1 LIMIT $2)`
)

const (
	sweepBatch          = 1000
	postgresConnections = 16
)

type sqlStore struct {
	get, insert, swap, remove *sql.Stmt // closed with the database

	now       func() time.Time
	nextSweep atomic.Int64
}

// NewSQLite returns a Store for one machine, and creates its table. It puts
// the file in WAL mode and limits db to one connection, since SQLite has one writer.
func NewSQLite(ctx context.Context, db *sql.DB) (Store, error) {
	db.SetMaxOpenConns(1)
	return newSQLStore(ctx, db, `PRAGMA busy_timeout = 5000`, `PRAGMA journal_mode = WAL`)
}

// NewPostgres returns a Store that replicas can share, and creates its table.
// If db has no limit on connections it gets one of 16, so that a burst of
// requests waits its turn and is not refused by the server.
func NewPostgres(ctx context.Context, db *sql.DB) (Store, error) {
	if db.Stats().MaxOpenConnections == 0 {
		db.SetMaxOpenConns(postgresConnections)
		db.SetMaxIdleConns(postgresConnections)
	}
	return newSQLStore(ctx, db)
}

func newSQLStore(ctx context.Context, db *sql.DB, settings ...string) (Store, error) {
	for _, statement := range append(settings, sqlCreateTable, sqlCreateIndex) {
		if err := setUp(ctx, db, statement); err != nil {
			return nil, fmt.Errorf("preparing the store's table: %w", err)
		}
	}
	s := &sqlStore{now: time.Now}
	for query, statement := range map[string]**sql.Stmt{sqlGet: &s.get, sqlInsert: &s.insert, sqlSwap: &s.swap, sqlSweep: &s.remove} {
		var err error
		if *statement, err = db.PrepareContext(ctx, query); err != nil {
			return nil, fmt.Errorf("preparing the store's statements: %w", err)
		}
	}
	return s, nil
}

// setUp runs a statement, and tries again for a moment if it fails. When replicas
// start together, all but one lose the race to create the table or to switch to WAL.
func setUp(ctx context.Context, db *sql.DB, statement string) error {
	for pause := time.Millisecond; ; pause *= 2 {
		_, err := db.ExecContext(ctx, statement)
		if err == nil || ctx.Err() != nil || pause > time.Second {
			return err
		}
		time.Sleep(pause)
	}
}

func (s *sqlStore) Get(ctx context.Context, key string) (value []byte, err error) {
	err = s.get.QueryRowContext(ctx, key).Scan(&value)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return value, err
}

func (s *sqlStore) CompareAndSwap(ctx context.Context, key string, old, next []byte, ttl time.Duration) (bool, error) {
	now := s.now()
	statement, args := s.insert, []any{next, expiry(now, ttl), key}
	if old != nil {
		statement, args = s.swap, append(args, old)
	}
	rows, err := rowsChanged(ctx, statement, args...)
	if err == nil {
		s.sweep(ctx, now)
	}
	return rows == 1, err
}

// sweep removes one batch of expired rows, if that is due. The write before it
// has succeeded, so a failure here only leaves the rows for next time.
func (s *sqlStore) sweep(ctx context.Context, now time.Time) {
	due := s.nextSweep.Load()
	if now.UnixMilli() < due || !s.nextSweep.CompareAndSwap(due, now.Add(sweepEvery).UnixMilli()) {
		return
	}
	if rows, _ := rowsChanged(ctx, s.remove, now.UnixMilli(), sweepBatch); rows == sweepBatch {
		s.nextSweep.Store(0)
	}
}

func rowsChanged(ctx context.Context, statement *sql.Stmt, args ...any) (int64, error) {
	result, err := statement.ExecContext(ctx, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}
