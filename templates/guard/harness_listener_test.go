package guard

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"
)

// PlayWrongListener plays the calls in which the phone is not in the customer's hands.
func (s *harnessSpec) PlayWrongListener(t *testing.T) {
	s.play(t, "an unclear answer is asked again", func(w *harnessWorld) {
		w.dial(harnessCustomer).greet().answer(AnswerUnclear).answer("maybe").status().answer(AnswerYes).answer(AnswerUnclear)
	})
	s.play(t, "no is for good", func(w *harnessWorld) {
		c := w.dial(harnessCustomer).greet().answer(AnswerNo)
		w.restart()
		again, err := w.service.BeginSignedIn(w.ctx, c.call.ID(), harnessCustomer, s.topTier())
		w.must(err)
		c.call = again
		c.greet().answer(AnswerYes).answer(AnswerJointHolder).answer(AnswerNo).identify(harnessCustomer).getsNothing()
	})
	s.play(t, "a late no takes everything back", func(w *harnessWorld) {
		c := w.dial(harnessCustomer).answer(AnswerYes).identify(harnessCustomer)
		c.verifyFully()
		c.answer(AnswerNo).getsNothing()
	})
	s.play(t, "no is heard with the backend down", func(w *harnessWorld) {
		c := w.dial(harnessCustomer)
		w.failing["facts"], w.failing["profile"] = errHarnessDown, errHarnessDown
		c.close()
		c.gate("answer", map[string]any{"answer": AnswerNo})
	})
	s.play(t, "a joint holder starts again as themselves", func(w *harnessWorld) {
		c := w.dial(harnessCustomer).greet().answer(AnswerJointHolder).answer(AnswerYes).greet()
		c.identify(harnessCustomer).identify(harnessPartner).verifyFully()
		if c.tied { // unless every factor needs the tier of a yes
			w.same("the customer", w.askedAbout, CustomerID(harnessPartner))
			c.identify(harnessCustomer).answer(AnswerJointHolder).getsNothing()
		}
	})
	s.play(t, "a joint holder is too late after a yes", func(w *harnessWorld) {
		w.dial(harnessCustomer).answer(AnswerYes).answer(AnswerJointHolder).status()
	})
	s.play(t, "a match cannot be swapped for another customer", func(w *harnessWorld) {
		w.dial(harnessCustomer).identify(harnessPartner).answer(AnswerYes).identify(harnessPartner).readMemory()
	})
	s.play(t, "yes is not verification", func(w *harnessWorld) {
		w.dial(harnessNobody).answer(AnswerYes).identify(harnessCustomer).answer(AnswerYes).status()
		w.dial(harnessCustomer).answer(AnswerYes).answer(AnswerYes).status()
		w.signIn(s.topTier()).answer(AnswerYes)
	})
	s.play(t, "a customer with no name is not matched", func(w *harnessWorld) {
		if s.callerName != "" {
			w.changed[s.callerName] = ""
		}
		w.dial(harnessCustomer).greet().answer(AnswerYes)
	})
	s.play(t, "nothing is looked up for nothing", func(w *harnessWorld) {
		w.dial(" ").greet().identify(" ")
		w.same("the number of look-ups", w.count("number", "identifier"), 0)
	})
	s.play(t, "signing in as nobody or at no tier earns nothing", func(w *harnessWorld) {
		for customer, tiers := range map[CustomerID][]Tier{"": {s.topTier()}, harnessCustomer: {-1, s.topTier() + 1}} {
			for _, tier := range tiers {
				w.newCall(func(id string) (*Call, error) { return w.service.BeginSignedIn(w.ctx, id, customer, tier) }).greet()
			}
		}
	})
	s.play(t, "a call that was never begun is closed", func(w *harnessWorld) {
		c := w.newCall(func(id string) (*Call, error) { return w.service.Call(id), nil })
		c.close()
		stored := len(w.stored)
		c.greet().answer(AnswerYes).getsNothing()
		w.same("the number of stored values", len(w.stored), stored)
	})
}

// getsNothing checks that a closed call can neither verify nor hear a profile.
func (c *harnessCall) getsNothing() {
	c.Helper()
	c.steps = nil
	for _, f := range c.factors {
		c.mayNotTry(f.factor)
	}
	for _, goal := range []Goal{{}, {Tier: c.topTier()}} {
		got, err := c.call.StepUp(c.ctx, goal)
		c.expect(got, err, Status{Result: ResultRefused, Say: c.closedLine()})
	}
	c.same("the number of requests about the customer", c.count("profile", "records", "send", "check"), 0)
	c.readMemory()
}

// PlayIdle leaves a call alone for just under the idle time, and then for all of it.
func (s *harnessSpec) PlayIdle(t *testing.T) {
	w := s.world(t)
	used, left := w.signIn(s.topTier()).status(), w.signIn(s.topTier())
	w.wait(s.idle - time.Second)
	used.status()
	w.wait(time.Second)
	used.status()
	left.close()
	left.greet().getsNothing()

	w.wait(time.Hour)
	_, err := w.service.BeginSignedIn(w.ctx, left.call.ID(), harnessCustomer, s.topTier())
	w.must(err)
	left.status()
}

// PlayMisuse checks that zero values and bad arguments give nothing.
func (s *harnessSpec) PlayMisuse(t *testing.T) {
	w := s.world(t)
	c := w.signIn(s.topTier())
	refused := func(_ any, err error) {
		t.Helper()
		w.require(err != nil, "there was no error")
	}
	refused(w.service.Begin(w.ctx, "", harnessCustomer))
	refused(w.service.Begin(w.ctx, strings.Repeat("x", 257), harnessCustomer))
	refused(w.service.Handler(" "))
	refused(c.call.Do(w.ctx, nil))
	refused(c.call.ReadBack(w.ctx, nil))
	for _, none := range []*Call{nil, {}} {
		refused(none.Status(w.ctx))
		refused(none.Field(w.ctx, "any"))
		refused(none.Greet(w.ctx))
		refused(none.Identify(w.ctx, harnessCustomer))
		if len(s.actions) > 0 {
			refused(none.ReadBack(w.ctx, s.actions[0].request))
		}
	}
	for _, goal := range []Goal{{Tier: -1}, {Tier: s.topTier() + 1}, {Stage: -1}, {Stage: Stage(len(s.stages))}} {
		got, err := c.call.StepUp(w.ctx, goal)
		c.expect(got, err, Status{Result: ResultRefused, Say: []string{c.line("refused")}})
	}
	for _, f := range []Factor{-1, 0, Factor(len(s.factors) + 1)} {
		w.signIn(0).mayNotTry(f)
		c.stepUp(Goal{Factor: f}, 0)
	}

	options := w.options()
	options.Key = []byte("another-key-of-the-right-length")
	_, err := s.start(w, options)
	w.require(errors.Is(err, ErrOtherKey) && w.stored["key/"+s.name].value != nil, "the store is not tied to its key: %v", err)
	options.Key, w.stored = []byte("short"), map[string]harnessItem{}
	refused(s.start(w, options))

	w.service, err = s.start(w, Options{Logger: options.Logger})
	w.must(err)
	w.dial(harnessCustomer).greet().answer(AnswerYes)
}

// PlayGate checks who may use the gate, and what only its replies show.
func (s *harnessSpec) PlayGate(t *testing.T) {
	w := s.world(t)
	body := map[string]any{"call": "at-the-gate", "number": harnessCustomer}
	for _, authorization := range []string{"", "Bearer ", "Bearer wrong", "Basic " + harnessToken} {
		w.same("the status for "+authorization, w.serve(http.MethodPost, "begin", authorization, body).Code, http.StatusUnauthorized)
	}
	health := w.serve(http.MethodGet, "health", "", nil).Body.String()
	w.require(strings.Contains(health, `"`+s.fingerprint+`"`), "the health reply lacks the fingerprint: %s", health)

	c := w.dial(harnessCustomer)
	name, _ := c.spokenField(s.callerName)
	w.same("the name in the question", c.gate("begin", map[string]any{"number": harnessPartner}).Name, name)

	for _, stage := range s.stages {
		c.gate("step_up", map[string]any{"stage": stage.name})
	}
	for _, f := range s.factors {
		if r := s.anyRequest(); r.harnessAction != nil || !f.perAction {
			body := map[string]any{}
			if f.perAction {
				body = s.body(r)
			}
			body["factor"] = f.name
			c := w.signIn(f.needs)
			reply := c.gate("step_up", body)
			w.same("the gate's question", []any{reply.Factor, reply.Digits, reply.Ask}, []any{f.name, f.digits, c.say(f.ask)})
		}
	}
}
