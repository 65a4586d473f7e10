package store

import (
	"context"
	"runtime"
	"slices"
	"sync"
)

const maxBatch = 256

// operation is one Get or CompareAndSwap.
type operation struct {
	key       string
	old, next []byte
	expires   int64

	found   []byte
	swapped bool
	done    chan error
}

// queue runs operations in batches, one batch at a time. Those that arrive while a
// batch runs wait for the next, so a read never gets a value from before it began.
type queue struct {
	run          func(batch []*operation) error
	distinctKeys bool

	mu      sync.Mutex
	waiting []*operation
	running bool
}

// do waits for the operation's batch. A caller who gives up does not cancel a batch
// that has started, since it is others' too.
func (q *queue) do(ctx context.Context, op *operation) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	op.done = make(chan error, 1)
	q.mu.Lock()
	q.waiting = append(q.waiting, op)
	if !q.running {
		q.running = true
		go q.drain()
	}
	q.mu.Unlock()

	select {
	case err := <-op.done:
		return err
	case <-ctx.Done():
		q.mu.Lock()
		defer q.mu.Unlock()
		q.waiting = slices.DeleteFunc(q.waiting, func(other *operation) bool { return other == op })
		return ctx.Err()
	}
}

func (q *queue) drain() {
	for {
		runtime.Gosched() // callers that are ready to run get to join the batch
		batch := q.take()
		if len(batch) == 0 {
			return
		}
		err := q.run(batch)
		for _, op := range batch {
			op.done <- err
		}
	}
}

// take removes the next batch from the queue, oldest first.
func (q *queue) take() (batch []*operation) {
	q.mu.Lock()
	defer q.mu.Unlock()
	all := q.waiting
	q.waiting = nil
	for _, op := range all {
		sameKey := func(other *operation) bool { return other.key == op.key }
		if len(batch) == maxBatch || q.distinctKeys && slices.ContainsFunc(batch, sameKey) {
			q.waiting = append(q.waiting, op)
		} else {
			batch = append(batch, op)
		}
	}
	q.running = len(batch) > 0
	return batch
}
