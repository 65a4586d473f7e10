package store

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"sync"
	"time"
)

// DB is one spec's part of a store. Its keys are keyed hashes, because four digits
// and a postcode could be guessed from a plain one, and its values are sealed.
type DB struct {
	// HasFormat1 is set if a release that wrote format 1 has used the store.
	HasFormat1 bool

	store Store
	// keys are oldest first. The last seals what is written. The first names the rows for
	// good, since their names are hashes of text that is not kept.
	keys     []*scopedKey
	auditKey []byte
	readOnly bool
	health   sync.Mutex
}

// ErrEarlierRelease is why a store from [Attach] refuses a write.
var ErrEarlierRelease = errors.New("an earlier release last served this database, and could not read the change; " +
	"upgrade the gate first, or make the change with that release")

// Open returns a spec's part of a store, unless that is under another key. It takes the
// store over: a gate of an earlier release or key no longer starts, and one that is
// running fails its health check, along with any request for a row that this one wrote.
func Open(ctx context.Context, s Store, scope string, key []byte) (*DB, error) {
	current := newScopedKey(scope, key)
	for range maxSwaps {
		ring, err := readKeyring(ctx, s, current)
		if err != nil {
			return nil, err
		}
		if ring.isCurrent() {
			db := newDB(s, ring, current)
			return db, db.Health(ctx)
		}
		if _, err := ring.write(ctx, s, current); err != nil {
			return nil, err
		}
	}
	return nil, errContended
}

// Attach is [Open] for an operator's tool. It writes nothing, so running gates are not disturbed.
func Attach(ctx context.Context, s Store, scope string, key []byte) (*DB, error) {
	current := newScopedKey(scope, key)
	ring, err := readKeyring(ctx, s, current)
	if err != nil {
		return nil, err
	}
	return newDB(s, ring, current), nil
}

func newDB(s Store, ring keyring, current *scopedKey) *DB {
	db := &DB{HasFormat1: ring.Format1, store: s, auditKey: AuditKey(current.secret), readOnly: !ring.isCurrent()}
	for _, secret := range ring.Retired {
		db.keys = append(db.keys, newScopedKey(current.scope, secret))
	}
	db.keys = append(db.keys, current)
	return db
}

func get(ctx context.Context, s Store, key string) ([]byte, error) {
	value, err := s.Get(ctx, key)
	if err != nil {
		return nil, fmt.Errorf("store: %w", err)
	}
	return value, nil
}

func swap(ctx context.Context, s Store, key string, old, next []byte, ttl time.Duration) (bool, error) {
	swapped, err := s.CompareAndSwap(ctx, key, old, next, ttl)
	if err != nil {
		return false, fmt.Errorf("store: %w", err)
	}
	return swapped, nil
}

// Health writes a row, since a full disk or a read-only database can still be read. All
// replicas share that row and it never expires, so one that has been superseded keeps failing.
func (db *DB) Health(ctx context.Context) error {
	db.health.Lock()
	defer db.health.Unlock()
	return NewRow[string](db, db.Key("health", "")).Update(ctx, func(nonce *string) time.Duration {
		*nonce = RandomID()
		return Forever
	})
}

const idBytes = 16

// Key returns a key such as "call/9f86d081884c7d659a2feaa0c55ad015". A rekey does not change it.
func (db *DB) Key(purpose, subject string, details ...string) string {
	return db.keys[0].name(purpose, subject, details)
}

// RandomID returns an ID that nobody can guess.
func RandomID() string {
	var id [idBytes]byte
	rand.Read(id[:])
	return hex.EncodeToString(id[:])
}

// OwnKey returns a key for a memory store, which no other process can share, and nil for any other.
func OwnKey(s Store) []byte {
	if _, inMemory := s.(*memoryStore); inMemory {
		return []byte("what is never written down needs no secret")
	}
	return nil
}
