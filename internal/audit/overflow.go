package audit

import (
	"bufio"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
)

// maxOpenCalls bounds the unfinished calls in memory. Tests lower it.
var maxOpenCalls = 1 << 12

// overflow holds on disk the entries of the unfinished calls that do not fit in memory. A call that has
// long been quiet cannot just be finished, since logs come in any order, and the rest of it may be yet to come.
type overflow struct {
	depth int // How many overflows these entries have been through already.
	// parts divides the calls by a hash, so that each part has whole calls and can be read back alone.
	parts [256]*part
}

type part struct {
	file    *os.File
	buffer  *bufio.Writer
	encoder *gob.Encoder
}

// spill moves the oldest of the open calls to disk, until only this many are left.
func (a *auditor) spill(keep int) error {
	ids := slices.SortedFunc(maps.Keys(a.open), callID.compare)
	for _, id := range ids[:len(ids)-keep] {
		if err := a.overflow.put(a.open[id]); err != nil {
			return fmt.Errorf("cannot keep unfinished calls in %s: %w", os.TempDir(), err)
		}
		delete(a.open, id)
	}
	return nil
}

// finishOpenCalls finishes every call that is still open, in memory or on disk.
func (a *auditor) finishOpenCalls() error {
	if a.overflow.isEmpty() {
		for _, id := range slices.SortedFunc(maps.Keys(a.open), callID.compare) {
			a.finish(a.open[id])
		}
		return nil
	}
	if err := a.spill(0); err != nil {
		return err
	}
	full := a.overflow
	defer full.discard()
	for _, p := range full.parts {
		if p == nil {
			continue
		}
		a.overflow = overflow{depth: full.depth + 1} // A part that is still too big is divided again.
		if err := p.read(a.link); err != nil {
			return fmt.Errorf("cannot read unfinished calls back from %s: %w", os.TempDir(), err)
		}
		if err := a.finishOpenCalls(); err != nil {
			return err
		}
		a.showProgress()
	}
	a.overflow = overflow{}
	return nil
}

func (o *overflow) isEmpty() bool { return o.parts == [len(o.parts)]*part{} }

func (o *overflow) put(c *chain) error {
	i := sha256.Sum256(fmt.Append(nil, c.id))[o.depth]
	if o.parts[i] == nil {
		file, err := os.CreateTemp("", "disclosegen-audit-")
		if err != nil {
			return err
		}
		_ = os.Remove(file.Name()) // Where an open file can be removed, even an audit that is killed leaves nothing.
		buffer := bufio.NewWriter(file)
		o.parts[i] = &part{file, buffer, gob.NewEncoder(buffer)}
	}
	return o.parts[i].encoder.Encode(c.inOrder())
}

func (p *part) read(visit func(line) error) error {
	if err := p.buffer.Flush(); err != nil {
		return err
	}
	if _, err := p.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	decoder := gob.NewDecoder(p.file)
	for {
		var lines []line
		err := decoder.Decode(&lines)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		for _, l := range lines {
			if err := visit(l); err != nil {
				return err
			}
		}
	}
}

func (o *overflow) discard() {
	for _, p := range o.parts {
		if p != nil {
			p.file.Close()
			_ = os.Remove(p.file.Name()) // It has gone already, except on Windows.
		}
	}
}
