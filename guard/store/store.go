// Package store keeps the runtime's state: a store of get and compare-and-swap,
// in memory or in SQL, and the sealed rows that go into it.
package store

import (
	"context"
	"time"
)

// Store holds values under keys. Its methods must be atomic across every process that shares it.
type Store interface {
	// Get returns the value under key, or nil. The caller does not change it.
	Get(ctx context.Context, key string) ([]byte, error)
	// CompareAndSwap stores next if key still holds old, where nil means nothing,
	// and reports whether it did. The store should drop the value once ttl has
	// passed, and never before; a ttl of 0 keeps it for good.
	CompareAndSwap(ctx context.Context, key string, old, next []byte, ttl time.Duration) (bool, error)
}

// Forever is the ttl of a value that is kept for good.
const Forever time.Duration = 0

// sweepEvery is how often a store that is being written removes what has expired.
const sweepEvery = time.Minute

// expiry returns, in Unix milliseconds, when a value may be dropped.
func expiry(now time.Time, ttl time.Duration) int64 {
	if ttl == Forever {
		return 1<<63 - 1
	}
	return now.UnixMilli() + ttl.Milliseconds() + 1
}
