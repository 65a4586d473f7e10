package guard

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
)

// harnessReading is one way to get at profile values. It returns all that was given out.
type harnessReading struct {
	name string
	from func(*harnessWorld) *harnessCall
	read func(*harnessCall) (any, error)
}

// readings lists each kind of request that gives out profile values.
func (s *harnessSpec) readings() []harnessReading {
	top := func(w *harnessWorld) *harnessCall { return w.signIn(s.topTier()) }
	matched := func(w *harnessWorld) *harnessCall { return w.dial(harnessCustomer) }
	status := func(c *harnessCall) (any, error) { return c.call.Status(c.ctx) }
	all := []harnessReading{
		{"the greeting", matched, status},
		{"the greeting at the gate", matched, harnessAtGate("status", map[string]any{})},
		{"stage lines", top, status},
		{"stage lines at the gate", top, harnessAtGate("status", map[string]any{})},
		{"memory", top, func(c *harnessCall) (any, error) { return c.call.Memory(c.ctx) }},
	}
	add := func(name string, read func(*harnessCall) (any, error)) {
		all = append(all, harnessReading{name, top, read})
	}
	if i := slices.IndexFunc(s.fields, func(f harnessField) bool { return f.speak > StageAlways && f.speak != harnessNever }); i >= 0 {
		add("a field", func(c *harnessCall) (any, error) { return c.call.Field(c.ctx, s.fields[i].name) })
		add("a field at the gate", harnessAtGate("field", map[string]any{"field": s.fields[i].name}))
	}
	for _, r := range s.responses {
		if r.method != nil {
			add(r.name, func(c *harnessCall) (any, error) { return c.invoke(r.method) })
		}
		add(r.name+" at the gate", harnessAtGate("response", map[string]any{"response": r.name}))
	}
	for _, stage := range s.stages {
		if stage.method != nil {
			add("the line of "+stage.name, func(c *harnessCall) (any, error) { return c.invoke(stage.method) })
		}
	}
	for i := range s.actions {
		if a := &s.actions[i]; a.oncePer > 0 {
			add("the read-back of "+a.name, harnessAtGate("read_back", s.body(s.request(a, a.cases[0]))))
		}
	}
	return all
}

func harnessAtGate(route string, body map[string]any) func(*harnessCall) (any, error) {
	return func(c *harnessCall) (any, error) {
		reply, status := c.post(route, body)
		if status != http.StatusOK {
			return nil, errHarnessDown
		}
		return reply, nil
	}
}

// sayNo closes the call from elsewhere, in the middle of other work.
func (c *harnessCall) sayNo() error {
	_, err := c.call.Answer(c.ctx, AnswerNo)
	c.must(err)
	c.close()
	return nil
}

// holdsNoProfile checks that none of the profile's samples were given out. Only
// those of texts and lists are told apart from other words.
func (c *harnessCall) holdsNoProfile(given any) {
	c.Helper()
	for _, word := range harnessSampleWord.FindAllStringSubmatch(fmt.Sprint(given), -1) {
		f := c.samples.fields[word[1]]
		c.require(f == nil || f.speak == StageAlways, "%s was given out in %v", word[1], given)
	}
}

// PlayLateNo says no before each step of each kind of request.
func (s *harnessSpec) PlayLateNo(t *testing.T) {
	for _, reading := range s.readings() {
		s.sweep(t, reading.name, func(w *harnessWorld) {
			c := reading.from(w)
			var given any
			if w.interrupt(func() { given, _ = reading.read(c) }, c.sayNo) != "" {
				c.holdsNoProfile(given)
			}
		})
	}
	s.eachFactor(t, func(t *testing.T, f *harnessFactor) {
		s.sweep(t, "an answer", func(w *harnessWorld) {
			c := w.signIn(f.needs).challenge(f)
			var got Status
			var err error
			if w.interrupt(func() { got, err = c.call.Verify(w.ctx, f.factor, harnessRight) }, c.sayNo) != "" {
				w.must(err)
				c.holdsNoProfile(got)
				c.status().getsNothing()
			}
		})
	})
	s.eachAllowed(t, func(t *testing.T, usual harnessRequest) {
		s.sweep(t, "the request", func(w *harnessWorld) {
			c := w.entitled(usual)
			var got Outcome
			acted := false
			at := w.interrupt(func() { _, got, _ = c.perform(usual) }, func() error {
				acted = w.count("act") > 0
				return c.sayNo()
			})
			if at != "" && !acted {
				w.same("the outcome", got, c.inWords(usual, Outcome{Result: ResultRefused}))
				w.same("the number of actions", len(w.acts), 0)
				c = w.entitled(usual)
				c.try(usual, c.tier)
			}
		})
		s.play(t, "while the backend acts", func(w *harnessWorld) {
			c := w.entitled(usual)
			w.during("act", func() { w.must(c.sayNo()) })
			want := ResultOK
			if usual.oncePer == 0 && len(usual.returns) > 0 {
				want = ResultRefused
			}
			got := c.ask(usual)
			w.returned = map[string]string{}
			for _, ret := range usual.returns {
				w.returned[ret.name] = ""
			}
			w.same("the outcome", got, c.inWords(usual, Outcome{Result: want, Reference: got.Reference}))
		})
		s.play(t, "during the read-back", func(w *harnessWorld) {
			c := w.signIn(s.topTier())
			w.during("profile", func() { w.must(c.sayNo()) })
			got, err := c.call.ReadBack(w.ctx, usual.typed(false))
			w.require(err == nil && (got.Result == ResultRefused) == c.closed, "it gave %+v, %v", got, err)
		})
	})
}

// failsAt runs work with one failing step. Its error must be passed on, but
// the lines of the script can do without facts.
func (w *harnessWorld) failsAt(work func() (any, error)) (failed bool) {
	w.Helper()
	var err error
	at := w.interrupt(func() { _, err = work() }, func() error { return errHarnessDown })
	if at == "" {
		w.must(err)
	} else if at != "facts" {
		w.require(errors.Is(err, errHarnessDown), "%s failed, but the error is %v", at, err)
	}
	return err != nil
}

// PlayFailures makes each step of each kind of request fail in turn.
func (s *harnessSpec) PlayFailures(t *testing.T) {
	s.sweep(t, "beginning", func(w *harnessWorld) {
		w.failsAt(func() (any, error) { return w.service.Begin(w.ctx, "failing", harnessCustomer) })
	})
	s.sweep(t, "identifying", func(w *harnessWorld) {
		c := w.dial("")
		w.failsAt(func() (any, error) { return c.call.Identify(w.ctx, harnessCustomer) })
	})
	s.sweep(t, "saying no", func(w *harnessWorld) {
		c := w.dial(harnessCustomer)
		w.failsAt(func() (any, error) { return c.call.Answer(w.ctx, AnswerNo) })
	})
	s.play(t, "saying no at the gate", func(w *harnessWorld) {
		c := w.dial(harnessCustomer)
		w.failing["get"] = errHarnessDown
		_, status := c.post("answer", map[string]any{"answer": AnswerNo})
		w.same("the status", status, http.StatusServiceUnavailable)
	})
	s.sweep(t, "a stage's line is delayed, not lost", func(w *harnessWorld) {
		c := w.signIn(s.topTier())
		if w.failsAt(func() (any, error) { return c.call.Greet(w.ctx) }) {
			c.status()
		}
	})
	for _, reading := range s.readings() {
		s.sweep(t, reading.name, func(w *harnessWorld) {
			c := reading.from(w)
			w.failsAt(func() (any, error) {
				given, err := reading.read(c)
				if err != nil {
					c.holdsNoProfile(given)
				}
				return given, err
			})
		})
	}
	s.eachFactor(t, s.playFailingFactor)
	s.eachAllowed(t, func(t *testing.T, usual harnessRequest) {
		for _, r := range usual.wordings() {
			s.playFailingAction(t, r)
		}
	})
}

func (s *harnessSpec) playFailingFactor(t *testing.T, f *harnessFactor) {
	tier := max(f.needs, 1) // at the weakest, failures are concealed
	if !f.usableAt(tier) {
		return
	}
	s.sweep(t, "asking", func(w *harnessWorld) {
		c := w.signIn(tier).status()
		w.failsAt(func() (any, error) { return c.call.StepUp(w.ctx, s.goalFor(f)) })
	})
	s.sweep(t, "answering", func(w *harnessWorld) {
		c := w.signIn(tier).challenge(f)
		w.failsAt(func() (any, error) { return c.call.Verify(w.ctx, f.factor, harnessRight) })
	})
}

func (s *harnessSpec) playFailingAction(t *testing.T, r harnessRequest) {
	s.sweep(t, "the request", func(w *harnessWorld) {
		c := w.entitled(r)
		var got Outcome
		var err error
		acted := false
		at := w.interrupt(func() { _, got, err = c.perform(r) }, func() error {
			acted = w.count("act") > 0
			return errHarnessDown
		})
		switch {
		case at == "":
		case !acted, at == "act" && r.oncePer == 0:
			w.require(errors.Is(err, errHarnessDown) && got == Outcome{}, "%s failed, but the outcome is %+v, %v", at, got, err)
			w.require(acted || len(w.acts) == 0, "%s failed, but the backend acted", at)
			w.require(at == "get" || at == "swap" || !strings.Contains(err.Error(), "sample-"), "the error has the backend's words: %v", err)
		case r.oncePer > 0:
			w.require(err == nil && (got.Result == ResultOK) == (at != "act"), "%s failed, and the outcome is %+v, %v", at, got, err)
		}
		if r.oncePer > 0 {
			w.wait(harnessLease)
			result := w.entitled(r).ask(r).Result
			w.require(result == ResultOK || result == ResultDuplicate, "the retry is %s", result)
			w.require(w.keysUsed() == 1 || r.oncePer <= harnessLease, "the retry had a new key")
		}
	})
}
