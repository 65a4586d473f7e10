package guard_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"disclosegen/guard"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/storetest"
)

// wordings are all one request, for a customer with one card and one address.
var wordings = []op{
	reissue(card, home), reissue(onFile, home), reissue(card, onFile), reissue(onFile, onFile),
	reissue("99 31", spectest.Stated{"line": "14 wexley row", "postcode": "bs14tr"}),
}

var duplicate = reply{Result: guard.ResultDuplicate, Reference: "REF-1", Say: say("Done before. The reference is REF-1.")}

func TestARepeatInAnyWordsIsADuplicateAfterTheCardIsReplaced(t *testing.T) {
	for _, first := range wordings {
		r := newRig(t)
		want(t, r.verified("call").do(first), reply{Result: guard.ResultOK, Reference: "REF-1"})
		r.clock.Advance(day - time.Second)
		redial := r.replica().verified("redial")
		for _, again := range wordings {
			want(t, redial.do(again), duplicate)
		}
		want(t, redial.do(reissue("4401", onFile)), reply{Result: guard.ResultOK, Reference: "REF-2"})
		want(t, redial.do(first), reply{Result: guard.ResultDuplicate})
		want(t, redial.do(reissue(card, home)), reply{Result: guard.ResultDuplicate, Reference: "REF-1"})
	}
}

func TestTheDuplicateWindowEnds(t *testing.T) {
	r := newRig(t)
	r.verified("call").do(reissue(onFile, onFile))
	r.clock.Advance(day)
	want(t, r.verified("next day").do(reissue(onFile, onFile)), reply{Result: guard.ResultOK, Reference: "REF-2"})
}

func TestAnOldWordingDoesNotLeadToANewRequest(t *testing.T) {
	r := newRig(t)
	l := r.verified("call")
	r.backend.After = func(string) error { return spectest.ErrRefused }
	l.do(reissue(card, onFile))
	r.backend.After = nil
	r.jordan.Records["address"] = append(r.jordan.Records["address"], r.held(400*day, "2 Far Lane", "Leeds", "LS1 1AA"))
	want(t, l.do(reissue(card, home)), reply{Result: guard.ResultOK})
	want(t, l.do(reissue(card, onFile)), reply{Result: guard.ResultRefused})
}

func TestEachCustomerHasTheirOwnLedger(t *testing.T) {
	r := newRig(t)
	r.verified("call").do(pay(5))
	sam := r.claiming("sam", samID)
	sam.verify("passphrase", "red kite")
	want(t, sam.do(pay(5)), reply{Result: guard.ResultOK, Reference: "REF-2"})
}

func TestADuplicateNeedsTheTierThatTheRequestDid(t *testing.T) {
	r := newRig(t)
	l := r.verified("medium")
	before := l.do(reissue(card, elsewhere))
	r.high("high").do(reissue(card, elsewhere))
	clear(r.backend.cards) // the card keeps its number
	equal(t, "the answer at medium", l.do(reissue(card, elsewhere)), before)

	r.jordan.Records["address"][0] = r.held(400*day, "2 Far Lane", "Leeds", "LS1 1AA")
	equal(t, "the answer once the address is on file", l.do(reissue(card, elsewhere)), before)
	equal(t, "deeds", len(r.backend.Deeds()), 1)
}

func requireOneKey(t *testing.T, deeds []spectest.Deed, n int) {
	t.Helper()
	equal(t, "deeds", len(deeds), n)
	for _, deed := range deeds {
		if deed.Key == "" || deed.Key != deeds[0].Key {
			t.Errorf("the keys differ: %+v", deeds)
		}
	}
}

func TestALostOutcomeNeverExpiresAndIsRetriedUnderItsKey(t *testing.T) {
	r := newRig(t)
	r.backend.After = func(string) error { return context.DeadlineExceeded }
	for i, wording := range wordings {
		got := r.replica().verified(fmt.Sprint("call ", i)).do(wording)
		want(t, got, reply{Result: guard.ResultPending})
		equal(t, "the reference", got.Reference, "")
		r.clock.Advance(400 * day)
		storetest.Sweep(t, r.store.Store)
	}
	r.backend.After = nil
	l := r.verified("last")
	want(t, l.post(wordings[1]), reply{Result: guard.ResultDuplicate, Reference: "REF-1"})
	want(t, l.post(wordings[3]), reply{Result: guard.ResultReadBackRequired})
	requireOneKey(t, r.backend.Deeds(), len(wordings)+1)
}

func TestARetryNeedsTheTierThatTheRequestDid(t *testing.T) {
	r := newRig(t)
	r.failing("reissue")
	want(t, r.high("high").do(reissue(card, elsewhere)), reply{Result: guard.ResultPending})
	r.failing("")
	r.jordan.Records["address"][0] = r.held(400*day, "2 Far Lane", "Leeds", "LS1 1AA")
	want(t, r.verified("medium").do(reissue(card, elsewhere)), reply{Result: guard.ResultStepUpRequired, Needs: "high"})
}

func TestALostOutcomeAfterTheCardWasReplaced(t *testing.T) {
	r := newRig(t)
	l := r.verified("call")
	r.backend.After = func(string) error {
		r.backend.cards[r.backend.Deeds()[0].Key] = true
		return context.DeadlineExceeded
	}
	l.do(reissue(card, home))
	r.backend.After = nil
	want(t, l.do(reissue(card, home)), reply{Result: guard.ResultOK, Reference: "REF-1", Say: say("What you asked for a moment ago has gone through. The reference is REF-1.")})
	want(t, l.do(reissue(onFile, home)), duplicate)
	equal(t, "the retry", r.backend.Deeds()[1], r.backend.Deeds()[0])
	requireOneKey(t, r.backend.Deeds(), 2)
	want(t, l.do(reissue("4401", onFile)), reply{Result: guard.ResultOK, Reference: "REF-2"})
}

func TestASpentApprovalCoversTheRetryOfItsRequest(t *testing.T) {
	l := newRig(t).verified("call")
	l.approve(pay(200))
	l.backend.After = func(string) error { return context.DeadlineExceeded }
	want(t, l.do(pay(200)), reply{Result: guard.ResultPending})
	l.backend.After = nil
	want(t, l.verified("redial").do(pay(200)), reply{Needs: "approved"})
	want(t, l.do(pay(200)), reply{Result: guard.ResultOK, Reference: "REF-1"})
	requireOneKey(t, l.backend.Deeds(), 2)
}

type referenceless struct{ guard.Backend }

func (referenceless) Act(context.Context, guard.Permit, guard.Request) (guard.Receipt, error) {
	return guard.Receipt{Reference: " "}, nil
}

func TestNoReferenceIsNoSuccess(t *testing.T) {
	r := newRig(t)
	r.serve(referenceless{r.backend})
	want(t, r.verified("call").do(pay(5)), reply{Result: guard.ResultPending})
}

func TestAStalledRequestIsTakenOverWhenItsLeaseEnds(t *testing.T) {
	for name, lateOutcome := range map[string]error{"succeeds": nil, "fails": context.DeadlineExceeded, "is declined": spectest.ErrRefused} {
		t.Run("and then "+name, func(t *testing.T) {
			r := newRig(t)
			l, other := r.verified("call"), r.replica().verified("other")
			r.backend.After = func(string) error {
				r.backend.After = nil
				r.clock.Advance(time.Minute - time.Second)
				want(t, other.do(pay(5)), reply{Result: guard.ResultPending})
				r.clock.Advance(time.Second)
				want(t, other.do(pay(5)), reply{Result: guard.ResultOK, Reference: "REF-1"})
				return lateOutcome
			}
			l.do(pay(5))
			want(t, l.do(pay(5)), duplicate)
			requireOneKey(t, r.backend.Deeds(), 2)
		})
	}
}
