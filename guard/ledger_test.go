package guard_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/storetest"
)

// addressOnly edits the spec so that a reissue takes only an address, which it does not change.
var addressOnly = []string{`card: {record: "card", provenance: on_file: tier: "medium"}`, "", "post {card}", "post it"}

func postingRig(t *testing.T) *rig { return newRig(t, addressOnly...) }

func postTo(address any) op {
	return op{Kind: spectest.OpAction, Action: "reissue", Inputs: map[string]any{"address": address}}
}

// livesAt gives Jordan these addresses, all of them old.
func (r *rig) livesAt(addresses ...spectest.Stated) {
	r.jordan.Records["address"] = nil
	for _, a := range addresses {
		r.jordan.Records["address"] = append(r.jordan.Records["address"], r.held(400*day, a["line"], a["city"], a["postcode"]))
	}
}

func TestADeclinedRequestsKeyIsNotUsedAgain(t *testing.T) {
	l := newRig(t).verified("call")
	l.ending(spectest.ErrRefused, func() { l.do(pay(5)) })
	want(t, l.do(pay(5)), reply{Result: guard.ResultOK, Reference: "REF-2"})
}

func TestALateSuccessIsKeptWhateverCameOfTheRetry(t *testing.T) {
	for _, outcome := range []error{spectest.ErrInjected, spectest.ErrRefused} {
		l := newRig(t).verified("call")
		l.during("pay", func() {
			l.clock.Advance(lease)
			l.ending(outcome, func() { l.do(pay(5)) })
		})
		want(t, l.do(pay(5)), done)
		want(t, l.do(pay(5)), duplicate)
		requireOneKey(t, l.backend.Deeds(), 2)
	}
}

func TestALateSuccessLeavesANewerRequestAlone(t *testing.T) {
	l := newRig(t).verified("call")
	l.during("pay", func() {
		l.clock.Advance(lease)
		want(t, l.do(pay(5)), reply{Reference: "REF-1"})
		l.clock.Advance(10 * time.Minute)
		want(t, l.do(pay(5)), reply{Result: guard.ResultOK, Reference: "REF-2"})
	})
	l.do(pay(5))
	want(t, l.do(pay(5)), reply{Result: guard.ResultDuplicate, Reference: "REF-2"})
}

// slowBackend succeeds at the very end of the time that it is given.
type slowBackend struct{ guard.Backend }

func (b slowBackend) Act(ctx context.Context, permit guard.Permit, r guard.Request) (guard.Receipt, error) {
	defer func() { <-ctx.Done() }()
	return b.Backend.Act(ctx, permit, r)
}

func TestSuccessIsStoredEvenIfItTookAllTheTime(t *testing.T) {
	r := newRig(t)
	r.store.Store = hookedStore{r.store.Store, context.Context.Err}
	r.serve(slowBackend{r.backend})
	l := r.verified("call")
	synctest.Test(t, func(t *testing.T) { want(t, l.do(pay(5)), done) })
	want(t, l.do(pay(5)), duplicate)
}

func TestARetryThatANoStopsKeepsItsKey(t *testing.T) {
	eachPause(t, func(p *pause) {
		l := newRig(t).verified("call")
		l.ending(spectest.ErrInjected, func() {
			l.do(pay(5))
			l.hold(p.then(func() { l.answer(policy.AnswerNo) }))
			l.do(pay(5))
			l.hold(nil)
		})
		want(t, l.verified("redial").do(pay(5)), reply{Reference: "REF-1"})
	})
}

func TestATierThatWasRenamedGivesNoReferenceAway(t *testing.T) {
	r := postingRig(t)
	r.high("call").do(postTo(elsewhere))
	r.livesAt(elsewhere)
	r.policy = bankPolicy(t, append(addressOnly, `"high"`, `"upper"`)...)
	r.restart()
	lacks(t, r.verified("redial").do(postTo(elsewhere)).Body, "REF-")
}

func TestNothingIsKeptOfARequestOnceItIsOver(t *testing.T) {
	l := newRig(t).verified("call")
	written := l.recordWrites()
	l.loses(reissue(onFile, home))
	want(t, l.do(reissue(onFile, home)), reply{Reference: "REF-1"})
	l.clock.Advance(400 * day)
	storetest.Sweep(t, l.store.Store)
	for key := range written {
		equal(t, key, storetest.Get(t, l.store, key), nil)
	}
}

func TestOneOfTwoRecordsIsNotTheOneOnFile(t *testing.T) {
	l := postingRig(t).verified("call")
	l.livesAt(home, elsewhere)
	want(t, l.do(postTo(home)), done)
	want(t, l.do(postTo(onFile)), refused)
	l.livesAt(home)
	want(t, l.do(postTo(onFile)), duplicate)
}

func TestARetryDoesNotMakeARecordTheOneOnFile(t *testing.T) {
	l := postingRig(t).verified("call")
	l.livesAt(home, elsewhere)
	l.loses(postTo(home))
	l.livesAt(home)
	want(t, l.do(postTo(home)), reply{Reference: "REF-1"})
	l.livesAt(elsewhere)
	want(t, l.do(postTo(onFile)), reply{Result: guard.ResultOK, Reference: "REF-2"})
}

func TestAStatedRecordIsNotTheOneOnFile(t *testing.T) {
	l := postingRig(t).high("call")
	want(t, l.do(postTo(elsewhere)), done)
	want(t, l.do(postTo(onFile)), reply{Result: guard.ResultOK, Reference: "REF-2"})
}

func TestTheOneOnFileIsDoneOnceWhileTheRecordChanges(t *testing.T) {
	eachPause(t, func(p *pause) {
		l := postingRig(t).verified("call")
		rival := l.verified("rival")
		l.hold(p.then(func() {
			l.livesAt(elsewhere)
			rival.do(postTo(onFile))
		}))
		want(t, l.do(postTo(onFile)), reply{Reference: "REF-1"})
		equal(t, "deeds", len(l.backend.Deeds()), 1)
	})
}

func TestAnUnsettledRequestKeepsItsKeyWhenTheRecordChanges(t *testing.T) {
	for name, whileActing := range map[string]func(line){
		"its outcome cannot be stored": func(l line) { l.store.Before = (&pause{at: 1}).fail(func() {}) },
		"a late decline follows a lost retry": func(l line) {
			l.clock.Advance(lease)
			l.loses(postTo(onFile))
			l.backend.After = func(string) error { return spectest.ErrRefused }
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := postingRig(t).verified("call")
			l.during("reissue", func() { whileActing(l) })
			l.do(postTo(onFile))
			l.backend.After = nil
			l.livesAt(elsewhere)
			l.clock.Advance(3 * day)
			storetest.Sweep(t, l.store.Store)
			want(t, l.verified("redial").post(postTo(onFile)), reply{Result: guard.ResultDuplicate, Reference: "REF-1"})
		})
	}
}

func TestANoWithholdsARivalsReference(t *testing.T) {
	l := postingRig(t).verified("call")
	l.during("Records", func() {
		want(t, l.verified("rival").do(postTo(home)), done)
		l.answer(policy.AnswerNo)
	})
	got := l.do(postTo(home))
	want(t, got, refused)
	lacks(t, got.Body, "REF-")
}
