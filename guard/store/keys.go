package store

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"hash/maphash"
	"slices"
	"sync"
	"sync/atomic"
)

// AuditKey returns the key for the log's hashes and chain. It cannot be turned back
// into the store key, so an auditor who holds it cannot read the database.
func AuditKey(storeKey []byte) []byte {
	mac := hmac.New(sha256.New, storeKey)
	mac.Write([]byte("disclosure audit key"))
	return mac.Sum(nil)
}

// AuditKey returns the [AuditKey] of the key that the store was opened with.
func (db *DB) AuditKey() []byte { return db.auditKey }

// scopedKey is a store key as one spec uses it. Specs that share a key share no hash or cipher.
type scopedKey struct {
	scope  string
	secret []byte
	macs   sync.Pool
	// ciphers holds those of recent rows, each in the slot that its row hashes to. Making one
	// costs more than using it, and a call's rows are used again and again.
	ciphers [4096]atomic.Pointer[rowCipher]
	seed    maphash.Seed
}

type rowCipher struct {
	row string
	cipher.AEAD
}

func newScopedKey(scope string, secret []byte) *scopedKey {
	k := &scopedKey{scope: scope, secret: slices.Clone(secret), seed: maphash.MakeSeed()}
	k.macs.New = func() any { return hmac.New(sha256.New, k.secret) }
	return k
}

func (k *scopedKey) mac(purpose, subject string, details []string) []byte {
	message := make([]byte, 0, 128)
	for _, texts := range [][]string{{k.scope, purpose, subject}, details} {
		for _, text := range texts {
			message = append(binary.AppendVarint(message, int64(len(text))), text...)
		}
	}
	mac := k.macs.Get().(hash.Hash)
	defer k.macs.Put(mac)
	mac.Reset()
	mac.Write(message)
	return mac.Sum(message[:0])
}

// name returns a keyed hash after its purpose, such as "call/9f86d081884c7d659a2feaa0c55ad015".
func (k *scopedKey) name(purpose, subject string, details []string) string {
	var digits [2 * idBytes]byte
	hex.Encode(digits[:], k.mac(purpose, subject, details)[:idBytes])
	return purpose + "/" + string(digits[:])
}

// cipher returns a row's own cipher, so that a value cannot be moved to another
// row, and no key seals enough values for random nonces to meet.
func (k *scopedKey) cipher(row string) cipher.AEAD {
	slot := &k.ciphers[maphash.String(k.seed, row)%uint64(len(k.ciphers))]
	if recent := slot.Load(); recent != nil && recent.row == row {
		return recent.AEAD
	}
	block, _ := aes.NewCipher(k.mac("seal", row, nil)) // fails only for a key of another size
	sealer, _ := cipher.NewGCMWithRandomNonce(block)   // fails only for another cipher
	slot.Store(&rowCipher{row, sealer})
	return sealer
}
