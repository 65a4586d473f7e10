package guard

import (
	"slices"
	"testing"
	"time"
)

// asTheOne returns the request with an input that is on file said as "the one on file".
func (r harnessRequest) asTheOne(i int) harnessRequest {
	return r.with(i, harnessSaid{useOnFile: true, stored: r.said[i].stored})
}

// putOnFile gives the customer one old record for each label.
func (w *harnessWorld) putOnFile(record string, labels ...string) {
	w.onFile[record] = nil
	for _, label := range labels {
		w.onFile[record] = append(w.onFile[record], w.held(record, label, harnessOld))
	}
}

// playWordings checks which request "the one on file" stands for while the records change.
func (s *harnessSpec) playWordings(t *testing.T, usual harnessRequest) {
	var onFile []int
	for i, in := range usual.inputs {
		if in.record != "" && slices.ContainsFunc(usual.inputs[:i], func(other harnessInput) bool { return other.record == in.record }) {
			return // one input's record could not be changed without the other's
		}
		if usual.said[i].stored != nil {
			onFile = append(onFile, i)
		}
	}
	if len(onFile) == 0 {
		return
	}
	s.playOtherRecords(t, usual, onFile[0])
	s.playChangingRecords(t, usual, onFile[0])
	if len(onFile) > 1 {
		s.play(t, "it is a duplicate in any mix of words", func(w *harnessWorld) {
			c := w.entitled(usual)
			done := c.try(usual.asTheOne(onFile[0]), c.tier)
			w.replaceRecords(usual)
			c.hearsDuplicate(usual.asTheOne(onFile[1]), done)
			c.hearsDuplicate(usual.asTheOne(onFile[0]).asTheOne(onFile[1]), done)
		})
	}
}

// playOtherRecords checks that "the one on file" is no repeat of a request about another record.
func (s *harnessSpec) playOtherRecords(t *testing.T, usual harnessRequest, i int) {
	in, theOne := usual.inputs[i], usual.asTheOne(i)
	s.play(t, "one of two is not the one on file", func(w *harnessWorld) {
		c := w.entitled(usual)
		w.failing["act"] = errHarnessRefusal
		c.hears(theOne, Outcome{Result: ResultRefused})
		w.failing["act"] = nil
		w.putOnFile(in.record, "filed", "other")
		done := c.try(usual, c.tier)
		c.hears(theOne, Outcome{Result: ResultRefused})

		w.putOnFile(in.record, "filed")
		c.hearsDuplicate(theOne, done)
		w.damage("ledger/")
		_, _, err := c.perform(theOne)
		w.require(err != nil, "a damaged entry gave no error")
	})
	s.play(t, "a retry does not make it the one on file", func(w *harnessWorld) {
		c := w.entitled(usual)
		w.putOnFile(in.record, "filed", "other")
		c.loses(usual)
		w.putOnFile(in.record, "filed")
		c.try(usual, c.tier)
		w.putOnFile(in.record, "other")
		c.try(usual.with(i, harnessSaid{useOnFile: true, stored: s.record(in.record).sample("other")}), c.tier)
	})
	for _, row := range usual.cases {
		if row.varies(in) && row.is == "stated" && row.then == ResultOK {
			s.play(t, "a stated record is not the one on file", func(w *harnessWorld) {
				stated := s.request(usual.harnessAction, row)
				c := w.entitled(stated)
				c.try(stated, c.tier)
				c.try(theOne, c.tier)
			})
		}
	}
}

// playChangingRecords checks that "the one on file" is done once, whichever record it is by then.
func (s *harnessSpec) playChangingRecords(t *testing.T, usual harnessRequest, i int) {
	record, theOne := usual.inputs[i].record, usual.asTheOne(i)
	s.sweep(t, "of two that race for different records, one runs", func(w *harnessWorld) {
		c, rival := w.entitled(usual), w.entitled(usual)
		var got Outcome
		w.interrupt(func() { got = c.ask(theOne) }, func() error {
			w.putOnFile(record, "other")
			rival.ask(theOne)
			return nil
		})
		w.same("the number of actions, and the reference", []any{len(w.acts), got.Reference}, []any{1, "REF-1"})
	})
	keepsKey := func(name string, whileActing func(*harnessWorld)) {
		s.play(t, "it keeps its key when "+name, func(w *harnessWorld) {
			w.during("act", func() { whileActing(w) })
			_, _, err := w.entitled(usual).perform(theOne)
			w.must(err)
			w.putOnFile(record, "other")
			w.wait(usual.oncePer + 48*time.Hour)
			w.entitled(usual).ask(theOne)
			w.same("the number of keys", w.keysUsed(), 1)
		})
	}
	keepsKey("its outcome cannot be stored", func(w *harnessWorld) {
		w.staged = func(step string) error {
			if step != "swap" {
				return nil
			}
			w.staged = nil
			return errHarnessDown
		}
	})
	keepsKey("a late refusal follows a lost retry", func(w *harnessWorld) {
		w.wait(harnessLease)
		w.entitled(usual).loses(theOne)
		w.failing["act"] = errHarnessRefusal
	})
	s.play(t, "a no withholds a rival's reference", func(w *harnessWorld) {
		c := w.entitled(usual)
		w.during("records", func() {
			w.entitled(usual).ask(usual)
			w.must(c.sayNo())
		})
		c.hears(usual, Outcome{Result: ResultRefused})
	})
	s.play(t, "it is not denied unless the ledger can be read", func(w *harnessWorld) {
		w.during("records", func() {
			w.entitled(usual).ask(usual)
			w.replaceRecords(usual)
			w.damage("ledger/")
		})
		_, _, err := w.entitled(usual).perform(usual)
		w.require(err != nil, "there was no error")
	})
}
