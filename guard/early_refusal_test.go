package guard_test

import (
	"testing"

	"disclosegen/guard"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
)

var withTransfers = adding(
	`records: payee: {parts: ["name", "account"], match: ["account"], speak: "verified", label: "{name}"}`,
	`actions: transfer: {about: "Sends money.", tier: "approved", irreversible: true, say: read_back: "Send {amount} to {payee}?"}`,
	`actions: transfer: inputs: {amount: type: "decimal", payee: {record: "payee", provenance: on_file: {tier: "approved", cooling_off: days: 1}}}`,
	`actions: transfer: when: daily: {total: "amount", per: days: 1, above: 500, tier: "never", say: "Over the limit."}`,
)

func transfer(amount int, account string) op {
	return op{Kind: spectest.OpAction, Action: "transfer", Inputs: map[string]any{"amount": value.Cents(int64(100 * amount)), "payee": spectest.Stated{"account": account}}}
}

func transferRig(t *testing.T, edits ...string) *rig {
	r := newRig(t, append(edits, withTransfers...)...)
	r.jordan.Records["payee"] = append(r.jordan.Records["payee"], r.held(400*day, "Sam Hill", "111"), r.held(0, "New Friend", "222"))
	return r
}

func TestARefusalComesBeforeAPerActionCode(t *testing.T) {
	l := transferRig(t).verified("call")
	want(t, l.post(transfer(501, "111")), reply{Result: guard.ResultRefused, Say: say("Over the limit.")})
	want(t, l.post(transfer(5, "222")), cooling)
	want(t, l.post(transfer(5, "333")), reply{Result: guard.ResultRefused, Invalid: "payee"})

	want(t, l.post(transfer(400, "111")), needsApproval)
	l.hears(transfer(400, "111"), "Send 400 to Sam Hill?")
	want(t, l.post(transfer(400, "111")), needsApproval)
	l.approve(transfer(400, "111"))
	want(t, l.post(transfer(400, "111")), fresh(1))
	want(t, l.post(transfer(101, "111")), refused)
	equal(t, "codes", len(l.backend.Codes()), 1)
}

func TestNothingIsDecidedBeforeACodeForACallerWhoPassedNoFactor(t *testing.T) {
	l := transferRig(t, `per_action: true, needs: "medium"`, `per_action: true, needs: "low"`, ", and have {balance}", "").confirmed("call")
	for _, request := range []op{transfer(501, "111"), transfer(5, "222"), transfer(5, "333")} {
		want(t, l.post(request), needsApproval)
	}
	l.hears(transfer(5, "111"), "Send 5 to 111?")
	equal(t, "searches", l.timesAsked("Records"), 0)
}

func (l line) screen(request op, leftOut string) guard.Outcome {
	l.t.Helper()
	given := spectest.Request(l.policy, request)
	delete(given.Inputs, leftOut)
	outcome, err := l.open().Screen(l.t.Context(), given)
	must(l.t, err)
	return outcome
}

func TestTheFirstInputCanDecideARefusal(t *testing.T) {
	r := transferRig(t)
	equal(t, "before the tier", r.confirmed("early").screen(transfer(501, ""), "payee").Result, "")
	l := r.verified("call")
	equal(t, "too much", l.screen(transfer(501, ""), "payee").Say, "Over the limit.")
	equal(t, "within the limit", l.screen(transfer(500, ""), "payee").Result, "")
	equal(t, "a new payee", l.screen(transfer(0, "222"), "amount").Result, guard.ResultCoolingOff)
	equal(t, "an old payee", l.screen(transfer(0, "111"), "amount").Result, "")
	equal(t, "no input yet", l.screen(pay(5), "amount").Result, "")
	l.jordan.Profile["standing"] = "frozen"
	equal(t, "a frozen account", l.screen(pay(5), "amount").Result, guard.ResultRefused)
}

func TestAnEarlyRefusalNeverHidesWhatCameOfTheSameRequest(t *testing.T) {
	l := transferRig(t).verified("call")
	l.approve(transfer(400, "111"))
	want(t, l.do(transfer(400, "111")), fresh(1))
	equal(t, "the same amount", l.screen(transfer(400, ""), "payee").Result, "")
	equal(t, "another amount", l.screen(transfer(300, ""), "payee").Result, guard.ResultRefused)
}
