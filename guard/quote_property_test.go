package guard_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
)

// requireHeard holds the backend's first sight of each key to what the caller had heard of that request.
func requireHeard(t *rapid.T, deed spectest.Deed, heard string) {
	fee, seat := deed.Quote["fee"], deed.Inputs["seat"]
	needed := []string{guarantee, fmt.Sprintf("Seat %v for %s?", seat, strings.TrimSuffix(fmt.Sprint(fee), ".00"))}
	if seat == 7 {
		needed = append(needed, warning)
	}
	for _, words := range needed {
		if !strings.Contains(heard, words) {
			t.Fatalf("seat %v was bought for %v, and the caller had not heard %q in %q", seat, fee, words, heard)
		}
	}
}

// Prices change, replies are lost, and a second replica gets in at any use of the store.
func TestAQuotedRequestRunsOnceAndOnlyAsItWasHeard(t *testing.T) {
	seen := reached{}
	testenv.Check(t, 200, func(rt *rapid.T) {
		r := newRig(t, slices.Concat(withUpgrades, []string{"repeatable: true, ", ""})...)
		r.prices(40)
		replicas := []*rig{r, r.replica()}
		r.confirmed("unverified")
		r.verified("one")
		r.verified("two")
		heard, quotes, keys := map[string]string{}, map[string]string{}, map[any]string{}
		var send func(mayRace bool)
		send = func(mayRace bool) {
			l := line{rapid.SampledFrom(replicas).Draw(rt, "replica"), rapid.SampledFrom([]string{"unverified", "one", "one", "two"}).Draw(rt, "call")}
			request := upgrade(rapid.SampledFrom([]int{1, 7, 7, 13}).Draw(rt, "seat"))
			if rapid.Bool().Draw(rt, "reads back") {
				request = readBack(request)
			}
			trouble, raced := rapid.SampledFrom([]string{"", "", "price", "lost reply", "no quote", "race"}).Draw(rt, "trouble"), false
			switch {
			case !mayRace:
			case trouble == "price":
				r.prices(rapid.Int64Range(40, 42).Draw(rt, "fee"))
			case trouble == "lost reply":
				r.backend.After = func(string) error { return spectest.ErrInjected }
			case trouble == "no quote":
				r.failing("Quote")
			case trouble == "race":
				r.store.Before = (&pause{at: rapid.IntRange(1, 8).Draw(rt, "use")}).then(func() { raced = true; send(false) })
			}
			quoted, deeds := r.timesAsked("Quote"), len(r.backend.Deeds())
			got := l.post(request)
			if mayRace {
				r.backend.Before, r.backend.After, r.store.Before = nil, nil, nil
			}
			seen[fmt.Sprint(request.Kind, " ", got.Result, got.Error)]++
			seen[fmt.Sprint("changed: ", strings.Contains(got.Ask, "has changed"))]++
			if tooEarly := l.id == "unverified" || request.Inputs["seat"] == 13; tooEarly && !raced && (r.timesAsked("Quote") > quoted || got.Ask != "") {
				rt.Fatalf("a quote came before its tier: %s", got.Body)
			}
			for _, deed := range r.backend.Deeds()[deeds:] {
				seat := deed.Inputs["seat"]
				if keys[seat] == "" {
					keys[seat], quotes[deed.Key] = deed.Key, fmt.Sprint(deed.Quote)
					if !raced {
						requireHeard(rt, deed, heard[fmt.Sprint(l.id, seat)])
					}
				}
				if keys[seat] != deed.Key || quotes[deed.Key] != fmt.Sprint(deed.Quote) {
					rt.Fatalf("seat %v was bought twice, or at two prices: %v", seat, r.backend.Deeds())
				}
			}
			if got.Ask != "" {
				heard[fmt.Sprint(l.id, request.Inputs["seat"])] = got.Ask
			}
		}
		for range rapid.IntRange(10, 30).Draw(rt, "requests") {
			send(true)
		}
	})
	seen.require(t, "action ok", "action duplicate", "action pending", "action read_back_required", "read_back step_up_required", "read_back unavailable", "changed: true")
}

// The caller agrees to everything, but talks over any line, and the price changes at any time.
func TestInAConversationOnlyWhatWasPlayedIsBought(t *testing.T) {
	seen := reached{}
	testenv.Check(t, 100, func(rt *rapid.T) {
		r := newRig(t, slices.Concat(withUpgrades, adding(`script: notice: "`+recorded+`"`))...)
		r.prices(40)
		replicas := []*rig{r, r.replica()}
		_, err := r.service.BeginSignedIn(t.Context(), "call", r.jordan.ID, policy.Tier(2))
		must(t, err)
		var last talk.Reply
		played, events := "", 0
		send := func(e talk.Event) {
			for _, line := range last.Say[:max(0, len(last.Say)-rapid.SampledFrom([]int{0, 0, 0, 1, 9}).Draw(rt, "lines cut"))] {
				e.Played, played = append(e.Played, line.ID), played+line.Text+" "
			}
			events++
			e.ID = fmt.Sprint("event ", events)
			deeds := len(r.backend.Deeds())
			last = line{rapid.SampledFrom(replicas).Draw(rt, "replica"), "call"}.post(op{Kind: spectest.OpTurn, Event: e}).Turn
			for _, deed := range r.backend.Deeds()[deeds:] {
				requireHeard(rt, deed, played)
				has(t, played, recorded)
				seen[fmt.Sprint("after a change: ", strings.Contains(played, "has changed"))]++
				played = recorded // Another request needs its own words.
			}
		}
		send(talk.Event{Type: talk.EventStart, ReportsPlayed: rapid.Bool().Draw(rt, "reports")})
		for _, seat := range []int{7, 1} {
			send(talk.Event{Type: talk.EventTools, Calls: []talk.ToolCall{tool("upgrade", "seat", seat)}})
			for i := 0; i < 12 && !slices.ContainsFunc(last.Results, func(e guard.Ended) bool { return e.Action == "upgrade" }); i++ {
				if rapid.IntRange(0, 3).Draw(rt, "price") == 0 {
					r.prices(int64(41 + i))
				}
				send(rapid.SampledFrom([]talk.Event{{Type: talk.EventSpeech, Text: "Yes."}, {Type: talk.EventPlayed}}).Draw(rt, "event"))
			}
		}
	})
	seen.require(t, "after a change: false", "after a change: true")
}
