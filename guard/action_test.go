package guard_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
)

func TestBelowItsTierAnActionLooksNothingUp(t *testing.T) {
	r := newRig(t, `say: read_back:`, `say: step_up_required: "Not {card} yet.", say: read_back:`)
	r.verified("earlier").do(reissue(card, home))
	l := r.confirmed("call")
	asked := len(r.backend.Asked())
	first := l.do(reissue(card, home))
	want(t, first, reply{Result: guard.ResultStepUpRequired, Needs: "medium"})
	for _, request := range []op{reissue(card, elsewhere), reissue("0000", home), reissue(onFile, onFile), reissue(nil, 7)} {
		equal(t, "the answer", l.do(request), first)
	}
	equal(t, "lookups", len(r.backend.Asked()), asked)
}

func TestProvenance(t *testing.T) {
	now := new(spectest.Clock).Now()
	old := now.Add(-400 * day)
	const ok, stepUp, refused, cooling = guard.ResultOK, guard.ResultStepUpRequired, guard.ResultRefused, guard.ResultCoolingOff
	for name, tc := range map[string]struct {
		request      op
		since        time.Time
		medium, high guard.Result
	}{
		"on file":                {reissue(card, home), old, ok, ok},
		"the one on file":        {reissue(onFile, onFile), old, ok, ok},
		"just old enough":        {reissue(card, home), now.Add(-7 * day), ok, ok},
		"a second too recent":    {reissue(card, home), now.Add(time.Second - 7*day), cooling, cooling},
		"dated in the future":    {reissue(card, onFile), now.Add(400 * day), cooling, cooling},
		"undated":                {reissue(card, home), time.Time{}, stepUp, ok},
		"dated the Unix epoch":   {reissue(card, home), time.Unix(0, 0), stepUp, ok},
		"stated":                 {reissue(card, elsewhere), old, stepUp, ok},
		"found without its city": {reissue(card, spectest.Stated{"line": "14 Wexley Row", "postcode": "BS1 4TR"}), old, ok, ok},
		"stated without a city":  {reissue(card, spectest.Stated{"line": "2 Far Lane", "postcode": "LS1 1AA"}), old, refused, refused},
		"someone else's card":    {reissue("1234", elsewhere), old, refused, refused},
		"empty":                  {reissue(card, spectest.Stated{}), old, refused, refused},
		"left out":               {reissue(nil, home), old, refused, refused},
		"stated and on file":     {reissue(map[string]any{"value": "9931", "on_file": true}, home), old, refused, refused},
	} {
		t.Run(name, func(t *testing.T) {
			medium, high := newRig(t).verified("call"), newRig(t).high("call")
			medium.jordan.Records["address"][0].Since, high.jordan.Records["address"][0].Since = tc.since, tc.since
			want(t, medium.do(tc.request), reply{Result: tc.medium})
			got := high.do(tc.request)
			want(t, got, reply{Result: tc.high})
			equal(t, "there is a reference", got.Reference != "", tc.high == ok)
			equal(t, "a card is posted", high.backend.posted() == 1, tc.high == ok)
		})
	}
}

func TestTheOneOnFileMustBeTheOnlyOne(t *testing.T) {
	l := newRig(t).high("call")
	for _, held := range [][]policy.OnFile{nil, {l.held(day, "9931"), l.held(day, "1234")}, {l.held(day, " ")}} {
		l.jordan.Records["card"] = held
		want(t, l.do(reissue(onFile, home)), reply{Result: guard.ResultRefused})
	}
}

func TestTheBackendGetsTheStoredRecord(t *testing.T) {
	l := newRig(t).verified("call")
	l.do(reissue("99 31", spectest.Stated{"line": " 14 WEXLEY\u200b row", "city": "Leeds", "postcode": "bs14tr"}))
	equal(t, "inputs", l.backend.Deeds()[0].Inputs, map[string]any{
		"card": value.Parts{"9931"}, "address": value.Parts{"14 Wexley Row", "Bristol", "BS1 4TR"},
	})
}

func TestInvalidPlainInputsAreRefused(t *testing.T) {
	l := newRig(t).verified("call")
	for _, amount := range []any{nil, "", 0, -5, "5000.01", "1e2", "1,000", "NaN", true, []int{5}} {
		want(t, l.do(pay(amount)), reply{Result: guard.ResultRefused})
		want(t, l.do(readBack(pay(amount))), reply{Result: guard.ResultRefused})
	}
	for _, text := range []string{"a\x00b", strings.Repeat("x", 2001)} {
		request := pay(5)
		request.Inputs["reference"] = text
		want(t, l.do(request), reply{Result: guard.ResultRefused})
	}
}

func TestAWhenRowAppliesUnlessItIsKnownNotTo(t *testing.T) {
	l := newRig(t).verified("call")
	for _, standing := range []any{"frozen", " FROZEN", nil} {
		l.jordan.Profile["standing"] = standing
		want(t, l.do(pay(5)), reply{Result: guard.ResultRefused})
	}
	l.jordan.Profile["standing"] = "not one of its values"
	want(t, l.do(pay(5)), reply{Error: "unavailable"})
	l.failing("Profile")
	want(t, l.do(pay(5)), reply{Error: "unavailable"})

	want(t, l.do(leaflet), reply{Result: guard.ResultOK})
	for _, since := range []time.Time{l.clock.Now().Add(time.Second - 30*day), {}, time.Unix(0, 0)} {
		l.jordan.Records["address"][0].Since = since
		want(t, l.do(leaflet), reply{Needs: "high"})
	}
}

func TestOnlyAnEarnedCustomerIsInThePermit(t *testing.T) {
	r := newRig(t)
	r.dial("matched", jordanNumber).do(leaflet)
	r.claiming("named", jordanID).do(leaflet)
	equal(t, "records read", r.timesAsked("Records"), 0)
	r.confirmed("confirmed").do(leaflet)
	var customers []string
	for _, deed := range r.backend.Deeds() {
		customers = append(customers, deed.Customer)
	}
	equal(t, "customers", customers, []string{"", "", "c1"})
}

func TestReadBack(t *testing.T) {
	r := newRig(t)
	want(t, r.dial("early", "").do(readBack(reissue(card, home))), reply{Result: guard.ResultStepUpRequired, Needs: "low"})
	l := r.confirmed("call")
	want(t, l.do(readBack(reissue("{balance}", home))), reply{Ask: "Jordan: post {balance} to 14 Wexley Row, BS1 4TR?"})
	want(t, l.do(readBack(reissue(onFile, onFile))), reply{Ask: "Jordan: post the card on file to the address on file?"})
	want(t, l.do(readBack(pay(42.5))), reply{Ask: "Just to check: your pay request. The amount is 42.50. Is that what you'd like me to do?"})
	equal(t, "records read", r.timesAsked("Records"), 0)
}

func TestAnInputCalledReferenceIsNotTheReference(t *testing.T) {
	request := pay(5)
	request.Inputs["reference"] = "Rent"
	want(t, newRig(t).verified("call").do(request), reply{Say: say("Done. The reference is REF-1.")})
}

func TestReturns(t *testing.T) {
	want(t, newRig(t).verified("call").do(statement), reply{Returns: map[string]spectest.Said{"payments": {Spoken: "Payroll"}}})

	l := newRig(t, `say: refused:`, `say: ok: "I see {payments}.", say: refused:`).verified("call")
	got := l.do(statement)
	want(t, got, reply{Say: say("I see Payroll.")})
	equal(t, "returns that the line has said", got.Returns, nil)
	l.backend.Returns["statement"]["payments"] = []string(nil)
	want(t, l.do(statement), reply{Say: say("I see none.")})
}

func TestAnActionThatRanIsNotToldAsRefused(t *testing.T) {
	for request, expected := range map[*op]reply{&statement: {Error: "unavailable"}, new(pay(5)): {Result: guard.ResultOK}} {
		l := newRig(t).verified("call")
		l.backend.After = func(string) error {
			l.store.Before = func(string) error { return spectest.ErrInjected }
			return nil
		}
		got := l.do(*request)
		want(t, got, expected)
		equal(t, "returns, with no way to tell that the call is open", got.Returns, nil)
	}
}

func TestADeclineLeavesTheRequestFree(t *testing.T) {
	l := newRig(t).verified("call")
	for decline, expected := range map[spectest.Declined]reply{
		"no_funds":          {Result: guard.ResultDeclined, Decline: "no_funds", Say: say("You lack 5, and have 2,150.")},
		spectest.ErrRefused: {Result: guard.ResultRefused, Say: say("No.")},
		"not_declared":      {Result: guard.ResultRefused, Say: say("No.")},
	} {
		l.backend.After = func(string) error { return fmt.Errorf("wrapped: %w", decline) }
		want(t, l.do(pay(5)), expected)
	}
	l.backend.After = nil
	want(t, l.do(pay(5)), reply{Result: guard.ResultOK})
}
