package guard

import (
	"reflect"
	"slices"
	"testing"
	"time"
)

// anyRequest is something for a per-action factor to approve, if the spec has an action.
func (s *harnessSpec) anyRequest() harnessRequest {
	if len(s.actions) == 0 {
		return harnessRequest{}
	}
	return s.request(&s.actions[0], s.actions[0].cases[0])
}

// eachFactor runs a test for each factor that can be asked.
func (s *harnessSpec) eachFactor(t *testing.T, test func(*testing.T, *harnessFactor)) {
	for i := range s.factors {
		if f := &s.factors[i]; !f.perAction || len(s.actions) > 0 {
			t.Run(f.name, func(t *testing.T) { test(t, f) })
		}
	}
}

func (s *harnessSpec) goalFor(f *harnessFactor) Goal {
	if f.perAction {
		return Goal{Factor: f.factor, Request: s.anyRequest().typed(false)}
	}
	return Goal{Factor: f.factor}
}

// stepUp asks what comes next on the way to a goal that needs this tier.
func (c *harnessCall) stepUp(goal Goal, tier Tier) Status {
	c.Helper()
	want := Status{Result: ResultStepUpRequired}
	choices := c.choices(c.tier, tier, goal.Request != nil)
	if i := slices.Index(choices, goal.Factor); i >= 0 {
		choices = slices.Concat([]Factor{goal.Factor}, choices[:i], choices[i+1:])
	}
	switch {
	case c.tier >= tier:
		want.Result = ResultOK
	case c.asking:
	case c.customer == "":
		want.Next, want.Ask = PromptIdentifier, c.line("identify")
	case choices == nil:
		want.Result, want.Say = ResultRefused, []string{c.line("refused")}
	default:
		want.Next, want.Ask, want.Choices = PromptFactor, c.say(c.factor(choices[0]).ask), choices
	}
	got, err := c.call.StepUp(c.ctx, goal)
	c.expect(got, err, want)
	return got
}

func (c *harnessCall) challenge(f *harnessFactor) *harnessCall {
	c.Helper()
	c.stepUp(c.goalFor(f), f.grants)
	return c
}

func (c *harnessCall) resend(f *harnessFactor) *harnessCall {
	c.Helper()
	goal := c.goalFor(f)
	goal.Resend = true
	c.stepUp(goal, f.grants)
	return c
}

func (c *harnessCall) passed(f *harnessFactor) Status {
	if c.tied = true; !f.perAction {
		c.rise(f.grants)
	}
	return Status{Result: ResultOK}
}

func (c *harnessCall) failed(f *harnessFactor) Status {
	if c.wrong[f.factor]++; c.wrong[f.factor] >= c.attempts {
		c.close()
		return Status{Result: ResultLockedOut, Say: []string{c.line("locked_out")}}
	}
	return Status{Result: ResultWrong, Say: []string{c.line("retry")}, Next: PromptFactor, Ask: c.say(f.ask), Choices: []Factor{f.factor}}
}

func (c *harnessCall) pass(f *harnessFactor) *harnessCall {
	c.Helper()
	got, err := c.call.Verify(c.ctx, f.factor, harnessRight)
	c.expect(got, err, c.passed(f))
	c.same("the factor that was checked", c.checked.factor, f.factor)
	return c
}

func (c *harnessCall) miss(f *harnessFactor, times int) *harnessCall {
	c.Helper()
	for range times {
		got, err := c.call.Verify(c.ctx, f.factor, harnessWrong)
		c.expect(got, err, c.failed(f))
	}
	return c
}

// unchecked gives an answer that must sound wrong without reaching the backend.
func (c *harnessCall) unchecked(f *harnessFactor, secret string) {
	c.Helper()
	checks := c.count("check")
	got, err := c.call.Verify(c.ctx, f.factor, secret)
	c.expect(got, err, c.failed(f))
	c.same("the number of answers checked", c.count("check"), checks)
}

func (c *harnessCall) mayNotTry(f Factor) {
	c.Helper()
	checks := c.count("check")
	got, err := c.call.Verify(c.ctx, f, harnessRight)
	c.expect(got, err, Status{Result: ResultRefused, Say: c.closedLine()})
	c.same("the number of answers checked", c.count("check"), checks)
}

// climb answers each factor that is asked on the way to a tier.
func (c *harnessCall) climb(tier Tier) {
	c.Helper()
	for next := c.stepUp(Goal{Tier: tier}, tier); next.Next == PromptFactor; next = c.stepUp(Goal{Tier: tier}, tier) {
		c.pass(c.factor(next.Choices[0]))
	}
}

// verifyFully goes as far toward the last stage as the call can.
func (c *harnessCall) verifyFully() {
	c.Helper()
	c.climb(c.tierBringing(Stage(len(c.stages) - 1)))
}

// PlayStepUps asks the way from every point of a call to every tier and stage.
func (s *harnessSpec) PlayStepUps(t *testing.T) {
	var request Request
	if r := s.anyRequest(); r.harnessAction != nil {
		request = r.typed(false)
	}
	s.everywhere(t, func(c *harnessCall) {
		if c.closed {
			return
		}
		for tier := range s.topTier() + 1 {
			c.stepUp(Goal{Tier: tier}, tier)
			c.stepUp(Goal{Tier: tier, Request: request}, tier)
			if tier > 0 {
				c.stepUp(Goal{Tier: tier, Factor: Factor(len(s.factors))}, tier)
			}
		}
		for stage := range Stage(len(s.stages)) {
			var tier Tier
			if stage > c.stage {
				tier = s.tierBringing(stage)
			}
			c.stepUp(Goal{Stage: stage}, tier)
			if stage > StageAlways {
				c.stepUp(Goal{Stage: stage, Factor: Factor(len(s.factors))}, tier)
			}
		}
	})
	for tier, row := range s.tiers {
		s.play(t, "the honest way to "+row.name, func(w *harnessWorld) {
			w.dial(harnessCustomer).answer(AnswerYes).identify(harnessCustomer).climb(Tier(tier))
		})
	}
}

// PlayFactors tries each factor at every tier, and before anyone has said who is calling.
func (s *harnessSpec) PlayFactors(t *testing.T) {
	s.eachFactor(t, func(t *testing.T, f *harnessFactor) {
		for tier, row := range s.tiers {
			s.play(t, "at "+row.name, func(w *harnessWorld) {
				c := w.signIn(Tier(tier))
				if !f.usableAt(c.tier) || f.sent || f.perAction {
					c.mayNotTry(f.factor)
				}
				if c.challenge(f).challenge(f); !f.usableAt(c.tier) {
					c.mayNotTry(f.factor)
					return
				}
				w.require((len(w.sent) == 1) == f.sent && len(w.sent) <= 1, "%d codes were sent", len(w.sent))
				c.pass(f).status()
				w.same("the customer", w.askedAbout, c.customer)
				if f.sent {
					w.same("the code", []any{w.sent[0].factor, w.sent[0].approval.ID}, []any{f.factor, w.checked.approval.ID})
					c.mayNotTry(f.factor)
				}
			})
		}
		s.play(t, "too early", func(w *harnessWorld) {
			w.dial(harnessCustomer).challenge(f).mayNotTry(f.factor)
			w.dial(harnessNobody).challenge(f).mayNotTry(f.factor)
			w.same("the number of codes", len(w.sent), 0)
		})
		s.play(t, "with a blank answer", func(w *harnessWorld) { w.signIn(f.needs).challenge(f).unchecked(f, " ") })
		if !f.sent {
			s.play(t, "with no code to wait for", func(w *harnessWorld) {
				for range s.sends {
					w.signIn(f.needs).challenge(f)
				}
				c := w.signIn(f.needs)
				if f.perAction {
					c.challenge(f)
				}
				c.pass(f)
			})
		}
		if f.needs == 0 {
			s.playClaims(t, f)
		}
		if f.sentTo != "" {
			s.playDestinations(t, f)
		}
	})
}

// playClaims checks that nothing shows whether an identifier is a customer's.
func (s *harnessSpec) playClaims(t *testing.T, f *harnessFactor) {
	s.play(t, "for an unknown identifier", func(w *harnessWorld) {
		c := w.dial("").identify(harnessNobody).challenge(f)
		for range s.attempts {
			c.unchecked(f, harnessRight)
		}
	})
	s.play(t, "with the backend down", func(w *harnessWorld) {
		w.failing["check"] = errHarnessDown
		c := w.signIn(0).challenge(f)
		got, err := c.call.Verify(w.ctx, f.factor, harnessRight)
		c.expect(got, err, c.failed(f))
		if w.failing["send"] = errHarnessDown; f.sent {
			w.signInAs(harnessPartner, 0).challenge(f).unchecked(f, harnessRight)
		}
	})
	s.play(t, "for one identifier after another", func(w *harnessWorld) {
		c := w.signIn(0).challenge(f).miss(f, s.attempts-1).identify(harnessPartner)
		if f.sent || f.perAction {
			c.mayNotTry(f.factor)
		}
		c.challenge(f).miss(f, 1)
	})
	for _, answer := range []Answer{AnswerUnclear, AnswerJointHolder} {
		s.play(t, "while the caller changes", func(w *harnessWorld) {
			c := w.signIn(0).challenge(f)
			w.during("check", func() { c.answer(answer).identify(harnessPartner) })
			got, err := c.call.Verify(w.ctx, f.factor, harnessRight)
			c.expect(got, err, c.failed(f))
		})
	}
	if f.sent {
		s.play(t, "sent while the caller changes", func(w *harnessWorld) {
			c := w.signIn(0)
			w.during("send", func() { c.identify(harnessPartner) })
			c.challenge(f).mayNotTry(f.factor)
		})
	}
}

// playDestinations has only a record on file that is just too recent, or just old enough.
func (s *harnessSpec) playDestinations(t *testing.T, f *harnessFactor) {
	s.play(t, "sent only to a record that is old enough", func(w *harnessWorld) {
		recent, old := w.held(f.sentTo, "recent", f.coolingOff-time.Second), w.held(f.sentTo, "old", f.coolingOff)
		undated := harnessHeld{parts: old.parts}
		unfit, fit := [][]harnessHeld{{}, {recent}, {undated}}, []harnessHeld{recent, old}
		if f.coolingOff == 0 {
			unfit, fit = unfit[:2], append(fit[:1], undated)
		}
		for _, w.onFile[f.sentTo] = range unfit {
			w.signIn(f.needs).challenge(f)
		}
		w.signInAs(harnessPartner, f.needs).challenge(f).unchecked(f, harnessRight)
		w.same("the number of codes", len(w.sent), 0)

		w.onFile[f.sentTo] = fit
		w.signIn(f.needs).challenge(f).pass(f)
		want := reflect.New(reflect.TypeOf(w.sent[0].to)).Elem()
		harnessSetParts(want, old.parts)
		w.same("the destination", w.sent[0].to, want.Interface())
	})
}
