package store

import "encoding/binary"

// Format 1 wrote each value as numbers and texts, in the clear.

// Upgrader is a row's value that can be read from format 1.
type Upgrader interface {
	Upgrade(*Decoder)
}

// Decoder reads a value of format 1. It gives zero values after its first failure.
type Decoder struct {
	rest   []byte
	failed bool
}

// Fail marks the value as damaged.
func (d *Decoder) Fail() { d.rest, d.failed = nil, true }

// Number reads a number.
func (d *Decoder) Number() int64 {
	n, size := binary.Varint(d.rest)
	if size <= 0 {
		d.Fail()
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

// Count reads a length, which cannot be more than the bytes that are left.
func (d *Decoder) Count() int {
	n := d.Number()
	if n < 0 || n > int64(len(d.rest)) {
		d.Fail()
		return 0
	}
	return int(n)
}

// Text reads a text.
func (d *Decoder) Text() string {
	n := d.Count()
	text := string(d.rest[:n])
	d.rest = d.rest[n:]
	return text
}

// Flag reads a bool.
func (d *Decoder) Flag() bool { return d.Number() != 0 }

func upgrade(data []byte, into any) error {
	d := Decoder{rest: data}
	if value, ok := into.(Upgrader); ok {
		value.Upgrade(&d)
	}
	if d.failed || len(d.rest) > 0 {
		return errValue
	}
	return nil
}
