package store

import (
	"context"
	"database/sql"
)

// CheckUsed fails unless a spec has been run on a database. It writes nothing.
func CheckUsed(ctx context.Context, db *sql.DB, scope string) error {
	return db.QueryRowContext(ctx, `SELECT id FROM disclosure_v1 WHERE id = $1`, "key/"+scope).Scan(new(string))
}
