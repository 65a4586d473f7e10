package guard_test

import (
	"fmt"
	"testing"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
)

var wrong = reply{Result: guard.ResultWrong, Say: say("Wrong."), Next: guard.PromptFactor}

func TestWrongAnswersCloseTheCallAndLockTheCustomer(t *testing.T) {
	r := newRig(t)
	live, l := r.verified("live"), r.confirmed("guessing")
	want(t, l.verify("passphrase", "one"), wrong)
	want(t, l.verify("passphrase", "two"), wrong)
	want(t, l.verify("passphrase", "three"), reply{Result: guard.ResultLockedOut, Closed: true, Say: say("Locked.")})
	want(t, live.field("balance"), reply{Result: guard.ResultOK})

	r.restart()
	checks := r.timesAsked("Check")
	r.clock.Advance(20*time.Minute - time.Second)
	l = r.confirmed("redial")
	want(t, l.verify("passphrase", passphrase), wrong)
	want(t, l.verify("pin", "7351"), wrong)
	equal(t, "checks while locked", r.timesAsked("Check"), checks)
	r.clock.Advance(time.Second)
	want(t, l.verify("passphrase", passphrase), reply{Result: guard.ResultOK})
}

func TestARightAnswerRefundsOnlyItself(t *testing.T) {
	r := newRig(t)
	r.confirmed("a").verify("passphrase", "one")
	r.confirmed("b").verify("passphrase", "two")
	r.verified("c")
	r.verified("d")
	r.confirmed("e").verify("passphrase", "three")
	want(t, r.confirmed("f").verify("passphrase", passphrase), wrong)
}

func TestAttemptsCountAgainstTheCallWhoeverIsNamed(t *testing.T) {
	l := newRig(t).claiming("call", jordanID)
	l.verify("passphrase", "one")
	l.identify(samID)
	l.verify("passphrase", "two")
	l.answer(policy.AnswerJointHolder)
	l.identify("nobody")
	want(t, l.verify("passphrase", "three"), reply{Result: guard.ResultLockedOut})
}

func TestAnAttemptThatCouldNotBeCheckedIsNotCounted(t *testing.T) {
	l := newRig(t).confirmed("call")
	l.failing("Check")
	for range 3 {
		want(t, l.verify("passphrase", "a guess"), reply{Error: "unavailable"})
	}
	l.failing("")
	want(t, l.verify("passphrase", passphrase), done)
}

func TestARepeatedDeliveryCountsOnce(t *testing.T) {
	l := newRig(t).confirmed("call")
	for _, secret := range []string{"one", "one", "one", passphrase} {
		want(t, l.do(op{Kind: spectest.OpVerify, Factor: "passphrase", Secret: secret, Attempt: "1"}), wrong)
	}
	for range 2 {
		want(t, l.do(op{Kind: spectest.OpVerify, Factor: "passphrase", Secret: passphrase, Attempt: "2"}), reply{Result: guard.ResultOK})
	}
	equal(t, "checks", l.timesAsked("Check"), 2)
}

func TestACodeWaitsForWhatItNeeds(t *testing.T) {
	l := newRig(t).confirmed("call")
	want(t, l.do(op{Kind: spectest.OpStepUp, Factor: "code"}), reply{Ask: "Your passphrase?"})
	want(t, l.verify("code", "730001"), reply{Result: guard.ResultRefused})
	l.verify("passphrase", passphrase)
	want(t, l.verify("code", "730001"), reply{Result: guard.ResultRefused})
	equal(t, "codes", len(l.backend.Codes()), 0)
}

func TestCodesAreCappedAndResetNothing(t *testing.T) {
	l := newRig(t).verified("call")
	l.stepUp("high")
	asked := l.stepUp("high")
	equal(t, "codes without resend", len(l.backend.Codes()), 1)
	for range 2 {
		want(t, l.verify("code", "000000"), wrong)
		equal(t, "the answer to a resend", l.do(resend), asked)
	}
	l.verified("redial").stepUp("high")
	equal(t, "codes", len(l.backend.Codes()), 2)
	want(t, l.verify("code", "000000"), reply{Result: guard.ResultLockedOut})

	l.clock.Advance(20 * time.Minute)
	for i := range 3 {
		l.high(fmt.Sprint("answered codes are not held against the cap ", i))
	}
}

func TestACodeGoesOnlyToARecordThatIsOldEnough(t *testing.T) {
	r := newRig(t)
	recent := []policy.OnFile{r.held(2*day-time.Second, "new"), {Parts: value.Parts{"undated"}}}
	r.jordan.Records["phone"], r.jordan.Secrets["code"] = recent, "246810"
	l := r.verified("call")
	unsent := l.stepUp("high")
	want(t, l.verify("code", "246810"), wrong)

	r.jordan.Records["phone"] = append(recent, r.held(2*day, "old"))
	equal(t, "the answer when a code goes out", l.do(resend), unsent)
	equal(t, "codes", r.backend.Codes(), []spectest.Code{{Customer: "c1", Factor: "code", To: value.Parts{"old"}, Text: "246810"}})
}

func TestAnApprovalIsForOneRequestAndIsSpent(t *testing.T) {
	l := newRig(t).verified("call")
	want(t, l.do(pay("100.00")), reply{Result: guard.ResultOK})
	want(t, l.do(pay("100.01")), needsApproval)
	want(t, l.stepUp("approved"), reply{Result: guard.ResultRefused})

	l.approve(pay(200))
	want(t, l.do(pay(900)), needsApproval)
	want(t, l.do(reissue(card, elsewhere)), reply{Needs: "high"})
	want(t, l.verified("redial").do(pay(200)), needsApproval)
	want(t, l.do(pay("200.0")), reply{Result: guard.ResultOK, Reference: "REF-2"})
	want(t, l.do(pay(200)), reply{Result: guard.ResultDuplicate, Reference: "REF-2"})
	l.clock.Advance(10 * time.Minute)
	want(t, l.do(pay(200)), needsApproval)
}

func TestACodeForOneAmountDoesNotApproveAnother(t *testing.T) {
	l := newRig(t).verified("call")
	l.do(stepUpFor(pay(200)))
	first := l.lastCode("approval")
	l.do(stepUpFor(pay(900)))
	want(t, l.verify("approval", first), wrong)
}
