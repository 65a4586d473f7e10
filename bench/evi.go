package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	guardstore "disclosegen/guard/store"
	"disclosegen/guard/talk"
	"disclosegen/guard/value"
	"disclosegen/spec/load"
)

const eviCommand = "evi"

const eviSpec = `
name: "evi"
service: "Sample Service"
language: "en-GB"
tiers: ["none", "known"]
stages: [{name: "known", on: "verification", tier: "known"}]
fields: {
	postcode: {type: "postcode", speak: "never"}
	full_name: {type: "name", speak: "never"}
	born: {type: "date", speak: "never"}
}
`

// The questions are named after EVI's items.
const (
	byQuestions = eviSpec + `
identifier: digits: 8
factors: questions: {grants: "known", of: {
	postcode: {field: "postcode", ask: "What is your postcode?"}
	name: {field: "full_name", ask: "What is your full name?"}
	dob: {field: "born", ask: "What is your date of birth?"}
}}`
	byName = eviSpec + `
identifier: parts: {
	dob: {type: "date", ask: "What is your date of birth?"}
	name: {field: "full_name", ask: "What is your full name?"}
}
factors: pin: {grants: "known", digits: 8, ask: "Please key in your PIN."}`
)

// impostorDraws is how many altered accounts each caller is played against, for each kind of impostor.
const impostorDraws = 5

// benchEVI plays each recorded caller through the conversation, and prints how many pass.
func benchEVI(folder string) {
	accounts := readAccounts(folder)
	calls := readCalls(folder, accounts)
	own := func(a account) account { return a }
	verifying, finding := newEVILine(byQuestions, accounts), newEVILine(byName, accounts)
	fmt.Printf("%d calls, and %d customers\n", len(calls), len(accounts))

	header("Caller", "Pass", "Answers to pass", "Answers sent to the model")
	honest := func(label string, alternatives bool) {
		got := verifying.playAll(calls, own, alternatives, 1)
		row(label, got.share(got.passed), fmt.Sprintf("%.2f", float64(got.answers)/float64(max(got.passed, 1))), strconv.Itoa(got.toModel))
	}
	honest("Honest, with alternatives", true)
	honest("Honest, top transcript only", false)
	for _, one := range impostors(accounts) {
		got := verifying.playAll(calls, one.alter, true, impostorDraws)
		row(one.label, got.share(got.passed), "", "")
	}
	got := finding.playAll(calls, own, true, 1)
	row("Found by date of birth and name", got.share(got.passed), "", strconv.Itoa(got.toModel))
	row("Taken for another customer", got.share(got.mistaken), "", "")
}

// An impostor is an honest caller who is played against an altered account.
type impostor struct {
	label string
	alter func(account) account
}

func impostors(accounts []account) []impostor {
	random := rand.New(rand.NewPCG(1, 1))
	var firstNames, lastNames, days []string
	for _, a := range accounts {
		firstNames, lastNames = append(firstNames, a.firstName), append(lastNames, a.lastName)
	}
	for day := 1; day <= 28; day++ {
		days = append(days, fmt.Sprintf("%02d", day))
	}
	firstNames, lastNames = slices.Compact(slices.Sorted(slices.Values(firstNames))), slices.Compact(slices.Sorted(slices.Values(lastNames)))
	letters := []byte("ABDEFGHJLNPQRSTUWXYZ") // those that can end a postcode
	return []impostor{
		{"Another customer's answers", func(a account) account { return other(random, accounts, a) }},
		{"Knows all but the postcode's last two letters", func(a account) account {
			n := len(a.postcode)
			a.postcode = a.postcode[:n-2] + string([]byte{other(random, letters, a.postcode[n-2]), other(random, letters, a.postcode[n-1])})
			return a
		}},
		{"Knows all but the first name", func(a account) account { a.firstName = other(random, firstNames, a.firstName); return a }},
		{"Knows all but the last name", func(a account) account { a.lastName = other(random, lastNames, a.lastName); return a }},
		{"Knows all but the day of birth", func(a account) account { a.born = a.born[:8] + other(random, days, a.born[8:]); return a }},
	}
}

func other[T comparable](random *rand.Rand, options []T, own T) T {
	for {
		if picked := options[random.IntN(len(options))]; picked != own {
			return picked
		}
	}
}

// eviLine is a service, and its backend. It takes one call at a time.
type eviLine struct {
	guard.Backend // the specs need none of its other methods
	policy        *policy.Policy
	bornOn        map[string][]account

	account  account // that the call is about
	mistaken bool    // a PIN was checked for someone else
	toModel  int
}

func newEVILine(source string, accounts []account) *eviLine {
	s, findings := load.Source("evi.cue", []byte(source))
	if s == nil {
		log.Panic(findings)
	}
	l := &eviLine{policy: s.Policy, bornOn: map[string][]account{}}
	for _, a := range accounts {
		l.bornOn[a.born] = append(l.bornOn[a.born], a)
	}
	return l
}

func (a account) fields() guard.Fields {
	return guard.FieldsOf(map[string]any{"postcode": a.postcode, "full_name": a.firstName + " " + a.lastName, "born": value.MustDate(a.born)})
}

func (l *eviLine) ByIdentifier(context.Context, policy.Answers) (string, error) {
	return l.account.key, nil
}

func (l *eviLine) Profile(context.Context, string) (guard.Fields, error) {
	return l.account.fields(), nil
}

func (l *eviLine) Candidates(_ context.Context, identifier policy.Answers) (found []guard.Candidate, _ error) {
	for _, a := range l.bornOn[identifier["dob"]] {
		found = append(found, guard.Candidate{Customer: a.key, Fields: a.fields()})
	}
	return found, nil
}

func (l *eviLine) Check(_ context.Context, c guard.Challenge, _ value.Secret) (bool, error) {
	l.mistaken = l.mistaken || c.Customer != l.account.key
	return c.Customer == l.account.key, nil
}

// eviCount counts calls, and the answers of those who passed.
type eviCount struct{ calls, passed, answers, mistaken, toModel int }

func (c eviCount) share(n int) string { return fmt.Sprintf("%.1f%%", 100*float64(n)/float64(c.calls)) }

func (l *eviLine) playAll(calls []*recordedCall, accountOf func(account) account, alternatives bool, draws int) (count eviCount) {
	for _, call := range slices.Repeat(calls, draws) {
		l.account, l.mistaken, l.toModel = accountOf(call.account), false, 0
		passed, answers := l.play(call, alternatives)
		count.calls++
		count.toModel += l.toModel
		if passed {
			count.passed, count.answers = count.passed+1, count.answers+answers
		}
		if l.mistaken {
			count.mistaken++
		}
	}
	return count
}

// play gives a caller's first recording when a question is first asked, and then the second and the third.
// A caller who is asked a fourth time has failed. Each call has a new store, so no lock carries over.
func (l *eviLine) play(call *recordedCall, alternatives bool) (passed bool, answers int) {
	service := must(guard.New(context.Background(), l.policy, l, guard.Options{Store: guardstore.NewMemory(time.Now), Logger: silent}))
	phone := &eviPhone{talk: talk.New(service)}
	phone.send(talk.Event{Type: talk.EventStart})
	phone.send(talk.Event{Type: talk.EventSpeech, Text: "It's about my account."})
	phone.send(talk.Event{Type: talk.EventTools, Calls: []talk.ToolCall{{Name: talk.ToolNeed, Arguments: `{"stage": "known"}`}}})
	used := map[string]int{}
	for phone.Tier != "known" && phone.Expects != "" && !phone.Closed {
		item := phone.Question
		switch recordings := call.recordings[item]; {
		case recordings == nil: // the customer number, or the PIN
			phone.send(talk.Event{Type: talk.EventKeys, Keys: "10000001"})
		case used[item] == len(recordings):
			return false, answers
		default:
			l.toModel += phone.say(recordings[used[item]], alternatives)
			used[item]++
			answers++
		}
	}
	return phone.Tier == "known", answers
}

// eviPhone is a relay with no model. It plays every line to its end.
type eviPhone struct {
	talk.Reply // the latest
	talk       *talk.Talk
	events     int
}

func (p *eviPhone) send(e talk.Event) {
	p.events++
	e.ID = strconv.Itoa(p.events)
	for _, line := range p.Say {
		e.Played = append(e.Played, line.ID)
	}
	p.Reply = must(p.talk.Turn(context.Background(), "call", e))
}

// say returns 1 if the gate passed the words to the model, which then cannot help.
func (p *eviPhone) say(r recording, alternatives bool) (toModel int) {
	switch {
	case r.text == "":
		p.send(talk.Event{Type: talk.EventSilence})
		return 0
	case alternatives:
		p.send(talk.Event{Type: talk.EventSpeech, Text: r.text, Alternatives: r.alternatives})
	default:
		p.send(talk.Event{Type: talk.EventSpeech, Text: r.text})
	}
	if p.Model != nil && p.Model.Text != "" {
		toModel = 1
		p.send(talk.Event{Type: talk.EventTools, Calls: []talk.ToolCall{{Name: talk.ToolAnswer, Arguments: `{"meaning": "unclear"}`}}})
	}
	if p.Expects != "" && len(p.Say) == 0 { // the gate waits for the rest of the answer
		p.send(talk.Event{Type: talk.EventSilence})
	}
	return toModel
}
