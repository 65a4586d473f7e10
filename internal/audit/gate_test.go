package audit_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
	"disclosegen/guard/store"
	"disclosegen/guard/talk"
	"disclosegen/internal/audit"
	"disclosegen/internal/sample"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/transcript"
)

var (
	storeKey = []byte("the sample key of these tests")
	keys     = []*evidence.Key{evidence.NewKey(store.AuditKey(storeKey))}
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func lenderSource() string { return string(must(os.ReadFile("testdata/lender.cue"))) }

func lender(t testing.TB) *policy.Policy { return spectest.Parse(t, lenderSource()).Policy }

// gate is the real runtime on the sample lender, with its log.
type gate struct {
	guard.Backend
	transcript.Phone
	t       testing.TB
	service *guard.Service
	log     bytes.Buffer
	clock   spectest.Clock
	down    bool // The backend loses its replies to actions.
}

func newGate(t testing.TB, p *policy.Policy) *gate {
	g := &gate{t: t}
	g.Backend = must(sample.Parse(p, "sample.yml", must(os.ReadFile("testdata/sample.yml")))).Backend(g.clock.Now)
	g.service = spectest.Service(t, p, g, guard.Options{Key: storeKey, Now: g.clock.Now, Logger: slog.New(slog.NewJSONHandler(&g.log, nil))})
	conversation, calls := talk.New(g.service), 0
	g.Turn = func(ctx context.Context, _ string, e talk.Event) (talk.Reply, error) {
		g.clock.Advance(5 * time.Second)
		if e.Type == talk.EventStart {
			calls++
		}
		return conversation.Turn(ctx, fmt.Sprint("call-", calls), e)
	}
	return g
}

func (g *gate) Act(ctx context.Context, permit guard.Permit, r guard.Request) (guard.Receipt, error) {
	if g.down {
		return guard.Receipt{}, errors.New("no reply")
	}
	return g.Backend.Act(ctx, permit, r)
}

// play takes the lines of saved calls, and returns the whole log.
func (g *gate) play(calls ...string) string {
	g.t.Helper()
	must(g.Replay(g.t.Context(), must(transcript.Parse(strings.Join(calls, "")))))
	return g.log.String()
}

func asks(amount string) string {
	return "dial\ncaller: I'd like to pay.\nmodel calls: pay {\"amount\":\"" + amount + "\"}\nkeys: 1001\n"
}

const (
	rightPIN = "keys: 1357\n"
	yes      = "caller: Yes.\n"
	hangsUp  = "caller hangs up\n"
)

var (
	pays       = asks("50") + rightPIN + yes + yes + hangsUp
	paysTooBig = asks("5000") + rightPIN + yes + hangsUp
	missesIt   = asks("50") + rightPIN + "caller interrupts: Goodbye.\n" + "caller interrupts: Goodbye.\n"
	isLocked   = "dial\ncaller: What do I owe?\nmodel calls: disclosure_field {\"field\":\"balance\"}\nkeys: 1002\nkeys: 1111\nkeys: 2222\n" + hangsUp
	givesUp    = asks("50") + hangsUp
)

func run(t testing.TB, p *policy.Policy, opts audit.Options, files ...string) *audit.Report {
	t.Helper()
	var logs []audit.Log
	for _, file := range files {
		logs = append(logs, audit.Log{Name: "gate.log", Reader: strings.NewReader(file)})
	}
	if opts.Keys == nil {
		opts.Keys = keys
	}
	return must(audit.Run(p, logs, opts))
}
