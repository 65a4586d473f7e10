package guard

import (
	"testing"
	"time"
)

// PlayLockout guesses at each factor up to the last attempt, and waits out the lock.
func (s *harnessSpec) PlayLockout(t *testing.T) {
	s.eachFactor(t, func(t *testing.T, f *harnessFactor) {
		asked := func(w *harnessWorld) *harnessCall { return w.signIn(f.needs).challenge(f) }
		s.play(t, "the last attempt counts", func(w *harnessWorld) { asked(w).miss(f, s.attempts-1).pass(f) })
		s.play(t, "a locked customer sounds wrong until the lock ends", func(w *harnessWorld) {
			live := w.signIn(s.topTier())
			asked(w).miss(f, s.attempts).getsNothing()
			live.status()
			w.signInAs(harnessPartner, f.needs).challenge(f).pass(f)
			w.restart()
			w.wait(s.lockLasts - time.Second)
			codes := len(w.sent)
			for i := range s.factors {
				if other := &s.factors[i]; !other.perAction || other == f {
					w.signIn(other.needs).challenge(other).unchecked(other, harnessRight)
				}
			}
			w.same("the number of codes", len(w.sent), codes)
			w.wait(time.Second)
			asked(w).pass(f)
		})
		s.play(t, "redialling resets nothing", func(w *harnessWorld) {
			for range s.attempts {
				asked(w).miss(f, 1)
			}
			asked(w).unchecked(f, harnessRight)
		})
		s.play(t, "a right answer refunds itself", func(w *harnessWorld) {
			for range max(s.attempts, s.sends) + 1 {
				asked(w).pass(f)
			}
		})
		s.play(t, "a right answer refunds nothing else", func(w *harnessWorld) {
			asked(w).miss(f, s.attempts-1).pass(f)
			asked(w).miss(f, 1)
			asked(w).unchecked(f, harnessRight)
		})
		s.play(t, "each factor has its own attempts", func(w *harnessWorld) {
			c := asked(w).miss(f, s.attempts-1)
			for i := range s.factors {
				if other := &s.factors[i]; other != f && !other.perAction && other.usableAt(c.tier) {
					c.challenge(other).miss(other, s.attempts-1)
				}
			}
			c.pass(f)
		})
		s.playDeliveries(t, f)
		if f.sent {
			s.playSends(t, f)
		}
	})
}

func (s *harnessSpec) playDeliveries(t *testing.T, f *harnessFactor) {
	s.play(t, "one attempt delivered again counts once", func(w *harnessWorld) {
		c := w.signIn(f.needs).challenge(f)
		deliver := func(id, secret string, want Status) {
			for range s.attempts + 1 {
				got, err := c.call.VerifyOnce(w.ctx, id, f.factor, secret)
				c.expect(got, err, want)
			}
		}
		if s.attempts > 1 {
			deliver("first", harnessWrong, c.failed(f))
		}
		w.during("check", func() {
			_, err := c.call.VerifyOnce(w.ctx, "second", f.factor, harnessRight)
			w.require(err != nil, "an attempt had a result before it was checked")
		})
		deliver("second", harnessRight, c.passed(f))
		w.same("the number of answers checked", w.count("check"), min(s.attempts, 2))
	})
	s.play(t, "an attempt counts even if its check fails", func(w *harnessWorld) {
		if f.needs == 0 {
			return // the failure is then concealed as a wrong answer
		}
		c := w.signIn(f.needs).challenge(f)
		w.failing["check"] = errHarnessDown
		for range s.attempts {
			_, err := c.call.Verify(w.ctx, f.factor, harnessRight)
			w.require(err != nil, "a failed check gave no error")
		}
		c.wrong[f.factor], w.failing["check"] = s.attempts, nil
		c.unchecked(f, harnessRight)
	})
	s.sweep(t, "guesses that race are all counted", func(w *harnessWorld) {
		c := w.signIn(f.needs).challenge(f)
		rival := w.signIn(f.needs).challenge(f)
		guess := func(c *harnessCall) {
			_, err := c.call.Verify(w.ctx, f.factor, harnessWrong)
			w.must(err)
		}
		w.interrupt(func() { guess(c) }, func() error {
			for range s.attempts {
				guess(c)
				guess(rival)
			}
			return nil
		})
		w.require(w.count("check") <= s.attempts, "%d guesses were checked", w.count("check"))
	})
}

func (s *harnessSpec) playSends(t *testing.T, f *harnessFactor) {
	s.play(t, "codes are capped", func(w *harnessWorld) {
		c := w.signIn(f.needs)
		for range s.sends + 1 {
			c.resend(f)
		}
		w.same("the number of codes", len(w.sent), s.sends)
		w.wait(s.lockLasts - time.Second)
		w.signIn(f.needs).challenge(f)
		w.same("the number of codes", len(w.sent), s.sends)
		w.wait(time.Second)
		w.signIn(f.needs).challenge(f).pass(f)
	})
	s.play(t, "the last code is good past the cap", func(w *harnessWorld) {
		c := w.signIn(f.needs)
		for range s.sends + 1 {
			c.resend(f)
		}
		c.pass(f)
	})
	s.play(t, "a fresh code resets nothing", func(w *harnessWorld) {
		w.signIn(f.needs).challenge(f).miss(f, s.attempts-1).resend(f).miss(f, 1)
	})
	s.play(t, "a code that did not go out is never right", func(w *harnessWorld) {
		w.failing["send"] = ErrNotFound
		w.signIn(f.needs).challenge(f).resend(f).unchecked(f, harnessRight)
		c := w.signInAs(harnessPartner, f.needs).challenge(f)
		if w.failing["send"] = nil; s.sends > 1 {
			c.resend(f).pass(f)
		}
	})
}
