package guard_test

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/internal/test/spectest"
)

func matched(r *rig, id string) line { return r.dial(id, jordanNumber) }

// requests has one of each kind, with a call that can make it.
var requests = map[string]struct {
	start   func(*rig, string) line
	request op
}{
	"the name question": {matched, op{Kind: spectest.OpStatus}},
	"a yes":             {matched, op{Kind: spectest.OpAnswer, Answer: policy.AnswerYes}},
	"a factor":          {(*rig).confirmed, op{Kind: spectest.OpVerify, Factor: "passphrase", Secret: passphrase}},
	"a code":            {(*rig).verified, resend},
	"memory":            {(*rig).verified, op{Kind: spectest.OpStatus}},
	"a field":           {(*rig).verified, op{Kind: spectest.OpField, Field: "balance"}},
	"a response":        {(*rig).verified, welcome},
	"a read-back":       {(*rig).verified, readBack(reissue(card, home))},
	"a statement":       {(*rig).verified, statement},
	"a leaflet":         {(*rig).verified, leaflet},
	"a payment":         {(*rig).verified, pay(5)},
	"a reissue":         {(*rig).verified, reissue(onFile, home)},
	"a step-up":         {(*rig).verified, reissue(card, elsewhere)},
	"an identifier":     {func(r *rig, id string) line { return r.dial(id, "") }, op{Kind: spectest.OpIdentify, Identifier: jordanID}},
}

func TestANoWhileTheBackendIsSlow(t *testing.T) {
	for name, tc := range requests {
		t.Run(name, func(t *testing.T) {
			eachPause(t, func(p *pause) {
				l := tc.start(newRig(t), "call")
				var before int
				l.backend.Before = p.then(func() {
					l.answer(policy.AnswerNo)
					before = len(l.backend.Asked())
				})
				got := l.do(tc.request)
				if p.during == "" {
					return
				}
				lacks(t, got.Body, "Jordan", "acc_main", "2,1", "Payroll", "step_up_required", "9931")
				want(t, l.status(), reply{Closed: true})
				for _, deed := range []string{"Send", tc.request.Action} {
					if slices.Contains(l.backend.Asked()[before:], deed) {
						t.Errorf("%s came after the no", deed)
					}
				}
			})
		})
	}
}

func TestANoWhileTheStoreIsSlow(t *testing.T) {
	for name, tc := range requests {
		t.Run(name, func(t *testing.T) {
			eachPause(t, func(p *pause) {
				l := tc.start(newRig(t), "call")
				var deeds int
				l.store.Before = p.then(func() {
					l.answer(policy.AnswerNo)
					deeds = len(l.backend.Deeds())
				})
				if got := l.do(tc.request); p.during != "" {
					lacks(t, got.Body, "Jordan", "acc_main", "2,1", "Payroll", "9931")
					equal(t, "deeds", len(l.backend.Deeds()), deeds)
				}
			})
		})
	}
}

func TestAStagesLineWaitsForAJointHolderToReachIt(t *testing.T) {
	l := line{newRig(t, `on: "lookup"}`, `on: "lookup", say: "Found."}`), "call"}
	_, err := l.service.Begin(t.Context(), l.id, guard.Start{Number: jordanNumber})
	must(t, err)
	l.beforeNextWrite(func() { l.answer(policy.AnswerJointHolder) })
	equal(t, "lines", l.status().Say, nil)
	l.identify(samID)
	want(t, l.verify("pin", "2468"), reply{Say: say("Found.", "This call is recorded.", "You have 7.77 this morning.")})
}

func TestANoWhileMemoryIsLoaded(t *testing.T) {
	eachPause(t, func(p *pause) {
		l := newRig(t).verified("call")
		l.backend.Before = p.then(func() { l.answer(policy.AnswerNo) })
		memory, err := l.open().Memory(t.Context())
		must(t, err)
		equal(t, "memory holds the name", memory["customer_name"].Spoken != "", p.during == "")
	})
}

func TestANoWhileTheLedgerIsSlowLeavesTheRequestFree(t *testing.T) {
	l := newRig(t).verified("call")
	l.store.After = func(string, []byte) error {
		l.store.After = nil
		l.answer(policy.AnswerNo)
		return nil
	}
	want(t, l.do(reissue(onFile, home)), reply{Result: guard.ResultRefused, Closed: true})
	equal(t, "cards", l.backend.posted(), 0)
	want(t, l.verified("redial").do(reissue(onFile, home)), reply{Result: guard.ResultOK})
}

func TestOneCustomersSecretNeverVerifiesAnother(t *testing.T) {
	eachPause(t, func(p *pause) {
		l := newRig(t).claiming("call", samID)
		l.hold(p.then(func() { l.identify(jordanID) }))
		lacks(t, l.verify("passphrase", "red kite").Body+l.field("customer_name").Body, "Jordan")
	})
}

func TestAProfileDoesNotFollowTheCallToAnotherCustomer(t *testing.T) {
	eachPause(t, func(p *pause) {
		l := newRig(t).dial("call", jordanNumber)
		l.hold(p.then(func() {
			l.answer(policy.AnswerJointHolder)
			l.identify(samID)
			l.verify("passphrase", "red kite")
		}))
		lacks(t, l.answer(policy.AnswerUnclear).Body, "acc_main", "2,150")
	})
}

func TestARequestJudgedForNobodyIsDoneForNobody(t *testing.T) {
	eachPause(t, func(p *pause) {
		l := newRig(t).dial("call", jordanNumber)
		l.jordan.Records["address"][0].Since = l.clock.Now()
		l.backend.Before = p.then(func() { l.answer(policy.AnswerYes) })
		l.do(leaflet)
		equal(t, "the permit's customer", l.backend.Deeds()[0].Customer, "")
	})
}

func TestAnApprovalIsNotMovedToAnotherRequestWhileItsCodeIsChecked(t *testing.T) {
	eachPause(t, func(p *pause) {
		l := newRig(t).verified("call")
		l.do(stepUpFor(pay(200)))
		code := l.lastCode("approval")
		l.hold(p.then(func() { l.do(stepUpFor(pay(900))) }))
		l.verify("approval", code)
		want(t, l.do(pay(900)), reply{Needs: "approved"})
	})
}

func TestAnApprovalIsSpentOnce(t *testing.T) {
	eachPause(t, func(p *pause) {
		l := newRig(t, `about: "Reads out payments."`, `about: "Reads.", when: any: {field: "standing", is: "open", tier: "approved"}`).verified("call")
		l.approve(statement)
		l.hold(p.then(func() { l.do(statement) }))
		l.do(statement)
		equal(t, "deeds", len(l.backend.Deeds()), 1)
	})
}

func TestTwoCopiesOfARequestInEveryOrder(t *testing.T) {
	for _, first := range wordings[:4] {
		for _, second := range wordings[:4] {
			eachPause(t, func(p *pause) {
				l := newRig(t).verified("call")
				var inner reply
				l.hold(p.then(func() { inner = l.do(second) }))
				for _, got := range []reply{l.do(first), inner} {
					if got.Body != "" && got.Result != guard.ResultPending {
						want(t, got, reply{Reference: "REF-1"})
					}
				}
				requireOneKey(t, l.backend.Deeds(), 1)
			})
		}
	}
}

func TestACopyIsNotDeniedForWhatItsRivalChanged(t *testing.T) {
	l := newRig(t).verified("call")
	l.backend.Before = (&pause{at: 1}).then(func() {
		l.do(reissue(onFile, home))
		l.jordan.Records["address"] = nil
	})
	want(t, l.do(reissue(onFile, home)), duplicate)
}

func TestAFailureAtAnyPointPostsOneCard(t *testing.T) {
	for _, late := range []bool{false, true} {
		eachPause(t, func(p *pause) {
			l := newRig(t).verified("call")
			count := p.then(func() {})
			dead := func(name string) error { // like a process that was killed
				if _ = count(name); p.during != "" {
					return spectest.ErrInjected
				}
				return nil
			}
			if late {
				l.store.After = func(key string, _ []byte) error { return dead(key) }
			} else {
				l.store.Before = dead
			}
			l.do(reissue(card, home))
			l.store.Before, l.store.After = nil, nil
			l.clock.Advance(time.Minute)
			want(t, l.do(reissue(onFile, onFile)), reply{Reference: "REF-1"})
			equal(t, "cards", l.backend.posted(), 1)
		})
	}
}

func TestConcurrentCopiesPostOneCard(t *testing.T) {
	forStores(t, func(t *testing.T, db database) {
		lines := db.replicas(t, func(r *rig, i int) line { return r.verified(fmt.Sprint("call ", i)) })
		var done atomic.Int32
		together(100, func(i int) {
			switch got := lines[i%2].do(wordings[i%len(wordings)]); got.Result {
			case guard.ResultOK:
				done.Add(1)
			case guard.ResultPending:
			default:
				want(t, got, duplicate)
			}
		})
		equal(t, "successes", done.Load(), 1)
		requireOneKey(t, lines[0].backend.Deeds(), 1)
	})
}

func TestConcurrentGuessesAreCounted(t *testing.T) {
	for name, id := range map[string]func(int) string{
		"on one call":   func(int) string { return "call" },
		"on many calls": func(i int) string { return fmt.Sprint("call ", i) },
	} {
		t.Run(name, func(t *testing.T) {
			forStores(t, func(t *testing.T, db database) {
				lines := db.replicas(t, func(r *rig, _ int) line { return line{rig: r} })
				together(100, func(i int) {
					got := lines[i%2].claiming(id(i), jordanID).verify("passphrase", fmt.Sprint("guess ", i))
					want(t, got, reply{Tier: "none"})
				})
				equal(t, "checks", lines[0].timesAsked("Check"), 3)
			})
		})
	}
}

// The clock stands still, so no lease ends by itself.
func TestAnEventThatWaitsItsTurnGoesOnWhenTheOtherEnds(t *testing.T) {
	r := newRig(t)
	send := func(e talk.Event) []talk.Line {
		reply, err := talk.New(r.service).Turn(t.Context(), "call", e)
		if err != nil {
			t.Error(err)
		}
		return reply.Say
	}
	send(talk.Event{ID: "start", Type: talk.EventStart})
	identifier := talk.Event{ID: "keys", Type: talk.EventKeys, Keys: jordanID + "#"}
	send(talk.Event{ID: "need", Type: talk.EventNeed, Stage: "verified", Skill: "a_skill"})
	var once sync.Once
	again := make(chan []talk.Line, 1)
	r.backend.Before = func(string) error {
		once.Do(func() {
			go func() { again <- send(identifier) }() // as a client does that has timed out
			time.Sleep(20 * time.Millisecond)
		})
		return nil
	}
	first := send(identifier)
	equal(t, "the repeat's lines", <-again, first)
}
