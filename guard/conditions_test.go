package guard_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
)

func TestASpoofedNumberSoundsLikeAnUnknownOne(t *testing.T) {
	c := newClinic(t)
	for _, context := range []map[string]string{nil, {"attestation": "B"}, {"attestation": "Z"}} {
		equal(t, "the opening", c.begin(patNumber, context).opening.Body, c.begin("+15550177", attested).opening.Body)
		equal(t, "the first turn", c.ring(patNumber, context).all, c.ring("+15550177", attested).all)
	}
	s := c.begin(patNumber, nil)
	lacks(t, s.post(op{Kind: spectest.OpBegin, Number: patNumber, Context: attested}).Body, "Pat")
	lacks(t, c.ring(patNumber, nil).send(talk.Event{Type: talk.EventTools, Number: patNumber, Context: attested}).all, "Pat")
}

func TestAWithheldFieldSoundsLikeAMissingOne(t *testing.T) {
	sounds := func(field string, v any) string {
		c := newClinic(t)
		c.pat.Profile[field] = v
		p := c.verifiedPhone().asks(fieldTool("medicines"))
		p.told()
		return c.verifiedSteps().field("medicines").Body + p.all
	}
	has(t, sounds("confidential", false), `"spoken":"aspirin"`, `is \"aspirin\"`)
	equal(t, "withheld", sounds("confidential", true), sounds("medicines", nil))
	equal(t, "with no flag", sounds("confidential", nil), sounds("medicines", nil))
}

func TestABarredFactorIsAskedForButNeverSentOrPassed(t *testing.T) {
	sounds := func(swapped any, code string) (string, int) {
		c := newClinic(t)
		c.pat.Profile["sim_swapped"], c.pat.Secrets["sms"] = swapped, "246810"
		s, p := c.verifiedSteps(), c.verifiedPhone()
		heard := s.post(op{Kind: spectest.OpStepUp, Tier: "high"}).Body + s.post(op{Kind: spectest.OpVerify, Factor: "sms", Secret: code}).Body
		return heard + p.asks(tool(talk.ToolNeed, "tier", "high")).hears("The code?").says(code).all, len(c.Backend.Codes())
	}
	wrongCode, sent := sounds(false, "111111")
	equal(t, "codes", sent, 2)
	for _, swapped := range []any{true, nil} {
		heard, sent := sounds(swapped, "246810")
		equal(t, "the replies to the right code", heard, wrongCode)
		equal(t, "codes", sent, 0)
	}
}

func TestARowTestsAPartOfTheStoredRecord(t *testing.T) {
	for _, status := range []string{"attended", ""} {
		c := newClinic(t)
		c.pat.Records["appointment"][0].Parts[4] = status
		claimed := spectest.Stated{"day": "2030-01-15", "status": "booked"}
		want(t, c.verifiedSteps().act("cancel", "appointment", claimed), reply{Result: guard.ResultRefused, Say: say("That one is gone.")})
		c.verifiedPhone().asks(tool("cancel", "appointment", claimed)).hears("That one is gone.")
		c.hasDone()
	}
}

func TestAllNeedsEachOfItsTests(t *testing.T) {
	for _, tc := range []struct {
		on    string
		age   time.Duration
		holds bool
	}{{"2030-01-02", day, true}, {"2030-01-03", day, false}, {"2030-01-02", 7 * day, false}} {
		c := newClinic(t)
		c.pat.Records["card"][1].Since = c.Clock.Now().Add(-tc.age)
		equal(t, "a step-up", c.verifiedSteps().act("book", "on", tc.on).Needs == "high", tc.holds)
		equal(t, "a code", c.verifiedPhone().asks(tool("book", "on", tc.on)).Expects == talk.ExpectsFactor, tc.holds)
	}
}

func TestBoundsThatAreWorkedOut(t *testing.T) {
	c := newClinic(t)
	c.pat.Profile["balance"] = value.Cents(5000)
	s := c.verifiedSteps()
	want(t, s.act("pay", "amount", "50.01"), reply{Invalid: "amount"})
	want(t, s.act("book", "on", "2029-12-31"), reply{Invalid: "on"})
	want(t, s.act("book", "on", "2030-02-01"), reply{Invalid: "on"})
	want(t, s.act("book", "on", "2030-01-31"), done)

	p := c.verifiedPhone().asks(tool("pay", "amount", "50.01")).hears("50").says("fifty", "Yes.")
	p.asks(tool("book", "on", "2029-12-31")).hears("Tuesday, 1 January").says("1 January 2030")
	delete(c.pat.Profile, "balance")
	want(t, s.act("pay", "amount", "1"), reply{Invalid: "amount"})
	c.hasDone("book for pat 31 January 2030", "pay for pat 50", "book for pat 1 January 2030")
}

func TestPlaces(t *testing.T) {
	c := newClinic(t, `type: "decimal", max:`, `type: "decimal", places: 3, max:`)
	s := c.verifiedSteps()
	want(t, s.act("pay", "amount", "1.2345"), reply{Invalid: "amount"})
	want(t, s.act("pay", "amount", "1.234"), done)
	c.verifiedPhone().asks(tool("pay", "amount", "0.125")).says("Yes.")
	c.hasDone("pay for pat 1.234", "pay for pat 0.125")
}

var overLimit = reply{Result: guard.ResultRefused, Say: say("That is over your daily limit.")}

func TestATotalCountsEarlierCallsAndPendingRequests(t *testing.T) {
	c := newClinic(t)
	c.verifiedPhone().asks(tool("pay", "amount", "1000")).says("Yes.")
	c.Clock.Advance(12 * time.Hour)
	s := c.verifiedSteps()
	c.Backend.After = func(string) error { return context.DeadlineExceeded }
	want(t, s.act("pay", "amount", "900"), pending)
	c.Backend.After = nil
	want(t, s.act("pay", "amount", "100.01"), overLimit)
	c.verifiedPhone().asks(tool("pay", "amount", "100.01")).hears("daily limit")
	want(t, s.act("pay", "amount", "100"), done)
	want(t, s.post(request("pay", "amount", "900")), done) // its retry does not count twice

	c.Clock.Advance(12 * time.Hour)
	s = c.verifiedSteps()
	want(t, s.act("pay", "amount", "1000.01"), overLimit)
	want(t, s.act("pay", "amount", "999"), done)
}

func TestTheLargestIntOverflowsNoTotalAndNoBound(t *testing.T) {
	c := newClinic(t, `amount: {type: "decimal"`, `amount: {type: "int"`, `balance: {type: "decimal"`, `balance: {type: "int"`)
	c.pat.Profile["balance"] = math.MaxInt // as a backend may write "no limit"
	s := c.verifiedSteps()
	want(t, s.act("pay", "amount", 5), done)
	want(t, s.act("pay", "amount", math.MaxInt), overLimit)
	c.verifiedPhone().asks(tool("pay", "amount", math.MaxInt)).hears("daily limit")
	c.hasDone("pay for pat 5")
}

func TestAnIntTooLargeToTotalLeavesTheLedgerReadable(t *testing.T) {
	c := newClinic(t, `amount: {type: "decimal", max: field: "balance"}`, `amount: type: "int"`, `above: 2000, tier: "never"`, `above: 2000, tier: "high"`)
	c.pat.Secrets["sms"] = "246810"
	high := c.verifiedSteps()
	high.post(op{Kind: spectest.OpStepUp, Tier: "high"})
	high.post(op{Kind: spectest.OpVerify, Factor: "sms", Secret: "246810"})
	want(t, high.act("pay", "amount", math.MaxInt), done)
	want(t, c.verifiedSteps().act("pay", "amount", 5), reply{Result: guard.ResultStepUpRequired})
}

func TestRacingPaymentsNeverPassADailyTotal(t *testing.T) {
	const checked policy.Tier = 2
	const payments, fit = 100, 19 // of just over 100 each
	forStores(t, func(t *testing.T, db database) {
		pat, _ := patients()
		backend, rules := &spectest.Backend{Customers: []*spectest.Customer{pat}}, editedPolicy(t, "testdata/clinic.cue")
		var gates [2]*guard.Service
		for i := range gates {
			gates[i] = spectest.Service(t, rules, backend, guard.Options{Store: db.Store(t), Key: sampleKey, Now: new(spectest.Clock).Now})
		}
		// Each read-back tells of this one. Otherwise the first to pay would void the rest, whatever the total.
		first := request("pay", "amount", "1")
		first.Call = "earlier"
		_, err := gates[0].BeginSignedIn(t.Context(), first.Call, pat.ID, checked)
		must(t, err)
		spectest.Post(t, gates[0], first.ReadBack())
		want(t, spectest.Post(t, gates[0], first), done)

		var last [payments]op // half of them on each interface, and each one step from paying
		for i := range last {
			last[i] = request("pay", "amount", value.Cents(int64(10001+i)))
			last[i].Call = fmt.Sprint("call-", i)
			_, err := gates[i%2].BeginSignedIn(t.Context(), last[i].Call, pat.ID, checked)
			must(t, err)
			if i%4 < 2 {
				spectest.Post(t, gates[i%2], last[i].ReadBack())
				continue
			}
			turn := op{Kind: spectest.OpTurn, Call: last[i].Call, Event: talk.Event{ID: "1", Type: talk.EventTools, Calls: []talk.ToolCall{{Name: "pay", Arguments: last[i].Inputs}}}}
			read := spectest.Post(t, gates[i%2], turn).Turn.Say
			turn.Event = talk.Event{ID: "2", Type: talk.EventSpeech, Text: "Yes."}
			for _, line := range read {
				turn.Event.Played = append(turn.Event.Played, line.ID)
			}
			last[i] = turn
		}
		var replies [payments]string
		together(payments, func(i int) { replies[i] = spectest.Post(t, gates[i%2], last[i]).Body })
		all := strings.Join(replies[:], "")
		equal(t, "payments made", len(backend.Deeds())-1, fit)
		equal(t, "payments told as made", strings.Count(all, `"result":"ok"`), fit)
		equal(t, "payments over the limit", strings.Count(all, "daily limit"), payments-fit)
	})
}

func TestARepeatableRequestRunsAgainOnlyIfAskedTo(t *testing.T) {
	c := newClinic(t)
	s, again := c.verifiedSteps(), request("pay", "amount", "20")
	want(t, s.act("pay", "amount", "20"), fresh(1))
	want(t, s.act("pay", "amount", "20"), reply{Result: guard.ResultDuplicate, Again: "REF-1"})
	again.Again = "REF-1"
	want(t, s.post(again), fresh(2))
	want(t, s.post(again), reply{Result: guard.ResultDuplicate, Reference: "REF-2"})

	p := c.verifiedPhone().asks(tool("pay", "amount", "20"))
	equal(t, "the question", p.Expects, talk.ExpectsAgain)
	p.says("No.").asks(tool("pay", "amount", "20")).says("Yes.")
	c.hasDone("pay for pat 20", "pay for pat 20", "pay for pat 20")
}
