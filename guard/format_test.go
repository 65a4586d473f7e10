package guard_test

import (
	"context"
	"encoding/hex"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/store"
	"disclosegen/guard/talk"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/storetest"
)

// format1 is what makeHistory stored in format 1, and format2 in format 2. Users' databases hold
// such values, so these files are never rewritten: a new format gets a file of its own.
const (
	format1       = "testdata/format1.txt"
	lostInFormat1 = "bc5f094da4682a2494c5b460d02b258c"

	// format1Ledger has requests in free words, one that was left running, and a reissue whose outcome was lost.
	format1Ledger    = "testdata/format1_ledger.txt"
	reissueInFormat1 = "878afb9937c4d8f4073e9f9d27320b0a"

	format2       = "testdata/format2.txt"
	lostInFormat2 = "da85a0ea91dec08ef7070b43f15c6386"
	format2Clinic = "testdata/format2_clinic.txt" // from makeClinicHistory
)

// makeHistory leaves one of everything in a store.
func makeHistory(r *rig) {
	guess := func(l line, n int) {
		for i := range n {
			l.do(op{Kind: spectest.OpVerify, Factor: "pin", Secret: "0000", Attempt: fmt.Sprint(i)})
		}
	}
	guess(r.claiming("locking", samID), 3)
	r.dial("asking", jordanNumber)
	guess(r.confirmed("guessing"), 2)

	l := r.confirmed("live")
	l.do(op{Kind: spectest.OpVerify, Factor: "passphrase", Secret: passphrase, Attempt: "a"})
	l.do(reissue(onFile, home))
	r.backend.After = func(string) error { return context.DeadlineExceeded }
	l.do(pay(5))
	r.backend.After = nil
	l.do(stepUpFor(pay(200)))
	l.do(op{Kind: spectest.OpVerify, Factor: "approval", Secret: r.lastCode("approval"), Attempt: "b"})
	l.stepUp("high")
}

// requireHistory checks that a store still means what makeHistory put in it.
func requireHistory(t *testing.T, r *rig, lostKey string) {
	t.Helper()
	want(t, line{r, "locking"}.status(), reply{Closed: true})
	want(t, r.claiming("redial", samID).verify("passphrase", "red kite"), wrong)
	want(t, line{r, "asking"}.status(), reply{Stage: "matched", Name: "Jordan"})

	l := line{r, "live"}
	got, codes := l.stepUp("high"), len(r.backend.Codes())
	want(t, got, reply{Stage: "verified", Tier: "medium", Ask: "The code?"})
	equal(t, "lines said again", got.Say, nil)
	want(t, l.do(op{Kind: spectest.OpVerify, Factor: "code", Secret: "0"}), wrong)
	equal(t, "codes", len(r.backend.Codes()), codes)
	for _, wording := range wordings {
		want(t, l.do(wording), reply{Result: guard.ResultDuplicate, Reference: "REF-1"})
	}
	want(t, l.do(pay(5)), reply{Result: guard.ResultOK})
	equal(t, "the retry's key", r.backend.Deeds()[len(r.backend.Deeds())-1].Key, lostKey)
	want(t, l.do(pay(200)), reply{Result: guard.ResultOK})

	l = line{r, "guessing"}
	want(t, l.do(op{Kind: spectest.OpVerify, Factor: "pin", Secret: "0000", Attempt: "1"}), wrong)
	want(t, l.verify("pin", "0000"), reply{Result: guard.ResultLockedOut})
}

func readSample(t *testing.T, path string) map[string][]byte {
	file, err := os.ReadFile(path)
	must(t, err)
	values := map[string][]byte{}
	for row := range slices.Chunk(strings.Fields(string(file)), 2) {
		values[row[0]], err = hex.DecodeString(row[1])
		must(t, err)
	}
	return values
}

// upgraded starts a service on a store that holds a sample.
func upgraded(t *testing.T, sample string) *rig {
	r := newRig(t)
	memory := store.NewMemory(r.clock.Now)
	for key, value := range readSample(t, sample) {
		storetest.Swap(t, memory, key, nil, value, store.Forever)
	}
	r.use(memory)
	return r
}

func TestFormat1IsStillRead(t *testing.T) {
	requireHistory(t, upgraded(t, format1), lostInFormat1)
}

func TestFormat2IsStillRead(t *testing.T) {
	requireHistory(t, upgraded(t, format2), lostInFormat2)

	c := newClinic(t)
	for key, value := range readSample(t, format2Clinic) {
		storetest.Swap(t, c.Store, key, storetest.Get(t, c.Store, key), value, store.Forever)
	}
	// The questions that were open are asked again.
	requireClinicHistory(t, c, func(p *phone) *phone { return p.send(talk.Event{Type: talk.EventSilence}) })
}

// makeClinicHistory leaves in a store what format 1 had no place for.
func makeClinicHistory(c *clinic) {
	c.verifiedPhone().asks(tool("pay", "amount", "1500")).says("Yes.").asks(forKim, tool("cancel")).send(talk.Event{Type: talk.EventPlayed})
	c.ring(patNumber, attested).says("Yes.").asks(tool("list")).says("B S 1 4 T R")
	s := c.begin(patNumber, attested)
	s.answer(policy.AnswerNo)
	for i := range 4 {
		s.act("block_card", "card", fmt.Sprint(1000+i))
	}
}

func requireClinicHistory(t *testing.T, c *clinic, first func(*phone) *phone) {
	t.Helper()
	c.calls = 3
	resume := func(id string) *phone { return &phone{steps: &steps{clinic: c, id: id}, events: 100} }
	first(resume("call-1")).says("Yes.")
	first(resume("call-2")).says("20 June 2015").hears("9:30").asks(tool("pay", "amount", "501")).hears("daily limit")
	want(t, resume("call-3").act("block_card", "card", "9931"), noted)
	want(t, resume("call-3").act("block_card", "card", "4417"), refused)
	equal(t, "the last deeds", c.done()[len(c.done())-3:], []string{"cancel for kim apt-3", "list for pat", "block_card for pat 9931"})
}

func TestTheClinicsHistorySurvivesAnEditedSpec(t *testing.T) {
	old := newClinic(t)
	makeClinicHistory(old)
	c := newClinic(t, `"none", "low",`, `"none", "lower", "low",`, "actions: {", `actions: {aaa: {about: "New.", tier: "low"}`)
	c.Store.Store = old.Store.Store
	requireClinicHistory(t, c, func(p *phone) *phone { return p })
}

func TestACodeAndALockOfFormat1RunTheirCourse(t *testing.T) {
	r := upgraded(t, format1)
	r.restart()
	r.jordan.Secrets["code"] = "730002"
	want(t, line{r, "live"}.verify("code", "730002"), reply{Tier: "high"})
	r.clock.Advance(20 * time.Minute)
	want(t, r.claiming("redial", samID).verify("passphrase", "red kite"), done)
}

func TestEachWordingOfFormat1IsFound(t *testing.T) {
	l := upgraded(t, format1Ledger).high("call")
	for reference, request := range map[string]op{
		"REF-1": payFor(10, " RENT."), "REF-2": payFor("11.0", "müller's café"), "REF-3": payFor(12, "Flat 1 12"),
		"REF-6": reissue(card, address("2, far lane.", "LS1-1AA")),
	} {
		want(t, l.do(request), reply{Result: guard.ResultDuplicate, Reference: reference})
	}
	want(t, l.do(pay(20)), pending) // its lease has not ended
	equal(t, "deeds", len(l.backend.Deeds()), 0)
	l.clock.Advance(10 * time.Minute)
	want(t, l.do(payFor(10, "Rent.")), fresh(1))
}

func TestAPendingRequestOfFormat1IsSettledForGood(t *testing.T) {
	for _, wording := range wordings {
		for _, late := range []time.Duration{0, 31 * day} {
			r := upgraded(t, format1Ledger)
			r.clock.Advance(late)
			l := r.verified("call")
			l.ending(spectest.ErrInjected, func() { want(t, l.post(wording), pending) })
			want(t, l.post(wording), reply{Reference: "REF-1"})
			requireOneKey(t, r.backend.Deeds(), 2)
			equal(t, "the key", r.backend.Deeds()[0].Key, reissueInFormat1)

			r.clock.Advance(400 * day)
			storetest.Sweep(t, r.store.Store)
			clear(r.backend.cards)
			l = r.verified("next year")
			for _, again := range wordings {
				want(t, l.post(again), unread)
			}
		}
	}
}

func TestAPendingRequestOfFormat1DoesNotComeBackAfterAFailure(t *testing.T) {
	eachPause(t, func(p *pause) {
		l := line{upgraded(t, format1), "live"}
		l.store.Before = p.fail(func() {})
		l.post(pay(5))
		l.store.Before = nil
		l.clock.Advance(lease)
		want(t, l.post(pay(5)), reply{Reference: "REF-1"})
		l.clock.Advance(400 * day)
		storetest.Sweep(t, l.store.Store)
		want(t, l.verified("next year").post(pay(5)), unread)
	})
}

func TestAnOperatorSettlesARequestOfFormat1(t *testing.T) {
	for _, reference := range []string{"", "BANK-7"} {
		l := line{upgraded(t, format1), "live"}
		l.ending(spectest.ErrRefused, func() { want(t, l.post(pay(5)), pending) })
		must(t, l.settle(lostInFormat1, reference))
		l.clock.Advance(400 * day)
		storetest.Sweep(t, l.store.Store)
		want(t, l.verified("next year").post(pay(5)), unread)
	}
}

// The release that wrote format 1 starts only if this row is empty, or holds what it would write.
func TestTheFirstReleaseRefusesAStoreThatThisOneHasUsed(t *testing.T) {
	accepted := string(readSample(t, format1)["key/bank"])
	for _, r := range []*rig{upgraded(t, format1), newRig(t)} {
		if held := string(storetest.Get(t, r.store, "key/bank")); held == "" || held == accepted {
			t.Errorf("the proof of the key is %q", held)
		}
	}
}

func TestHistorySurvivesAnEditedSpec(t *testing.T) {
	const (
		cardInput = `card: {record: "card", provenance: on_file: tier: "medium"}`
		firstAsk  = `passphrase: {grants: "medium", ask: "Your passphrase?"}`
	)
	for name, edits := range map[string][]string{
		"unchanged":         nil,
		"a new lowest tier": {`"none", "low",`, `"nobody", "none", "lower", "low",`},
		"a new stage":       {`tier: "medium", say: "You have {balance} this {time_of_day}."},`, `tier: "medium"}, {name: "trusted", on: "verification", tier: "high"},`},
		"factors reordered": {firstAsk, "", `ask: "The approval code?"}`, `ask: "The approval code?"}` + "\n" + firstAsk},
		"inputs reordered":  {cardInput, "", `say: read_back:`, "inputs: " + cardInput + "\nsay: read_back:"},
		"a new action":      {"actions: {", `actions: {aaa: {about: "New.", tier: "low"}`},
		"an optional input": {"reference: optional: true", "reference: optional: true, note: optional: true"},
		"parts reordered":   {`match: ["line", "postcode"]`, `match: ["postcode", "line"]`, "card: {}", "aaa: {}, card: {}"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			makeHistory(r)
			r.policy = bankPolicy(t, edits...)
			r.restart()
			requireHistory(t, r, r.backend.Deeds()[1].Key)
		})
	}
}

func TestAReplicaLeavesAloneATierThatItDoesNotKnow(t *testing.T) {
	old := newRig(t).verified("call")
	renamed := line{old.replica(), old.id}
	renamed.policy = bankPolicy(t, `"medium"`, `"middle"`)
	renamed.restart()
	old.approve(pay(200))
	old.clock.Advance(time.Minute) // so that each request writes
	want(t, renamed.field("balance"), reply{Tier: "none", Result: guard.ResultStepUpRequired})
	want(t, renamed.do(pay(5)), reply{Result: guard.ResultStepUpRequired})
	renamed.answer(policy.AnswerUnclear)
	renamed.stepUp("high")
	want(t, old.do(pay(200)), reply{Tier: "medium", Result: guard.ResultOK})
}

func TestADamagedValueGivesNothing(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"cut short":        func(v []byte) []byte { return v[:len(v)-1] },
		"too long":         func(v []byte) []byte { return append(v, 0) },
		"a newer format":   func(v []byte) []byte { return append([]byte{100}, v[1:]...) },
		"an unknown state": func(v []byte) []byte { return append([]byte{2, 100}, v[2:]...) },
	} {
		for kind, request := range map[string]op{
			"call/":   {Kind: spectest.OpField, Field: "balance"},
			"ledger/": reissue(card, home),
			"lock/":   {Kind: spectest.OpVerify, Factor: "code", Secret: "730002"},
		} {
			t.Run(kind+name, func(t *testing.T) {
				r, memory := newRig(t), store.NewMemory(time.Now)
				for key, value := range readSample(t, format1) {
					if strings.HasPrefix(key, kind) {
						value = damage(value)
					}
					storetest.Swap(t, memory, key, nil, value, 0)
				}
				r.use(memory)
				want(t, line{r, "live"}.do(request), reply{Error: "unavailable"})
			})
		}
	}
}
