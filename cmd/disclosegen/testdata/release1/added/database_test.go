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

func TestTheReleasesDatabase(t *testing.T) {
	expect := func(t *testing.T, what string, got, want reply) {
		t.Helper()
		if got != want {
			t.Errorf("%s: got %+v, want %+v", what, got, want)
		}
	}
	duplicate := reply{Result: "duplicate", Reference: "NB-1001"}
	transactions := func(g *gateProcess, call string) reply {
		return g.post("action", call, object{"action": "view_transactions"})
	}
	serveOldDatabase(t, 5*time.Minute, func(t *testing.T, g *gateProcess) {
		expect(t, "the verified call", transactions(g, "verified"), reply{Result: "ok"})
		expect(t, "the call that was asked its name", transactions(g, "asked"), reply{Result: "step_up_required"})
		expect(t, "the closed call", transactions(g, "closed"), reply{Result: "refused"})
		expect(t, "the same request", g.reissue("verified", addressOnFile), duplicate)
		expect(t, "the same request in other words", g.reissue("verified", addressSpoken), duplicate)
		g.confirm("new")
		expect(t, "the right passphrase, while locked", g.guess("new", jordanPassphrase), reply{Result: "wrong"})
	})
	serveOldDatabase(t, time.Hour, func(t *testing.T, g *gateProcess) {
		expect(t, "the verified call, gone idle", transactions(g, "verified"), reply{Result: "refused"})
		g.verify("new") // the lock has ended
		expect(t, "the same request on a new call", g.reissue("new", addressOnFile), duplicate)
	})
}

// serveOldDatabase runs serve on a copy of the database, with the clock at a time after it was written.
func serveOldDatabase(t *testing.T, after time.Duration, use func(*testing.T, *gateProcess)) {
	dump := string(must(os.ReadFile("../../database.sql")))
	firstLine, _, _ := strings.Cut(dump, "\n")
	written := must(time.Parse("-- Written at "+time.RFC3339, firstLine))
	file := filepath.Join(t.TempDir(), "bank.db")
	db := must(sql.Open("sqlite", file))
	must(db.Exec(dump))
	db.Close()
	t.Setenv("DISCLOSURE_GATE_TOKEN", testToken)
	t.Setenv("DISCLOSURE_STORE_KEY", "")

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
			use(t, &gateProcess{t: t, url: url})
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
