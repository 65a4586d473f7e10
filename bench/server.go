package main

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"flag"
	"log"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/exec"
	"time"

	"disclosegen/generated/bank"
	"disclosegen/internal/database"
)

const (
	gateCommand = "serve-gate"
	token       = "a-token-for-benchmarks-and-nothing-else"
	storeKey    = "a store key for benchmarks and nothing else"
)

// server is a process on loopback.
type server struct {
	name, addr string
	cmd        *exec.Cmd
}

// startServer runs a command that takes --addr, and waits until it listens. Its log is dropped.
func startServer(name string, command ...string) *server {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	addr := listener.Addr().String()
	check(listener.Close())
	s := &server{name, addr, exec.Command(command[0], append(command[1:], "--addr", addr)...)}
	s.cmd.Env = append(os.Environ(), "DISCLOSURE_GATE_TOKEN="+token, "DISCLOSURE_BACKEND_TOKEN="+token, "DISCLOSURE_STORE_KEY="+storeKey)
	check(s.cmd.Start())
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if conn, err := net.Dial("tcp", addr); err == nil {
			conn.Close()
			return s
		}
	}
	s.stop()
	log.Panicf("%s did not start: %s", name, s.cmd)
	return nil
}

func (s *server) stop() {
	_ = s.cmd.Process.Kill() // it may have ended by itself
	_ = s.cmd.Wait()
}

// startGate runs the generated package in a process of its own, as its peers are run.
func startGate(name string, flags ...string) *server {
	return startServer(name, append([]string{must(os.Executable()), gateCommand}, flags...)...)
}

func serveGate(args []string) {
	flags := flag.NewFlagSet(gateCommand, flag.ExitOnError)
	addr, db := flags.String("addr", "", ""), flags.String("db", "", "as for serve")
	backend := flags.String("backend", "", "make a trip to this URL in each method of the backend")
	signedIn := flags.String("signed-in", "", "begin the live calls of this run, and log nothing")
	quiet := flags.Bool("no-log", false, "log nothing")
	check(flags.Parse(args))

	ctx, key := context.Background(), sha256.Sum256([]byte(storeKey))
	opts := bank.Options{Store: must(database.Open(ctx, *db)), Key: key[:], Logger: slog.New(slog.NewJSONHandler(os.Stderr, nil))}
	idle := idleBank{moved: *signedIn != ""}
	if *backend != "" {
		idle.remote = &remoteBank{*backend, http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}}}
	}
	if *quiet || *signedIn != "" {
		opts.Logger = silent
	}
	svc := must(bank.New(ctx, idle, opts))
	for i := 0; *signedIn != "" && i < liveCalls; i++ {
		id := callID(*signedIn, i)
		must(svc.BeginSignedIn(ctx, id, bank.CustomerID(id), bank.TierMedium))
	}
	check(http.ListenAndServe(*addr, must(svc.Handler(token))))
}

// store is where a gate keeps its calls. Each db is a new SQLite file, or the one PostgreSQL database.
type store struct {
	name string
	db   func() string
}

func (w workspace) newSQLite() string { return w.path(rand.Text() + ".db") }

func (w workspace) stores() []store {
	stores := []store{{"SQLite", w.newSQLite}}
	if url := os.Getenv("DISCLOSEGEN_POSTGRES_URL"); url != "" {
		return append(stores, store{"PostgreSQL", func() string { return url }})
	}
	log.Print("set DISCLOSEGEN_POSTGRES_URL to a scratch database to measure PostgreSQL too")
	return stores
}
