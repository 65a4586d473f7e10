package guard_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/ledger"
	"disclosegen/guard/policy"
	"disclosegen/guard/store"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/storetest"
)

func (r *rig) erase(customer string) guard.Erasure {
	r.t.Helper()
	e, err := r.service.Erase(r.t.Context(), customer)
	must(r.t, err)
	return e
}

// storedLedger returns a customer's ledger as the JSON that is sealed.
func (r *rig) storedLedger(customer string) string {
	db, err := store.Attach(r.t.Context(), r.store, r.policy.Name, sampleKey)
	must(r.t, err)
	row := store.NewRow[ledger.Ledger](db, db.Key("runs", customer))
	must(r.t, row.Read(r.t.Context()))
	data, err := json.Marshal(row.Value)
	must(r.t, err)
	return string(data)
}

const withADailyLimit = `once_per: minutes: 10
		when: daily: {total: "amount", per: days: 1, above: 10, tier: "never"}`

func TestEraseKeepsOnlyWhatStopsARepeatOrCountsTowardsALimit(t *testing.T) {
	r := newRig(t, "once_per: minutes: 10", withADailyLimit)
	want(t, r.verified("first call").do(pay(4)), fresh(1))
	r.clock.Advance(23 * time.Hour)
	want(t, r.verified("second call").do(pay(3)), fresh(2))
	r.clock.Advance(55 * time.Minute)
	want(t, r.verified("third call").do(pay(2)), fresh(3))
	needed := r.clock.Now().Add(day)
	r.confirmed("guessing").miss("pin", 2).verify("pin", "0000")
	r.clock.Advance(6 * time.Minute)

	e := r.erase(r.jordan.ID)
	equal(t, "what was done", []any{e.Attempts, e.Removed, e.Kept, e.KeptUntil.Equal(needed)}, []any{true, 1, 2, true})
	equal(t, "the report", r.show(), guard.Report{})
	lacks(t, r.storedLedger(r.jordan.ID), "first call", "second call", "third call", "REF-1", "REF-2")
	l := r.verified("redial")
	want(t, l.do(pay(2)), reply{Result: guard.ResultDuplicate, Reference: "REF-3"})
	want(t, l.do(pay(6)), refused)
	want(t, l.do(pay(5)), fresh(4))

	r.clock.Advance(day + 2*time.Minute)
	storetest.Sweep(t, r.store.Store)
	equal(t, "the ledger a day later", r.storedLedger(r.jordan.ID), "{}")
}

func TestEraseChangesNothingWhileARequestIsPending(t *testing.T) {
	l := newRig(t).verified("call")
	l.loses(pay(6))
	l.confirmed("guessing").miss("pin", 2).verify("pin", "0000")
	before := l.show()
	_, err := l.service.Erase(t.Context(), l.jordan.ID)
	equal(t, "it is refused", errors.Is(err, guard.ErrPending), true)
	equal(t, "the report", l.show(), before)
	want(t, l.status(), reply{Tier: "medium"})
}

func TestEraseEndsOnlyTheCustomersLiveCalls(t *testing.T) {
	r := newRig(t)
	sam, late := r.claiming("sam", samID), r.dial("not yet identified", "")
	sam.verify("pin", "2468")
	for round := range 2 { // the second erasure ends the calls that came after the first
		name := func(kind string) string { return fmt.Sprint(kind, round) }
		live := []line{r.verified(name("verified")), r.dial(name("matched"), jordanNumber), r.claiming(name("claimed"), jordanID)}
		want(t, live[0].field("balance"), done)
		r.replica().erase(r.jordan.ID)
		for _, l := range live {
			want(t, l.field("balance"), reply{Closed: true, Result: guard.ResultRefused})
		}
	}
	want(t, sam.field("balance"), done)
	late.identify(jordanID)
	late.verify("passphrase", passphrase)
	want(t, late.field("balance"), done)
}

func TestEraseEndsAConversationAndACallOnSomeonesBehalf(t *testing.T) {
	c := newClinic(t)
	erase := func(customer string) {
		service := spectest.Service(t, c.policy, c.Backend, guard.Options{Store: c.Store, Key: []byte(spectest.StoreKey), Now: c.Clock.Now})
		_, err := service.Erase(t.Context(), customer)
		must(t, err)
	}
	parent, own := c.verifiedSteps(), c.verifiedSteps()
	parent.actForKim()
	erase("kim")
	want(t, parent.field("medicines"), reply{Closed: true, Result: guard.ResultRefused})
	want(t, own.field("first_name"), done)

	talking, closed := c.verifiedPhone().asks(tool("pay", "amount", "15")), c.begin(patNumber, attested)
	closed.answer(policy.AnswerNo)
	erase("pat")
	equal(t, "the conversation is closed", talking.says("Yes.").Closed, true)
	want(t, closed.act("block_card", "card", "9931"), refused)
	c.hasDone()
}

func TestEraseSaysWhenItFoundNothing(t *testing.T) {
	e := newRig(t).erase("nobody")
	e.CallsUntil = time.Time{}
	equal(t, "what was done", e, guard.Erasure{})
}

func TestEraseLeavesRequestsOfFormat1AndSaysSo(t *testing.T) {
	r := upgraded(t, format1)
	equal(t, "there may be more", r.erase(r.jordan.ID).MayHaveMore, true)
	want(t, line{r, "live"}.status(), reply{Closed: true})
	want(t, r.verified("redial").do(reissue(card, home)), reply{Result: guard.ResultDuplicate, Reference: "REF-1"})
}

func TestEraseDropsTheConversationOfACallThatHadAlreadyClosed(t *testing.T) {
	l := blockingRig(t, "").dial("call", jordanNumber) // with a protective action, a closed call still points to its customer
	l.answer(policy.AnswerNo)
	dialogue := func(next json.RawMessage) (held string) {
		must(t, l.service.Call(l.id).Converse(t.Context(), func(c *guard.Conversation) { held, c.Dialogue = string(c.Dialogue), next }))
		return held
	}
	dialogue(json.RawMessage(`"the card ending 9931"`))
	l.erase(l.jordan.ID)
	equal(t, "the dialogue", dialogue(nil), "")
}
