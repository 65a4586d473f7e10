package main

import (
	"context"
	"database/sql"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// serveOldDatabase runs serve on the database in a dump, with the clock at a time after it was written.
func serveOldDatabase(t *testing.T, name string, after time.Duration, use func(t *testing.T, url string)) {
	dump := string(must(os.ReadFile(filepath.Join("..", "..", name))))
	firstLine, _, _ := strings.Cut(dump, "\n")
	written := must(time.Parse("-- Written at "+time.RFC3339, firstLine))
	file := filepath.Join(t.TempDir(), "bank.db")
	db := must(sql.Open("sqlite", file))
	must(db.Exec(dump))
	db.Close()
	t.Setenv("DISCLOSURE_GATE_TOKEN", testToken)
	t.Setenv("DISCLOSURE_STORE_KEY", "a-token-for-tests") // the token under which the database was written

	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(written.Add(after)))
		ctx, stop := context.WithCancel(t.Context())
		listening, ended := make(gateURL, 1), make(chan error, 1)
		slog.SetDefault(slog.New(slog.NewTextHandler(listening, nil)))
		go func() { ended <- serve(ctx, []string{"-addr", "127.0.0.1:0", "-db", file}) }()
		select {
		case err := <-ended:
			t.Fatal(err)
		case url := <-listening:
			use(t, url)
		}
		http.DefaultClient.CloseIdleConnections()
		stop()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
}

// gateURL is a log that passes on where the gate listens.
type gateURL chan string

func (c gateURL) Write(line []byte) (int, error) {
	if url := regexp.MustCompile(`http://\S+/gate`).Find(line); url != nil {
		c <- string(url)
	}
	return len(line), nil
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
