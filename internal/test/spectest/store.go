package spectest

import (
	"bytes"
	"context"
	"sync"
	"time"

	"disclosegen/guard/store"
)

// Store is a store.Store that a test can watch, hold up or break.
type Store struct {
	store.Store
	// Before, if set, runs first in each method. If it returns an error, so does the method.
	Before func(key string) error
	// After, if set, runs after each write. If it returns an error, the write stands
	// and its answer is lost.
	After func(key string, value []byte) error
}

// Get implements store.Store.
func (s *Store) Get(ctx context.Context, key string) ([]byte, error) {
	if err := run(s.Before, key); err != nil {
		return nil, err
	}
	return s.Store.Get(ctx, key)
}

// CompareAndSwap implements store.Store.
func (s *Store) CompareAndSwap(ctx context.Context, key string, old, next []byte, ttl time.Duration) (bool, error) {
	if err := run(s.Before, key); err != nil {
		return false, err
	}
	swapped, err := s.Store.CompareAndSwap(ctx, key, old, next, ttl)
	if swapped && s.After != nil {
		if err := s.After(key, next); err != nil {
			return false, err
		}
	}
	return swapped, err
}

// punctualStore drops each value the moment that it may. Real stores do so at
// some later time, which would make a replayed call differ.
type punctualStore struct {
	clock   *Clock
	values  map[string][]byte
	expires map[string]time.Time
}

// A slow event renews its lease from another goroutine.
var punctualMu sync.Mutex

func (s punctualStore) Get(_ context.Context, key string) ([]byte, error) {
	punctualMu.Lock()
	defer punctualMu.Unlock()
	return s.held(key), nil
}

func (s punctualStore) held(key string) []byte {
	if at, expires := s.expires[key]; expires && !s.clock.Now().Before(at) {
		return nil
	}
	return s.values[key]
}

func (s punctualStore) CompareAndSwap(_ context.Context, key string, old, next []byte, ttl time.Duration) (bool, error) {
	punctualMu.Lock()
	defer punctualMu.Unlock()
	if !bytes.Equal(s.held(key), old) {
		return false, nil
	}
	s.values[key], s.expires[key] = next, s.clock.Now().Add(ttl)
	if ttl == 0 {
		delete(s.expires, key)
	}
	return true, nil
}

func run(hook func(string) error, name string) error {
	if hook == nil {
		return nil
	}
	return hook(name)
}
