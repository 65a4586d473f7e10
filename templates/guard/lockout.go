package guard

import (
	"context"
	"slices"
	"time"

	"disclosegen/templates/guard/store"
)

// tally holds a customer's recent guesses and unanswered codes, across calls.
type tally []mark

type mark struct {
	factor string
	isCode bool
	at     int64 // in Unix nanoseconds
}

func (m mark) sameKind(other mark) bool { return m.factor == other.factor && m.isCode == other.isCode }

// count adds a mark to the customer's tally, unless they are locked or the mark
// is one code too many.
func (c *Call) count(ctx context.Context, customer string, m mark) (counted bool, err error) {
	err = c.changeTally(ctx, customer, func(marks tally) tally {
		counted = !marks.locked(c.policy.Lockout.Attempts) && (!m.isCode || marks.like(m) < c.policy.Lockout.Sends)
		if counted {
			return append(marks, m)
		}
		return marks
	})
	return counted && err == nil, err
}

// refund takes back a guess that was right, and the one code that it answered.
func (c *Call) refund(ctx context.Context, customer string, guess mark) error {
	return c.changeTally(ctx, customer, func(marks tally) tally {
		if i := slices.Index(marks, guess); i >= 0 {
			marks = slices.Delete(marks, i, i+1)
		}
		if i := slices.IndexFunc(marks, mark{factor: guess.factor, isCode: true}.sameKind); i >= 0 {
			marks = slices.Delete(marks, i, i+1)
		}
		return marks
	})
}

func (marks tally) like(m mark) int {
	n := 0
	for _, other := range marks {
		if m.sameKind(other) {
			n++
		}
	}
	return n
}

func (marks tally) locked(attempts int) bool {
	return slices.ContainsFunc(marks, func(m mark) bool { return !m.isCode && marks.like(m) >= attempts })
}

// since drops each kind of mark whose latest is no later than cutoff.
func (marks tally) since(cutoff int64) tally {
	var live tally
	for _, m := range marks {
		if slices.ContainsFunc(marks, func(other mark) bool { return m.sameKind(other) && other.at > cutoff }) {
			live = append(live, m)
		}
	}
	return live
}

func (c *Call) changeTally(ctx context.Context, customer string, change func(tally) tally) error {
	lasts := c.policy.Lockout.Lasts
	return store.Update(ctx, c.store, c.keys.Hash("lock", customer), func(old []byte) ([]byte, time.Duration, error) {
		marks, err := decodeTally(old)
		if err != nil {
			return nil, 0, err
		}
		return change(marks.since(c.now.Add(-lasts).UnixNano())).encode(), lasts, nil
	})
}

func (marks tally) encode() []byte {
	e := store.NewEncoder().Number(int64(len(marks)))
	for _, m := range marks {
		e = e.Text(m.factor).Flag(m.isCode).Number(m.at)
	}
	return e
}

func decodeTally(data []byte) (tally, error) {
	if data == nil {
		return nil, nil
	}
	d := store.NewDecoder(data)
	marks := make(tally, d.Count())
	for i := range marks {
		marks[i] = mark{d.Text(), d.Flag(), d.Number()}
	}
	return marks, d.Finish()
}
