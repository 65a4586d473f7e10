package main

import (
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"disclosegen/generated/bank"
)

const liveCalls = 1000

//go:embed bank.rego
var rego string

type object = map[string]any

// callID is new for each run, since a database may be used again.
func callID(run string, i int) string { return run + "-" + strconv.Itoa(i) }

// decisions asks for each live call's four results in turn. It leaves out a
// reissue that succeeds, since OPA has no ledger.
func decisions(run, path string, wrap func(object) any) scenario {
	var bodies, results [][]byte
	add := func(body object, want bank.Result) {
		bodies, results = append(bodies, must(json.Marshal(wrap(body)))), append(results, fmt.Appendf(nil, `"result":%q`, want))
	}
	for i := range liveCalls {
		call := callID(run, i)
		reissue := func(card string, a bank.Address) object {
			address := object{"line1": a.Line1, "city": a.City, "postcode": a.Postcode}
			return object{"call": call, "action": "reissue_card", "inputs": object{"card": card, "address": address}}
		}
		add(object{"call": call, "action": "view_transactions"}, bank.ResultOK)
		add(reissue(card.Value, elsewhere), bank.ResultStepUpRequired)
		add(reissue(card.Value, newAddress), bank.ResultCoolingOff)
		add(reissue("4410", oldAddress), bank.ResultRefused)
	}
	return func(c *client, n int) error {
		_, err := c.post(path, bodies[n%len(bodies)], results[n%len(bodies)])
		return err
	}
}

// benchGate races the gate's action route against OPA's server. Neither logs decisions.
func benchGate(w workspace) {
	run := rand.Text()
	opa := startServer("OPA", tool("opa"), "run", "--server", "--log-level", "error", "--skip-version-check",
		"--optimize-store-for-read-speed", w.write("opa/bank.rego", rego), w.write("opa/data.json", opaData(run)))
	entrants := []entrant{{opa, decisions(run, "/v1/data/bank/result", func(body object) any { return object{"input": body} })}}
	ask := decisions(run, "/gate/action", func(body object) any { return body })
	for _, store := range w.stores() {
		entrants = append(entrants, entrant{startGate("The gate on "+store.name, "--db", store.db(), "--signed-in", run), ask})
	}
	header("Server", "Requests/s", "÷ OPA", "p99")
	race(64, entrants...)
}

func opaData(run string) string {
	calls, customers := object{}, object{}
	key := func(a bank.Address) string {
		return strings.ToLower(strings.ReplaceAll(a.Line1+"|"+a.Postcode, " ", ""))
	}
	for i := range liveCalls {
		id := callID(run, i)
		calls[id] = object{"customer": id, "tier": bank.TierMedium}
		customers[id] = object{"cards": []string{card.Value}, "addresses": object{
			key(oldAddress): object{"since": longAgo.UnixNano()},
			key(newAddress): object{"since": yesterday.UnixNano()},
		}}
	}
	return string(must(json.Marshal(object{"calls": calls, "customers": customers})))
}
