package main

import (
	"fmt"
	"strconv"
	"sync/atomic"
	"time"
)

// lostCard is examples/bank/calls/lost_card.txt, with a stray key press at the start.
var lostCard = []struct {
	name  string
	steps []step
}{
	{"The call begins", []step{{`"type":"start"`, `"expects":"confirmation"`}}},
	{"A key is pressed", []step{{`"type":"keys","keys":"#"`, `"expects":"confirmation"`}}},
	{"\"Yes, it's me. I've lost my card\"", []step{
		{`"type":"speech","text":"Yes, it's me. I've lost my card and I need a new one."`, `"model"`},
		{`"type":"tools","calls":[{"name":"disclosure_answer","arguments":{"meaning":"yes"}},{"name":"block_card"},{"name":"reissue_card"}]`, `"expects":"factor"`},
	}},
	{"The passphrase; the card is stopped", []step{
		{`"type":"speech","text":"Blue heron."`, `"model"`},
		{`"type":"tools","calls":[{"name":"disclosure_answer","arguments":{"meaning":"value","value":"blue heron"}}]`, `"expects":"approval"`},
	}},
	{"\"Yes, please\"; a card is posted", []step{{`"type":"speech","text":"Yes, please."`, `"reference":"NB-1001"`}}},
	{"\"No, that's all\"", []step{{`"type":"speech","text":"No, that's all."`, `"hang_up":true`}, {`"type":"end"`, `"closed":true`}}},
}

// benchWaiting plays one call through serve, over a backend that takes a second for each request.
func benchWaiting(w workspace) {
	var requests atomic.Int64
	backend := serveBank(func() {
		requests.Add(1)
		time.Sleep(time.Second)
	})
	defer backend.Close()
	gate := startServer("serve", w.build(), "serve", bankSpec, "--db", w.newSQLite(), "--backend", backend.URL)
	defer gate.stop()
	call := &liveCall{client: dial(gate.addr), from: newNumber()}
	defer call.conn.Close()
	header("Turn", "Backend requests", "Wait")
	for _, turn := range lostCard {
		before, start := requests.Load(), time.Now()
		check(call.play(turn.steps))
		row(turn.name, strconv.FormatInt(requests.Load()-before, 10), fmt.Sprintf("%.1f s", time.Since(start).Seconds()))
	}
	row("The whole call", strconv.FormatInt(requests.Load(), 10), "")
}
