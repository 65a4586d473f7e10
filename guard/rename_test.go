package guard_test

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/internal/test/spectest"
)

var withDailyLimit = []string{`large: {input: "amount", above: 100, tier: "approved"}`, `daily: {total: "amount", per: days: 1, above: 2000, tier: "never"}`}

// renamed deploys the spec with pay and its amount under other names, and returns a way to make that request.
func (r *rig) renamed(action, input string, edits ...string) func(amount int) op {
	r.policy = bankPolicy(r.t, slices.Concat(withDailyLimit, []string{"\tpay:", "\t" + action + ":", "amount", input}, edits)...)
	r.restart()
	return func(amount int) op {
		return op{Kind: spectest.OpAction, Action: action, Inputs: map[string]any{input: amount}}
	}
}

func TestARenameResetsNoTotalAndRepeatsNothingUnannounced(t *testing.T) {
	for _, names := range [][2]string{{"send", "amount"}, {"pay", "sum"}, {"send", "sum"}} {
		l := newRig(t, withDailyLimit...).verified("call")
		want(t, l.do(pay(1900)), fresh(1))
		l.loses(pay(5))
		send := l.renamed(names[0], names[1])
		want(t, l.do(send(1900)), refused)
		want(t, l.do(send(96)), refused)
		l.hears(send(5), "You made a similar request a moment ago, and it may have gone through.")
		want(t, l.do(send(95)), done)
	}
}

func TestARemovedActionIsNotTakenForAnother(t *testing.T) {
	l := newRig(t, withDailyLimit...).verified("call")
	l.do(pay(5))
	l.renamed("send", "amount")
	l.hears(reissue(card, home), "Jordan: post")
}

func TestWithItsFormerNameARequestKeepsItsKey(t *testing.T) {
	l := newRig(t, withDailyLimit...).verified("call")
	want(t, l.do(pay(1900)), fresh(1))
	l.loses(pay(5))
	send := l.renamed("send", "sum", adding(`actions: send: {was: ["pay"], inputs: sum: was: ["amount"]}`)...)
	want(t, l.do(send(1900)), reply{Result: guard.ResultDuplicate, Reference: "REF-1"})
	want(t, l.do(send(96)), refused)
	want(t, l.do(send(5)), fresh(2))
	retries := l.backend.Deeds()[1:]
	requireOneKey(t, retries, 2)
	equal(t, "the amount of the retry", retries[1].Inputs["sum"], retries[0].Inputs["amount"])
}

func TestARetryHasItsRecordAfterAPartIsRenamed(t *testing.T) {
	l := newRig(t).verified("call")
	l.loses(reissue(card, onFile))
	l.policy = bankPolicy(t, "postcode", "zip")
	l.restart()
	want(t, l.do(reissue(card, onFile)), done)
	retries := l.backend.Deeds()
	requireOneKey(t, retries, 2)
	if first, second := retries[0].Inputs["address"], retries[1].Inputs["address"]; !reflect.DeepEqual(first, second) {
		t.Errorf("the backend was given %v, and then %v", first, second)
	}
}

func TestARequestStaysPendingIfItsRecordIsUnreadableAndNoLongerOnFile(t *testing.T) {
	l := newRig(t).verified("call")
	l.loses(reissue(card, onFile))
	l.jordan.Records["address"] = []policy.OnFile{l.held(400*day, "2 Sample Lane", "Leeds", "LS1 1AA")}
	l.policy = bankPolicy(t, "postcode", "zip")
	l.restart()
	want(t, l.do(reissue(card, onFile)), reply{Result: guard.ResultPending})
	equal(t, "tries", len(l.backend.Deeds()), 1)
}

func TestAProtectiveRequestIsRetriedAfterItsInputIsRenamed(t *testing.T) {
	r := blockingRig(t, "")
	r.failing("block")
	want(t, r.claiming("call", jordanID).do(block), noted)
	r.failing("")
	r.policy = bankPolicy(t, adding(`actions: block: {about: "Stops a card.", tier: "none", protective: true}`,
		`actions: block: inputs: lost: {was: ["card"], record: "card", provenance: on_file: tier: "none"}`)...)
	r.retryAfter(time.Minute)
	equal(t, "cards stopped", len(r.backend.Deeds()), 1)
}
