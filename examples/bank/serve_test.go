package main

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"disclosegen/internal/test/testenv"
)

const (
	askedToPost = "sample bank: asked to post a card"
	checked     = "sample bank: checking a passphrase"
)

func openDatabase(t *testing.T, source string) *sql.DB {
	t.Helper()
	db, _, err := openStore(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func cardsPosted(t *testing.T, db *sql.DB) (n int) {
	t.Helper()
	if err := db.QueryRow(`SELECT count(*) FROM posted_cards`).Scan(&n); err != nil {
		t.Fatal(err)
	}
	return n
}

// hundred makes 100 requests at once, and counts the replies.
func hundred(request func(i int) reply) map[reply]int {
	var mu sync.Mutex
	var wg sync.WaitGroup
	replies := map[reply]int{}
	for i := range 100 {
		wg.Go(func() {
			r := request(i)
			mu.Lock()
			defer mu.Unlock()
			replies[r]++
		})
	}
	wg.Wait()
	return replies
}

func TestServeNeedsAToken(t *testing.T) {
	t.Setenv("DISCLOSURE_GATE_TOKEN", "")
	err := run(t.Context(), []string{"serve", "-addr", "127.0.0.1:0", "-db", filepath.Join(t.TempDir(), "bank.db")})
	if err == nil || !strings.Contains(err.Error(), "DISCLOSURE_GATE_TOKEN") {
		t.Errorf("got %v", err)
	}
}

func TestTwoGatesPostOneCard(t *testing.T) {
	db := testenv.PostgresDatabase(t)
	gates := []*gateProcess{startGate(t, db), startGate(t, db)}
	for i := range 5 {
		gates[i%2].verify(fmt.Sprint("call-", i))
	}
	replies := hundred(func(i int) reply {
		return gates[i%2].reissue(fmt.Sprint("call-", i%5), []object{addressOnFile, addressSpoken}[i/2%2])
	})
	ok, duplicate, pending := reply{Result: "ok", Reference: "NB-1001"}, reply{Result: "duplicate", Reference: "NB-1001"}, reply{Result: "pending"}
	if replies[ok] != 1 || replies[duplicate]+replies[pending] != 99 {
		t.Errorf("replies: %v", replies)
	}
	if asked, posted := gates[0].logged(askedToPost)+gates[1].logged(askedToPost), cardsPosted(t, openDatabase(t, db)); asked != 1 || posted != 1 {
		t.Errorf("the backend was asked %d times, and posted %d cards", asked, posted)
	}
}

func TestTwoGatesCheckNoMoreGuessesThanAttempts(t *testing.T) {
	for _, calls := range []int{1, 100} {
		t.Run(fmt.Sprint(calls, " calls"), func(t *testing.T) {
			db := testenv.PostgresDatabase(t)
			gates := []*gateProcess{startGate(t, db), startGate(t, db)}
			for i := range calls {
				gates[i%2].confirm(fmt.Sprint("call-", i))
			}
			replies := hundred(func(i int) reply { return gates[i%2].guess(fmt.Sprint("call-", i%calls), fmt.Sprint("guess ", i)) })
			if replies[reply{Result: "wrong"}]+replies[reply{Result: "locked_out"}]+replies[reply{Result: "refused"}] != 100 {
				t.Errorf("replies: %v", replies)
			}
			if n := gates[0].logged(checked) + gates[1].logged(checked); n < 1 || n > 2 {
				t.Errorf("%d guesses were checked, and the spec allows 2", n)
			}
		})
	}
}

func TestKillingAGateDuringAReissuePostsNoSecondCard(t *testing.T) {
	source := testenv.PostgresDatabase(t)
	doomed, survivor := startGate(t, source, "-timeout", "5s"), startGate(t, source)
	db := openDatabase(t, source)
	doomed.verify("call")

	// The lock holds the backend in mid-action. Once it is lifted the server
	// posts the card, for a gate that is no longer there to hear of it.
	lock := must(db.Begin())
	must(lock.Exec(`LOCK TABLE posted_cards IN SHARE MODE`))
	lost := make(chan reply)
	go func() { lost <- doomed.reissue("call", addressOnFile) }()
	doomed.await("the backend to start", func() bool {
		var waiting int
		err := db.QueryRow(`SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'posted_cards'::regclass`).Scan(&waiting)
		return err == nil && waiting > 0
	})
	doomed.kill()
	if got := <-lost; got.Error == "" {
		t.Fatalf("the killed gate answered %+v", got)
	}
	if err := lock.Rollback(); err != nil {
		t.Fatal(err)
	}

	var got reply
	survivor.await("the dead gate's lease to end", func() bool {
		got = survivor.reissue("call", addressSpoken)
		return got.Result != "pending"
	})
	if want := (reply{Result: "ok", Reference: "NB-1001"}); got != want || cardsPosted(t, db) != 1 {
		t.Errorf("the retry got %+v, and %d cards were posted", got, cardsPosted(t, db))
	}
}

func TestLockoutsAndDuplicatesSurviveARestart(t *testing.T) {
	for name, source := range map[string]func(testing.TB) string{
		"SQLite":     func(t testing.TB) string { return filepath.Join(t.TempDir(), "bank.db") },
		"PostgreSQL": testenv.PostgresDatabase,
	} {
		t.Run(name, func(t *testing.T) {
			db := source(t)
			gate := startGate(t, db)
			gate.verify("customer")
			first := gate.reissue("customer", addressSpoken)
			gate.confirm("guesser")
			gate.guess("guesser", "grey heron")
			gate.guess("guesser", "night heron")
			gate.kill()

			gate = startGate(t, db)
			if got := gate.reissue("customer", addressOnFile); first.Result != "ok" || got != (reply{Result: "duplicate", Reference: first.Reference}) {
				t.Errorf("got %+v and, after the restart, %+v", first, got)
			}
			gate.confirm("redial")
			if got := gate.guess("redial", jordanPassphrase); got.Result != "wrong" || gate.logged(checked) > 0 {
				t.Errorf("a locked customer's passphrase got %+v", got)
			}
			checkHoldsNoValue(t, openDatabase(t, db))
		})
	}
}

func checkHoldsNoValue(t *testing.T, db *sql.DB) {
	t.Helper()
	rows := must(db.Query(`SELECT id, value FROM disclosure_v1`))
	defer rows.Close()
	var stored strings.Builder
	for rows.Next() {
		var id, value []byte
		if err := rows.Scan(&id, &value); err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&stored, "%s %s\n", id, testenv.Readable(value))
	}
	if rows.Err() != nil || !strings.Contains(stored.String(), "runs/") {
		t.Fatalf("the ledger was not read: %v", rows.Err())
	}
	// Not the card's digits alone: they could turn up in a hash by chance.
	for _, value := range []string{"jordan", "premier", "checking", "3,418", "=9931", "wexley", "bristol", "4tr", "heron", "+1555"} {
		if strings.Contains(strings.ToLower(stored.String()), value) {
			t.Errorf("the database holds %q", value)
		}
	}
}
