package main

import (
	"context"
	"crypto/rand"
	"database/sql"
	_ "embed"
	"encoding/json"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"disclosegen/generated/bank"
)

const (
	gateCommand = "serve-gate"
	gateToken   = "a-token-for-benchmarks"
	liveCalls   = 1000
)

//go:embed bank.rego
var rego string

type object = map[string]any

// runVariable makes call IDs new for each run, since a database may be used again.
const runVariable = "DISCLOSEGEN_BENCH_RUN"

func callID(i int) string { return os.Getenv(runVariable) + "-" + strconv.Itoa(i) }

// exchange is a request, and the result that both servers must give.
type exchange struct {
	body object
	want bank.Result
}

// exchanges leaves out a reissue that succeeds, since OPA has no ledger.
func exchanges() (list []exchange) {
	for i := range liveCalls {
		call := callID(i)
		reissue := func(card string, a bank.Address) object {
			address := object{"line1": a.Line1, "city": a.City, "postcode": a.Postcode}
			return object{"call": call, "action": "reissue_card", "inputs": object{"card": card, "address": address}}
		}
		list = append(list,
			exchange{object{"call": call, "action": "view_transactions"}, bank.ResultOK},
			exchange{reissue(card.Value, elsewhere), bank.ResultStepUpRequired},
			exchange{reissue(card.Value, newAddress), bank.ResultCoolingOff},
			exchange{reissue("4410", oldAddress), bank.ResultRefused})
	}
	return list
}

func benchGate(w workspace) {
	check(os.Setenv(runVariable, rand.Text()))
	self := must(os.Executable())
	gate := func(name, store string) *server {
		addr := freeAddress()
		return startServer(name, addr, "/gate/action", func(body object) any { return body }, self, gateCommand, addr, store)
	}
	addr := freeAddress()
	opa := startServer("OPA", addr, "/v1/data/bank/result", func(body object) any { return object{"input": body} },
		tool("opa"), "run", "--server", "--addr", addr, "--log-level", "error", "--skip-version-check",
		"--optimize-store-for-read-speed", w.write("opa/bank.rego", rego), w.write("opa/data.json", opaData()))
	defer opa.stop()
	servers := []*server{opa}
	stores := [][2]string{{"Gate, in memory", "memory"}, {"Gate, SQLite", w.path("gate.db")}}
	if url := os.Getenv("DISCLOSEGEN_POSTGRES_URL"); url != "" {
		stores = append(stores, [2]string{"Gate, PostgreSQL", url})
	} else {
		log.Print("set DISCLOSEGEN_POSTGRES_URL to a scratch database to measure PostgreSQL too")
	}
	for _, store := range stores {
		s := gate(store[0], store[1])
		defer s.stop()
		servers = append(servers, s)
	}

	rates, tails := make([][]float64, len(servers)), make([][]float64, len(servers))
	for range 5 {
		for i, s := range servers {
			rate, p99 := s.load(64, 2*time.Second)
			rates[i], tails[i] = append(rates[i], rate), append(tails[i], p99)
		}
	}
	header("Server", "Requests/s", "÷ OPA", "p99")
	for i, s := range servers {
		row(s.name, fmt.Sprintf("%.0f", median(rates[i])), ratio(median(rates[i]), median(rates[0])), fmt.Sprintf("%.1f ms", median(tails[i])))
	}
}

func opaData() string {
	calls, customers := object{}, object{}
	key := func(a bank.Address) string {
		return strings.ToLower(strings.ReplaceAll(a.Line1+"|"+a.Postcode, " ", ""))
	}
	for i := range liveCalls {
		id := callID(i)
		calls[id] = object{"customer": id, "tier": bank.TierMedium}
		customers[id] = object{"cards": []string{card.Value}, "addresses": object{
			key(oldAddress): object{"since": longAgo.UnixNano()},
			key(newAddress): object{"since": yesterday.UnixNano()},
		}}
	}
	return string(must(json.Marshal(object{"calls": calls, "customers": customers})))
}

// serveGate runs in a process of its own, as OPA does. Neither logs decisions.
func serveGate(addr, store string) {
	ctx := context.Background()
	opts := bank.Options{Logger: silent, Key: []byte("a key for benchmarks only")}
	switch {
	case strings.Contains(store, "://"):
		opts.Store = must(bank.NewPostgresStore(ctx, must(sql.Open("pgx", store))))
	case store != "memory":
		opts.Store = must(bank.NewSQLiteStore(ctx, must(sql.Open("sqlite", store))))
	}
	svc := must(bank.New(ctx, idleBank{}, opts))
	for i := range liveCalls {
		id := callID(i)
		must(svc.BeginSignedIn(ctx, id, bank.CustomerID(id), bank.TierMedium))
	}
	check(http.ListenAndServe(addr, must(svc.Handler(gateToken))))
}

func freeAddress() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

func startServer(name, addr, path string, wrap func(object) any, command ...string) *server {
	s := &server{name: name, addr: addr, cmd: exec.Command(command[0], command[1:]...)}
	s.cmd.Stderr = os.Stderr
	for _, e := range exchanges() {
		body := must(json.Marshal(wrap(e.body)))
		s.requests = append(s.requests, fmt.Appendf(nil, "POST %s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n"+
			"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", path, addr, gateToken, len(body), body))
		s.answers = append(s.answers, fmt.Appendf(nil, `"result":%q`, e.want))
	}
	check(s.cmd.Start())
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if conn, err := net.Dial("tcp", addr); err == nil {
			conn.Close()
			return s
		}
	}
	s.stop()
	panic(name + " did not start")
}
