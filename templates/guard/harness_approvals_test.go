package guard

import (
	"slices"
	"testing"
)

func (c *harnessCall) approve(f *harnessFactor, r harnessRequest) *harnessCall {
	c.Helper()
	goal := Goal{Tier: r.needs, Factor: f.factor, Request: r.typed(false)}
	c.stepUp(goal, r.needs)
	c.pass(f)
	if f.sent {
		c.same("the approval", c.sent[len(c.sent)-1].approval, Approval{c.checked.approval.ID, goal.Request})
		c.require(c.checked.approval.ID != "", "the approval has no ID")
	}
	got, err := c.call.StepUp(c.ctx, goal)
	c.expect(got, err, Status{Result: ResultOK})
	return c
}

// PlayApprovals checks that a per-action factor approves one request, once.
func (s *harnessSpec) PlayApprovals(t *testing.T) {
	s.eachFactor(t, func(t *testing.T, f *harnessFactor) {
		if !f.perAction {
			return
		}
		s.eachAllowed(t, func(t *testing.T, usual harnessRequest) {
			i := slices.IndexFunc(usual.cases, func(row harnessCase) bool {
				return row.then == ResultOK && !row.stranger && f.needs < row.needs && row.needs <= f.grants
			})
			if i >= 0 {
				r := s.request(usual.harnessAction, usual.cases[i])
				s.playApproval(t, f, r)
				s.playReplacedApproval(t, f, r)
			}
		})
	})
}

func (s *harnessSpec) playApproval(t *testing.T, f *harnessFactor, r harnessRequest) {
	approved := func(w *harnessWorld) *harnessCall { return w.signIn(f.needs).approve(f, w.arrange(r)) }
	// askAgain checks only the result, since the spent approval may still let the call learn a tier.
	askAgain := func(c *harnessCall, r harnessRequest) {
		c.Helper()
		acts := len(c.acts)
		c.same("the result without an approval", []any{c.ask(r).Result, len(c.acts)}, []any{ResultStepUpRequired, acts})
	}
	s.play(t, "it is spent by the request", func(w *harnessWorld) {
		c := approved(w)
		if done := c.try(r, f.grants); r.oncePer > 0 {
			c.hearsDuplicate(r, done)
		} else {
			askAgain(c, r)
		}
		c.status().mayNotTry(f.factor)
	})
	s.play(t, "it is spent by a refusal", func(w *harnessWorld) {
		c := approved(w)
		w.failing["act"] = errHarnessRefusal
		c.hears(r, Outcome{Result: ResultRefused})
		w.failing["act"] = nil
		c.try(r, f.needs)
		c.stepUp(Goal{Tier: r.needs, Factor: f.factor, Request: r.typed(false)}, r.needs)
		c.miss(f, s.attempts-1).approve(f, r).try(r, f.grants)
	})
	s.play(t, "it is for these inputs alone", func(w *harnessWorld) {
		c := approved(w)
		for _, other := range s.neighbours(r) {
			c.ask(other)
			w.require(len(w.acts) == 0, "a request with another %s was done", other.input)
		}
		c.try(r, f.grants)
	})
	s.play(t, "it lapses when another request is put up", func(w *harnessWorld) {
		for _, other := range s.neighbours(r) {
			c := approved(w)
			w.signIn(s.topTier()).ask(r) // not even its reference may then be learnt
			c.stepUp(Goal{Factor: f.factor, Request: other.typed(false)}, f.grants)
			askAgain(c, r)
			c.pass(f)
			askAgain(c, r)
		}
	})
	if others := s.neighbours(r); len(others) > 0 {
		s.play(t, "it does not follow a request that changes during the check", func(w *harnessWorld) {
			c := w.signIn(f.needs)
			c.stepUp(Goal{Factor: f.factor, Request: others[0].typed(false)}, f.grants)
			w.during("check", func() { c.stepUp(Goal{Factor: f.factor, Request: w.arrange(r).typed(false)}, f.grants) })
			got, err := c.call.Verify(w.ctx, f.factor, harnessRight)
			c.expect(got, err, c.failed(f))
		})
	}
	s.sweep(t, "two requests that race share it", func(w *harnessWorld) {
		c := approved(w)
		w.failing["act"] = errHarnessRefusal // so that the ledger does not keep them apart
		w.interrupt(func() { c.ask(r) }, func() error {
			c.ask(r)
			return nil
		})
		w.same("the number of actions", len(w.acts), 1)
	})
	s.sweep(t, "nothing is done unless it is known to be spent", func(w *harnessWorld) {
		c := approved(w)
		w.interrupt(func() { _, _, _ = c.perform(r) }, func() error {
			if w.count("act") == 0 {
				w.during("act", func() { w.require(false, "the backend acted after a failure") })
			}
			return errHarnessDown
		})
	})
	if r.oncePer > 0 {
		s.play(t, "it covers the retry of a lost outcome", func(w *harnessWorld) {
			c := approved(w)
			c.loses(r)
			askAgain(w.signInAs(harnessCustomer, f.needs), r)
			c.try(r, f.grants)
			w.same("the number of keys", w.keysUsed(), 1)
		})
	}
}

// playReplacedApproval has another request approved while one is on its way to the backend.
func (s *harnessSpec) playReplacedApproval(t *testing.T, f *harnessFactor, r harnessRequest) {
	others := s.neighbours(r)
	if len(others) == 0 {
		return
	}
	other := others[0]
	// overtaken makes the request, which must not be done once its approval is gone.
	overtaken := func(c *harnessCall, then func()) bool {
		before, acts := c.count("act"), -1
		at := c.interrupt(func() { c.ask(r) }, func() error {
			inTime := c.count("act") == before
			c.approve(f, other)
			if then(); inTime {
				acts = len(c.acts)
			}
			return nil
		})
		c.require(acts < 0 || acts == len(c.acts), "the backend acted without an approval")
		return at != ""
	}
	for _, retry := range []bool{false, true} {
		if retry && r.oncePer == 0 {
			continue
		}
		approved := func(w *harnessWorld) *harnessCall {
			c := w.signIn(f.needs).approve(f, w.arrange(r))
			if retry {
				c.loses(r)
			}
			return c
		}
		s.sweep(t, "another request's spent approval does not cover it", func(w *harnessWorld) {
			c := approved(w)
			overtaken(c, func() { c.ask(other) })
		})
		s.sweep(t, "a new question about it neither covers it nor is spent", func(w *harnessWorld) {
			c := approved(w)
			if overtaken(c, func() { c.stepUp(Goal{Factor: f.factor, Request: r.typed(false)}, f.grants) }) {
				c.pass(f)
			}
		})
	}
	if r.needs < f.grants {
		s.sweep(t, "a request that needs none leaves another's approval unspent", func(w *harnessWorld) {
			r, other := w.arrange(r), other
			c := w.signIn(r.needs)
			r.needs, other.needs = f.grants, f.grants
			c.approve(f, r)
			at := w.interrupt(func() { c.ask(r) }, func() error {
				c.approve(f, other)
				return nil
			})
			got, err := c.call.StepUp(w.ctx, Goal{Factor: f.factor, Request: other.typed(false)})
			w.require(err == nil && (got.Result == ResultOK) == (at != ""), "the other request is %s, %v", got.Result, err)
		})
	}
}

// playBesideApproval passes a factor of the whole call while the per-action f is being asked.
func (s *harnessSpec) playBesideApproval(t *testing.T, f, other *harnessFactor) {
	tier := max(f.needs, other.needs)
	if !f.usableAt(tier) || !other.usableAt(tier) {
		return
	}
	s.play(t, "asking it does not spoil "+other.name, func(w *harnessWorld) {
		c := w.signIn(tier).challenge(other)
		w.during("check", func() { c.challenge(f) })
		c.pass(other)
	})
	if f.sent && other.grants >= f.grants {
		s.play(t, "no code is sent once "+other.name+" has made it needless", func(w *harnessWorld) {
			c := w.signIn(tier).challenge(other)
			codes := len(w.sent)
			w.during("swap", func() { c.pass(other) })
			_, err := c.call.StepUp(w.ctx, s.goalFor(f))
			w.must(err)
			w.same("the number of codes", len(w.sent), codes)
		})
	}
}

// neighbours returns requests that differ from r in one input or part, and need no less.
func (s *harnessSpec) neighbours(r harnessRequest) (others []harnessRequest) {
	for i, in := range r.inputs {
		other := r
		other.input = in.name
		for j := range r.said[i].parts {
			said := harnessSaid{parts: slices.Clone(r.said[i].parts)}
			said.parts[j] = "sample-changed"
			others = append(others, other.with(i, said))
		}
		j := slices.IndexFunc(r.cases, func(row harnessCase) bool {
			return row.varies(in) && row.then == ResultOK && row.is != r.said[i].text && row.needs >= r.needs
		})
		if j >= 0 && in.record == "" {
			others = append(others, other.with(i, harnessSaid{text: r.cases[j].is}))
		}
	}
	return others
}
