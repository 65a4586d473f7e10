package guard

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

// keyring makes the store's keys. They are keyed hashes, because four digits
// and a postcode could be guessed from a plain one.
type keyring struct {
	scope   string // the spec's name, so that several specs can share a store
	hashers sync.Pool
}

type hasher struct {
	mac    hash.Hash
	buffer encoder
}

const idBytes = 16

func newKeyring(scope string, key []byte) *keyring {
	key = slices.Clone(key)
	return &keyring{scope: scope, hashers: sync.Pool{
		New: func() any { return &hasher{mac: hmac.New(sha256.New, key)} },
	}}
}

// hash returns a key such as "call/9f86d081884c7d659a2feaa0c55ad015".
func (k *keyring) hash(purpose, subject string, details ...string) string {
	h := k.hashers.Get().(*hasher)
	defer k.hashers.Put(h)
	message := h.buffer[:0].text(k.scope).text(purpose).text(subject)
	for _, detail := range details {
		message = message.text(detail)
	}
	h.mac.Reset()
	h.mac.Write(message)
	h.buffer = h.mac.Sum(message[:0])
	var digits [2 * idBytes]byte
	hex.Encode(digits[:], h.buffer[:idBytes])
	return purpose + "/" + string(digits[:])
}

// ErrOtherKey is why [New] refuses a store that was written under another key.
var ErrOtherKey = errors.New("this store was first used with another Options.Key; " +
	"under a new key, lockouts would be forgotten and finished actions could run again")

// checkKey refuses a store that was written under another key.
func (s *Service) checkKey(ctx context.Context) error {
	proof := s.keys.hash("key", "")
	return s.update(ctx, "key/"+s.policy.Name, func(old []byte) ([]byte, time.Duration, error) {
		if old != nil && string(old) != proof {
			return nil, 0, ErrOtherKey
		}
		return []byte(proof), forever, nil
	})
}

func randomID() string {
	var id [idBytes]byte
	if _, err := rand.Read(id[:]); err != nil {
		panic(err) // the operating system has no randomness, so nothing here is safe
	}
	return hex.EncodeToString(id[:])
}
