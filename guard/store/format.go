package store

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
)

// The first byte of a stored value gives its format.
//
//	format 1  numbers and texts, in the clear
//	format 2  a nonce, and JSON sealed under the store's first key
//	format 3  the number of the key that sealed it, a nonce, and the sealed JSON
//
// A release reads every earlier format and writes only its own. It fails on a value
// of a later format or key, and so never rewrites what it does not understand. Any
// change to what a released format holds therefore takes the next number.
const (
	format1 = 1 << 1
	format2 = 2 << 1
	format3 = 3 << 1

	currentFormat = format3
)

// ErrSuperseded is the failure to read what a later release or a later key has written.
var ErrSuperseded = errors.New("a later release, or a gate with a newer store key, has taken over this database")

var errValue = errors.New("store: a value is damaged")

// codec seals and opens the values of one row.
type codec struct {
	row  string
	keys []*scopedKey // oldest first
}

// seal returns JSON as it is stored, under the newest key.
func (c *codec) seal(plain []byte) []byte {
	number := len(c.keys) - 1
	header := binary.AppendUvarint([]byte{currentFormat}, uint64(number))
	return c.keys[number].cipher(c.row).Seal(bytes.Clone(header), nil, plain, header) // The cipher puts its own nonce first.
}

// decode reads a stored value of any known format, and returns its JSON if it has any.
func (c *codec) decode(stored []byte, into any) (plain []byte, err error) {
	switch {
	case len(stored) == 0 || stored[0] < format1:
		return nil, errValue
	case stored[0] == format1:
		return nil, upgrade(stored[1:], into)
	case stored[0] == format2:
		plain, err = c.open(0, nil, stored[1:])
	case stored[0] == format3:
		plain, err = c.openNumbered(stored)
	default:
		return nil, ErrSuperseded
	}
	if err != nil {
		return nil, err
	}
	d := json.NewDecoder(bytes.NewReader(plain))
	if stored[0] == currentFormat {
		d.DisallowUnknownFields() // a key that this release does not know would be lost in a rewrite
	}
	if d.Decode(into) != nil {
		return nil, errValue
	}
	return plain, nil
}

func (c *codec) openNumbered(stored []byte) ([]byte, error) {
	number, size := binary.Uvarint(stored[1:])
	if size <= 0 {
		return nil, errValue
	}
	if number >= uint64(len(c.keys)) {
		return nil, ErrSuperseded
	}
	return c.open(int(number), stored[:1+size], stored[1+size:])
}

func (c *codec) open(number int, header, sealed []byte) ([]byte, error) {
	plain, err := c.keys[number].cipher(c.row).Open(nil, nil, sealed, header)
	if err != nil {
		return nil, errValue
	}
	return plain, nil
}
