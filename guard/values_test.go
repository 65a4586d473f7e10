package guard_test

import (
	"testing"

	"disclosegen/guard"
	"disclosegen/guard/policy"
)

const amountInput = `amount: {type: "decimal", min: 0.01, max: 5000}`

func TestDefaultBounds(t *testing.T) {
	for input, tc := range map[string]struct{ valid, invalid []any }{
		`type: "decimal"`:            {[]any{"0.01", "50.10", "50.5000", "５０"}, []any{-900, 0, "-0.00", "50.005", "1.200", "12.000", "1,200"}},
		`type: "decimal", min: -10`:  {[]any{-10, 0}, []any{"-10.01", "-1.200"}},
		`type: "decimal", places: 3`: {[]any{"50.005", "1.200"}, []any{"50.0005", 0}},
		`type: "int"`:                {[]any{0, 7}, []any{-1, "1.200", "1.5"}},
		`type: "int", min: -1`:       {[]any{-1}, []any{-2}},
		`type: "date"`:               {[]any{"1900-01-01", "2199-12-31"}, []any{"0090-05-15", "1899-12-31", "2200-01-01"}},
	} {
		t.Run(input, func(t *testing.T) {
			l := newRig(t, amountInput, "amount: {"+input+"}", `large: {input: "amount", above: 100, tier: "approved"}`, "").verified("call")
			for _, amount := range tc.invalid {
				want(t, l.post(readBack(pay(amount))), reply{Result: guard.ResultRefused, Invalid: "amount"})
				want(t, l.post(pay(amount)), reply{Result: guard.ResultRefused, Invalid: "amount"})
			}
			for i, amount := range tc.valid {
				want(t, l.do(pay(amount)), fresh(i+1))
			}
		})
	}
}

func TestAnInvalidInputIsNamedOnlyAtTheActionsTier(t *testing.T) {
	r := newRig(t)
	early, l := r.confirmed("early"), r.verified("call")
	for name, request := range map[string]op{
		"amount": pay(nil), "reference": payFor(5, "a\x00b"), "card": reissue("1234", home), "address": reissue(card, "a text"),
	} {
		want(t, l.do(request), reply{Result: guard.ResultRefused, Invalid: name})
		equal(t, "below the tier", early.post(request).Invalid+early.post(readBack(request)).Invalid, "")
	}
}

func TestAnInputThatIsLeftOutIsNotSaid(t *testing.T) {
	l := newRig(t, "reference: optional: true", `day: {type: "date", optional: true}`,
		"declines: no_funds:", `say: {read_back: "Pay {amount} to Robert, on {day}?", ok: "Paid {amount}, on {day}."}`+"\ndeclines: no_funds:").verified("call")
	want(t, l.post(readBack(pay(5))), reply{Ask: "Pay 5 to Robert?"})
	want(t, l.post(pay(5)), reply{Say: say("Paid 5.")})
}

func TestARecordOnFileStepsUpFromTheFirstTier(t *testing.T) {
	r := newRig(t, `about: "Posts a leaflet."`, `about: "Posts.", inputs: address: {record: "address", provenance: on_file: tier: "none"}`)
	for _, said := range []any{home, onFile} {
		request := leaflet
		request.Inputs = map[string]any{"address": said}
		want(t, r.claiming("named", jordanID).do(request), reply{Result: guard.ResultStepUpRequired, Needs: "low"})
		want(t, r.dial("matched", jordanNumber).do(request), reply{Result: guard.ResultStepUpRequired, Needs: "low"})
		l := r.dial("confirmed", jordanNumber)
		l.answer(policy.AnswerYes)
		want(t, l.do(request), done)
	}
}
