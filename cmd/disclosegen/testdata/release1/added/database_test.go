package main

import (
	"testing"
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
	serveOldDatabase(t, "database.sql", 5*time.Minute, func(t *testing.T, url string) {
		g := &gateProcess{t: t, url: url}
		expect(t, "the verified call", transactions(g, "verified"), reply{Result: "ok"})
		expect(t, "the call that was asked its name", transactions(g, "asked"), reply{Result: "step_up_required"})
		expect(t, "the closed call", transactions(g, "closed"), reply{Result: "refused"})
		expect(t, "the same request", g.reissue("verified", addressOnFile), duplicate)
		expect(t, "the same request in other words", g.reissue("verified", addressSpoken), duplicate)
		g.confirm("new")
		expect(t, "the right passphrase, while locked", g.guess("new", jordanPassphrase), reply{Result: "wrong"})
	})
	serveOldDatabase(t, "database.sql", time.Hour, func(t *testing.T, url string) {
		g := &gateProcess{t: t, url: url}
		expect(t, "the verified call, gone idle", transactions(g, "verified"), reply{Result: "refused"})
		g.verify("new") // the lock has ended
		expect(t, "the same request on a new call", g.reissue("new", addressOnFile), duplicate)
	})
}
