package evidence

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"sync"
)

// Key signs entries, and hashes the people in them. It is safe for concurrent use.
type Key struct{ signers sync.Pool }

type signer struct {
	mac     hash.Hash
	message []byte
}

// NewKey returns the Key for the bytes of an audit key.
func NewKey(secret []byte) *Key {
	return &Key{sync.Pool{New: func() any { return &signer{mac: hmac.New(sha256.New, secret)} }}}
}

const (
	personBytes = 10
	macBytes    = 16
)

// Person returns the hash by which the log knows a customer, or "" for nobody.
func (k *Key) Person(customer string) string {
	if customer == "" {
		return ""
	}
	return k.sum(personBytes, func(s *signer) { s.texts("person", customer) })
}

// MAC returns the signature of all of an entry's other fields. It goes by their
// values, so it survives a log shipper that writes the JSON in another way.
func (k *Key) MAC(e *Entry) string {
	return k.sum(macBytes, func(s *signer) {
		s.texts("entry", e.Policy, e.Call, e.Request, e.Customer, e.Caller, e.Role, e.Stage, e.Tier)
		closed := int64(0)
		if e.Closed {
			closed = 1
		}
		s.numbers(e.Began, int64(e.N), int64(e.Latest), e.At.UnixNano(), closed)
		for _, step := range e.Steps {
			s.texts(step.Kind, step.Name, step.Result, step.Rule, step.ID, step.Key)
		}
	})
}

// Signed reports whether an entry is as it was when this key signed it.
func (k *Key) Signed(e *Entry) bool { return hmac.Equal([]byte(k.MAC(e)), []byte(e.MAC)) }

func (k *Key) sum(size int, write func(*signer)) string {
	s := k.signers.Get().(*signer)
	defer k.signers.Put(s)
	s.message = s.message[:0]
	write(s)
	s.mac.Reset()
	s.mac.Write(s.message)
	return hex.EncodeToString(s.mac.Sum(s.message[:0])[:size])
}

// texts writes each text after its length, so that no two lists give the same message.
func (s *signer) texts(texts ...string) {
	for _, text := range texts {
		s.message = append(binary.AppendUvarint(s.message, uint64(len(text))), text...)
	}
}

func (s *signer) numbers(numbers ...int64) {
	for _, n := range numbers {
		s.message = binary.AppendVarint(s.message, n)
	}
}

// ShortID returns a text as the ID of a step. The text may be a client's own, and of any length.
func ShortID(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:5])
}
