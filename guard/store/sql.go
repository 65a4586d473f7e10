package store

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"time"
)

// The table is the same in SQLite and PostgreSQL. Its name carries the version of its layout.
const sqlCreate = `
	CREATE TABLE IF NOT EXISTS disclosure_v1 (id TEXT PRIMARY KEY, value BYTEA NOT NULL, expires BIGINT NOT NULL);
	CREATE INDEX IF NOT EXISTS disclosure_v1_expires ON disclosure_v1 (expires);`

const sweepBatch = 1000

// database is what differs between SQLite and PostgreSQL.
type database interface {
	// read sets the found of each operation.
	read(batch []*operation) error
	// write sets the swapped of each operation, and commits. Their keys all differ.
	write(batch []*operation) error
	// sweep removes up to sweepBatch rows that expire by a time, and returns how many.
	sweep(by int64) (int64, error)
}

// sqlStore lets concurrent reads share a statement, and concurrent writes a commit.
type sqlStore struct {
	db            database
	reads, writes queue
	now           func() time.Time
	nextSweep     time.Time // used only by the batch of writes that is running
}

func newSQLStore(db database) *sqlStore {
	s := &sqlStore{db: db, now: time.Now}
	s.reads.run = db.read
	s.writes.run, s.writes.distinctKeys = s.write, true
	return s
}

func (s *sqlStore) Get(ctx context.Context, key string) ([]byte, error) {
	op := &operation{key: key}
	if err := s.reads.do(ctx, op); err != nil {
		return nil, err
	}
	return op.found, nil
}

func (s *sqlStore) CompareAndSwap(ctx context.Context, key string, old, next []byte, ttl time.Duration) (bool, error) {
	// The values are copied, since a caller who gives up may reuse them while the batch runs.
	op := &operation{key: key, old: bytes.Clone(old), next: bytes.Clone(next), expires: expiry(s.now(), ttl)}
	if err := s.writes.do(ctx, op); err != nil {
		return false, err
	}
	return op.swapped, nil
}

// write runs a batch, and then a sweep if one is due. The batch has succeeded by
// then, so a failed sweep only leaves its rows for next time.
func (s *sqlStore) write(batch []*operation) error {
	if err := s.db.write(batch); err != nil {
		return err
	}
	if now := s.now(); !now.Before(s.nextSweep) {
		if rows, _ := s.db.sweep(now.UnixMilli()); rows < sweepBatch {
			s.nextSweep = now.Add(sweepEvery)
		}
	}
	return nil
}

// setUp runs statements, and tries again for a moment if they fail. When replicas
// start together, all but one lose the race to create the table or to switch to WAL.
func setUp(ctx context.Context, db *sql.DB, statements string) error {
	for pause := time.Millisecond; ; pause *= 2 {
		_, err := db.ExecContext(ctx, statements)
		if err == nil {
			return nil
		}
		if ctx.Err() != nil || pause > time.Second {
			return fmt.Errorf("preparing the store's table: %w", err)
		}
		time.Sleep(pause)
	}
}

// keysOf returns a batch's keys as a JSON array, so that one statement fits any batch.
func keysOf(batch []*operation) string {
	keys := make([]string, len(batch))
	for i, op := range batch {
		keys[i] = op.key
	}
	list, _ := json.Marshal(keys) // strings cannot fail
	return string(list)
}

// scanFound reads rows of an index into the batch, and that operation's value. Any further columns go into rest.
func scanFound(rows *sql.Rows, batch []*operation, rest ...any) error {
	defer rows.Close()
	var i int64
	var found []byte
	columns := append([]any{&i, &found}, rest...)
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		batch[i].found = found
	}
	return rows.Err()
}

func rowsChanged(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}
