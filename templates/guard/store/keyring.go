package store

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"slices"
	"sync"
	"time"
)

// Keyring makes the store's keys. They are keyed hashes, because four digits
// and a postcode could be guessed from a plain one.
type Keyring struct {
	scope   string // the spec's name, so that several specs can share a store
	hashers sync.Pool
}

type hasher struct {
	mac    hash.Hash
	buffer Encoder
}

const idBytes = 16

// NewKeyring returns the keyring of one spec.
func NewKeyring(scope string, key []byte) *Keyring {
	key = slices.Clone(key)
	return &Keyring{scope: scope, hashers: sync.Pool{
		New: func() any { return &hasher{mac: hmac.New(sha256.New, key)} },
	}}
}

// Hash returns a key such as "call/9f86d081884c7d659a2feaa0c55ad015".
func (k *Keyring) Hash(purpose, subject string, details ...string) string {
	h := k.hashers.Get().(*hasher)
	defer k.hashers.Put(h)
	message := h.buffer[:0].Text(k.scope).Text(purpose).Text(subject)
	for _, detail := range details {
		message = message.Text(detail)
	}
	h.mac.Reset()
	h.mac.Write(message)
	h.buffer = h.mac.Sum(message[:0])
	var digits [2 * idBytes]byte
	hex.Encode(digits[:], h.buffer[:idBytes])
	return purpose + "/" + string(digits[:])
}

// ErrOtherKey is why the runtime refuses a store that was written under another key.
var ErrOtherKey = errors.New("this store was first used with another Options.Key; " +
	"under a new key, lockouts would be forgotten and finished actions could run again")

// Check refuses a store that was written under another key.
func (k *Keyring) Check(ctx context.Context, s Store) error {
	proof := k.Hash("key", "")
	return Update(ctx, s, "key/"+k.scope, func(old []byte) ([]byte, time.Duration, error) {
		if old != nil && string(old) != proof {
			return nil, 0, ErrOtherKey
		}
		return []byte(proof), Forever, nil
	})
}

// RandomID returns an ID that nobody can guess.
func RandomID() string {
	var id [idBytes]byte
	if _, err := rand.Read(id[:]); err != nil {
		panic(err) // the operating system has no randomness, so nothing here is safe
	}
	return hex.EncodeToString(id[:])
}
