package guard_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"disclosegen/guard"
	"disclosegen/internal/test/spectest"
)

var (
	unread  = reply{Result: guard.ResultReadBackRequired, Say: say("I need to read that back to you first.")}
	pending = reply{Result: guard.ResultPending}
	cooling = reply{Result: guard.ResultCoolingOff}
)

func fresh(n int) reply { return reply{Result: guard.ResultOK, Reference: fmt.Sprint("REF-", n)} }

func payFor(amount any, memo string) op {
	request := pay(amount)
	request.Inputs["reference"] = memo
	return request
}

func address(line, postcode string) spectest.Stated {
	return spectest.Stated{"line": line, "city": "Bristol", "postcode": postcode}
}

// hears reads a request back, and requires the question to start with these words.
func (l line) hears(request op, start string) reply {
	l.t.Helper()
	got := l.post(readBack(request))
	if !strings.HasPrefix(got.Ask, start) {
		l.t.Errorf("the read-back should start with %q: %s", start, got.Body)
	}
	return got
}

func TestNothingRunsUnlessItWasReadBack(t *testing.T) {
	l := newRig(t).verified("call")
	want(t, l.post(pay(5)), unread)
	for _, other := range []op{pay(6), payFor(5, "Rent"), reissue(card, home)} {
		l.post(readBack(other))
	}
	l.verified("another call").post(readBack(pay(5)))
	want(t, l.post(pay(5)), unread)
	want(t, l.post(reissue(card, address("14 Wexley Row", "BS1 4TR."))), fresh(1))

	outcome, err := l.open().Do(t.Context(), spectest.Request(l.policy, op{Action: "reissue", Inputs: map[string]any{"card": spectest.Stated{"value": "4401"}, "address": home}}))
	must(t, err)
	equal(t, "in Go", outcome.Result, guard.ResultReadBackRequired)
	want(t, l.verified("redial").post(reissue(card, home)), duplicate)
	equal(t, "deeds", len(l.backend.Deeds()), 1)
}

func TestOneReadBackCoversOneRun(t *testing.T) {
	l := newRig(t).verified("call")
	want(t, l.do(pay(5)), fresh(1))
	l.clock.Advance(10 * time.Minute)
	want(t, l.post(pay(5)), unread)
}

func TestNextMonthsPaymentIsNotTheOneThatWasLost(t *testing.T) {
	r := newRig(t)
	r.verified("call").loses(pay(5))
	r.clock.Advance(31 * day)
	l := r.verified("next month")
	l.hears(pay(5), "You asked for this on Tuesday, 1 January, and I can't tell yet whether it went through. I'll complete that one, and this would be a second.")
	want(t, l.post(pay(5)), reply{
		Result: guard.ResultOK, Reference: "REF-2",
		Say: say("What you asked for on Tuesday, 1 January has gone through. The reference is REF-1. Done. The reference is REF-2."),
	})
	want(t, l.post(pay(5)), reply{Result: guard.ResultDuplicate, Reference: "REF-2"})
	requireOneKey(t, r.backend.Deeds()[:2], 2)
	equal(t, "deeds", len(r.backend.Deeds()), 3)
}

func TestAFailureAfterSettlingNeverHidesTheNewRequest(t *testing.T) {
	eachPause(t, func(p *pause) {
		r := newRig(t)
		r.verified("call").loses(pay(5))
		r.clock.Advance(31 * day)
		l := r.verified("next month")
		l.hold(p.fail(func() {}))
		got := l.do(pay(5))
		if l.hold(nil); got.Error != "" || got.Result == guard.ResultPending {
			r.clock.Advance(lease)
			got = l.post(pay(5))
		}
		want(t, got, fresh(2))
	})
}

func TestASecondRunIsNotStartedByAReadBackThatDidNotTellOfIt(t *testing.T) {
	r := newRig(t)
	r.high("call").loses(reissue(card, elsewhere))
	r.clock.Advance(31 * day)
	l := r.verified("next month")
	l.hears(reissue(card, elsewhere), "Jordan: post")
	l.stepUp("high")
	l.verify("code", l.lastCode("code"))
	want(t, l.post(reissue(card, elsewhere)), unread)
	equal(t, "deeds", len(r.backend.Deeds()), 1)
}

func TestItWillNotBeDoneTwiceHoldsPastTheWindow(t *testing.T) {
	for name, tc := range map[string]struct {
		meanwhile func(line)
		expected  reply
	}{
		"it is settled by the yes":       {func(line) {}, fresh(1)},
		"it was settled by another call": {func(l line) { l.verified("other").post(pay(5)) }, unread},
	} {
		t.Run(name, func(t *testing.T) {
			l := newRig(t).verified("call")
			l.loses(pay(5))
			l.clock.Advance(10*time.Minute - time.Second)
			l.hears(pay(5), "You asked for this 9 minutes ago, and I can't tell yet whether it went through. It won't be done twice.")
			l.clock.Advance(2 * time.Second)
			tc.meanwhile(l)
			want(t, l.post(pay(5)), tc.expected)
			l.post(pay(5))
			requireOneKey(t, l.backend.Deeds(), 2)
		})
	}
}

func TestADeclinedRetryKeepsItsKey(t *testing.T) {
	l := newRig(t).verified("call")
	l.loses(pay(5))
	for _, decline := range []spectest.Declined{"no_funds", spectest.ErrRefused} {
		l.ending(decline, func() { want(t, l.do(pay(5)), pending) })
	}
	want(t, l.do(pay(5)), fresh(1))
	requireOneKey(t, l.backend.Deeds(), 4)
}

func TestADeclineThatCannotBeStoredIsNotToldAsFinal(t *testing.T) {
	l := newRig(t).verified("call")
	l.during("pay", func() { l.store.Before = (&pause{at: 1}).fail(func() {}) })
	l.ending(spectest.ErrRefused, func() { want(t, l.do(pay(5)), pending) }) // it will be tried again
}

func TestAWhenRowHoldsUpARetry(t *testing.T) {
	l := newRig(t).verified("call")
	l.loses(pay(5))
	l.jordan.Profile["standing"] = "frozen"
	want(t, l.do(pay(5)), pending)
	equal(t, "deeds", len(l.backend.Deeds()), 1)
}

func TestARetryOfFormat1IsNotTakenForItsOwnRival(t *testing.T) {
	l := line{upgraded(t, format1), "live"}
	l.post(readBack(pay(6)))
	l.beforeNextWrite(func() { want(t, l.post(pay(6)), fresh(1)) })
	want(t, l.post(pay(5)), fresh(2))
}

func TestPunctuationMakesNoSecondRequest(t *testing.T) {
	l := postingRig(t).high("call")
	want(t, l.do(postTo(address("2 Sample Lane", "LS1 1AA"))), fresh(1))
	for _, line := range []string{"2 Sample Lane.", "2, Sample Lane", "２ SAMPLE-LANE"} {
		want(t, l.do(postTo(address(line, "ls11aa"))), duplicate)
	}
	want(t, l.do(payFor(5, "Rent")), fresh(2))
	want(t, l.do(payFor("5.00", "Rent.")), reply{Result: guard.ResultDuplicate, Reference: "REF-2"})
}

func TestAReadBackTellsOfAnEarlierRun(t *testing.T) {
	r := postingRig(t)
	reworded := postTo(address("2 Sample Ln", "LS1 1AA"))
	early := r.high("read back too early")
	early.hears(reworded, "Jordan: post")
	r.high("call").do(postTo(address("2 Sample Lane", "LS1 1AA")))
	r.clock.Advance(30 * time.Minute)

	r.verified("too low to hear of it").hears(reworded, "Jordan: post")
	early.hears(pay(5), "Just to check")
	want(t, early.post(reworded), unread)
	early.hears(reworded, "I carried out a similar request 30 minutes ago. Jordan: post")
	want(t, early.post(reworded), fresh(2))

	r.clock.Advance(day)
	r.high("next day").hears(reworded, "Jordan: post")
}

func TestAReadBackTellsOfARunFromBeforeANewInput(t *testing.T) {
	l := newRig(t).verified("call")
	l.do(pay(5))
	l.loses(reissue(card, home))
	l.policy = bankPolicy(t, "reference: optional: true", "reference: {}")
	l.restart()
	l.hears(payFor(5, "Rent"), "I carried out a similar request a moment ago.")
	l.hears(reissue("4401", home), "You made a similar request a moment ago, and it may have gone through.")
}

func TestAnApprovalIsEnoughToHearOfAnApprovedRun(t *testing.T) {
	r := newRig(t)
	first, l := r.verified("call"), r.verified("redial")
	first.approve(payFor(200, "Rent"))
	first.do(payFor(200, "Rent"))
	again := payFor(200, "The rent")
	l.hears(again, "Just to check")
	l.approve(again)
	want(t, l.post(again), unread)
	l.hears(again, "I carried out a similar request")
	want(t, l.post(again), fresh(2))
}

// savingRig is a postingRig whose action puts the address on file, so that a later one undoes an earlier.
func savingRig(t *testing.T, lines ...string) *rig {
	return newRig(t, slices.Concat(addressOnly, adding(append(lines, `actions: reissue: saves: ["address"]`)...))...)
}

func TestAnotherRequestInBetweenDoesNotUndoTheFirst(t *testing.T) {
	l := postingRig(t).high("call")
	for _, requests := range [][]op{{pay(5), postTo(home)}, {pay(6), pay(7)}, {postTo(elsewhere), postTo(address("3 Far Lane", "LS1 1AA"))}} {
		first, between := requests[0], requests[1]
		first.Again = l.do(first).Reference
		want(t, l.do(between), done)
		equal(t, "the offer to do it again", l.post(readBack(first)).Again, "")
		want(t, l.post(first), reply{Result: guard.ResultDuplicate, Reference: first.Again})
	}
	equal(t, "deeds", len(l.backend.Deeds()), 6)
}

func TestADuplicateThatAnotherRequestHasFollowedIsNotSaidToStand(t *testing.T) {
	const stands, followed = "It stands.", "That was done 5 minutes ago, but there has been a different request since. I haven't done it again."
	c := newAirline(t, `actions: {`, `actions: change_cabin: {about: "Changes cabin.", tier: "known", irreversible: true, say: duplicate: "`+stands+`"
		inputs: {trip: {record: "trip", provenance: on_file: tier: "known"}, cabin: values: ["premium", "business"]}}
		actions: {`)
	c.pat.Records["trip"] = append(c.pat.Records["trip"], heldLong("5582", "false", "flex", "15:00"))
	s := c.flyerSteps()
	move := func(trip, cabin string) reply {
		request := op{Kind: spectest.OpAction, Action: "change_cabin", Inputs: map[string]any{"trip": spectest.Stated{"number": trip}, "cabin": cabin}}
		s.post(readBack(request))
		return s.post(request)
	}
	want(t, move("4471", "premium"), fresh(1))
	want(t, move("5582", "business"), fresh(2))
	want(t, move("4471", "premium"), reply{Result: guard.ResultDuplicate, Say: say(stands)})
	c.Clock.Advance(5 * time.Minute)
	want(t, move("4471", "business"), fresh(3))
	want(t, move("4471", "premium"), reply{Result: guard.ResultDuplicate, Say: say(followed + " The reference is REF-1.")})
	want(t, move("4471", "business"), reply{Result: guard.ResultDuplicate, Say: say(stands)})
	equal(t, "deeds", len(c.done()), 3)
}

func TestOnlyARequestThatSavesTheSameRecordUndoesOne(t *testing.T) {
	l := savingRig(t, `actions: move: {about: "Moves house.", tier: "high", irreversible: true, once_per: minutes: 1, saves: ["to"]}`,
		`actions: move: inputs: to: {record: "address", provenance: stated: tier: "high"}`).high("call")
	again := postTo(home)
	again.Again = l.do(again).Reference
	l.do(pay(5))
	want(t, l.do(again), duplicate)
	want(t, l.do(op{Kind: spectest.OpAction, Action: "move", Inputs: map[string]any{"to": elsewhere}}), done)
	l.clock.Advance(30 * time.Minute) // The move is no longer a duplicate itself.
	l.do(pay(6))
	want(t, l.do(again), fresh(5))
}

func TestWhatMayHaveBeenUndoneCanBeDoneAgain(t *testing.T) {
	l := savingRig(t).high("call")
	again := postTo(home)
	again.Again = "REF-1"
	l.do(postTo(home))
	want(t, l.do(again), duplicate) // nothing has been done since
	l.clock.Advance(5 * time.Minute)
	l.do(postTo(elsewhere))

	want(t, l.post(again), unread)
	want(t, l.hears(postTo(home), "I did exactly this 5 minutes ago, so this would be doing it again."), reply{Again: "REF-1"})
	want(t, l.post(postTo(home)), reply{
		Result: guard.ResultDuplicate, Reference: "REF-1", Again: "REF-1",
		Say: say("That was done 5 minutes ago, and I haven't done it again. The reference is REF-1."),
	})
	want(t, l.post(again), fresh(3))
	l.do(pay(5))
	want(t, l.post(again), reply{Result: guard.ResultDuplicate, Reference: "REF-3"})
	equal(t, "deeds", len(l.backend.Deeds()), 4)
}

func TestARunThatIsSettledLaterOvertakesToo(t *testing.T) {
	l := savingRig(t).high("call")
	l.failing("reissue")
	want(t, l.do(postTo(home)), pending)
	l.failing("")
	l.clock.Advance(time.Minute)
	want(t, l.do(postTo(elsewhere)), fresh(1))
	l.clock.Advance(time.Minute)
	want(t, l.do(postTo(home)), fresh(2))
	want(t, l.do(postTo(elsewhere)), reply{Result: guard.ResultDuplicate, Again: "REF-1"})
	want(t, l.do(postTo(home)), reply{Result: guard.ResultDuplicate, Again: "REF-2"}) // its first try may have come before
}

func TestAGapBetweenDigitsCountsBesideAWord(t *testing.T) {
	l := postingRig(t).verified("call")
	flat, other := address("Flat 1 12 Mill Lane", "BS1 4TR"), address("Flat 11 2 Mill Lane", "BS1 4TR")
	l.livesAt(flat)
	want(t, l.do(postTo(other)), reply{Needs: "high"})
	want(t, l.do(postTo(flat)), fresh(1))
	want(t, l.high("redial").do(postTo(other)), fresh(2))
	want(t, newRig(t).verified("call").do(reissue("99-31", address("14 Wexley Row", "bs14tr"))), fresh(1))
}

func TestANearMissNeverEarnsTrustNorEscapesAWait(t *testing.T) {
	l := postingRig(t).high("call")
	l.jordan.Records["address"] = append(l.jordan.Records["address"], l.held(time.Hour, "7 St John's Müller Row", "Bristol", "BS2 9XY"))
	for _, said := range []spectest.Stated{
		address("7 St John's Müller Row.", "BS2 9XY"), address("7, St John's Müller Row", "BS2-9XY"),
		address("７ St John’s Mu\u0308ller Row", "BS２ ９XY"), address("7 St John's Miller Row", "BS2 9XY"),
		address("7 St Johns Mueller Row", "BS2 9XY"), address("7 St John's Müller Row BS2", "9XY"),
		address("Seven St John's Müller Row", "BS2 9XY"), address("07 St John's Müller Row", "BS two nine XY"),
	} {
		want(t, l.do(postTo(said)), cooling)
	}
	wixley := postTo(address("14 Wixley Row", "BS1 4TR"))
	want(t, l.verified("medium").do(wixley), reply{Needs: "high"})
	l.jordan.Records["address"][0].Since = l.clock.Now().Add(-time.Hour)
	want(t, l.do(wixley), cooling)

	l.jordan.Records["address"][0].Since = time.Time{}
	l.policy = bankPolicy(t, append(addressOnly, `unknown: tier: "high"`, "")...)
	l.restart()
	want(t, l.do(wixley), refused)
	equal(t, "deeds", len(l.backend.Deeds()), 0)
}
