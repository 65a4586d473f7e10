package store

import (
	"encoding/binary"
	"errors"
)

// format starts every stored value. Changing what follows it needs a new number,
// and code that still reads the old ones.
const format = 1

// ErrValue means that a stored value cannot be read.
var ErrValue = errors.New("store: a value is damaged, or was written by a newer release")

// Encoder appends numbers and texts in a form that a Decoder reads back. It is on
// the path of every request, where JSON would take most of the time.
type Encoder []byte

// NewEncoder starts a value in the current format.
func NewEncoder() Encoder { return make(Encoder, 0, 96).Number(format) }

// Number appends a number.
func (e Encoder) Number(n int64) Encoder { return binary.AppendVarint(e, n) }

// Text appends a text.
func (e Encoder) Text(s string) Encoder { return append(e.Number(int64(len(s))), s...) }

// Flag appends a bool.
func (e Encoder) Flag(set bool) Encoder {
	if set {
		return e.Number(1)
	}
	return e.Number(0)
}

// Decoder gives zero values after its first failure, which Finish reports.
type Decoder struct {
	rest   []byte
	copied string // of the whole value, so that its texts share one allocation
	failed bool
}

// NewDecoder starts to read a stored value.
func NewDecoder(data []byte) Decoder {
	d := Decoder{rest: data, copied: string(data)}
	if d.Number() != format {
		d.fail()
	}
	return d
}

func (d *Decoder) fail() { d.rest, d.failed = nil, true }

// Number reads a number.
func (d *Decoder) Number() int64 {
	n, size := binary.Varint(d.rest)
	if size <= 0 {
		d.fail()
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

// Count reads a length, which cannot be more than the bytes that are left.
func (d *Decoder) Count() int {
	n := d.Number()
	if n < 0 || n > int64(len(d.rest)) {
		d.fail()
		return 0
	}
	return int(n)
}

// Text reads a text.
func (d *Decoder) Text() string {
	n := d.Count()
	start := len(d.copied) - len(d.rest)
	d.rest = d.rest[n:]
	return d.copied[start : start+n]
}

// Flag reads a bool.
func (d *Decoder) Flag() bool { return d.Number() != 0 }

// Finish reports whether the whole value was read.
func (d *Decoder) Finish() error {
	if d.failed || len(d.rest) > 0 {
		return ErrValue
	}
	return nil
}
