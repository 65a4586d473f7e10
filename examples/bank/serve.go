package main

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"flag"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"disclosegen/generated/bank"
)

func serve(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("serve", flag.ExitOnError)
	addr := flags.String("addr", "127.0.0.1:8080", "where to listen")
	source := flags.String("db", "bank.db", "a SQLite file, or a postgres:// URL")
	timeout := flags.Duration("timeout", 10*time.Second, "how long one request may take")
	if err := flags.Parse(args); err != nil {
		return err
	}
	token, storeKey := os.Getenv("DISCLOSURE_GATE_TOKEN"), os.Getenv("DISCLOSURE_STORE_KEY")
	if len(token) < 32 || len(storeKey) < 32 || token == storeKey {
		return errors.New("set DISCLOSURE_GATE_TOKEN and DISCLOSURE_STORE_KEY, each to its own output of 'openssl rand -hex 32'")
	}

	db, store, err := openStore(ctx, *source)
	if err != nil {
		return err
	}
	defer db.Close()
	backend, err := newSampleBank(ctx, db, slog.Default(), time.Now)
	if err != nil {
		return err
	}
	key := sha256.Sum256([]byte(storeKey)) // as "disclosegen serve" and "admin" do, so that they can share the database
	log := slog.New(slog.NewJSONHandler(os.Stderr, nil))
	svc, err := bank.New(ctx, backend, bank.Options{Store: store, Key: key[:], Logger: log, Timeout: *timeout})
	if errors.Is(err, bank.ErrOtherKey) {
		return errors.New("this database is under another DISCLOSURE_STORE_KEY: give that one, or use a new -db")
	} else if err != nil {
		return err
	}
	gate, err := svc.Handler(token)
	if err != nil {
		return err
	}
	var retries sync.WaitGroup
	ctx, stop := context.WithCancel(ctx)
	retries.Go(func() { svc.RetryProtective(ctx) })
	defer retries.Wait()
	defer stop()

	mux := http.NewServeMux()
	mux.Handle("/gate/", gate)
	return listen(ctx, *addr, mux, *timeout*4)
}

func openStore(ctx context.Context, source string) (*sql.DB, bank.Store, error) {
	driver, newStore := "sqlite", bank.NewSQLiteStore
	if strings.HasPrefix(source, "postgres://") || strings.HasPrefix(source, "postgresql://") {
		driver, newStore = "pgx", bank.NewPostgresStore
	}
	db, err := sql.Open(driver, source)
	if err != nil {
		return nil, nil, err
	}
	store, err := newStore(ctx, db)
	return db, store, err
}

// listen serves until ctx ends, and then gives running actions a grace period in which to finish.
func listen(ctx context.Context, addr string, handler http.Handler, grace time.Duration) error {
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return err
	}
	slog.Info("serving", "DISCLOSURE_GATE_URL", "http://"+listener.Addr().String()+"/gate")
	server := &http.Server{Handler: handler, ReadTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
		defer cancel()
		return server.Shutdown(ctx)
	}
}
