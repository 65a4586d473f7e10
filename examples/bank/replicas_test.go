package main

import (
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"disclosegen/internal/test/testenv"
)

// These tests run "disclosegen serve" and "disclosegen admin" over the Python backend.

var posted = reply{Result: "ok", Reference: "NB-1001"}

func onEachStore(t *testing.T, test func(t *testing.T, db string)) {
	t.Run("SQLite", func(t *testing.T) { test(t, sqliteFile(t)) })
	t.Run("PostgreSQL", func(t *testing.T) { test(t, testenv.PostgresDatabase(t)) })
}

func replicas(t *testing.T, db string) (*pythonBank, []*gateProcess) {
	b := startPython(t)
	return b, []*gateProcess{startServe(t, db, "--backend", b.URL), startServe(t, db, "--backend", b.URL)}
}

func TestReplicasOfServePostOneCard(t *testing.T) {
	onEachStore(t, func(t *testing.T, db string) {
		b, gates := replicas(t, db)
		for i := range 5 {
			gates[i%2].verify(fmt.Sprint("call-", i))
		}
		replies := hundred(func(i int) reply {
			return gates[i%2].reissue(fmt.Sprint("call-", i%5), []object{addressOnFile, addressSpoken}[i/2%2])
		})
		repeats := replies[reply{Result: "duplicate", Reference: "NB-1001"}] + replies[reply{Result: "pending"}]
		if asked := len(b.Requests(reissuePath)); replies[posted] != 1 || repeats != 99 || asked != 1 {
			t.Errorf("the backend was asked %d times; replies: %v", asked, replies)
		}
	})
}

func TestReplicasOfServeCheckNoMoreGuessesThanAttempts(t *testing.T) {
	onEachStore(t, func(t *testing.T, db string) {
		b, gates := replicas(t, db)
		for i := range 20 {
			gates[i%2].confirm(fmt.Sprint("call-", i))
		}
		replies := hundred(func(i int) reply { return gates[i%2].guess(fmt.Sprint("call-", i%20), fmt.Sprint("guess ", i)) })
		failed := replies[reply{Result: "wrong"}] + replies[reply{Result: "locked_out"}] + replies[reply{Result: "refused"}]
		if n := len(b.Requests("/check/passphrase")); n < 1 || n > 2 || failed != 100 {
			t.Errorf("%d guesses were checked, and the spec allows 2; replies: %v", n, replies)
		}
	})
}

func TestKillingServeInMidActionPostsNoSecondCard(t *testing.T) {
	db, b := testenv.PostgresDatabase(t), startPython(t)
	doomed, survivor := startServe(t, db, "--backend", b.URL, "--timeout", "3s"), startServe(t, db, "--backend", b.URL)
	lost, release := b.holdReissue(doomed)
	doomed.kill()
	if got := <-lost; got.Error == "" {
		t.Fatalf("the killed gate answered %+v", got)
	}
	release()
	var got reply
	survivor.await("the dead gate's lease to end", func() bool {
		got = survivor.reissue("call", addressSpoken)
		return got.Result != "pending"
	})
	if got != posted { // under a new key it would be NB-1002
		t.Errorf("the retry got %+v", got)
	}
}

func TestServeSharesADatabaseWithTheGeneratedPackage(t *testing.T) {
	for name, source := range map[string]func(testing.TB) string{
		"SQLite":     func(t testing.TB) string { return filepath.Join(t.TempDir(), "bank.db") },
		"PostgreSQL": testenv.PostgresDatabase,
	} {
		t.Run(name, func(t *testing.T) {
			db := source(t)
			typed, served := startGate(t, db), startServe(t, db, "--backend", startPython(t).URL)
			typed.verify("call")
			first, second := served.reissue("call", addressOnFile), typed.reissue("call", addressSpoken)
			if first != posted || second != (reply{Result: "duplicate", Reference: "NB-1001"}) {
				t.Errorf("got %+v, and then %+v", first, second)
			}
			served.confirm("guesser")
			served.guess("guesser", "grey heron")
			typed.guess("guesser", "night heron")
			typed.confirm("redial")
			if got := served.guess("redial", jordanPassphrase); got.Result != "wrong" {
				t.Errorf("a locked customer's passphrase got %+v", got)
			}
			wantAdmin(t, db, `locked until 20`, "show", jordanID)
			wantAdmin(t, db, `"kind":"admin","name":"unlock"`, "unlock", jordanID)
			typed.verify("unlocked")
			wantAdmin(t, db, `removed: their attempts, and any lock\nremains until \S+: of 1 request, only what stops a repeat`, "erase", jordanID)
			served.verify("after")
			live, again := served.reissue("unlocked", addressOnFile), typed.reissue("after", addressOnFile)
			if live.Result != "refused" || again != second {
				t.Errorf("after erase, a live call got %+v, and a new one %+v", live, again)
			}
		})
	}
}

// wantAdmin returns the last group of a pattern that the output must match.
func wantAdmin(t *testing.T, db, pattern string, args ...string) string {
	t.Helper()
	out, err := admin(db, args...)
	found := regexp.MustCompile(pattern).FindStringSubmatch(out)
	if err != nil || found == nil {
		t.Fatalf("admin %s: %v\n%s", args, err, out)
	}
	return found[len(found)-1]
}

func TestAdminSettlesWhatASlowBackendLeftPending(t *testing.T) {
	for flag, want := range map[string]reply{
		"--done=NB-77": {Result: "duplicate", Reference: "NB-77"},
		"--not-done":   {Result: "ok", Reference: "NB-1002"},
	} {
		t.Run(flag, func(t *testing.T) {
			t.Parallel()
			db, b := sqliteFile(t), startPython(t)
			gate := startServe(t, db, "--backend", b.URL, "--timeout", "3s")
			outcome, release := b.holdReissue(gate)
			if got := <-outcome; got.Result != "pending" || gate.logged("POST actions/reissue_card: no reply came in time") != 1 {
				t.Fatalf("got %+v, and logged\n%s", got, gate.Log())
			}
			release()
			key := wantAdmin(t, db, `pending since \S+: reissue_card, key (\S+)`, "show", jordanID)
			if out, err := admin(db, "erase", jordanID); err == nil || !strings.Contains(out, "nothing was erased") {
				t.Errorf("erase gave %v\n%s", err, out)
			}
			gate.await("the request to be settled", func() bool {
				out, err := admin(db, "settle", jordanID, key, flag)
				return err == nil && strings.Contains(out, `"kind":"settle"`)
			})
			wantAdmin(t, db, `not locked\nnothing pending\n`, "show", jordanID)
			if got := gate.reissue("call", addressOnFile); got != want {
				t.Errorf("the same request then got %+v", got)
			}
		})
	}
}

func TestAdminMakesNoTablesInAnotherDatabase(t *testing.T) {
	db := testenv.PostgresDatabase(t)
	for range 2 {
		if out, err := admin(db, "show", jordanID); err == nil || !strings.Contains(out, "does not exist") {
			t.Errorf("%v\n%s", err, out)
		}
	}
}

func TestAReplysIDIsInTheDecisionLog(t *testing.T) {
	for _, gate := range []*gateProcess{startGate(t, filepath.Join(t.TempDir(), "bank.db")), startServe(t, sqliteFile(t), "--sample", "sample.yml")} {
		for _, call := range []string{"first", "second"} {
			request := must(http.NewRequest(http.MethodPost, gate.url+"/begin", strings.NewReader(`{"call": "`+call+`"}`)))
			request.Header.Set("Authorization", "Bearer "+testToken)
			response, err := http.DefaultClient.Do(request)
			if err != nil {
				t.Fatal(err)
			}
			response.Body.Close()
			if id := response.Header.Get("X-Request-Id"); id == "" || !regexp.MustCompile(call+`.*`+id+`.*begin`).Match(gate.Log()) {
				t.Errorf("the ID is %q, and the log has\n%s", id, gate.Log())
			}
		}
	}
}
