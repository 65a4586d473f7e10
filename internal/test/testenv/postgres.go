package testenv

import (
	"crypto/rand"
	"database/sql"
	"net/url"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib" // the "pgx" driver
)

// PostgresDatabase creates an empty database that is dropped when the test ends,
// and returns its URL for the "pgx" driver.
func PostgresDatabase(t testing.TB) string {
	t.Helper()
	return withDatabase(t, PostgresURL(t), create(t, "DATABASE", "WITH (FORCE)"))
}

// PgBouncerDatabase is like [PostgresDatabase], and its URL leads through PgBouncer.
func PgBouncerDatabase(t testing.TB) string {
	t.Helper()
	return withDatabase(t, PgBouncerURL(t), create(t, "DATABASE", "WITH (FORCE)"))
}

// PostgresRole creates a role with no rights, and returns its name. Call it before
// making the database in which the role gets some, so that it is dropped last.
func PostgresRole(t testing.TB) string {
	t.Helper()
	return create(t, "USER", "")
}

// PostgresDefault changes a setting for the sessions that a database has from now on.
func PostgresDefault(t testing.TB, database, setting string) {
	t.Helper()
	administer(t, "ALTER DATABASE "+strings.TrimPrefix(parse(t, database).Path, "/")+" SET "+setting)
}

func create(t testing.TB, kind, dropOptions string) (name string) {
	t.Helper()
	name = "test_" + strings.ToLower(rand.Text())
	administer(t, "CREATE "+kind+" "+name)
	t.Cleanup(func() { administer(t, "DROP "+kind+" "+name+" "+dropOptions) })
	return name
}

func administer(t testing.TB, statement string) {
	t.Helper()
	server, err := sql.Open("pgx", PostgresURL(t))
	if err == nil {
		defer server.Close()
		_, err = server.Exec(statement)
	}
	if err != nil {
		t.Fatalf("%s: %v", statement, err)
	}
}

func withDatabase(t testing.TB, server, name string) string {
	t.Helper()
	address := parse(t, server)
	address.Path = "/" + name
	return address.String()
}

func parse(t testing.TB, address string) *url.URL {
	t.Helper()
	parsed, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}
