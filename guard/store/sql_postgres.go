package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"
)

// Each batch is one statement that commits itself. So it needs nothing of the
// session, which a pooler may change, and a replica that dies holds no lock.
const (
	// Even IF NOT EXISTS needs the right to create.
	postgresCreate = `DO $$ BEGIN IF to_regclass('disclosure_v1') IS NULL THEN` + sqlCreate + ` END IF; END $$`

	// postgresServer is the columns of a [server]. They are worked out for each row, and extract is slower than date_part.
	postgresServer = `pg_is_in_recovery(), date_part('epoch', clock_timestamp())::bigint`

	postgresRead = `
		SELECT n - 1, (SELECT value FROM disclosure_v1 WHERE id = key), ` + postgresServer + `
		FROM json_array_elements_text($1) WITH ORDINALITY AS batch (key, n)`

	// A value is compared twice: as the statement finds it, and again once its row
	// is locked. Rows are locked in order of id, so that replicas cannot deadlock.
	// The commit waits for the disk whatever the server's default, since a run that was
	// forgotten in a crash would be done again.
	postgresWrite = `
		WITH batch AS (
			SELECT key, decode(old, 'base64') AS old, decode(next, 'base64') AS next, expires
			FROM json_to_recordset($1) AS given (key text, old text, next text, expires bigint)
		)
		INSERT INTO disclosure_v1 AS held (id, value, expires)
		SELECT key, next, expires FROM batch
		WHERE old IS NOT DISTINCT FROM (SELECT value FROM disclosure_v1 WHERE id = key) ORDER BY key
		ON CONFLICT (id) DO UPDATE SET value = excluded.value, expires = excluded.expires
		WHERE held.value = (SELECT old FROM batch WHERE key = excluded.id)
		RETURNING id, CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END`

	postgresSweep = `
		DELETE FROM disclosure_v1
		WHERE id = ANY (ARRAY(SELECT id FROM disclosure_v1 WHERE expires <= $1 LIMIT $2 FOR UPDATE SKIP LOCKED))`
)

// postgresTimeout ends a batch whose server has gone, since others wait behind it.
const postgresTimeout = 10 * time.Second

type postgres struct {
	db      *sql.DB
	options []any // for the driver, before each statement's arguments
	now     func() time.Time
}

// NewPostgres returns a Store that replicas can share, and creates its table if
// there is none. It uses two connections at most.
func NewPostgres(ctx context.Context, db *sql.DB) (Store, error) {
	if err := setUp(ctx, db, postgresCreate); err != nil {
		return nil, err
	}
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	p := &postgres{db: db, now: time.Now}
	err = conn.Raw(func(driverConn any) error {
		p.options = unnamedStatements(driverConn)
		return nil
	})
	return newSQLStore(p), err
}

// unnamedStatements returns pgx.QueryExecModeExec if the driver is pgx, which otherwise
// prepares statements in sessions that PgBouncer gives to others. This package
// cannot import pgx, so it takes the type from the connection's settings.
func unnamedStatements(driverConn any) []any {
	const queryExecModeExec = 4
	conn := reflect.ValueOf(driverConn)
	if reflect.Indirect(conn).Type().PkgPath() != "github.com/jackc/pgx/v5/stdlib" {
		return nil
	}
	config := conn.MethodByName("Conn").Call(nil)[0].MethodByName("Config").Call(nil)[0]
	mode := config.Elem().FieldByName("DefaultQueryExecMode").Type()
	return []any{reflect.ValueOf(queryExecModeExec).Convert(mode).Interface()}
}

func (p *postgres) arguments(args ...any) []any { return slices.Concat(p.options, args) }

func (p *postgres) read(batch []*operation) error {
	return p.run(func(ctx context.Context, conn *sql.Conn) error {
		asked := p.now()
		rows, err := conn.QueryContext(ctx, postgresRead, p.arguments(keysOf(batch))...)
		if err != nil {
			return err
		}
		var s server
		if err := scanFound(rows, batch, &s.standby, &s.time); err != nil {
			return err
		}
		return s.check(asked, p.now())
	})
}

// postgresSwap is a row of the batch in postgresWrite.
type postgresSwap struct {
	Key     string `json:"key"`
	Old     []byte `json:"old"`
	Next    []byte `json:"next"`
	Expires int64  `json:"expires"`
}

func (p *postgres) write(batch []*operation) error {
	given := make([]postgresSwap, len(batch))
	for i, op := range batch {
		given[i] = postgresSwap{op.key, op.old, op.next, op.expires}
	}
	list, err := json.Marshal(given)
	if err != nil {
		return err
	}
	return p.run(func(ctx context.Context, conn *sql.Conn) error {
		rows, err := conn.QueryContext(ctx, postgresWrite, p.arguments(string(list))...)
		if err != nil {
			return err
		}
		defer rows.Close()
		swapped := map[string]bool{}
		for rows.Next() {
			var key string
			if err := rows.Scan(&key, new(sql.NullString)); err != nil {
				return err
			}
			swapped[key] = true
		}
		for _, op := range batch {
			op.swapped = swapped[op.key]
		}
		return rows.Err()
	})
}

func (p *postgres) sweep(by int64) (rows int64, err error) {
	err = p.run(func(ctx context.Context, conn *sql.Conn) (err error) {
		var s server
		asked := p.now()
		if err := conn.QueryRowContext(ctx, `SELECT `+postgresServer, p.options...).Scan(&s.standby, &s.time); err != nil {
			return err
		}
		if err := s.check(asked, p.now()); err != nil {
			return err
		}
		rows, err = rowsChanged(conn.ExecContext(ctx, postgresSweep, p.arguments(by, sweepBatch)...))
		return err
	})
	return rows, err
}

// server is what PostgreSQL says of itself with each read. Every write follows a read, so
// a gate that fails this check serves nothing.
type server struct {
	standby bool
	time    int64 // in Unix seconds
}

// maxClockSkew is how far a gate's clock may be from the database's. One that is far
// ahead would end locks and duplicate windows early, for every replica.
const maxClockSkew = time.Minute

var errStandby = errors.New("the server is a standby, whose rows may be out of date; " +
	"connect to the primary, or list both with target_session_attrs=primary")

// check takes the local times between which the server answered.
func (s server) check(asked, answered time.Time) error {
	theirs := time.Unix(s.time, 0)
	switch {
	case s.standby:
		return errStandby
	case asked.Sub(theirs) > maxClockSkew:
		return fmt.Errorf("this machine's clock is %v ahead of the database's; set both by NTP", asked.Sub(theirs).Round(time.Minute))
	case theirs.Sub(answered) > maxClockSkew:
		return fmt.Errorf("this machine's clock is %v behind the database's; set both by NTP", theirs.Sub(answered).Round(time.Minute))
	}
	return nil
}

// run runs a statement, and again for as long as it has no effect because it lost a race.
func (p *postgres) run(statement func(context.Context, *sql.Conn) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), postgresTimeout)
	defer cancel()
	conn, err := p.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	err = statement(ctx, conn)
	for lostRace(err) {
		err = statement(ctx, conn)
	}
	if err != nil {
		// Drop the connection: one to a server that has become a standby would never write again.
		_ = conn.Raw(func(any) error { return driver.ErrBadConn })
	}
	return err
}

// lostRace reports a serialization failure, which is how a rival's write shows
// under repeatable read and serializable.
func lostRace(err error) bool {
	var failure interface{ SQLState() string }
	return errors.As(err, &failure) && failure.SQLState() == "40001"
}
