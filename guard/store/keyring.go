package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
)

// keyring is the value of a spec's one row with a readable name. It is sealed under the
// current key, so opening it proves that key.
type keyring struct {
	// Retired holds the earlier keys, oldest first. A store cannot be listed, so rows stay
	// under the key that sealed them until they are next written.
	Retired [][]byte `json:"retired,omitempty"`
	Format1 bool     `json:"format1,omitempty"`

	stored []byte // nil if the spec has never run on the store
}

// Errors about the key of a store.
var (
	ErrOtherKey = errors.New("this store is under another Options.Key; start with that one, and use Rekey to change it")
	ErrUsedKey  = errors.New("the new key is one that this database has had before; make a fresh one")
)

func keyringRow(key *scopedKey) string { return "key/" + key.scope }

func keyringCodec(key *scopedKey) *codec {
	return &codec{row: keyringRow(key), keys: []*scopedKey{key}}
}

// isCurrent reports whether earlier releases already refuse to start on the store.
func (ring keyring) isCurrent() bool { return len(ring.stored) > 0 && ring.stored[0] == currentFormat }

func readKeyring(ctx context.Context, s Store, key *scopedKey) (keyring, error) {
	stored, err := get(ctx, s, keyringRow(key))
	if err != nil || stored == nil {
		return keyring{}, err
	}
	ring := keyring{stored: stored}
	if bytes.HasPrefix(stored, []byte("key/")) {
		return ring, ring.readProof(key)
	}
	_, err = keyringCodec(key).decode(stored, &ring)
	if errors.Is(err, errValue) {
		err = ErrOtherKey
	}
	return ring, err
}

// readProof reads what formats 1 and 2 kept in the keyring's row: a hash of the key, and the formats in use.
func (ring *keyring) readProof(key *scopedKey) error {
	proof := key.name("key", "", nil)
	switch string(ring.stored) {
	case proof, proof + " 1 2":
		ring.Format1 = true
	case proof + " 2":
	default:
		return ErrOtherKey
	}
	return nil
}

// write seals the keyring under a key, unless another process has changed it since it was read.
func (ring keyring) write(ctx context.Context, s Store, key *scopedKey) (swapped bool, err error) {
	plain, _ := json.Marshal(ring) // bytes and a bool cannot fail
	return swap(ctx, s, keyringRow(key), ring.stored, keyringCodec(key).seal(plain), Forever)
}

// Rekey makes newKey the only key that opens the store. It changes one row, so it is never half done.
// Processes that are running, this one included, work on under the old key until one starts with the new.
func (db *DB) Rekey(ctx context.Context, newKey []byte) error {
	if slices.ContainsFunc(db.keys, func(k *scopedKey) bool { return bytes.Equal(k.secret, newKey) }) {
		return ErrUsedKey
	}
	old := db.keys[len(db.keys)-1]
	for range maxSwaps {
		ring, err := readKeyring(ctx, db.store, old)
		if err != nil {
			return err
		}
		ring.Retired = append(ring.Retired, old.secret)
		if swapped, err := ring.write(ctx, db.store, newScopedKey(old.scope, newKey)); swapped || err != nil {
			return err
		}
	}
	return errContended
}
