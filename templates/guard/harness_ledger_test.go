package guard

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"
)

// loses makes a request whose outcome the backend does not give.
func (c *harnessCall) loses(r harnessRequest) {
	c.Helper()
	c.failing["act"] = errHarnessDown
	c.hears(r, Outcome{Result: ResultPending})
	c.failing["act"] = nil
}

func (s *harnessSpec) playLedgerCorners(t *testing.T, usual harnessRequest) {
	s.play(t, "a damaged entry is not run again", func(w *harnessWorld) {
		c := w.entitled(usual)
		c.try(usual, c.tier)
		w.damage("ledger/")
		_, _, err := c.perform(usual)
		w.require(err != nil, "there was no error")
	})
	s.play(t, "an entry that is damaged while it runs is not written over", func(w *harnessWorld) {
		c := w.entitled(usual)
		w.during("act", func() { w.damage("ledger/") })
		c.try(usual, c.tier)
		_, _, err := c.perform(usual)
		w.require(err != nil, "there was no error")
	})
	s.play(t, "a tier that has been renamed counts as the strongest", func(w *harnessWorld) {
		c := w.entitled(usual)
		c.try(usual, c.tier)
		name := []byte(s.tiers[usual.needs].name)
		for key, item := range w.stored {
			if strings.HasPrefix(key, "ledger/") {
				w.stored[key] = harnessItem{value: bytes.ReplaceAll(item.value, name, bytes.ToUpper(name))}
			}
		}
		if c.tier < s.topTier() {
			c.hears(usual, Outcome{Result: ResultStepUpRequired, Needs: s.topTier()})
		}
	})
	for _, lost := range []bool{false, true} {
		s.play(t, "nothing is kept once it is over", func(w *harnessWorld) {
			c := w.entitled(usual)
			if lost {
				c.loses(usual)
			}
			c.try(usual, c.tier)
			w.wait(max(usual.oncePer, s.idle) + 48*time.Hour)
			for key := range w.stored {
				w.require(key == "key/"+s.name || harnessStore{w}.held(key) == nil, "%s is still kept", key)
			}
		})
	}
	s.play(t, "a late success leaves a newer request alone", func(w *harnessWorld) {
		var newer Outcome
		w.during("act", func() {
			w.wait(harnessLease)
			c := w.entitled(usual)
			w.failing["act"] = errHarnessRefusal
			c.hears(usual, Outcome{Result: ResultRefused})
			w.failing["act"] = nil
			newer = c.try(usual, c.tier)
		})
		_, _, err := w.entitled(usual).perform(usual)
		w.must(err)
		w.entitled(usual).hearsDuplicate(usual, newer)
	})
	s.play(t, "success is stored even if it took all the time", func(w *harnessWorld) {
		w.timeout = time.Nanosecond
		w.restart()
		c := w.entitled(usual)
		_, done, err := c.perform(usual)
		w.must(err)
		c.hearsDuplicate(usual, done)
	})
	s.play(t, "returns are withheld if the call cannot be read again", func(w *harnessWorld) {
		w.during("act", func() { w.failing["get"] = errHarnessDown })
		returns, got, err := w.entitled(usual).perform(usual)
		w.require(err == nil && got.Result == ResultOK && (!returns.IsValid() || returns.IsZero()), "it gave %v, %+v, %v", returns, got, err)
	})
	s.sweep(t, "a retry that a no stops keeps its key", func(w *harnessWorld) {
		c := w.entitled(usual)
		w.failing["act"] = errHarnessDown
		c.hears(usual, Outcome{Result: ResultPending})
		w.interrupt(func() { _, _, _ = c.perform(usual) }, c.sayNo)
		w.entitled(usual).hears(usual, Outcome{Result: ResultPending})
		w.same("the number of keys", w.keysUsed(), 1)
	})
}

// playSavedSince repeats a request at a lower tier, once what it stated is on file.
func (s *harnessSpec) playSavedSince(t *testing.T, usual harnessRequest) {
	i := slices.IndexFunc(usual.cases, func(row harnessCase) bool {
		return row.is == "stated" && row.then == ResultOK && row.needs > usual.needs
	})
	if i < 0 {
		return
	}
	r := s.request(usual.harnessAction, usual.cases[i])
	record := r.inputs[slices.IndexFunc(r.inputs, r.varies)].record
	for _, failure := range []error{nil, errHarnessDown} {
		s.play(t, "a repeat needs the tier that the request did", func(w *harnessWorld) {
			w.failing["act"] = failure
			w.entitled(r).ask(r)
			w.putOnFile(record, "filed", "stated")
			w.entitled(usual).hears(r, Outcome{Result: ResultStepUpRequired, Needs: r.needs})
		})
	}
}
