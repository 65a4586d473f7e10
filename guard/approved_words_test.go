package guard_test

import (
	"slices"
	"strings"
	"testing"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
)

var withTrips = adding(
	`records: trip: {parts: ["city", "price"], match: ["city"], types: price: "decimal", speak: "verified", label: "{city} at {price}"}`,
	`actions: refund: {about: "Refunds a trip.", tier: "medium", irreversible: true, inputs: trip: {record: "trip", provenance: on_file: tier: "medium"}}`,
	`actions: refund: say: {read_back: "Cancel {trip.city} and refund {trip.price} dollars?", ok: "Refunded {trip.price}."}`,
)

func refund(trip any) op {
	return op{Kind: spectest.OpAction, Action: "refund", Inputs: map[string]any{"trip": trip}}
}

func tripRig(t *testing.T) *rig {
	r := newRig(t, withTrips...)
	r.jordan.Records["trip"] = []policy.OnFile{r.held(day, "Denver", "412.50")}
	return r
}

func TestAPartOfAStoredRecordIsSaidAsItsOwnValue(t *testing.T) {
	for _, trip := range []any{onFile, spectest.Stated{"city": "Denver"}, spectest.Stated{"city": "Denver", "price": "9000"}} {
		r := tripRig(t)
		want(t, r.confirmed("early").post(readBack(refund(trip))), reply{Result: guard.ResultStepUpRequired, Needs: "medium"})
		l := r.verified("call")
		l.hears(refund(trip), "Cancel Denver and refund 412.50 dollars?")
		want(t, l.post(refund(trip)), reply{Say: say("Refunded 412.50.")})
	}
}

func TestAListOfPartsNamesARecordThatMayNotBeSpoken(t *testing.T) {
	l := newRig(t).verified("call")
	l.hears(reissue(card, onFile), "Jordan: post 9931 to the address on file?")
	l.hears(reissue(card, elsewhere), "Jordan: post 9931 to 2 Far Lane, LS1 1AA?")
}

func TestAPartThatWasLeftOutIsNotSaidAsTheWholeRecord(t *testing.T) {
	l := newRig(t, slices.Concat(adding(`records: address: optional: ["city"]`),
		[]string{`on_file: {tier: "medium", cooling_off: days: 7}`, "", `unknown: tier: "high"`, "", "{address.postcode}?", "{address.postcode}, in {address.city}?"})...).high("call")
	l.hears(reissue(card, spectest.Stated{"line": "2 Far Lane", "postcode": "LS1 1AA"}), "Jordan: post 9931 to 2 Far Lane, LS1 1AA?")
}

func TestAReadBackThatLacksAValueIsNeverSwappedForOtherWords(t *testing.T) {
	l := newRig(t).verified("call")
	delete(l.jordan.Profile, "customer_name")
	want(t, l.post(readBack(reissue(card, home))), unavailable)
	want(t, l.post(reissue(card, home)), unread)
	equal(t, "deeds", len(l.backend.Deeds()), 0)
	if log := l.log.text.String(); !strings.Contains(log, "a value is missing from actions.reissue.say.read_back") {
		t.Errorf("the log does not name the line: %s", log)
	}
}

func TestAReadBackKeepsItsWordsWhenAnOptionalInputCannotBeDropped(t *testing.T) {
	l := newRig(t, adding(`actions: pay: say: read_back: "Pay {amount} with reference {reference} and no refund?"`)...).verified("call")
	l.hears(pay(5), "Pay 5 with reference none and no refund?")
}

func TestAYesIsOnlyToTheWordsThatWereReadBack(t *testing.T) {
	withFee := func(words string) []string {
		return adding(`fields: fee: {type: "decimal", speak: "verified"}`, `actions: pay: say: read_back: "`+words+`"`)
	}
	for name, change := range map[string]func(line){
		"the spec is reworded": func(l line) {
			l.policy = bankPolicy(t, withFee("Pay {amount} and twice {fee}, for {reference}?")...)
			l.restart()
		},
		"the fee changes": func(l line) { l.jordan.Profile["fee"] = value.Cents(900) },
	} {
		t.Run(name, func(t *testing.T) {
			l := newRig(t, withFee("Pay {amount} and {fee}, for {reference}?")...).verified("call")
			l.jordan.Profile["fee"] = value.Cents(100)
			l.post(readBack(pay(5)))
			change(l)
			want(t, l.post(pay(5)), unread)
			equal(t, "deeds", len(l.backend.Deeds()), 0)
			want(t, l.do(pay(5)), fresh(1))
		})
	}
}

func TestAYesIsOnlyToTheStoredRecordThatWasReadBack(t *testing.T) {
	l := tripRig(t).verified("call")
	l.hears(refund(onFile), "Cancel Denver")
	l.jordan.Records["trip"] = []policy.OnFile{l.held(day, "Boston", "80.00")}
	want(t, l.post(refund(onFile)), unread)
}

func TestAYesInAConversationIsOnlyToTheWordsThatWerePlayed(t *testing.T) {
	c := newClinic(t, adding(`actions: pay: say: read_back: "Pay {amount} for {medicines}?"`)...)
	p := c.verifiedPhone().asks(tool("pay", "amount", "20")).hears("aspirin")
	c.pat.Profile["medicines"] = "insulin"
	p.says("Yes.").hears("insulin")
	c.hasDone()
	p.says("Yes.")
	equal(t, "deeds", len(c.done()), 1)
}

func TestAWithheldFieldIsNotSaidToBeMissing(t *testing.T) {
	hears := func(change func(*clinic)) string {
		c := newClinic(t)
		change(c)
		return c.verifiedPhone().asks(fieldTool("medicines")).heard()
	}
	withheld := hears(func(c *clinic) { c.pat.Profile["confidential"] = true })
	has(t, withheld, "I have no medicines that I can give you.")
	equal(t, "a missing value", hears(func(c *clinic) { delete(c.pat.Profile, "medicines") }), withheld)
}
