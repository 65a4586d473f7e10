package store_test

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"testing"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/storetest"
	"disclosegen/internal/test/testenv"
)

func TestTheStoreStaysBounded(t *testing.T) {
	forStores(t, func(t *testing.T, db database) { stayBounded(t, db, 100, 3*time.Hour) })
}

func TestMemoryStaysBoundedOverAMillionCalls(t *testing.T) {
	testenv.Slow(t)
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before, db := heap(), database{storetest.Memory(), new(spectest.Clock)}
	stayBounded(t, db, 1_000_000, 10*time.Second)
	if grown, values := heap()-before, db.count(t); grown > 1000*values {
		t.Errorf("the heap grew by %d bytes, for %d values", grown, values)
	}
}

// anyone is a backend that keeps nothing, and for which every identifier is a customer.
type anyone struct{ guard.Backend }

func (anyone) Facts(context.Context) (guard.Fields, error) {
	return guard.FieldsOf(map[string]any{"time_of_day": "morning"}), nil
}

func (anyone) ByIdentifier(_ context.Context, identifier policy.Answers) (string, error) {
	return identifier[""], nil
}

func (anyone) Profile(context.Context, string) (guard.Fields, error) {
	return guard.FieldsOf(map[string]any{"customer_name": "Sample"}), nil
}

func (anyone) Check(context.Context, guard.Challenge, value.Secret) (bool, error) {
	return true, nil
}

func (anyone) Records(context.Context, string, string) ([]policy.OnFile, error) {
	return []policy.OnFile{{Parts: value.Parts{"a", "b", "c"}, Since: time.Unix(1, 0)}}, nil
}

func (anyone) Act(_ context.Context, permit guard.Permit, _ guard.Request) (guard.Receipt, error) {
	if permit.Key()[0] < '4' {
		return guard.Receipt{Decline: "refused"}, nil
	}
	return guard.Receipt{Reference: "REF"}, nil
}

// stayBounded plays calls that each verify a new customer and ask for a card.
func stayBounded(t *testing.T, db database, calls int, gap time.Duration) {
	source, err := os.ReadFile("../testdata/bank.cue")
	must(t, err)
	p, ctx := spectest.Parse(t, string(source)).Policy, t.Context()
	service := spectest.Service(t, p, anyone{}, guard.Options{Store: db.store(t), Key: []byte("a sample key, for tests"), Now: db.clock.Now})
	request := guard.Request{Action: "reissue", Inputs: map[string]any{"card": value.TheOneOnFile{}, "address": value.TheOneOnFile{}}}
	for i := range calls {
		db.clock.Advance(gap)
		id := fmt.Sprint(i)
		call, err := service.Begin(ctx, id, guard.Start{Number: ""})
		must(t, err)
		_, err = call.Identify(ctx, "", policy.Answers{"": id})
		must(t, err)
		_, err = call.Verify(ctx, "", "passphrase", policy.Answers{"": "right"})
		must(t, err)
		_, err = call.ReadBack(ctx, request)
		must(t, err)
		_, err = call.Do(ctx, request)
		must(t, err)
	}
	// A call is kept for a day after it goes idle, a tally briefly, and a ledger
	// for a day. A sweep may lag a little.
	kept := int((day + time.Hour) / gap)
	if values := db.count(t); values < kept || values > 2*kept+128 {
		t.Errorf("%d values are held for the last %d of %d calls", values, kept, calls)
	}
}
