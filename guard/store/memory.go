package store

import (
	"bytes"
	"context"
	"hash/maphash"
	"sync"
	"time"
)

// NewMemory returns a Store for one process. Values expire by the clock
// now, such as [time.Now].
func NewMemory(now func() time.Time) Store {
	return &memoryStore{now: now, seed: maphash.MakeSeed()}
}

// memoryStore is in shards, so that a sweep holds up few calls.
type memoryStore struct {
	now    func() time.Time
	seed   maphash.Seed
	shards [64]memoryShard
}

type memoryShard struct {
	mu        sync.Mutex
	items     map[string]memoryItem
	peak      int
	nextSweep time.Time
}

type memoryItem struct {
	value   []byte
	expires int64
}

func (m *memoryStore) lock(key string) *memoryShard {
	shard := &m.shards[maphash.String(m.seed, key)%uint64(len(m.shards))]
	shard.mu.Lock()
	return shard
}

func (m *memoryStore) Get(_ context.Context, key string) ([]byte, error) {
	shard := m.lock(key)
	defer shard.mu.Unlock()
	return shard.items[key].value, nil
}

func (m *memoryStore) CompareAndSwap(_ context.Context, key string, old, next []byte, ttl time.Duration) (bool, error) {
	now := m.now()
	shard := m.lock(key)
	defer shard.mu.Unlock()
	if !bytes.Equal(shard.items[key].value, old) {
		return false, nil
	}
	if shard.items == nil {
		shard.items = map[string]memoryItem{}
	}
	shard.items[key] = memoryItem{bytes.Clone(next), expiry(now, ttl)}
	if now.After(shard.nextSweep) {
		shard.sweep(now)
	}
	return true, nil
}

func (s *memoryShard) sweep(now time.Time) {
	s.nextSweep, s.peak = now.Add(sweepEvery), max(s.peak, len(s.items))
	cutoff := now.UnixMilli()
	for key, item := range s.items {
		if item.expires <= cutoff {
			delete(s.items, key)
		}
	}
	// A map never gives back the room that it once needed.
	if len(s.items) < s.peak/2 {
		smaller := make(map[string]memoryItem, len(s.items))
		for key, item := range s.items {
			smaller[key] = item
		}
		s.items, s.peak = smaller, len(smaller)
	}
}
