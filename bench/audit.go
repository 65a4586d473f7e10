package main

import (
	"bufio"
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"disclosegen/generated/bank"
	"disclosegen/guard/evidence"
)

// benchAudit audits copies of one real call's log, each signed under its own ID. A thousand calls
// are in progress at once, and each call's entries are dealt among three replicas' files.
func benchAudit(w workspace) {
	binary := w.build()
	entries := logOfOneCall()
	secret := []byte("the benchmark's audit key")
	check(os.Setenv("DISCLOSURE_AUDIT_KEY", hex.EncodeToString(secret)))
	header("Calls", "Lines", "Size", "Time", "Memory")
	for _, calls := range []int{100_000, 1_000_000} {
		logs := []string{w.path("a.log"), w.path("b.log"), w.path("c.log")}
		size := writeCalls(logs, entries, calls, evidence.NewKey(secret))
		start := time.Now()
		megabytes := run(append([]string{binary, "audit", bankSpec}, logs...)...).megabytes(w)
		row(strconv.Itoa(calls), strconv.Itoa(calls*len(entries)), fmt.Sprintf("%.1f GB", float64(size)/1e9),
			fmt.Sprintf("%.1f s", time.Since(start).Seconds()), fmt.Sprintf("%.0f MB", megabytes))
	}
}

func writeCalls(paths []string, entries []evidence.Entry, calls int, key *evidence.Key) (size int64) {
	const atOnce = 1000
	var loggers []*slog.Logger
	for _, path := range paths {
		file := must(os.Create(path))
		buffer := bufio.NewWriterSize(file, 1<<20)
		loggers = append(loggers, slog.New(slog.NewJSONHandler(buffer, nil)))
		defer func() {
			check(buffer.Flush())
			size += must(file.Stat()).Size()
			check(file.Close())
		}()
	}
	at := entries[0].At
	for first := 0; first < calls; first += atOnce {
		for _, template := range entries {
			for call := first; call < first+atOnce; call++ {
				e := template
				at = at.Add(time.Millisecond)
				e.Call, e.At, e.Steps = fmt.Sprint(template.Call, "-", call), at, slices.Clone(template.Steps)
				for i := range e.Steps {
					if e.Steps[i].Key != "" {
						e.Steps[i].Key = fmt.Sprintf("%032x", call)
					}
				}
				e.MAC = key.MAC(&e)
				loggers[(call+e.N)%len(loggers)].Info(evidence.Message, evidence.Attr, &e)
			}
		}
	}
	return size
}

// logOfOneCall returns the entries of a whole call, in which a customer passes the check and gets a card.
func logOfOneCall() (entries []evidence.Entry) {
	var log strings.Builder
	opts := bank.Options{Store: bank.NewMemoryStore(time.Now), Logger: slog.New(slog.NewJSONHandler(&log, nil))}
	server := httptest.NewServer(must(must(bank.New(context.Background(), idleBank{}, opts)).Handler(token)))
	c := dial(server.Listener.Addr().String())
	check(wholeCall(newCard, newNumber)(c, 0))
	c.conn.Close()
	server.Close()
	for line := range strings.Lines(log.String()) {
		var record struct{ Evidence *evidence.Entry }
		if json.Unmarshal([]byte(line), &record) == nil && record.Evidence != nil {
			entries = append(entries, *record.Evidence)
		}
	}
	return entries
}
