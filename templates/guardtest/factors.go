package guardtest

import (
	"reflect"
	"slices"
	"testing"
	"time"
)

func (p *player) playFactor(t *testing.T, f Factor) {
	t.Run("right answer", func(t *testing.T) { p.playRightAnswer(t, f) })
	t.Run("too early", func(t *testing.T) {
		for _, tier := range p.Tiers[:rank(f.Needs)] {
			call := p.newScene(t, Case{}).signIn(tier)
			expect(t, "result at "+tier.String(), p.answer(call, f, f.Right).result, "refused")
		}
	})
	t.Run("still locked", func(t *testing.T) { p.playLockout(t, f, p.Lockout.Lasts-time.Second, false) })
	t.Run("lock has ended", func(t *testing.T) { p.playLockout(t, f, p.Lockout.Lasts, true) })
	if f.Sent {
		t.Run("sends", func(t *testing.T) {
			expect(t, "codes sent", p.countSends(t, f, nil, p.Lockout.Sends+1), p.Lockout.Sends)
			if f.CoolingOff > 0 {
				expect(t, "codes to a recent record", p.countSends(t, f, Ages{f.SentTo: f.CoolingOff - time.Second}, 1), 0)
				expect(t, "codes to an undated record", p.countSends(t, f, Ages{f.SentTo: Undated}, 1), 0)
				expect(t, "codes once it is old enough", p.countSends(t, f, Ages{f.SentTo: f.CoolingOff}, 1), 1)
			}
		})
	}
}

// goal is the Goal for which a factor is asked.
func (p *player) goal(f Factor) Values {
	goal := Values{"Factor": f.Factor, "Tier": f.Grants}
	if i := slices.IndexFunc(p.Actions, func(a Action) bool { return a.Name == f.For }); i >= 0 {
		goal["Request"] = build(reflect.TypeOf(p.Actions[i].Request), p.Actions[i].Inputs)
	}
	return goal
}

func (p *player) answer(call object, f Factor, answer string) status {
	call.step("StepUp", p.goal(f))
	return call.step("Verify", f.Factor, answer)
}

func (p *player) playRightAnswer(t *testing.T, f Factor) {
	s := p.newScene(t, Case{})
	call, goal := s.signIn(f.Needs), p.goal(f)
	expectWords(t, call.step("StepUp", goal).says, f.Ask)
	var codes []send
	if f.Sent {
		codes = []send{{f.Factor.String(), p.Records[f.SentTo]}}
	}
	expect(t, "codes sent", s.sent, codes)

	after, holds := call.step("Verify", f.Factor, f.Right), f.Grants
	if f.For != "" {
		holds = f.Needs
	}
	expect(t, "result", after.result, "ok")
	expect(t, "the call's tier", after.tier, holds)
	for _, tier := range p.Tiers[rank(f.Grants):] {
		goal["Tier"] = tier
		expect(t, "it is enough for "+tier.String(), call.step("StepUp", goal).result == "ok", tier == f.Grants)
	}
}

// playLockout uses up the attempts, and gives the right answer on a later call.
func (p *player) playLockout(t *testing.T, f Factor, later time.Duration, accepted bool) {
	s := p.newScene(t, Case{})
	call := s.signIn(f.Needs)
	for range p.Lockout.Attempts - 1 {
		got := p.answer(call, f, f.Wrong)
		expect(t, "a wrong answer", got.result, "wrong")
		expectWords(t, got.says, p.Lockout.Retry)
	}
	got := p.answer(call, f, f.Wrong)
	expect(t, "the last attempt", got.result, "locked_out")
	expectWords(t, got.says, p.Lockout.LockedOut)
	s.wait(later)
	expect(t, "the right answer is accepted", p.answer(s.signIn(f.Needs), f, f.Right).result == "ok", accepted)
}

func (p *player) countSends(t *testing.T, f Factor, ages Ages, requests int) int {
	s := p.newScene(t, Case{Ages: ages})
	call, goal := s.signIn(f.Needs), p.goal(f)
	goal["Resend"] = true
	for range requests {
		call.step("StepUp", goal)
	}
	return len(s.sent)
}
