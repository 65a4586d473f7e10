package store

import (
	"context"
	"database/sql"
	"fmt"
)

const (
	// sqliteWait makes a connection wait for another process's lock. It is lost when
	// the pool replaces the connection, which it may do at any time.
	sqliteWait = `PRAGMA busy_timeout = 5000;`

	sqliteRead   = `SELECT k.key, d.value FROM json_each($1) AS k CROSS JOIN disclosure_v1 AS d ON d.id = k.value`
	sqliteInsert = `INSERT INTO disclosure_v1 (value, expires, id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`
	sqliteUpdate = `UPDATE disclosure_v1 SET value = $1, expires = $2 WHERE id = $3 AND value = $4`
	sqliteSweep  = `DELETE FROM disclosure_v1 WHERE id IN (SELECT id FROM disclosure_v1 WHERE expires <= $1 LIMIT $2)`
)

// sqlite cancels no statement: each ends by itself, once it has waited for a lock.
type sqlite struct {
	db                  *sql.DB
	get, insert, update *sql.Stmt // closed with the database
}

// NewSQLite returns a Store for one machine, and creates its table. It puts
// the file in WAL mode and limits db to one connection, since SQLite has one writer.
func NewSQLite(ctx context.Context, db *sql.DB) (Store, error) {
	db.SetMaxOpenConns(1)
	err := setUp(ctx, db, sqliteWait+`PRAGMA journal_mode = WAL;`+sqlCreate)
	if err != nil {
		return nil, err
	}
	s := &sqlite{db: db}
	for query, statement := range map[string]**sql.Stmt{sqliteRead: &s.get, sqliteInsert: &s.insert, sqliteUpdate: &s.update} {
		if *statement, err = db.PrepareContext(ctx, query); err != nil {
			return nil, fmt.Errorf("preparing the store's statements: %w", err)
		}
	}
	return newSQLStore(s), nil
}

func (s *sqlite) read(batch []*operation) error {
	keys := keysOf(batch)
	rows, err := s.get.Query(keys)
	if err == nil {
		return scanFound(rows, batch)
	}
	// A reader seldom meets a lock, so it asks to wait only once it has failed.
	return s.transaction(func(tx *sql.Tx) error {
		rows, err := tx.Stmt(s.get).Query(keys)
		if err != nil {
			return err
		}
		return scanFound(rows, batch)
	})
}

func (s *sqlite) write(batch []*operation) error {
	return s.transaction(func(tx *sql.Tx) error {
		insert, update := tx.Stmt(s.insert), tx.Stmt(s.update)
		for _, op := range batch {
			statement, args := insert, []any{op.next, op.expires, op.key}
			if op.old != nil {
				statement, args = update, append(args, op.old)
			}
			rows, err := rowsChanged(statement.Exec(args...))
			if err != nil {
				return err
			}
			op.swapped = rows == 1
		}
		return nil
	})
}

func (s *sqlite) sweep(by int64) (int64, error) {
	return rowsChanged(s.db.Exec(sqliteSweep, by, sweepBatch))
}

// transaction commits work, on a connection that waits for locks.
func (s *sqlite) transaction(work func(*sql.Tx) error) error {
	ctx := context.Background()
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if _, err := conn.ExecContext(ctx, sqliteWait); err != nil {
		return err
	}
	tx, err := conn.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // after some errors, such as a full disk, SQLite has done so itself
		return err
	}
	return tx.Commit()
}
