package guard_test

import (
	"errors"
	"testing"
	"time"

	"disclosegen/guard"
)

func TestShowAndUnlock(t *testing.T) {
	l := newRig(t).verified("call")
	equal(t, "a clean customer", l.show(), guard.Report{})
	l.do(pay(6))
	l.loses(pay(5))
	l.confirmed("guessing").miss("pin", 2).verify("pin", "0000")
	now := l.clock.Now().Local()
	lost := []guard.Pending{{Action: "pay", Key: l.backend.Deeds()[1].Key, Since: now}}
	equal(t, "the report", l.show(), guard.Report{Locked: true, LockedUntil: now.Add(20 * time.Minute), Pending: lost})

	must(t, l.service.Unlock(t.Context(), l.jordan.ID))
	equal(t, "the report", l.show(), guard.Report{Pending: lost})
	l.verified("redial")
}

func (r *rig) settle(key, reference string) error {
	return r.service.Settle(r.t.Context(), r.jordan.ID, key, reference)
}

func TestSettle(t *testing.T) {
	for name, tc := range map[string]struct {
		after     time.Duration
		reference string
		next      reply
	}{
		"done":          {0, "BANK-7", reply{Result: guard.ResultDuplicate, Reference: "BANK-7"}},
		"not done":      {0, "", fresh(2)},
		"done long ago": {31 * day, "BANK-7", fresh(2)},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.verified("call").loses(pay(5))
			r.clock.Advance(tc.after)
			key := r.show().Pending[0].Key
			must(t, r.settle(key, tc.reference))
			equal(t, "settling again is refused", errors.Is(r.settle(key, ""), guard.ErrNotPending), true)
			want(t, r.verified("redial").do(pay(5)), tc.next)
			equal(t, "pending", r.show().Pending, nil)
		})
	}
}

func TestARunningRequestCannotBeSettled(t *testing.T) {
	l := newRig(t).verified("call")
	l.during("pay", func() {
		equal(t, "it is refused", errors.Is(l.settle(l.show().Pending[0].Key, ""), guard.ErrRunning), true)
	})
	want(t, l.do(pay(5)), fresh(1))
}
