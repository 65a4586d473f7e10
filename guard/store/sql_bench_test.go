//go:build unix

package store_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"disclosegen/guard/store"
	"disclosegen/internal/test/storetest"
	"disclosegen/internal/test/testenv"
)

func BenchmarkSQLite(b *testing.B) { benchmark(b, sqliteFile(b).Store(b)) }

func BenchmarkPostgres(b *testing.B) {
	benchmark(b, storetest.Postgres(b, testenv.PostgresDatabase(b)).Store(b))
}

// benchmark reports this process's CPU time for each operation, with 64 callers.
func benchmark(b *testing.B, s store.Store) {
	const callers = 64
	keys := make([]string, 1000)
	values := make([][]byte, len(keys))
	for i := range keys {
		keys[i], values[i] = "call/"+store.RandomID(), []byte(store.RandomID())
		storetest.Swap(b, s, keys[i], nil, values[i], time.Hour)
	}
	run := func(name string, operation func(ctx context.Context, i int) error) {
		b.Run(name, func(b *testing.B) {
			var next atomic.Int64
			start := cpuTime(b)
			together(callers, func(int) {
				ctx, cancel := context.WithCancel(b.Context())
				defer cancel()
				for i := int(next.Add(1)); i <= b.N; i = int(next.Add(1)) {
					if err := operation(ctx, i%len(keys)); err != nil {
						b.Error(err)
					}
				}
			})
			b.ReportMetric(float64(cpuTime(b)-start)/float64(b.N), "cpu-ns/op")
		})
	}
	run("Get", func(ctx context.Context, i int) error {
		_, err := s.Get(ctx, keys[i])
		return err
	})
	run("CompareAndSwap", func(ctx context.Context, i int) error {
		swapped, err := s.CompareAndSwap(ctx, keys[i], values[i], values[i], time.Hour)
		if err == nil && !swapped {
			err = fmt.Errorf("%s was not swapped", keys[i])
		}
		return err
	})
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
