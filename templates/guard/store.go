package guard

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"
)

// Store holds calls, lockouts and the ledger. It gets no profile value, input or
// secret. Its methods must be atomic across every process that shares it.
type Store interface {
	// Get returns the value under key, or nil. The caller does not change it.
	Get(ctx context.Context, key string) ([]byte, error)
	// CompareAndSwap stores next if key still holds old, where nil means nothing,
	// and reports whether it did. The store should drop the value once ttl has
	// passed, and never before; a ttl of 0 keeps it for good.
	CompareAndSwap(ctx context.Context, key string, old, next []byte, ttl time.Duration) (bool, error)
}

const forever time.Duration = 0

// maxSwaps ends the retry loop on a store that never swaps. A sound one refuses
// only when a rival has just succeeded.
const maxSwaps = 1000

var errContended = errors.New("store: too many writers on one key")

func (s *Service) get(ctx context.Context, key string) ([]byte, error) {
	value, err := s.store.Get(ctx, key)
	if err != nil {
		return nil, fmt.Errorf("store: %w", err)
	}
	return value, nil
}

func (s *Service) swap(ctx context.Context, key string, old, next []byte, ttl time.Duration) (bool, error) {
	swapped, err := s.store.CompareAndSwap(ctx, key, old, next, ttl)
	if err != nil {
		return false, fmt.Errorf("store: %w", err)
	}
	return swapped, nil
}

// update applies change to the value under key, again if a rival got in first.
// Nothing is written if change returns what it was given.
func (s *Service) update(ctx context.Context, key string, change func(old []byte) ([]byte, time.Duration, error)) error {
	for range maxSwaps {
		old, err := s.get(ctx, key)
		if err != nil {
			return err
		}
		next, ttl, err := change(old)
		if err != nil || bytes.Equal(old, next) {
			return err
		}
		if swapped, err := s.swap(ctx, key, old, next, ttl); swapped || err != nil {
			return err
		}
	}
	return errContended
}

// sweepEvery is how often a store that is being written removes what has expired.
const sweepEvery = time.Minute

// expiry returns, in Unix milliseconds, when a value may be dropped.
func expiry(now time.Time, ttl time.Duration) int64 {
	if ttl == forever {
		return 1<<63 - 1
	}
	return now.UnixMilli() + ttl.Milliseconds() + 1
}
