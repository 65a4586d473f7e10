package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"time"
)

// maxSwaps ends the retry loop on a store that never swaps. A sound one refuses
// only when a rival has just succeeded.
const maxSwaps = 1000

var errContended = errors.New("store: too many writers on one key")

// Row is the value under one key, as one request has last seen it. It is not safe
// for concurrent use.
type Row[T any] struct {
	// Value is zero if the row does not exist, and after any failure.
	Value T

	db           *DB
	codec        codec
	stored, json []byte // Value as the store has it, and unsealed
	known        bool   // whether Value is what stored holds
	current      bool   // whether the row was read or written since it last expired
}

// NewRow returns a row that has not been read yet.
func NewRow[T any](db *DB, key string) *Row[T] {
	return &Row[T]{db: db, codec: codec{row: key, keys: db.keys}}
}

// Exists reports whether the row was there when it was last read or written.
func (r *Row[T]) Exists() bool { return r.stored != nil }

// Expire makes the next Read or Update look at the store again.
func (r *Row[T]) Expire() { r.current = false }

// Read makes Value current.
func (r *Row[T]) Read(ctx context.Context) error {
	if r.current {
		return nil
	}
	stored, err := get(ctx, r.db.store, r.codec.row)
	if err == nil {
		err = r.adopt(stored)
	}
	if err != nil {
		r.forget()
		return err
	}
	r.stored, r.known, r.current = stored, true, true
	return nil
}

// adopt decodes a stored value, unless Value holds it already.
func (r *Row[T]) adopt(stored []byte) (err error) {
	if r.known && bytes.Equal(stored, r.stored) {
		return nil
	}
	r.forget()
	if stored != nil {
		r.json, err = r.codec.decode(stored, &r.Value)
	}
	return err
}

func (r *Row[T]) forget() { *r = Row[T]{db: r.db, codec: r.codec} }

// Unchanged is the ttl with which a change says that nothing is to be written.
const Unchanged time.Duration = -1

// Update applies change to the value, and again to the newer one if a rival got in
// first. The change returns how long the row must be kept.
func (r *Row[T]) Update(ctx context.Context, change func(*T) (ttl time.Duration)) error {
	return r.TryUpdate(ctx, func(value *T) (time.Duration, error) { return change(value), nil })
}

// TryUpdate is Update for a change that can fail. Nothing is written if it does.
func (r *Row[T]) TryUpdate(ctx context.Context, change func(*T) (ttl time.Duration, err error)) error {
	for try := range maxSwaps {
		// A write can start from what was last seen, since the swap checks that.
		if try > 0 || !r.known {
			if err := r.Read(ctx); err != nil {
				return err
			}
		}
		ttl, err := change(&r.Value)
		done := false
		if err == nil {
			done, err = r.write(ctx, ttl)
		}
		if done {
			return nil
		}
		r.forget()
		if err != nil {
			return err
		}
	}
	return errContended
}

// write stores Value. It is not done if a rival got in first, or if a change that needs no write
// was made to a value that may be out of date.
func (r *Row[T]) write(ctx context.Context, ttl time.Duration) (done bool, err error) {
	if ttl == Unchanged {
		return r.current, nil
	}
	plain, err := json.Marshal(&r.Value)
	if err != nil {
		return false, err
	}
	if bytes.Equal(plain, r.json) {
		return r.current, nil
	}
	if r.db.readOnly {
		return false, ErrEarlierRelease
	}
	next := r.codec.seal(plain)
	swapped, err := swap(ctx, r.db.store, r.codec.row, r.stored, next, ttl)
	if err != nil {
		return false, err
	}
	r.stored, r.json, r.current = next, plain, true
	return swapped, nil
}
