package main

import (
	"cmp"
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
	token := os.Getenv("DISCLOSURE_GATE_TOKEN")
	if strings.TrimSpace(token) == "" {
		return errors.New("set DISCLOSURE_GATE_TOKEN to a long random text, and give the agent the same one")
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
	// A real service keeps a key of its own, so that the token can be rotated.
	key := sha256.Sum256([]byte(cmp.Or(os.Getenv("DISCLOSURE_STORE_KEY"), token)))
	svc, err := bank.New(ctx, backend, bank.Options{Store: store, Key: key[:], Timeout: *timeout})
	if errors.Is(err, bank.ErrOtherKey) {
		return errors.New("this database was first used with another token: set DISCLOSURE_STORE_KEY to that one, or use a new -db")
	} else if err != nil {
		return err
	}
	gate, err := svc.Handler(token)
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("/gate/", gate)
	return listen(ctx, *addr, mux)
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

// listen serves until ctx ends, and then lets running actions finish.
func listen(ctx context.Context, addr string, handler http.Handler) error {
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
		return server.Shutdown(context.WithoutCancel(ctx))
	}
}
