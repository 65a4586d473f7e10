package guard_test

import (
	"testing"
	"time"

	"disclosegen/guard"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/storetest"
)

func (l line) miss(factor string, times int) line {
	l.t.Helper()
	for range times {
		want(l.t, l.verify(factor, "0000"), wrong)
	}
	return l
}

func TestEachFactorHasItsOwnAttemptsAndTheLastCounts(t *testing.T) {
	l := newRig(t).confirmed("call").miss("passphrase", 2).miss("pin", 2)
	want(t, l.verify("passphrase", passphrase), done)
}

func TestEachFactorsGuessesLapseOnTheirOwn(t *testing.T) {
	r := newRig(t)
	r.confirmed("first").miss("passphrase", 2)
	r.clock.Advance(20*time.Minute - time.Second)
	r.confirmed("second").miss("pin", 1)
	r.clock.Advance(time.Second)
	want(t, r.confirmed("third").miss("passphrase", 2).verify("passphrase", passphrase), done)
}

func TestALockStopsCodesAndSparesOtherCustomers(t *testing.T) {
	r := newRig(t)
	live := r.verified("live")
	want(t, r.confirmed("guessing").miss("pin", 2).verify("pin", "0000"), reply{Result: guard.ResultLockedOut})
	want(t, live.stepUp("high"), reply{Ask: "The code?"})
	equal(t, "codes", len(r.backend.Codes()), 0)
	want(t, r.claiming("sam", samID).verify("pin", "2468"), done)
}

func TestAnAttemptHasNoResultUntilItIsChecked(t *testing.T) {
	l := newRig(t).confirmed("call")
	attempt := op{Kind: spectest.OpVerify, Factor: "passphrase", Secret: passphrase, Attempt: "1"}
	l.during("Check", func() { want(t, l.do(attempt), unavailable) })
	want(t, l.do(attempt), done)
	equal(t, "checks", l.timesAsked("Check"), 1)
}

func TestAnAttemptIDBelongsToOneFactor(t *testing.T) {
	l := newRig(t).confirmed("call")
	want(t, l.do(op{Kind: spectest.OpVerify, Factor: "pin", Secret: "0000", Attempt: "1"}), wrong)
	want(t, l.do(op{Kind: spectest.OpVerify, Factor: "passphrase", Secret: passphrase, Attempt: "1"}), done)
}

func TestGuessesAreCountedInEveryOrder(t *testing.T) {
	eachPause(t, func(p *pause) {
		l := newRig(t).confirmed("call")
		rival := l.confirmed("rival")
		l.hold(p.then(func() {
			for range 3 {
				l.verify("pin", "0000")
				rival.verify("pin", "0000")
			}
		}))
		if l.verify("pin", "0000"); l.timesAsked("Check") > 3 {
			t.Errorf("%d guesses were checked", l.timesAsked("Check"))
		}
	})
}

func TestGuessesInFlightCountAgainstTheCall(t *testing.T) {
	l := newRig(t).dial("call", "")
	var guess func()
	guess = func() {
		l.identify([]string{jordanID, samID}[l.timesAsked("Check")%2])
		l.backend.Before = func(name string) error {
			if name == "Check" {
				guess()
			}
			return nil
		}
		l.verify("pin", "0000")
	}
	guess()
	equal(t, "checks", l.timesAsked("Check"), 3)
}

func TestACheckMayOutlastTheCountOfGuesses(t *testing.T) {
	l := newRig(t).confirmed("call")
	l.during("Check", func() {
		l.clock.Advance(30 * time.Minute)
		storetest.Sweep(t, l.store.Store)
	})
	want(t, l.verify("passphrase", passphrase), done)
}

func TestAnIdentifierCannotOvertakeAFactor(t *testing.T) {
	l := newRig(t).claiming("call", samID)
	l.during("ByIdentifier", func() { want(t, l.verify("pin", "2468"), done) })
	l.identify(jordanID)
	want(t, l.field("customer_name"), reply{Spoken: "Sam"})
}

func TestTheLastCodeIsGoodPastTheCap(t *testing.T) {
	l := newRig(t).verified("call")
	for range 3 {
		l.do(resend)
	}
	want(t, l.verify("code", l.lastCode("code")), reply{Tier: "high"})
}

func TestTheCapOnCodesEndsWithTheLockout(t *testing.T) {
	l := newRig(t).verified("call")
	for _, wait := range []time.Duration{0, 0, 20*time.Minute - time.Second} {
		l.clock.Advance(wait)
		l.do(resend)
	}
	equal(t, "codes", len(l.backend.Codes()), 2)
	l.clock.Advance(time.Second)
	l.do(resend)
	equal(t, "codes", len(l.backend.Codes()), 3)
}

func TestACodeThatDidNotGoOutIsNeverRight(t *testing.T) {
	l := newRig(t).verified("call")
	l.jordan.Secrets["code"] = "246810"
	l.backend.Before = func(name string) error { return map[string]error{"Send": guard.ErrNotFound}[name] }
	want(t, l.stepUp("high"), reply{Ask: "The code?"})
	want(t, l.verify("code", "246810"), wrong)
	l.backend.Before = nil
	l.do(resend)
	want(t, l.verify("code", "246810"), reply{Tier: "high"})
}

func TestACodeDoesNotFollowTheCallToAnotherCustomer(t *testing.T) {
	ask := op{Kind: spectest.OpStepUp, Factor: "pin"}
	r := newRig(t, `digits: 4,`, `digits: 4, sent: true,`)
	l := r.claiming("while it is sent", jordanID)
	r.during("Send", func() { l.identify(samID) })
	l.do(ask)
	want(t, l.verify("pin", "2468"), refused)

	l = r.claiming("afterwards", jordanID)
	l.do(ask)
	l.identify(samID)
	want(t, l.verify("pin", "2468"), refused)
}
