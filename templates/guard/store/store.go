// Package store keeps the runtime's state: a store of get and compare-and-swap,
// in memory or in SQL, with the keys and the encoding of what goes into it.
package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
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

// MaxSwaps ends the retry loop on a store that never swaps. A sound one refuses
// only when a rival has just succeeded.
const MaxSwaps = 1000

// ErrContended means that MaxSwaps was reached.
var ErrContended = errors.New("store: too many writers on one key")

// Get is s.Get, with an error that names the store.
func Get(ctx context.Context, s Store, key string) ([]byte, error) {
	value, err := s.Get(ctx, key)
	if err != nil {
		return nil, fmt.Errorf("store: %w", err)
	}
	return value, nil
}

// Swap is s.CompareAndSwap, with an error that names the store.
func Swap(ctx context.Context, s Store, key string, old, next []byte, ttl time.Duration) (bool, error) {
	swapped, err := s.CompareAndSwap(ctx, key, old, next, ttl)
	if err != nil {
		return false, fmt.Errorf("store: %w", err)
	}
	return swapped, nil
}

// Change returns the value to store in place of old, and for how long.
type Change func(old []byte) (next []byte, ttl time.Duration, err error)

// Update applies change to the value under key, again if a rival got in first.
// Nothing is written if change returns what it was given.
func Update(ctx context.Context, s Store, key string, change Change) error {
	for range MaxSwaps {
		old, err := Get(ctx, s, key)
		if err != nil {
			return err
		}
		next, ttl, err := change(old)
		if err != nil || bytes.Equal(old, next) {
			return err
		}
		if swapped, err := Swap(ctx, s, key, old, next, ttl); swapped || err != nil {
			return err
		}
	}
	return ErrContended
}

// sweepEvery is how often a store that is being written removes what has expired.
const sweepEvery = time.Minute

// expiry returns, in Unix milliseconds, when a value may be dropped.
func expiry(now time.Time, ttl time.Duration) int64 {
	if ttl == Forever {
		return 1<<63 - 1
	}
	return now.UnixMilli() + ttl.Milliseconds() + 1
}
