package guard

import (
	"context"
	"slices"
	"testing"
	"time"
)

// harnessLease is how long the guard waits, by default, for a request that is running.
const harnessLease = time.Minute

// wordings returns a request, and the same one asking for "the one on file".
func (r harnessRequest) wordings() []harnessRequest {
	all := []harnessRequest{r}
	if i := slices.IndexFunc(r.said, func(said harnessSaid) bool { return said.stored != nil }); i >= 0 {
		all = append(all, r.asTheOne(i))
	}
	return all
}

// replaceRecords changes what is on file, as an action may.
func (w *harnessWorld) replaceRecords(r harnessRequest) {
	for _, in := range r.inputs {
		if in.record != "" {
			w.putOnFile(in.record, "replaced")
		}
	}
}

func (c *harnessCall) hearsDuplicate(r harnessRequest, first Outcome) {
	c.Helper()
	acts := len(c.acts)
	c.hears(r, Outcome{Result: ResultDuplicate, Reference: first.Reference})
	c.same("the number of actions", len(c.acts), acts)
}

// PlayOnce repeats each request: at once, on other calls, after failures and at the end of its window.
func (s *harnessSpec) PlayOnce(t *testing.T) {
	s.eachAllowed(t, func(t *testing.T, usual harnessRequest) {
		if usual.oncePer == 0 {
			s.play(t, "it can be done again", func(w *harnessWorld) {
				c := w.entitled(usual)
				c.try(usual, c.tier)
				c.try(usual, c.tier)
			})
			return
		}
		s.playCases(t, usual)
		for _, first := range usual.wordings() {
			for _, again := range usual.wordings() {
				s.playRepeats(t, first, again)
				s.playLostOutcomes(t, first, again)
				s.playRivals(t, first, again)
			}
		}
	})
}

// playCases checks which cases are the same request as the usual one, and who may learn of them.
func (s *harnessSpec) playCases(t *testing.T, usual harnessRequest) {
	for _, row := range usual.cases {
		r := s.request(usual.harnessAction, row)
		if r.then != ResultOK {
			continue
		}
		w := s.world(t)
		w.doing = "repeating " + r.rule
		c := w.entitled(r)
		done := c.try(r, c.tier)
		for tier := range r.needs {
			w.signIn(tier).try(r, tier)
		}
		if r.input == "" {
			continue
		}
		if c = w.signIn(s.topTier()); r.said[slices.IndexFunc(r.inputs, r.varies)].stored != nil {
			c.hearsDuplicate(usual, done)
		} else if r.but == "" {
			c.try(usual, c.tier)
		}
	}
}

func (row harnessCase) varies(in harnessInput) bool { return in.name == row.input }

func (s *harnessSpec) playRepeats(t *testing.T, first, again harnessRequest) {
	s.play(t, "it is a duplicate until its window ends", func(w *harnessWorld) {
		c := w.entitled(first)
		done := c.try(first, c.tier)
		c.hearsDuplicate(again, done)
		w.signInAs(harnessPartner, c.tier).try(again, c.tier)
		c.answer(AnswerNo).try(again, 0)
		w.restart()
		w.wait(first.oncePer - time.Second)
		w.entitled(again).hearsDuplicate(again, done)
		w.wait(time.Second)
		c = w.entitled(again)
		next := c.try(again, c.tier)
		w.require(next.Reference != done.Reference, "the next request had the same key")
		c.hearsDuplicate(first, next)
	})
	s.play(t, "it is a duplicate after the records have changed", func(w *harnessWorld) {
		c := w.entitled(first)
		done := c.try(first, c.tier)
		w.replaceRecords(first)
		w.wait(first.oncePer - time.Second)
		w.entitled(again).hearsDuplicate(again, done)
	})
	s.play(t, "hanging up does not cancel it", func(w *harnessWorld) {
		c := w.entitled(first)
		ctx, hangUp := context.WithCancel(w.ctx)
		defer hangUp()
		w.ctx = ctx
		w.during("act", hangUp)
		c.hearsDuplicate(again, c.try(first, c.tier))
	})
}

func (s *harnessSpec) playLostOutcomes(t *testing.T, first, again harnessRequest) {
	for _, failure := range []error{errHarnessDown, nil} {
		s.play(t, "a lost outcome is retried under its key", func(w *harnessWorld) {
			w.failing["act"], w.noReference = failure, failure == nil
			w.entitled(first).hears(first, Outcome{Result: ResultPending})
			w.entitled(first).hears(again, Outcome{Result: ResultPending})
			w.failing["act"], w.noReference = nil, false
			w.wait(first.oncePer + 48*time.Hour)
			c := w.entitled(again)
			c.hearsDuplicate(first, c.try(again, c.tier))
			w.same("the number of keys", w.keysUsed(), 1)
		})
	}
	s.play(t, "a lost outcome stays pending after the records have changed", func(w *harnessWorld) {
		c := w.entitled(first)
		w.failing["act"] = errHarnessDown
		c.hears(first, Outcome{Result: ResultPending})
		w.replaceRecords(first)
		c.hears(again, Outcome{Result: ResultPending})
		w.same("the number of keys", w.keysUsed(), 1)
	})
	s.play(t, "it is pending while it runs", func(w *harnessWorld) {
		c := w.entitled(first)
		w.during("act", func() {
			w.wait(harnessLease - time.Second)
			w.entitled(again).hears(again, Outcome{Result: ResultPending})
		})
		c.try(first, c.tier)
	})
	for _, results := range [][2]error{{nil, errHarnessDown}, {nil, errHarnessRefusal}, {errHarnessDown, nil}, {errHarnessRefusal, nil}} {
		s.play(t, "when a retry overtakes it, success is what is kept", func(w *harnessWorld) {
			w.during("act", func() {
				w.wait(harnessLease)
				w.failing["act"] = results[1]
				_, _, err := w.entitled(again).perform(again)
				w.must(err)
				w.failing["act"] = results[0]
			})
			_, _, err := w.entitled(first).perform(first)
			w.must(err)
			w.same("the number of tries and of keys", []int{len(w.acts), w.keysUsed()}, []int{2, 1})
			w.entitled(again).hearsDuplicate(again, Outcome{Reference: "REF-1"})
		})
	}
}

func (s *harnessSpec) playRivals(t *testing.T, first, again harnessRequest) {
	for _, replace := range []bool{false, true} {
		s.sweep(t, "of two that race, one runs", func(w *harnessWorld) {
			c, rival := w.entitled(first), w.entitled(again)
			var results []Result
			at := w.interrupt(func() { results = append(results, c.ask(first).Result) }, func() error {
				result := rival.ask(again).Result
				if results = append(results, result); replace && result == ResultOK {
					w.replaceRecords(again)
				}
				return nil
			})
			slices.Sort(results)
			w.same("the number of actions", len(w.acts), 1)
			w.require(at == "" || replace || results[0] == ResultDuplicate || results[1] == ResultPending, "the results are %v", results)
			rival.hearsDuplicate(again, Outcome{Reference: "REF-1"})
		})
	}
}
