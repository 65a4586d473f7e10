package guard

import (
	"encoding/binary"
	"errors"
)

// storeFormat starts every stored value. Changing what follows it needs a new
// number, and code that still reads the old ones.
const storeFormat = 1

var errStoredValue = errors.New("store: a value is damaged, or was written by a newer release")

// encoder appends numbers and texts in a form that decoder reads back. It is on
// the path of every request, where JSON would take most of the time.
type encoder []byte

func newEncoder() encoder { return make(encoder, 0, 96).number(storeFormat) }

func (e encoder) number(n int64) encoder { return binary.AppendVarint(e, n) }
func (e encoder) text(s string) encoder  { return append(e.number(int64(len(s))), s...) }

func (e encoder) flag(set bool) encoder {
	if set {
		return e.number(1)
	}
	return e.number(0)
}

// decoder gives zero values after its first failure, which finish reports.
type decoder struct {
	rest   []byte
	copied string // of the whole value, so that its texts share one allocation
	failed bool
}

func newDecoder(data []byte) decoder {
	d := decoder{rest: data, copied: string(data)}
	if d.number() != storeFormat {
		d.fail()
	}
	return d
}

func (d *decoder) fail() { d.rest, d.failed = nil, true }

func (d *decoder) number() int64 {
	n, size := binary.Varint(d.rest)
	if size <= 0 {
		d.fail()
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

// count reads a length, which cannot be more than the bytes that are left.
func (d *decoder) count() int {
	n := d.number()
	if n < 0 || n > int64(len(d.rest)) {
		d.fail()
		return 0
	}
	return int(n)
}

func (d *decoder) text() string {
	n := d.count()
	start := len(d.copied) - len(d.rest)
	d.rest = d.rest[n:]
	return d.copied[start : start+n]
}

func (d *decoder) flag() bool { return d.number() != 0 }

func (d *decoder) finish() error {
	if d.failed || len(d.rest) > 0 {
		return errStoredValue
	}
	return nil
}
