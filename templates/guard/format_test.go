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

	"disclosegen/internal/storetest"
	"disclosegen/spec/spectest"
	"disclosegen/templates/guard"
	"disclosegen/templates/guard/store"
)

// format1 is what makeHistory stored in format 1. Users' databases hold such values,
// so the file is never rewritten: a new format gets a file of its own.
const format1 = "testdata/format1.txt"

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

func readFormat1(t *testing.T) map[string][]byte {
	file, err := os.ReadFile(format1)
	must(t, err)
	values := map[string][]byte{}
	for row := range slices.Chunk(strings.Fields(string(file)), 2) {
		values[row[0]], err = hex.DecodeString(row[1])
		must(t, err)
	}
	return values
}

func TestFormat1IsStillRead(t *testing.T) {
	r, memory := newRig(t), store.NewMemory(time.Now)
	for key, value := range readFormat1(t) {
		storetest.Swap(t, memory, key, nil, value, 0)
	}
	r.use(memory)
	requireHistory(t, r, "bc5f094da4682a2494c5b460d02b258c")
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

func TestALiveCallLosesATierThatTheSpecDrops(t *testing.T) {
	l := newRig(t).verified("call")
	l.policy = bankPolicy(t, `"medium"`, `"middle"`)
	l.restart()
	want(t, l.field("balance"), reply{Tier: "none", Result: guard.ResultStepUpRequired})
	want(t, l.do(pay(5)), reply{Result: guard.ResultStepUpRequired})
}

func TestADamagedValueGivesNothing(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"cut short":        func(v []byte) []byte { return v[:len(v)-1] },
		"too long":         func(v []byte) []byte { return append(v, 0) },
		"a newer format":   func(v []byte) []byte { return append([]byte{4}, v[1:]...) },
		"an unknown state": func(v []byte) []byte { return append([]byte{2, 100}, v[2:]...) },
	} {
		for kind, request := range map[string]op{
			"call/":   {Kind: spectest.OpField, Field: "balance"},
			"ledger/": reissue(card, home),
			"lock/":   {Kind: spectest.OpVerify, Factor: "code", Secret: "730002"},
		} {
			t.Run(kind+name, func(t *testing.T) {
				r, memory := newRig(t), store.NewMemory(time.Now)
				for key, value := range readFormat1(t) {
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
