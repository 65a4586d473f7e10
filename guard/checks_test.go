package guard_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/lockout"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/storetest"
)

func (r *rig) show() guard.Report {
	r.t.Helper()
	report, err := r.service.Show(r.t.Context(), r.jordan.ID)
	must(r.t, err)
	return report
}

func TestAFailingBackendLocksNobodyBeforeTheHundredth(t *testing.T) {
	r := newRig(t)
	r.failing("Check")
	for i := range lockout.MaxStreak {
		equal(t, "locked", r.show().Locked, false)
		known, unknown := r.claiming(fmt.Sprint("known ", i), jordanID), r.claiming(fmt.Sprint("unknown ", i), fmt.Sprint("nobody ", i))
		equal(t, "the reply", known.verify("passphrase", passphrase), unknown.verify("passphrase", passphrase))
	}
	equal(t, "the report", r.show(), guard.Report{Locked: true})
}

func TestARightAnswerClearsItsOwnCallsSlips(t *testing.T) {
	r := newRig(t)
	for i := range 4 {
		want(t, r.confirmed(fmt.Sprint("call ", i)).miss("passphrase", 2).verify("passphrase", passphrase), done)
	}
	want(t, r.confirmed("another factor").miss("pin", 2).verify("passphrase", passphrase), done)
	r.confirmed("third slip").miss("pin", 1)
	equal(t, "locked", r.show().Locked, true)
}

func TestSlipsAtOneApprovalDoNotCountAgainstTheNext(t *testing.T) {
	l := newRig(t).verified("call")
	for _, amount := range []int{200, 300} {
		l.do(stepUpFor(pay(amount)))
		want(t, l.miss("approval", 2).verify("approval", l.lastCode("approval")), done)
	}
}

func TestPassingAsOneCustomerClearsNoGuessAtAnother(t *testing.T) {
	r := newRig(t)
	l := r.claiming("call", jordanID).miss("pin", 2)
	l.identify(samID)
	want(t, l.verify("pin", "2468"), done)
	r.confirmed("third slip").miss("pin", 1)
	equal(t, "locked", r.show().Locked, true)
}

func TestAnIncompleteAnswerIsNoAttempt(t *testing.T) {
	l := newRig(t).confirmed("call")
	for factor, secrets := range map[string][]string{"pin": {"", "#", "042", "73511", "seven", "73a51"}, "passphrase": {"", " ", "#", "..."}} {
		for _, secret := range secrets {
			want(t, l.verify(factor, secret), reply{Result: guard.ResultIncomplete, Next: guard.PromptFactor, Choices: say(factor)})
		}
	}
	equal(t, "checks", l.timesAsked("Check"), 0)
	want(t, l.miss("pin", 2).verify("pin", "７３ 51#"), done)
}

func TestAFailedSendIsNotCounted(t *testing.T) {
	for _, failure := range []error{spectest.ErrInjected, guard.ErrNotFound} {
		l := newRig(t).verified("call")
		l.backend.Before = func(name string) error { return map[string]error{"Send": failure}[name] }
		for range 3 {
			l.do(resend)
		}
		l.failing("")
		l.high("later")
	}
}

func TestASecretIsComparedByWhatItMeans(t *testing.T) {
	for _, tc := range []struct {
		stored, said string
		result       guard.Result
	}{
		{"1/12/1980", "11/2/1980", guard.ResultWrong}, {"45.00", "4500", guard.ResultWrong}, {"café", "cafe", guard.ResultWrong},
		{"1/12/1980", "01-12-1980", guard.ResultOK}, {"45.00", "45", guard.ResultOK},
		{"café", "Cafe\u0301.", guard.ResultOK}, {"2019", "２０１９", guard.ResultOK},
	} {
		l := newRig(t).confirmed("call")
		l.jordan.Secrets["passphrase"] = tc.stored
		equal(t, tc.said+" for "+tc.stored, l.verify("passphrase", tc.said).Result, tc.result)
	}
}

// stalling is a backend whose checks time out.
type stalling struct{ guard.Backend }

func (stalling) Check(ctx context.Context, _ guard.Challenge, _ value.Secret) (bool, error) {
	<-ctx.Done()
	return false, ctx.Err()
}

func TestACheckThatTimesOutShowsNoIdentifier(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		r.store.Store = hookedStore{r.store.Store, context.Context.Err} // as a database does
		r.serve(stalling{r.backend})
		try := func(identifier string) (reply, time.Duration) {
			l, start := r.claiming(identifier, identifier), time.Now()
			return l.verify("passphrase", passphrase), time.Since(start)
		}
		known, knownTook := try(jordanID)
		unknown, unknownTook := try("nobody")
		want(t, known, wrong)
		equal(t, "the reply", unknown, known)
		equal(t, "the time", unknownTook, knownTook)
	})
}

// quickToMiss is a backend that takes a second to find a customer, and no time to find nobody.
type quickToMiss struct{ guard.Backend }

func (b quickToMiss) ByIdentifier(ctx context.Context, identifier policy.Answers) (string, error) {
	customer, err := b.Backend.ByIdentifier(ctx, identifier)
	if customer != "" {
		time.Sleep(time.Second)
	}
	return customer, err
}

func TestAnUnknownIdentifierTakesAsLongAsAKnownOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		r.serve(quickToMiss{r.backend})
		for _, identifier := range []string{jordanID, "nobody"} {
			start := time.Now()
			r.claiming(identifier, identifier)
			equal(t, "the time for "+identifier, time.Since(start), time.Second)
		}
	})
}

func TestAnUnknownIdentifierCostsTheStoreTheSameWork(t *testing.T) {
	uses := func(identifier string) (n int) {
		l := newRig(t).claiming("call", identifier)
		l.store.After = func(string, []byte) error { n++; return nil }
		l.verify("pin", "0000")
		return n
	}
	equal(t, "writes", uses("nobody"), uses(jordanID))
}

func TestEachLockInARowDoubles(t *testing.T) {
	r := newRig(t)
	lock := func(call string, minutes time.Duration) {
		t.Helper()
		r.confirmed(call).miss("pin", 2).verify("pin", "0000")
		equal(t, "the lock", r.show().LockedUntil.Sub(r.clock.Now()), minutes*time.Minute)
		r.clock.Advance(minutes * time.Minute)
		storetest.Sweep(t, r.store.Store)
	}
	for i, minutes := range []time.Duration{20, 40, 80, 160, 320, 640, 1280, 1440, 1440} {
		lock(fmt.Sprint("call ", i), minutes)
	}
	want(t, r.confirmed("right").verify("pin", "7351"), done)
	lock("afresh", 20)
}

func TestSlowGuessingEndsAtAHundred(t *testing.T) {
	r := newRig(t)
	for i := range 2 * lockout.MaxStreak {
		r.claiming(fmt.Sprint("call ", i), jordanID).miss("pin", 1)
		r.clock.Advance(20 * time.Minute)
	}
	equal(t, "checks", r.timesAsked("Check"), lockout.MaxStreak)
	r.clock.Advance(4000 * day)
	storetest.Sweep(t, r.store.Store)
	want(t, r.confirmed("the customer").verify("passphrase", passphrase), wrong)
	must(t, r.service.Unlock(t.Context(), r.jordan.ID))
	r.verified("after an operator")
}

func TestANumberCanTryOnlySoManyIdentifiers(t *testing.T) {
	r, calls := newRig(t), 0
	from := func(number, identifier string) line {
		calls++
		l := r.dial(fmt.Sprint("call ", calls), number)
		l.answer(policy.AnswerJointHolder)
		l.identify(identifier)
		return l
	}
	for i := range lockout.MaxIdentifiers {
		want(t, from("+15550142", samID).verify("pin", "2468"), done) // one that is passed for is not held against it
		from("+15550142", fmt.Sprint("nobody ", i%(lockout.MaxIdentifiers-1)))
		from("tel:"+jordanNumber, fmt.Sprint("nobody ", i))
		from("anonymous", fmt.Sprint("nobody ", i))
	}
	want(t, from("+15550142", jordanID).verify("pin", "7351"), done)
	equal(t, "the reply", from(jordanNumber, samID).verify("pin", "2468"), from("", "nobody").verify("pin", "2468"))
	want(t, from(jordanNumber, jordanID).verify("pin", "7351"), done)
	want(t, from("anonymous", samID).verify("pin", "2468"), done)
	r.clock.Advance(lockout.NumberWindow)
	want(t, from(jordanNumber, samID).verify("pin", "2468"), done)
}

func TestARepeatedDeliveryGetsTheSameReply(t *testing.T) {
	l := newRig(t).confirmed("call")
	attempt := op{Kind: spectest.OpVerify, Factor: "passphrase", Secret: passphrase, Attempt: "1"}
	first := l.do(attempt)
	want(t, first, reply{Say: say("You have 2,150 this morning.")})
	equal(t, "the second reply", line{l.replica(), l.id}.do(attempt), first)
	equal(t, "lines of another request", l.status().Say, nil)
	l.answer(policy.AnswerNo)
	want(t, l.do(attempt), reply{Result: guard.ResultRefused, Say: say("Not on this call.")})
}

func TestACallIsAboutOneCustomer(t *testing.T) {
	r := newRig(t)
	proven := r.claiming("proven", jordanID)
	proven.verify("passphrase", passphrase)
	want(t, proven.identify(jordanID+"."), reply{Tier: "medium"})
	equal(t, "the same identifier again", proven.identify(jordanID).Result, "")
	for _, l := range []line{proven, r.verified("verified"), r.confirmed("confirmed")} {
		got := l.identify(samID)
		want(t, got, reply{Result: guard.ResultRefused, Say: say("This call is about the account of Jordan. For anyone else's, please ring again.")})
		equal(t, "an identifier that nobody has", l.identify("nobody"), got)
	}
	equal(t, "refusals logged", strings.Count(r.log.text.String(), `"kind":"identify","result":"refused"`), 6)
}

func TestABackendThatPanicsIsUnavailable(t *testing.T) {
	for name, tc := range requests {
		t.Run(name, func(t *testing.T) {
			eachPause(t, func(p *pause) {
				l := tc.start(newRig(t), "call")
				l.backend.Before = p.then(func() { panic("private words") })
				got := l.do(tc.request)
				if p.during != "" && p.during != "Facts" && got.Result != guard.ResultPending {
					want(t, got, unavailable)
				}
				lacks(t, got.Body+l.log.text.String(), "private")
			})
		})
	}
}

// finding is a backend that notes what it is asked to find.
type finding struct {
	guard.Backend
	texts []string
}

func (b *finding) ByNumber(ctx context.Context, number string) (string, error) {
	b.texts = append(b.texts, number)
	return b.Backend.ByNumber(ctx, number)
}

func TestTheBackendGetsOneFormOfANumber(t *testing.T) {
	r := newRig(t)
	backend := &finding{Backend: r.backend}
	r.serve(backend)
	for _, number := range []string{"+15550100", "tel:+15550100", "sip:+15550100@host", "+1 (555) 0100"} {
		want(t, line{r, number}.begin(number), reply{Name: "Jordan"})
	}
	for _, number := range []string{"anonymous", "Unknown", "sip:anonymous@anonymous.invalid", " "} {
		want(t, line{r, number}.begin(number), reply{Say: say("Hello.")})
	}
	equal(t, "the numbers", backend.texts, say(jordanNumber, jordanNumber, jordanNumber, jordanNumber))
	want(t, r.claiming("identifier", "１００２００.").verify("pin", "7351"), done)
}
