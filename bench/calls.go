package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
)

const bankSpec = "../examples/bank.cue"

// step is an event without its call, ID and played lines, and something that its reply must hold.
type step struct{ event, want string }

// call is a customer's whole call, in which they ask for one action and pass the check.
func call(action string, after ...step) []step {
	return append(append([]step{
		{`"type":"start"`, `"expects":"confirmation"`},
		{`"type":"speech","text":"Yes, it's me."`, `"tier":"low"`},
		{`"type":"speech","text":"There's something I need."`, `"model"`},
		{`"type":"tools","calls":[{"name":"` + action + `"}]`, `"expects":"factor"`},
		{`"type":"speech","text":"Blue heron."`, `"model"`},
		{`"type":"tools","calls":[{"name":"disclosure_answer","arguments":{"meaning":"value","value":"blue heron"}}]`, `"tier":"medium"`},
	}, after...), step{`"type":"end"`, `"closed":true`})
}

var (
	newCard  = call("reissue_card", step{`"type":"speech","text":"Yes please."`, `"result":"ok"`})
	payments = call("view_transactions")
)

// ring plays a call through the turn route, from the number given.
func ring(steps []step, number func() string) errand {
	return func(c *client, _ int) error {
		return (&ringing{client: c, id: rand.Uint64(), from: number()}).play(steps)
	}
}

// ringing is a call in progress.
type ringing struct {
	*client
	id     uint64
	from   string
	events int
	played []byte
}

func (r *ringing) play(steps []step) error {
	for _, s := range steps {
		r.events++
		event := fmt.Appendf(nil, `{"call":"%d","id":"%d","number":%q,"played":[%s],%s}`, r.id, r.events, r.from, r.played, s.event)
		reply, err := r.post("/gate/turn", event, []byte(s.want))
		if err != nil {
			return err
		}
		r.played = lineIDs(reply)
	}
	return nil
}

// lineIDs lists the IDs of a reply's lines, without the cost of decoding it.
func lineIDs(reply []byte) []byte {
	var ids [][]byte
	for _, rest := range bytes.Split(reply, []byte(`{"id":`))[1:] {
		id, _, _ := bytes.Cut(rest, []byte(","))
		ids = append(ids, id)
	}
	return bytes.Join(ids, []byte(","))
}

func newNumber() string { return "+1" + strconv.FormatInt(1e12+rand.Int64N(9e12), 10) }

// benchCalls plays whole calls, each from a new customer. All but one of the gates log their decisions.
func benchCalls(w workspace) {
	backend, binary, do := serveBank(func() {}), w.build(), ring(newCard, newNumber)
	defer backend.Close()
	header("Gate", "Calls/s", "÷ generated", "p99 of a turn")
	for _, store := range w.stores() {
		race(64,
			entrant{startGate(store.name+": generated, HTTP backend", "--db", store.db(), "--backend", backend.URL), do},
			entrant{startServer(store.name+": `serve`, HTTP backend", binary, "serve", bankSpec, "--db", store.db(), "--backend", backend.URL), do},
			entrant{startGate(store.name+": generated, HTTP backend, no log", "--db", store.db(), "--backend", backend.URL, "--no-log"), do},
			entrant{startGate(store.name+": generated, backend in process", "--db", store.db()), do})
	}
}

// benchSize plays one call at a time through serve, on the bank and on the bank
// with much added. The customer has a value for every field.
func benchSize(w workspace) {
	binary, spec, sample := w.build(), string(must(os.ReadFile(bankSpec))), string(must(os.ReadFile("../examples/bank/sample.yml")))
	serve := func(name string, fields, actions, inMemory int) entrant {
		var more, values strings.Builder
		for i := range fields {
			memory := "never"
			if i < inMemory {
				memory = "verified"
			}
			fmt.Fprintf(&more, "fields: field_%d: {speak: \"verified\", memory: %q}\n", i, memory)
			fmt.Fprintf(&values, "      field_%d: sample\n", i)
		}
		s := startServer(name, binary, "serve", w.write("size.cue", spec+more.String()+largeActions(actions)), "--db", w.stores()[0].db(),
			"--sample", w.write("size.yml", strings.Replace(sample, "    fields:\n", "    fields:\n"+values.String(), 1)))
		return entrant{s, ring(payments, func() string { return "+15550100" })}
	}
	const added = 97 // to the bank's three actions
	header("Spec", "Calls/s", "÷ the bank", "p99 of a turn")
	race(1, serve("The bank", 0, 0, 0),
		serve("With 100 actions and 10,000 fields, 100 of them in memory", 10_000, added, 100),
		serve("The same, with all 10,000 in memory", 10_000, added, 10_000))
}
