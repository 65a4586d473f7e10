package guard

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
)

// PlayCorners plays what takes an unlucky order of events, or a damaged store.
func (s *harnessSpec) PlayCorners(t *testing.T) {
	s.play(t, "a damaged call gives nothing", func(w *harnessWorld) {
		c := w.signIn(s.topTier())
		w.damage("call/")
		_, err := c.call.Memory(w.ctx)
		w.require(err != nil, "there was no error")
	})
	s.sweep(t, "a stage's line is given out once", func(w *harnessWorld) {
		want, err := w.signIn(s.topTier()).call.Status(w.ctx)
		w.must(err)
		c := w.signIn(s.topTier())
		var said []string
		listen := func() error {
			got, err := c.call.Status(w.ctx)
			said = append(said, got.Say...)
			return err
		}
		w.interrupt(func() { w.must(listen()) }, listen)
		w.require(slices.Equal(said, want.Say), "the lines are %q", said)
	})
	s.play(t, "a name that goes missing is not asked about", func(w *harnessWorld) {
		if c := w.dial(harnessCustomer); c.asking {
			w.changed[s.callerName] = ""
			_, err := c.call.Greet(w.ctx)
			w.require(err != nil, "there was no error")
		}
	})
	s.play(t, "the gate takes only the four answers", func(w *harnessWorld) {
		for answer, want := range map[Answer]int{AnswerYes: http.StatusOK, AnswerJointHolder: http.StatusOK, "maybe": http.StatusBadRequest} {
			_, status := w.dial(harnessCustomer).post("answer", map[string]any{"answer": answer})
			w.same("the status for "+string(answer), status, want)
		}
	})
	s.play(t, "zero values match and name nothing", func(w *harnessWorld) {
		secret := NewSecret("Blue Heron")
		w.same("what matches", []bool{secret.Matches("blueheron"), secret.Matches("blue"), Secret{}.Matches(""), Secret{}.Matches("blue")},
			[]bool{true, false, false, false})
		w.same("the names", fmt.Sprint(Tier(len(s.tiers)), Stage(len(s.stages))), "never never")
	})
	if s.callerName != "" {
		s.playChangeOfCaller(t)
	}
	s.eachFactor(t, s.playFactorCorners)
	s.eachAllowed(t, func(t *testing.T, usual harnessRequest) {
		if usual.oncePer > 0 {
			s.playLedgerCorners(t, usual)
			s.playSavedSince(t, usual)
			s.playWordings(t, usual)
		}
	})
}

// playChangeOfCaller has a joint holder take over in the middle of a request.
func (s *harnessSpec) playChangeOfCaller(t *testing.T) {
	handedOver := func(w *harnessWorld, step string) *harnessCall {
		c := w.dial(harnessCustomer)
		w.during(step, func() {
			c.answer(AnswerJointHolder).identify(harnessPartner).verifyFully()
			w.askedAbout = harnessCustomer
		})
		return c
	}
	s.play(t, "a joint holder does not get the first customer's value", func(w *harnessWorld) {
		_, err := handedOver(w, "profile").call.Field(w.ctx, s.callerName)
		w.require(err != nil || w.askedAbout == harnessPartner, "it was given out")
	})
	s.play(t, "a joint holder gets their own memory", func(w *harnessWorld) {
		c := handedOver(w, "swap")
		got := c.gate("status", map[string]any{})
		w.same("the memory", got.Memory, c.gate("status", map[string]any{}).Memory)
	})
	s.play(t, "a stage's line waits for a joint holder to reach it", func(w *harnessWorld) {
		c := w.dial(harnessCustomer)
		w.during("swap", func() { c.answer(AnswerJointHolder) })
		got, err := c.call.Status(w.ctx)
		w.require(err == nil && len(got.Say) == 0, "it gave %q, %v", got.Say, err)
		c.identify(harnessPartner).verifyFully()
	})
	s.play(t, "a customer whom the call has left is not kept", func(w *harnessWorld) {
		w.dial(harnessCustomer).answer(AnswerJointHolder)
		w.dial(harnessCustomer).answer(AnswerNo)
		for key, item := range w.stored {
			w.require(!strings.Contains(string(item.value), harnessCustomer), "%s names them", key)
		}
	})
}

func (w *harnessWorld) damage(prefix string) {
	for key, item := range w.stored {
		if strings.HasPrefix(key, prefix) {
			w.stored[key] = harnessItem{value: append(slices.Clip(item.value), 0)}
		}
	}
}

func (s *harnessSpec) playFactorCorners(t *testing.T, f *harnessFactor) {
	s.play(t, "a damaged lock accepts no answer", func(w *harnessWorld) {
		w.signIn(f.needs).challenge(f).pass(f)
		c := w.signIn(f.needs).challenge(f)
		w.damage("lock/")
		got, _ := c.call.Verify(w.ctx, f.factor, harnessRight)
		w.require(got.Result != ResultOK, "the answer was accepted")
	})
	s.play(t, "a check may outlast the count of guesses", func(w *harnessWorld) {
		c := w.signIn(f.needs).challenge(f)
		w.during("check", func() { w.wait(s.lockLasts + time.Second) })
		_, err := c.call.Verify(w.ctx, f.factor, harnessRight)
		w.must(err)
	})
	if f.needs > 0 && !f.sent && !f.perAction {
		s.play(t, "the gate does not leave out memory that was just earned", func(w *harnessWorld) {
			c := w.signIn(f.needs)
			w.during("swap", func() {
				c.pass(f)
				w.steps, w.failing["profile"] = nil, errHarnessDown
			})
			_, status := c.post("status", map[string]any{})
			w.require(status != http.StatusOK || c.tier == f.needs || w.count("profile") == 0, "the profile failed, but there was no error")
		})
	}
	if f.sentTo != "" {
		s.play(t, "no code follows a no", func(w *harnessWorld) {
			c := w.signIn(f.needs)
			w.during("records", func() { w.must(c.sayNo()) })
			got, err := c.call.StepUp(w.ctx, s.goalFor(f))
			c.expect(got, err, Status{Result: ResultRefused, Say: c.closedLine()})
			w.same("the number of codes", len(w.sent), 0)
		})
	}
	if f.needs == 0 {
		s.play(t, "an identifier cannot overtake a factor", func(w *harnessWorld) {
			c := w.signIn(0).challenge(f)
			w.during("identifier", func() { c.pass(f) })
			_, err := c.call.Identify(w.ctx, harnessPartner)
			w.must(err)
			for _, field := range s.fields {
				c.readField(field.name)
			}
		})
		s.play(t, "guesses in flight count against the call", func(w *harnessWorld) {
			call := w.signIn(0).call
			var guess func()
			guess = func() {
				w.require(w.count("check") <= s.attempts, "%d guesses were checked", w.count("check"))
				_, _ = call.Identify(w.ctx, fmt.Sprint("customer-", len(w.steps)))
				_, _ = call.StepUp(w.ctx, s.goalFor(f))
				w.during("check", guess)
				_, _ = call.Verify(w.ctx, f.factor, harnessWrong)
			}
			guess()
		})
	}
	for i := range s.factors {
		if other := &s.factors[i]; other != f && !other.perAction && other.usableAt(f.needs) && s.attempts > 1 {
			s.playPair(t, f, other)
		}
		if other := &s.factors[i]; f.perAction && !other.perAction {
			s.playBesideApproval(t, f, other)
		}
	}
}

func (s *harnessSpec) playPair(t *testing.T, f, other *harnessFactor) {
	s.play(t, "its code and its attempt ID are not those of "+other.name, func(w *harnessWorld) {
		c := w.signIn(f.needs).challenge(f)
		if other.sent {
			c.mayNotTry(other.factor)
		}
		got, err := c.call.VerifyOnce(w.ctx, "same", f.factor, harnessWrong)
		c.expect(got, err, c.failed(f))
		got, err = c.challenge(other).call.VerifyOnce(w.ctx, "same", other.factor, harnessRight)
		c.expect(got, err, c.passed(other))
		if f.usableAt(c.tier) {
			c.pass(f)
		}
	})
	s.play(t, "its guesses lapse apart from those of "+other.name, func(w *harnessWorld) {
		w.signIn(f.needs).challenge(f).miss(f, s.attempts-1)
		w.wait(s.lockLasts - time.Second)
		w.signIn(f.needs).challenge(other).miss(other, 1)
		w.wait(time.Second)
		w.signIn(f.needs).challenge(f).miss(f, s.attempts-1).pass(f)
	})
}
