package testenv

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Cluster is a PostgreSQL server of a test's own, on loopback, which it may crash or promote.
type Cluster struct {
	// Addr is its host and port.
	Addr string

	t        testing.TB
	bin, dir string
	options  string
}

// NewCluster starts an empty server, with options such as "-c synchronous_commit=off".
func NewCluster(t testing.TB, options string) *Cluster {
	t.Helper()
	c := newCluster(t, options)
	c.run("initdb", "--pgdata", c.data(), "--auth", "trust", "--username", "postgres", "--no-sync")
	c.control("start")
	return c
}

// Standby starts a server that follows this one.
func (c *Cluster) Standby() *Cluster {
	c.t.Helper()
	standby := newCluster(c.t, "")
	standby.run("pg_basebackup", "--pgdata", standby.data(), "--dbname", c.URL(), "--write-recovery-conf", "--checkpoint", "fast", "--no-sync")
	standby.control("start")
	return standby
}

// URL returns the address of its one database, with any other hosts listed before it.
func (c *Cluster) URL(before ...*Cluster) string {
	hosts := ""
	for _, other := range before {
		hosts += other.Addr + ","
	}
	return "postgres://postgres@" + hosts + c.Addr + "/postgres?sslmode=disable"
}

// Crash stops the server without letting it write anything more.
func (c *Cluster) Crash() { c.control("stop") }

// Restart starts a server that has crashed.
func (c *Cluster) Restart() { c.control("start") }

// Promote makes a standby the primary.
func (c *Cluster) Promote() { c.control("promote") }

func newCluster(t testing.TB, options string) *Cluster {
	t.Helper()
	PostgresURL(t) // these tests run along with the others that need PostgreSQL
	programs, _ := filepath.Glob("/usr/lib/postgresql/*/bin/pg_ctl")
	if len(programs) == 0 {
		missing(t, "Debian's postgresql package")
	}
	// The server's user could not reach the test's own folder.
	dir, err := os.MkdirTemp("", "postgres")
	if err == nil {
		err = os.Chmod(dir, 0o777)
	}
	if err != nil {
		t.Fatal(err)
	}
	c := &Cluster{Addr: FreeAddr(t), t: t, bin: filepath.Dir(programs[len(programs)-1]), dir: dir}
	host, port, _ := net.SplitHostPort(c.Addr)
	c.options = fmt.Sprintf("-h %s -p %s -k '' %s", host, port, options)
	t.Cleanup(func() {
		_ = c.command("pg_ctl", "--pgdata", c.data(), "--mode", "immediate", "stop").Run() // it may have been crashed
		os.RemoveAll(dir)
	})
	return c
}

func (c *Cluster) data() string { return filepath.Join(c.dir, "data") }

func (c *Cluster) control(verb string) {
	c.t.Helper()
	c.run("pg_ctl", "--pgdata", c.data(), "--log", filepath.Join(c.dir, "log"), "--options", c.options, "--mode", "immediate", "--wait", verb)
}

func (c *Cluster) run(program string, args ...string) {
	c.t.Helper()
	if out, err := c.command(program, args...).CombinedOutput(); err != nil {
		c.t.Fatalf("%s: %v\n%s", program, err, out)
	}
}

func (c *Cluster) command(program string, args ...string) *exec.Cmd {
	args = append([]string{filepath.Join(c.bin, program)}, args...)
	if os.Geteuid() == 0 { // PostgreSQL refuses to run as root
		args = append([]string{"runuser", "-u", "postgres", "--"}, args...)
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = c.dir
	return cmd
}

// FreeAddr returns a loopback address at which nothing listens.
func FreeAddr(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}
