package guard_test

import (
	"context"
	"fmt"
	"testing"

	"disclosegen/guard"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
)

var needsApproval = reply{Result: guard.ResultStepUpRequired, Needs: "approved"}

func TestAnApprovalIsSpentByADecline(t *testing.T) {
	l := newRig(t).verified("call")
	l.approve(pay(200))
	l.ending(spectest.ErrRefused, func() { want(t, l.do(pay(200)), refused) })
	want(t, l.do(pay(200)), needsApproval)
	want(t, l.verify("approval", l.lastCode("approval")), refused)
	l.approve(pay(200))
	want(t, l.do(pay(200)), done)
}

func TestAnApprovalCoversEveryInput(t *testing.T) {
	l := newRig(t).verified("call")
	l.approve(pay(200))
	withMemo := pay(200)
	withMemo.Inputs["reference"] = "Rent"
	want(t, l.do(withMemo), needsApproval)
	want(t, l.do(pay(200)), done)
}

func TestAnApprovalLapsesWhenAnotherRequestIsPutUp(t *testing.T) {
	l := newRig(t).verified("call")
	l.approve(pay(200))
	other := l.verified("other")
	other.approve(pay(200))
	want(t, other.do(pay(200)), done) // not even its reference may be learnt
	l.do(stepUpFor(pay(900)))
	want(t, l.do(pay(200)), needsApproval)
	want(t, l.verify("approval", l.lastCode("approval")), done)
	want(t, l.do(pay(200)), needsApproval)
}

type challengeLog struct {
	guard.Backend
	sent []guard.Challenge
}

func (b *challengeLog) Send(ctx context.Context, c guard.Challenge) error {
	b.sent = append(b.sent, c)
	return b.Backend.Send(ctx, c)
}

func TestAnApprovalCodeIsSentWithItsRequest(t *testing.T) {
	r := newRig(t)
	backend := &challengeLog{Backend: r.backend}
	r.serve(backend)
	r.verified("call").approve(pay(200))
	equal(t, "the request", backend.sent[0].Request, guard.Request{Action: "pay", Inputs: map[string]any{"amount": value.Cents(20000)}})
	equal(t, "it has an ID", backend.sent[0].ApprovalID != "", true)
}

func TestNothingIsDoneUnlessItsApprovalIsKnownToBeSpent(t *testing.T) {
	eachPause(t, func(p *pause) {
		l := newRig(t).verified("call")
		l.approve(pay(200))
		deeds := 1
		l.store.Before = p.fail(func() { deeds = len(l.backend.Deeds()) })
		l.do(pay(200))
		equal(t, "deeds", len(l.backend.Deeds()), deeds)
	})
}

func TestARequestStopsWhenItsApprovalIsReplaced(t *testing.T) {
	for name, then := range map[string]op{"the other is done": pay(900), "it is asked about anew": stepUpFor(pay(200))} {
		for _, retry := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", retry ", retry), func(t *testing.T) {
				eachPause(t, func(p *pause) {
					l := newRig(t).verified("call")
					l.approve(pay(200))
					if retry {
						l.loses(pay(200))
					}
					before, deeds := len(l.backend.Deeds()), -1
					l.store.Before = p.then(func() {
						inTime := len(l.backend.Deeds()) == before
						l.approve(pay(900))
						if l.do(then); inTime {
							deeds = len(l.backend.Deeds())
						}
					})
					l.do(pay(200))
					if l.store.Before = nil; deeds >= 0 {
						equal(t, "deeds", len(l.backend.Deeds()), deeds)
					}
					if p.during != "" && then.Kind == spectest.OpStepUp {
						want(t, l.verify("approval", l.lastCode("approval")), done)
					}
				})
			})
		}
	}
}

func TestARequestThatNeedsNoApprovalLeavesAnothersUnspent(t *testing.T) {
	eachPause(t, func(p *pause) {
		l := newRig(t).verified("call")
		l.approve(pay(5))
		l.store.Before = p.then(func() { l.approve(pay(900)) })
		want(t, l.do(pay(5)), done)
		if p.during != "" {
			want(t, l.do(pay(900)), done)
		}
	})
}

func TestAskingForAnApprovalDoesNotSpoilACode(t *testing.T) {
	l := newRig(t).verified("call")
	l.stepUp("high")
	l.during("Check", func() { l.do(stepUpFor(pay(200))) })
	want(t, l.verify("code", l.lastCode("code")), reply{Tier: "high"})
}

func TestNoApprovalCodeIsSentOnceItIsNeedless(t *testing.T) {
	l := newRig(t, `ask: "The approval code?"}`, `ask: "The approval code?"}, token: {grants: "approved", needs: "medium", ask: "The token?"}`).verified("call")
	l.jordan.Secrets["token"] = "1357"
	l.beforeNextWrite(func() { want(t, l.verify("token", "1357"), reply{Tier: "approved"}) })
	request := stepUpFor(pay(200))
	request.Factor = "approval"
	want(t, l.do(request), reply{Tier: "approved"})
	equal(t, "codes", len(l.backend.Codes()), 0)
}
