package guard_test

import (
	"slices"
	"testing"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/store"
	"disclosegen/internal/test/storetest"
)

func (r *rig) damage(written map[string][]byte) {
	r.store.After = nil
	for key, held := range written {
		storetest.Swap(r.t, r.store, key, held, append(slices.Clip(held), 0), store.Forever)
	}
}

func TestAFailureAtAnyPointIsNeverAnAnswer(t *testing.T) {
	for name, tc := range requests {
		t.Run(name, func(t *testing.T) {
			clean := tc.start(newRig(t), "call").do(tc.request)
			eachPause(t, func(p *pause) {
				l := tc.start(newRig(t), "call")
				var deeds int
				l.hold(p.fail(func() { deeds = len(l.backend.Deeds()) }))
				got := l.do(tc.request)
				switch {
				case p.during == "" || p.during == "Facts": // the script can do without facts
				case got.Error != "":
					lacks(t, got.Body, "Jordan", "acc_main", "2,1", "Payroll", "private")
					equal(t, "deeds", len(l.backend.Deeds()), deeds)
				case p.during == tc.request.Action:
					want(t, got, reply{Result: guard.ResultPending})
				case deeds == 0:
					t.Errorf("the failure gave %s", got.Body)
				default: // what was done is told as done
					want(t, got, reply{Result: guard.ResultOK, Reference: clean.Reference})
				}
			})
		})
	}
}

func TestAStagesLineIsGivenOnceWhateverFailsOrRaces(t *testing.T) {
	for _, race := range []bool{false, true} {
		eachPause(t, func(p *pause) {
			l := newRig(t).dial("call", jordanNumber)
			var said []string
			listen := func() {
				got := l.answer(policy.AnswerYes)
				said = append(said, got.Say...)
			}
			if race {
				l.hold(p.then(listen))
			} else {
				l.hold(p.fail(func() {}))
			}
			listen()
			l.hold(nil)
			listen()
			equal(t, "the lines", said, say("This call is recorded."))
		})
	}
}

func TestADamagedEntryIsNeitherRunAgainNorWrittenOver(t *testing.T) {
	l := newRig(t).verified("call")
	redial, written := l.verified("redial"), l.recordWrites()
	l.during("pay", func() { l.damage(written) })
	want(t, l.do(pay(5)), done)
	l.clock.Advance(lease)
	want(t, redial.do(pay(5)), unavailable)
	equal(t, "deeds", len(l.backend.Deeds()), 1)
}

func TestARequestIsNotDeniedUnlessTheLedgerCanBeRead(t *testing.T) {
	l := postingRig(t).verified("call")
	rival := l.verified("rival")
	l.during("Records", func() {
		written := l.recordWrites()
		rival.do(postTo(home))
		l.damage(written)
		l.livesAt(elsewhere)
	})
	want(t, l.do(postTo(home)), unavailable)
}

func TestBeginningFailsIfTheNumberCannotBeLookedUp(t *testing.T) {
	for _, method := range []string{"ByNumber", "Profile"} {
		l := line{newRig(t), "call"}
		l.failing(method)
		want(t, l.begin(jordanNumber), unavailable)
		l.failing("")
		want(t, l.begin(jordanNumber), reply{Name: "Jordan"})
	}
}
