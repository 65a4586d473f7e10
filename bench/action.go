package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"log/slog"
	"runtime"
	"strconv"
	"time"

	"disclosegen/generated/bank"
)

// benchAction times whole actions through the generated bank package.
func benchAction(workspace) {
	reissue := func(address bank.Address) bank.Request { return bank.ReissueCardInput{Card: card, Address: address} }
	header("Action", "Result", "Log off", "JSON log")
	for _, tc := range []struct {
		name    string
		request bank.Request
		want    bank.Result
	}{
		{"view_transactions", bank.ViewTransactionsInput{}, bank.ResultOK},
		{"reissue_card", reissue(elsewhere), bank.ResultStepUpRequired},
		{"reissue_card", reissue(oldAddress), bank.ResultOK},
		{"reissue_card", bank.ReissueCardInput{UseCardOnFile: true, Address: oldAddress}, bank.ResultOK},
		{"reissue_card", reissue(oldAddress), bank.ResultDuplicate},
	} {
		if in, ok := tc.request.(bank.ReissueCardInput); ok && in.UseCardOnFile {
			tc.name += `, "the one on file"`
		}
		ns := medians(7,
			func() float64 { return timeAction(silent, tc.request, tc.want) },
			func() float64 { return timeAction(slog.New(slog.NewJSONHandler(io.Discard, nil)), tc.request, tc.want) })
		row(tc.name, string(tc.want), fmt.Sprintf("%.1f µs", ns[0]/1000), fmt.Sprintf("%.1f µs", ns[1]/1000))
	}
}

// timeAction makes a request once on each of many customers' calls.
func timeAction(logger *slog.Logger, request bank.Request, want bank.Result) float64 {
	ctx := context.Background()
	svc := must(bank.New(ctx, idleBank{}, bank.Options{Logger: logger}))
	calls := make([]*bank.Call, 20_000)
	for i := range calls {
		id := strconv.Itoa(i)
		calls[i] = must(svc.BeginSignedIn(ctx, id, bank.CustomerID(id), bank.TierMedium))
		if want == bank.ResultDuplicate {
			must(calls[i].Do(ctx, request))
		}
	}
	runtime.GC()
	start := time.Now()
	for _, call := range calls {
		if got := must(call.Do(ctx, request)).Result; got != want {
			log.Panicf("got %s, want %s", got, want)
		}
	}
	return float64(time.Since(start)) / float64(len(calls))
}

// benchGrowth plays a million whole calls, one each second of a simulated clock.
func benchGrowth(workspace) {
	ctx, now := context.Background(), time.Now()
	before := liveHeap()
	svc := must(bank.New(ctx, idleBank{}, bank.Options{Logger: silent, Now: func() time.Time { return now }}))
	header("Calls", "Live heap")
	for i := 1; i <= 1_000_000; i++ {
		now = now.Add(time.Second)
		call := must(svc.Begin(ctx, strconv.Itoa(i), "+1555"+strconv.Itoa(i)))
		must(call.Answer(ctx, bank.AnswerYes))
		must(call.Verify(ctx, bank.FactorPassphrase, "sample"))
		if got := must(call.ReissueCard(ctx, bank.ReissueCardInput{Card: card, Address: oldAddress})); got.Result != bank.ResultOK {
			log.Panicf("call %d got %s", i, got.Result)
		}
		if i == 100_000 || i%500_000 == 0 {
			row(strconv.Itoa(i), fmt.Sprintf("%.0f MB", (liveHeap()-before)/1e6))
		}
	}
	runtime.KeepAlive(svc)
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
