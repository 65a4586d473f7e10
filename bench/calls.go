package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strconv"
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

// wholeCall plays a call through the turn route, from the number given.
func wholeCall(steps []step, number func() string) scenario {
	return func(c *client, _ int) error {
		return (&liveCall{client: c, id: rand.Uint64(), from: number()}).play(steps)
	}
}

// liveCall is a call in progress.
type liveCall struct {
	*client
	id     uint64
	from   string
	events int
	played []byte
}

func (c *liveCall) play(steps []step) error {
	for _, s := range steps {
		c.events++
		event := fmt.Appendf(nil, `{"call":"%d","id":"%d","number":%q,"played":[%s],%s}`, c.id, c.events, c.from, c.played, s.event)
		reply, err := c.post("/gate/turn", event, []byte(s.want))
		if err != nil {
			return err
		}
		c.played = lineIDs(reply)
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
	backend, binary, do := serveBank(func() {}), w.build(), wholeCall(newCard, newNumber)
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
