package guard

import (
	"context"
	"time"
)

// entry is the ledger's record of one irreversible request.
type entry struct {
	state     entryState
	key       string // random, for the backend
	needed    Tier
	until     int64 // in Unix nanoseconds: the end of the lease, or of the duplicate window
	reference string
	target    string // of a pointer
}

// entryState values are stored, so their order is fixed.
type entryState uint8

const (
	entryFree    entryState = iota
	entryRunning            // a process holds it, until its lease ends
	entryLost               // the backend may have acted; it never expires
	entryDone
	entryPointer // stored under a wording with "the one on file", for the entry under the resolved records
)

// liveAt reports whether the request has been, or may have been, done.
func (e *entry) liveAt(now time.Time) bool {
	return e.state == entryRunning || e.state == entryLost || e.settledAt(now)
}

// settledAt reports whether the request must not go to the backend now.
func (e *entry) settledAt(now time.Time) bool {
	return (e.state == entryRunning || e.state == entryDone) && now.UnixNano() < e.until
}

func (t *turn) ledgerKey(customer CustomerID, r request) string {
	return t.keys.hash("ledger", string(customer), t.policy.identity(r, false)...)
}

// sighting is an entry and how it was found.
type sighting struct {
	entry
	slot    string
	pointer []byte // what led to slot, if anything
}

func (t *turn) findEntry(ctx context.Context, key string) (sighting, error) {
	found := sighting{slot: key}
	data, err := t.get(ctx, key)
	if err == nil {
		found.entry, err = t.policy.decodeEntry(data)
	}
	if err != nil || found.state != entryPointer {
		return found, err
	}
	target, err := t.findEntry(ctx, found.target)
	if target.key != found.key {
		target.entry = entry{} // that slot has since been used by another request
	}
	target.pointer = data
	return target, err
}

// claim is a turn's attempt to be the one that runs a request.
type claim struct {
	entry
	slot     string
	won      bool
	retry    bool     // it took over an entry whose outcome was lost
	pointers []string // the keys that lead to it
}

// lease is how long an entry stays with the process that claimed it: time for
// the action, and as much again for the store.
func (t *turn) lease() time.Duration { return 2 * t.timeout }

// claimEntry takes the entry if it is free, or if its outcome was lost and the
// call has shown the tier that it needed.
func (t *turn) claimEntry(ctx context.Context, slot string, needs, shown Tier) (c claim, err error) {
	err = t.update(ctx, slot, func(old []byte) (next []byte, ttl time.Duration, err error) {
		c = claim{slot: slot}
		now := t.clock()
		if c.entry, err = t.policy.decodeEntry(old); err != nil {
			return nil, 0, err
		}
		c.retry = c.liveAt(now)
		if c.settledAt(now) || c.retry && shown < c.needed {
			return old, 0, nil
		}
		if !c.retry {
			c.entry = entry{key: randomID(), needed: needs}
		}
		c.won, c.state, c.until = true, entryRunning, now.Add(t.lease()).UnixNano()
		return t.policy.encodeEntry(c.entry), forever, nil
	})
	return c, err
}

// unclaimed is the entry as it should be left if the backend was not called.
func (c *claim) unclaimed() entry {
	if !c.retry {
		return entry{}
	}
	lost := c.entry
	lost.state = entryLost
	return lost
}

func (c *claim) asPointer() entry { return entry{state: entryPointer, key: c.key, target: c.slot} }

// point makes key lead to the claimed entry, unless it leads to another request's
// live one, which it returns. Without create, it only takes over the entry's own pointer.
func (t *turn) point(ctx context.Context, key string, c *claim, create bool) (rival *entry, err error) {
	for range maxSwaps {
		found, err := t.findEntry(ctx, key)
		mine := found.key == c.key
		switch {
		case err != nil:
			return nil, err
		case !mine && found.liveAt(t.clock()):
			return &found.entry, nil
		case !mine && !create:
			return nil, nil
		}
		c.pointers = append(c.pointers, key)
		if mine {
			return nil, nil
		}
		swapped, err := t.swap(ctx, key, found.pointer, t.policy.encodeEntry(c.asPointer()), forever)
		if swapped || err != nil {
			return nil, err
		}
	}
	return nil, errContended
}

// closeEntry replaces a claimed entry. If that fails the entry stays claimed,
// which is safe: a retry will use the same key.
func (t *turn) closeEntry(ctx context.Context, c *claim, next entry) {
	if ctx.Err() != nil { // the backend used up the time
		var cancel context.CancelFunc
		ctx, cancel = t.detach(ctx)
		defer cancel()
	}
	ttl := forever
	if next.state != entryLost {
		ttl = max(time.Unix(0, next.until).Sub(t.now), time.Minute)
	}
	replaced := false
	err := t.update(ctx, c.slot, func(old []byte) ([]byte, time.Duration, error) {
		// A process that overran its lease may still report success, and nothing else.
		current, err := t.policy.decodeEntry(old)
		replaced = current == c.entry || next.state == entryDone && (current.key == c.key || current.state == entryFree)
		if err != nil || !replaced {
			return old, 0, err
		}
		return t.policy.encodeEntry(next), ttl, nil
	})
	for _, key := range c.pointers {
		if err == nil && replaced && ttl != forever {
			pointer := t.policy.encodeEntry(c.asPointer())
			_, err = t.swap(ctx, key, pointer, pointer, ttl)
		}
	}
	if err != nil {
		t.logFailure(ctx, t.call.id, err)
	}
}

func (p *policy) encodeEntry(e entry) []byte {
	return newEncoder().number(int64(e.state)).text(e.key).text(p.Tiers[e.needed]).
		number(e.until).text(e.reference).text(e.target)
}

// decodeEntry reads a tier that the spec no longer has as the strongest, so that
// renaming one gives no reference away.
func (p *policy) decodeEntry(data []byte) (entry, error) {
	if data == nil {
		return entry{}, nil
	}
	d := newDecoder(data)
	e := entry{state: entryState(d.number()), key: d.text()}
	var known bool
	if e.needed, known = p.tierNamed(d.text()); !known {
		e.needed = Tier(len(p.Tiers) - 1)
	}
	e.until, e.reference, e.target = d.number(), d.text(), d.text()
	if d.finish() != nil || e.state > entryPointer {
		return entry{}, errStoredValue
	}
	return e, nil
}
