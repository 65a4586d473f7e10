package store

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"slices"
	"sync"
	"time"
)

// DB is one spec's part of a store. Its keys are keyed hashes, because four digits
// and a postcode could be guessed from a plain one, and its values are sealed.
type DB struct {
	// HasFormat1 is set if a release that wrote format 1 has used the store.
	HasFormat1 bool

	store    Store
	scope    string // the spec's name, so that several specs can share a store
	macs     sync.Pool
	health   sync.Mutex
	auditKey []byte
}

// ErrOtherKey is why Open refuses a store that was written under another key.
var ErrOtherKey = errors.New("this store was first used with another Options.Key; " +
	"under a new key, lockouts would be forgotten and finished actions could run again")

// Open returns a spec's part of a store, unless that was written under another key.
func Open(ctx context.Context, s Store, scope string, key []byte) (*DB, error) {
	key = slices.Clone(key)
	db := &DB{store: s, scope: scope, auditKey: AuditKey(key), macs: sync.Pool{New: func() any { return hmac.New(sha256.New, key) }}}
	// The proof of the key lists the formats in use. A release that knows only format 1
	// takes that for another key and does not start, as it would miss the newer ledger.
	proof := db.Key("key", "")
	fresh, upgraded := proof+" 2", proof+" 1 2"
	for range maxSwaps {
		old, err := db.get(ctx, "key/"+scope)
		if err != nil {
			return nil, err
		}
		db.HasFormat1 = old != nil && string(old) != fresh
		next := fresh
		switch string(old) {
		case fresh, upgraded:
			return db, nil
		case proof:
			next = upgraded
		case "":
		default:
			return nil, ErrOtherKey
		}
		if _, err := s.CompareAndSwap(ctx, "key/"+scope, old, []byte(next), Forever); err != nil {
			return nil, fmt.Errorf("store: %w", err)
		}
	}
	return nil, errContended
}

func (db *DB) get(ctx context.Context, key string) ([]byte, error) {
	value, err := db.store.Get(ctx, key)
	if err != nil {
		return nil, fmt.Errorf("store: %w", err)
	}
	return value, nil
}

// Health writes a row, since a full disk or a read-only database can still be read.
func (db *DB) Health(ctx context.Context) error {
	db.health.Lock()
	defer db.health.Unlock()
	return NewRow[string](db, db.Key("health", "")).Update(ctx, func(nonce *string) time.Duration {
		*nonce = RandomID()
		return time.Hour
	})
}

const idBytes = 16

// Key returns a key such as "call/9f86d081884c7d659a2feaa0c55ad015".
func (db *DB) Key(purpose, subject string, details ...string) string {
	return purpose + "/" + hex.EncodeToString(db.mac(purpose, subject, details)[:idBytes])
}

func (db *DB) mac(purpose, subject string, details []string) []byte {
	message := make([]byte, 0, 128)
	for _, texts := range [][]string{{db.scope, purpose, subject}, details} {
		for _, text := range texts {
			message = append(binary.AppendVarint(message, int64(len(text))), text...)
		}
	}
	mac := db.macs.Get().(hash.Hash)
	defer db.macs.Put(mac)
	mac.Reset()
	mac.Write(message)
	return mac.Sum(message[:0])
}

// sealer returns a row's own cipher, so that a value cannot be moved to another
// row, and no key seals enough values for random nonces to meet.
func (db *DB) sealer(key string) cipher.AEAD {
	block, _ := aes.NewCipher(db.mac("seal", key, nil)) // fails only for a key of another size
	sealer, _ := cipher.NewGCM(block)                   // fails only for another cipher
	return sealer
}

// RandomID returns an ID that nobody can guess.
func RandomID() string { return hex.EncodeToString(randomBytes(idBytes)) }

func randomBytes(n int) []byte {
	b := make([]byte, n)
	if _, err := rand.Read(b); err != nil {
		panic(err) // the operating system has no randomness, so nothing here is safe
	}
	return b
}

// OwnKey returns a key for a memory store, which no other process can share, and nil for any other.
func OwnKey(s Store) []byte {
	if _, inMemory := s.(*memoryStore); inMemory {
		return []byte("what is never written down needs no secret")
	}
	return nil
}
