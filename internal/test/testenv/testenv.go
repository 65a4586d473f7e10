// Package testenv finds what tests need outside Go. If something is missing the
// test is skipped, with the command that runs it; in CI it fails.
package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// RasaPython returns a Python interpreter that has rasa-pro installed.
func RasaPython(t testing.TB) string {
	t.Helper()
	return setting(t, "DISCLOSEGEN_RASA_PYTHON", "Rasa")
}

// LiveKitPython returns a Python interpreter that has livekit-agents installed.
func LiveKitPython(t testing.TB) string {
	t.Helper()
	return setting(t, "DISCLOSEGEN_LIVEKIT_PYTHON", "LiveKit Agents")
}

// PostgresURL returns the URL of a server on which tests may create databases.
func PostgresURL(t testing.TB) string {
	t.Helper()
	return setting(t, "DISCLOSEGEN_POSTGRES_URL", "PostgreSQL")
}

// PgBouncerURL returns the URL of a PgBouncer, in transaction mode, before that server.
func PgBouncerURL(t testing.TB) string {
	t.Helper()
	return setting(t, "DISCLOSEGEN_PGBOUNCER_URL", "PgBouncer")
}

// Slow marks a test that takes a minute or more.
func Slow(t testing.TB) {
	t.Helper()
	setting(t, "DISCLOSEGEN_SLOW", "a few minutes")
}

// Browser returns the path of Chromium.
func Browser(t testing.TB) string {
	t.Helper()
	return program(t, "chromium")
}

// Python returns the path of python3.
func Python(t testing.TB) string {
	t.Helper()
	return program(t, "python3")
}

// GoReleaser returns the path of goreleaser.
func GoReleaser(t testing.TB) string {
	t.Helper()
	return program(t, "goreleaser")
}

// Nginx returns the path of nginx.
func Nginx(t testing.TB) string {
	t.Helper()
	return program(t, "/usr/sbin/nginx")
}

// SystemdAnalyze returns the path of systemd-analyze.
func SystemdAnalyze(t testing.TB) string {
	t.Helper()
	return program(t, "systemd-analyze")
}

// Synthesiser returns the path of espeak-ng.
func Synthesiser(t testing.TB) string {
	t.Helper()
	return program(t, "espeak-ng")
}

// Root returns the folder that holds this module's go.mod.
func Root(t testing.TB) string {
	t.Helper()
	if errStartDir != nil {
		t.Fatal(errStartDir)
	}
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatalf("no go.mod above %s", startDir)
	return ""
}

// Read before any test can change folder.
var startDir, errStartDir = os.Getwd()

func setting(t testing.TB, name, need string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		missing(t, need+" ("+name+" is not set)")
	}
	return value
}

func program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		missing(t, name+" on PATH")
	}
	return path
}

func missing(t testing.TB, need string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("this test needs %s", need)
	}
	message := fmt.Sprintf("skipping %s and others that need %s; .ci/run runs them", t.Name(), need)
	// Without -v, go test hides all that a passing package prints.
	if _, told := toldOf.LoadOrStore(need, true); !told && !testing.Verbose() {
		if terminal, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0); err == nil {
			fmt.Fprintln(terminal, message)
			terminal.Close()
		}
	}
	t.Skip(message)
}

var toldOf sync.Map
