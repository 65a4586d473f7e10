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
		w.same("what matches", []bool{secret.Matches("blueheron"), secret.Matches("blue"), Secret{}.Matches("")}, []bool{true, false, false})
		w.same("the names", fmt.Sprint(Tier(len(s.tiers)), Stage(len(s.stages))), "never never")
	})
	s.eachFactor(t, s.playFactorCorners)
	s.eachAllowed(t, func(t *testing.T, usual harnessRequest) {
		if usual.oncePer > 0 {
			s.playLedgerCorners(t, usual)
			s.playSavedSince(t, usual)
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

func (s *harnessSpec) playLedgerCorners(t *testing.T, usual harnessRequest) {
	s.play(t, "a damaged entry is not run again", func(w *harnessWorld) {
		c := w.entitled(usual)
		c.try(usual, c.tier)
		w.damage("ledger/")
		_, _, err := c.perform(usual)
		w.require(err != nil, "there was no error")
	})
	s.play(t, "nothing is kept once it is over", func(w *harnessWorld) {
		c := w.entitled(usual)
		c.try(usual, c.tier)
		w.wait(max(usual.oncePer, s.idle) + 48*time.Hour)
		for key := range w.stored {
			w.require(key == "key/"+s.name || harnessStore{w}.held(key) == nil, "%s is still kept", key)
		}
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
			w.onFile[record] = []harnessHeld{w.held(record, "filed", harnessOld), w.held(record, "stated", harnessOld)}
			w.entitled(usual).hears(r, Outcome{Result: ResultStepUpRequired, Needs: r.needs})
		})
	}
}
