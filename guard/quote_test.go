package guard_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
)

const (
	guarantee = "You are covered by the guarantee."
	warning   = "Most offers like this are scams."
)

var withUpgrades = adding(
	`actions: upgrade: {about: "Upgrades a seat.", tier: "medium", irreversible: true, repeatable: true, inputs: seat: type: "int"}`,
	`actions: upgrade: {quote: {fee: type: "decimal", offer: {}}, declines: sold_out: "Sold out.", notice: "`+guarantee+`"}`,
	`actions: upgrade: say: {read_back: "Seat {seat} for {fee}?", ok: "Charged {fee}."}`,
	`actions: upgrade: when: {exit_row: {input: "seat", is: 13, tier: "high"}, cockpit: {input: "seat", is: 0, tier: "never"}, odd: {input: "seat", is: 7, notice: "`+warning+`"}}`,
	`actions: upgrade: when: {dear: {quote: "fee", above: 500, tier: "approved"}, absurd: {quote: "fee", above: 9000, tier: "never", say: "Not for {fee}."}}`,
)

func upgrade(seat int) op {
	return op{Kind: spectest.OpAction, Action: "upgrade", Inputs: map[string]any{"seat": seat}}
}

func quoteOf(fee int64) map[string]any {
	return map[string]any{"fee": value.Cents(100 * fee), "offer": "spring"}
}

func (r *rig) prices(fee int64) {
	r.backend.Quotes = map[string]map[string]any{"upgrade": quoteOf(fee)}
}

func upgradeRig(t testing.TB) *rig {
	r := newRig(t, withUpgrades...)
	r.prices(40)
	return r
}

func TestACallerHearsTheQuoteThatTheBackendThenGets(t *testing.T) {
	l := upgradeRig(t).verified("call")
	want(t, l.post(upgrade(1)), unread)
	equal(t, "quotes before a read-back", l.timesAsked("Quote"), 0)
	for range 2 {
		l.hears(upgrade(1), guarantee+" Seat 1 for 40?")
	}
	want(t, l.post(upgrade(1)), reply{Result: guard.ResultOK, Say: say("Charged 40.")})
	equal(t, "the quote", l.backend.Deeds()[0].Quote, quoteOf(40))
	equal(t, "quotes", l.timesAsked("Quote"), 1)
}

func TestTheDefaultReadBackSaysTheMoneyInAQuote(t *testing.T) {
	r := newRig(t, adding(`currency: "GBP"`, `actions: pay: quote: {fee: type: "money", offer: {}}`)...)
	r.backend.Quotes = map[string]map[string]any{"pay": quoteOf(40)}
	got := r.verified("call").post(readBack(pay(5)))
	has(t, got.Ask, "40 pounds")
	lacks(t, got.Ask, "spring")
}

func TestNoQuoteIsAskedForBeforeTheInputsAreAllowed(t *testing.T) {
	r := upgradeRig(t)
	want(t, r.confirmed("early").post(readBack(upgrade(1))), reply{Needs: "medium"})
	l := r.verified("call")
	want(t, l.post(readBack(upgrade(13))), reply{Needs: "high"})
	want(t, l.post(readBack(upgrade(0))), refused)
	l.answer(policy.AnswerNo)
	want(t, l.post(readBack(upgrade(1))), refused)
	equal(t, "quotes", l.timesAsked("Quote"), 0)
}

func TestARowCanTestTheQuote(t *testing.T) {
	l := upgradeRig(t).verified("call")
	l.prices(9001)
	want(t, l.post(readBack(upgrade(1))), reply{Result: guard.ResultRefused, Say: say("Not for 9,001.")})
	want(t, l.post(upgrade(1)), refused)

	l.prices(501)
	l.hears(upgrade(2), guarantee+" Seat 2 for 501?")
	want(t, l.post(upgrade(2)), needsApproval)
	l.approve(upgrade(2))
	want(t, l.post(upgrade(2)), fresh(1))
}

func TestTheBackendCanDeclineBeforeTheCallerApproves(t *testing.T) {
	l := upgradeRig(t).verified("call")
	l.backend.Before = func(name string) error { return map[string]error{"Quote": spectest.Declined("sold_out")}[name] }
	want(t, l.post(readBack(upgrade(1))), reply{Result: guard.ResultDeclined, Say: say("Sold out.")})
	want(t, l.post(upgrade(1)), unread)
}

func TestAQuoteThatFailsOrIsMalformedRunsNothing(t *testing.T) {
	for name, quote := range map[string]map[string]any{
		"failed": quoteOf(40), "none": nil, "a value short": {"fee": value.Cents(1)},
		"of another type": {"fee": "forty", "offer": "spring"}, "blank": {"fee": value.Decimal{}, "offer": " "},
	} {
		l := upgradeRig(t).verified("call")
		if l.backend.Quotes["upgrade"] = quote; name == "failed" {
			l.failing("Quote")
		}
		want(t, l.post(readBack(upgrade(1))), unavailable)
		want(t, l.post(upgrade(1)), unread)
		equal(t, "times asked to act with a quote that is "+name, l.timesAsked("upgrade"), 0)
	}
}

type lateQuotes struct{ guard.Backend }

func (lateQuotes) Quote(ctx context.Context, _ string, _ guard.Request) (guard.Quote, error) {
	<-ctx.Done()
	return guard.Quote{}, ctx.Err()
}

func TestAQuoteThatIsLateRunsNothing(t *testing.T) {
	l := upgradeRig(t).verified("call")
	l.service = spectest.Service(t, l.policy, lateQuotes{l.backend}, guard.Options{Store: l.store, Key: sampleKey, Now: l.clock.Now, Timeout: 200 * time.Millisecond})
	want(t, l.post(readBack(upgrade(1))), unavailable)
	want(t, l.post(upgrade(1)), unread)
}

func TestAQuoteIsWithheldIfTheCallClosesWhileItIsWorkedOut(t *testing.T) {
	l := upgradeRig(t).verified("call")
	l.during("Quote", func() { l.answer(policy.AnswerNo) })
	got := l.post(readBack(upgrade(1)))
	want(t, got, refused)
	lacks(t, got.Body, "40")
}

func TestAChangedQuoteIsHeardAndApprovedAgain(t *testing.T) {
	l := upgradeRig(t).verified("call")
	l.prices(600)
	l.hears(upgrade(1), guarantee+" Seat 1 for 600?")
	l.approve(upgrade(1))
	l.prices(700)
	want(t, l.post(upgrade(1)), unread)
	want(t, l.post(upgrade(1)), unread)
	l.hears(upgrade(1), guarantee+" That has changed since I told you, so I haven't done it yet. Seat 1 for 700?")
	want(t, l.post(upgrade(1)), needsApproval)
	l.approve(upgrade(1))
	want(t, l.post(upgrade(1)), fresh(1))
	equal(t, "deeds", len(l.backend.Deeds()), 1)
}

func TestAQuoteThatIsDeclinedAsChangedAndThenGivenAgainIsAFailure(t *testing.T) {
	l := upgradeRig(t).verified("call")
	l.hears(upgrade(1), guarantee+" Seat 1 for 40?")
	l.prices(90)
	want(t, l.post(upgrade(1)), unread)
	l.prices(40)
	want(t, l.post(readBack(upgrade(1))), unavailable)
	want(t, l.post(upgrade(1)), unread)
	equal(t, "deeds", len(l.backend.Deeds()), 0)

	l.hears(upgrade(1), guarantee+" Seat 1 for 40?")
	want(t, l.post(upgrade(1)), fresh(1))
}

func TestAChangeIsNotToldAgainOnceItsRequestHasEnded(t *testing.T) {
	for name, end := range map[string]func(l line){
		"refused": func(l line) {
			l.prices(9001)
			has(t, l.post(readBack(upgrade(1))).Body, "has changed")
		},
		"given up": func(l line) {
			l.prices(590)
			has(t, l.post(readBack(upgrade(1))).Ask, "has changed")
			l.approve(upgrade(1))
			_, err := l.open().Withdraw(t.Context(), spectest.Request(l.policy, upgrade(1)))
			must(t, err)
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := upgradeRig(t).verified("call")
			l.post(readBack(upgrade(1)))
			l.prices(50)
			want(t, l.post(upgrade(1)), unread)
			end(l)
			l.prices(600)
			want(t, l.post(upgrade(1)), unread)
			l.hears(upgrade(1), guarantee+" Seat 1 for 600?")
			want(t, l.post(upgrade(1)), needsApproval)
		})
	}
}

func TestAPendingRequestKeepsTheQuoteThatWasApproved(t *testing.T) {
	r := upgradeRig(t)
	l := r.verified("call")
	l.post(readBack(upgrade(1)))
	l.backend.After = func(string) error { return spectest.ErrInjected }
	want(t, l.post(upgrade(1)), pending)
	l.backend.After = nil
	r.prices(90)

	redial := r.verified("redial")
	has(t, redial.post(readBack(upgrade(1))).Ask, "It won't be done twice. Seat 1 for 40?")
	want(t, redial.post(upgrade(1)), fresh(1))
	requireOneKey(t, r.backend.Deeds(), 2)
	equal(t, "the quote of the retry", r.backend.Deeds()[1].Quote, quoteOf(40))
	equal(t, "quotes", r.timesAsked("Quote"), 1)
}

func TestTheSameInputsAreADuplicateWhateverTheQuote(t *testing.T) {
	r := newRig(t, slices.Concat(withUpgrades, []string{"repeatable: true, ", ""})...)
	r.prices(40)
	l := r.verified("call")
	l.post(readBack(upgrade(1)))
	want(t, l.post(upgrade(1)), fresh(1))
	r.prices(90)
	redial := r.verified("redial")
	want(t, redial.post(readBack(upgrade(1))), reply{Result: guard.ResultDuplicate, Reference: "REF-1"})
	want(t, redial.post(upgrade(1)), duplicate)
	equal(t, "quotes", r.timesAsked("Quote"), 1)
}

func TestOfTwoQuotesThatRaceTheFirstStoredIsTheOnlyOneHeard(t *testing.T) {
	l := upgradeRig(t).verified("call")
	rival := line{l.replica(), l.id}
	l.during("Quote", func() {
		rival.hears(upgrade(1), guarantee+" Seat 1 for 40?")
		l.prices(90)
	})
	l.hears(upgrade(1), guarantee+" Seat 1 for 40?")
}

func TestQuotesAreCappedForEachCustomer(t *testing.T) {
	r := upgradeRig(t)
	for i := range guard.MaxQuotes {
		want(t, r.verified(fmt.Sprint("call ", i)).post(readBack(upgrade(1))), done)
	}
	want(t, r.verified("one too many").post(readBack(upgrade(1))), refused)
	equal(t, "quotes", r.timesAsked("Quote"), guard.MaxQuotes)
	r.clock.Advance(time.Hour)
	want(t, r.verified("later").post(readBack(upgrade(1))), done)
}

func TestARequestThatIsDoneAgainIsQuotedAfresh(t *testing.T) {
	l := upgradeRig(t).verified("call")
	l.post(readBack(upgrade(1)))
	want(t, l.post(upgrade(1)), fresh(1))
	l.prices(90)
	again, heard := upgrade(1), l.post(readBack(upgrade(1)))
	has(t, heard.Ask, "doing it again. Seat 1 for 90?")
	again.Again = heard.Again
	want(t, l.post(again), fresh(2))
	want(t, l.post(again), reply{Result: guard.ResultDuplicate, Reference: "REF-2"})
}

func TestAQuoteCanCallForACodeThatNeedsAnotherFactorFirst(t *testing.T) {
	c := newClinic(t, slices.Concat([]string{`grants: "approved", needs: "checked"`, `grants: "approved", needs: "high"`},
		adding(`actions: pay: {quote: fee: type: "decimal", when: dear: {quote: "fee", above: 5, tier: "approved"}}`))...)
	c.Backend.Quotes = map[string]map[string]any{"pay": {"fee": value.Cents(900)}}
	p := c.verifiedPhone().asks(tool("pay", "amount", "20")).hears("The code?")
	p.says(c.Backend.SecretOf("pat", "sms"), "Yes.").hears("The approval code?").says(c.Backend.SecretOf("pat", "approval"))
	equal(t, "deeds", len(c.done()), 1)
}

func TestACallerHearsThatNothingWasDoneBeforeTheNoticeOfANewQuote(t *testing.T) {
	const changed, rise = "That has changed since I told you, so I haven't done it yet.", "It now costs 90."
	r := newRig(t, slices.Concat(withUpgrades, adding(`actions: upgrade: when: rise: {quote: "fee", above: 50, notice: "It now costs {fee}."}`))...)
	r.prices(40)
	_, err := r.service.BeginSignedIn(t.Context(), "call", r.jordan.ID, policy.Tier(2))
	must(t, err)
	var last talk.Reply
	events := 0
	send := func(e talk.Event) (said []string) {
		for _, line := range last.Say {
			e.Played = append(e.Played, line.ID)
		}
		events++
		e.ID = fmt.Sprint("event ", events)
		last = line{r, "call"}.post(op{Kind: spectest.OpTurn, Event: e}).Turn
		for _, line := range last.Say {
			said = append(said, line.Text)
		}
		return said
	}
	send(talk.Event{Type: talk.EventStart, ReportsPlayed: true})
	send(talk.Event{Type: talk.EventTools, Calls: []talk.ToolCall{tool("upgrade", "seat", 1)}})
	equal(t, "the read-back", send(talk.Event{Type: talk.EventPlayed}), []string{"Seat 1 for 40?"})
	r.prices(90)
	equal(t, "the answer to the yes", send(talk.Event{Type: talk.EventSpeech, Text: "Yes."}), []string{changed, rise})
	last.Say = nil // The caller talks over both.
	equal(t, "what is said again", send(talk.Event{Type: talk.EventSpeech, Text: "Yes."}), []string{changed, rise})
	equal(t, "the new read-back", send(talk.Event{Type: talk.EventPlayed}), []string{"Seat 1 for 90?"})
}
