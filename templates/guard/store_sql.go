package guard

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
	db        *sql.DB
	now       func() time.Time
	nextSweep atomic.Int64
}

// NewSQLiteStore returns a Store for one machine, and creates its table. It puts
// the file in WAL mode and limits db to one connection, since SQLite has one writer.
func NewSQLiteStore(ctx context.Context, db *sql.DB) (Store, error) {
	db.SetMaxOpenConns(1)
	return newSQLStore(ctx, db, `PRAGMA busy_timeout = 5000`, `PRAGMA journal_mode = WAL`)
}

// NewPostgresStore returns a Store that replicas can share, and creates its table.
// If db has no limit on connections it gets one of 16, so that a burst of
// requests waits its turn and is not refused by the server.
func NewPostgresStore(ctx context.Context, db *sql.DB) (Store, error) {
	if db.Stats().MaxOpenConnections == 0 {
		db.SetMaxOpenConns(postgresConnections)
		db.SetMaxIdleConns(postgresConnections)
	}
	return newSQLStore(ctx, db)
}

func newSQLStore(ctx context.Context, db *sql.DB, settings ...string) (Store, error) {
	for _, statement := range append(settings, sqlCreateTable, sqlCreateIndex) {
		if err := prepare(ctx, db, statement); err != nil {
			return nil, fmt.Errorf("preparing the store's table: %w", err)
		}
	}
	return &sqlStore{db: db, now: time.Now}, nil
}

// prepare runs a statement, and tries again for a moment if it fails. When replicas
// start together, all but one lose the race to create the table or to switch to WAL.
func prepare(ctx context.Context, db *sql.DB, statement string) error {
	for pause := time.Millisecond; ; pause *= 2 {
		_, err := db.ExecContext(ctx, statement)
		if err == nil || ctx.Err() != nil || pause > time.Second {
			return err
		}
		time.Sleep(pause)
	}
}

func (s *sqlStore) Get(ctx context.Context, key string) (value []byte, err error) {
	err = s.db.QueryRowContext(ctx, sqlGet, key).Scan(&value)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return value, err
}

func (s *sqlStore) CompareAndSwap(ctx context.Context, key string, old, next []byte, ttl time.Duration) (bool, error) {
	now := s.now()
	statement, args := sqlInsert, []any{next, expiry(now, ttl), key}
	if old != nil {
		statement, args = sqlSwap, append(args, old)
	}
	rows, err := s.exec(ctx, statement, args...)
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
	if rows, _ := s.exec(ctx, sqlSweep, now.UnixMilli(), sweepBatch); rows == sweepBatch {
		s.nextSweep.Store(0)
	}
}

func (s *sqlStore) exec(ctx context.Context, statement string, args ...any) (int64, error) {
	result, err := s.db.ExecContext(ctx, statement, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}
