package guard

import (
	"context"
	"time"

	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/store"
)

// entry is the ledger's record of one irreversible request.
type entry struct {
	state     entryState
	key       string // random, for the backend
	needed    policy.Tier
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

func (c *Call) ledgerKey(customer string, r policy.Request) string {
	return c.keys.Hash("ledger", customer, c.policy.Identity(r, false)...)
}

// foundEntry is an entry and how it was found.
type foundEntry struct {
	entry
	slot    string
	pointer []byte // what led to slot, if anything
}

func (c *Call) findEntry(ctx context.Context, key string) (foundEntry, error) {
	found := foundEntry{slot: key}
	data, err := store.Get(ctx, c.store, key)
	if err == nil {
		found.entry, err = decodeEntry(c.policy, data)
	}
	if err != nil || found.state != entryPointer {
		return found, err
	}
	target, err := c.findEntry(ctx, found.target)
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
func (c *Call) lease() time.Duration { return 2 * c.timeout }

// claimEntry takes the entry if it is free, or if its outcome was lost and the
// call has shown the tier that it needed.
func (c *Call) claimEntry(ctx context.Context, slot string, needs, shown policy.Tier) (cl claim, err error) {
	err = store.Update(ctx, c.store, slot, func(old []byte) (next []byte, ttl time.Duration, err error) {
		cl = claim{slot: slot}
		now := c.clock()
		if cl.entry, err = decodeEntry(c.policy, old); err != nil {
			return nil, 0, err
		}
		cl.retry = cl.liveAt(now)
		if cl.settledAt(now) || cl.retry && shown < cl.needed {
			return old, 0, nil
		}
		if !cl.retry {
			cl.entry = entry{key: store.RandomID(), needed: needs}
		}
		cl.won, cl.state, cl.until = true, entryRunning, now.Add(c.lease()).UnixNano()
		return encodeEntry(c.policy, cl.entry), store.Forever, nil
	})
	return cl, err
}

// unclaimed is the entry as it should be left if the backend was not called.
func (cl *claim) unclaimed() entry {
	if !cl.retry {
		return entry{}
	}
	lost := cl.entry
	lost.state = entryLost
	return lost
}

func (cl *claim) asPointer() entry { return entry{state: entryPointer, key: cl.key, target: cl.slot} }

// point makes key lead to the claimed entry, unless it leads to another request's
// live one, which it returns. Without create, it only takes over the entry's own pointer.
func (c *Call) point(ctx context.Context, key string, cl *claim, create bool) (rival *entry, err error) {
	for range store.MaxSwaps {
		found, err := c.findEntry(ctx, key)
		mine := found.key == cl.key
		switch {
		case err != nil:
			return nil, err
		case !mine && found.liveAt(c.clock()):
			return &found.entry, nil
		case !mine && !create:
			return nil, nil
		}
		cl.pointers = append(cl.pointers, key)
		if mine {
			return nil, nil
		}
		swapped, err := store.Swap(ctx, c.store, key, found.pointer, encodeEntry(c.policy, cl.asPointer()), store.Forever)
		if swapped || err != nil {
			return nil, err
		}
	}
	return nil, store.ErrContended
}

// closeEntry replaces a claimed entry. If that fails the entry stays claimed,
// which is safe: a retry will use the same key.
func (c *Call) closeEntry(ctx context.Context, cl *claim, next entry) {
	if ctx.Err() != nil { // the backend used up the time
		var cancel context.CancelFunc
		ctx, cancel = c.Detach(ctx)
		defer cancel()
	}
	ttl := store.Forever
	if next.state != entryLost {
		ttl = max(time.Unix(0, next.until).Sub(c.now), time.Minute)
	}
	replaced := false
	err := store.Update(ctx, c.store, cl.slot, func(old []byte) ([]byte, time.Duration, error) {
		// A process that overran its lease may still report success, and nothing else.
		current, err := decodeEntry(c.policy, old)
		replaced = current == cl.entry || next.state == entryDone && (current.key == cl.key || current.state == entryFree)
		if err != nil || !replaced {
			return old, 0, err
		}
		return encodeEntry(c.policy, next), ttl, nil
	})
	for _, key := range cl.pointers {
		if err == nil && replaced && ttl != store.Forever {
			pointer := encodeEntry(c.policy, cl.asPointer())
			_, err = store.Swap(ctx, c.store, key, pointer, pointer, ttl)
		}
	}
	if err != nil {
		c.LogFailure(ctx, c.id, err)
	}
}

func encodeEntry(p *policy.Policy, e entry) []byte {
	return store.NewEncoder().Number(int64(e.state)).Text(e.key).Text(p.Tiers[e.needed]).
		Number(e.until).Text(e.reference).Text(e.target)
}

// decodeEntry reads a tier that the spec no longer has as the strongest, so that
// renaming one gives no reference away.
func decodeEntry(p *policy.Policy, data []byte) (entry, error) {
	if data == nil {
		return entry{}, nil
	}
	d := store.NewDecoder(data)
	e := entry{state: entryState(d.Number()), key: d.Text()}
	var known bool
	if e.needed, known = p.TierNamed(d.Text()); !known {
		e.needed = policy.Tier(len(p.Tiers) - 1)
	}
	e.until, e.reference, e.target = d.Number(), d.Text(), d.Text()
	if d.Finish() != nil || e.state > entryPointer {
		return entry{}, store.ErrValue
	}
	return e, nil
}
