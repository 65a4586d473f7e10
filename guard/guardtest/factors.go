package guardtest

import (
	"reflect"
	"slices"
	"testing"
	"time"
)

func (p *player) playFactor(t *testing.T, f Factor) {
	for _, row := range f.Unless {
		t.Run(row.Name, func(t *testing.T) { p.playBarred(t, f, row) })
	}
	if f.Barred {
		return
	}
	t.Run("each question", func(t *testing.T) { p.playQuestions(t, f) })
	if f.Questions[0].Compared && p.Lockout.Attempts > 1 {
		t.Run("matches are kept", func(t *testing.T) { p.playRounds(t, f) })
	}
	t.Run("right answer", func(t *testing.T) { p.playRightAnswer(t, f) })
	t.Run("too early", func(t *testing.T) {
		for _, tier := range p.Tiers[:rank(f.Needs)] {
			call := p.newScene(t, Case{}).signIn(tier)
			expect(t, "result at "+tier.String(), p.answer(call, f, f.Questions.right()).result, "refused")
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

func (p *player) answer(call object, f Factor, given answers) status {
	call.step("StepUp", p.goal(f))
	return verify(call, f, given)
}

func (p *player) playRightAnswer(t *testing.T, f Factor) {
	s := p.newScene(t, Case{})
	call, goal := s.signIn(f.Needs), p.goal(f)
	f.Questions.expectAsked(t, call.step("StepUp", goal))
	var codes []send
	if f.Sent {
		codes = []send{{f.Factor.String(), p.Records[f.SentTo]}}
	}
	expect(t, "codes sent", s.sent, codes)

	after, holds := verify(call, f, f.Questions.right()), f.Grants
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

func (p *player) playBarred(t *testing.T, f Factor, row Unless) {
	s := p.newScene(t, Case{Fields: row.Fields, Ages: row.Ages})
	call := s.signIn(f.Needs)
	call.step("StepUp", p.goal(f))
	if age, given := row.Ages[f.SentTo]; given && f.CoolingOff > 0 && age < f.CoolingOff {
		row.Bars = true // there is nowhere to send it
	}
	expect(t, "a code is sent", len(s.sent) > 0, f.Sent && !row.Bars)
	expect(t, "the right answer is accepted", verify(call, f, f.Questions.right()).result == "ok", !row.Bars)
}

// playLockout uses up the attempts, and gives the right answer on a later call.
func (p *player) playLockout(t *testing.T, f Factor, later time.Duration, accepted bool) {
	s := p.newScene(t, Case{})
	call := s.signIn(f.Needs)
	for range p.Lockout.Attempts - 1 {
		got := p.answer(call, f, f.Questions.wrong())
		expect(t, "a wrong answer", got.result, "wrong")
		expectWords(t, got.says, p.Lockout.Retry)
	}
	got := p.answer(call, f, f.Questions.wrong())
	expect(t, "the last attempt", got.result, "locked_out")
	expectWords(t, got.says, p.Lockout.LockedOut)
	s.wait(later)
	expect(t, "the right answer is accepted", p.answer(s.signIn(f.Needs), f, f.Questions.right()).result == "ok", accepted)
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
