package guard_test

import (
	"strings"
	"testing"

	"disclosegen/guard"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
)

// adding returns the edit that adds lines to a spec.
func adding(lines ...string) []string {
	return []string{"\ntiers:", "\n" + strings.Join(lines, "\n") + "\ntiers:"}
}

var withExits = adding(
	`handoff: to: "tel:+15550199"`,
	`exits: support: {say: "One moment, {customer_name}.", then: "transfer", to: "tel:+15550111"}`,
	`exits: goodbye: {say: "Goodbye.", then: "hang_up"}`,
	`actions: pay: when: tiny: {input: "amount", below: 1, tier: "never", exit: "support"}`,
	`actions: pay: exit: "goodbye"`,
)

func payRequest(amount string) guard.Request {
	return guard.Request{Action: "pay", Inputs: map[string]any{"amount": value.MustDecimal(amount)}}
}

func TestARowLeadsToItsExitOnlyWhenItRefuses(t *testing.T) {
	r := newRig(t, withExits...)
	lacks(t, r.confirmed("early").do(pay("0.50")).Body, "exit")

	l := r.verified("call")
	preview, err := l.open().Preview(t.Context(), payRequest("0.50"))
	must(t, err)
	equal(t, "the exit of a preview", preview.Exit, r.policy.Exit("support"))
	got := l.do(pay("0.50"))
	want(t, got, refused)
	has(t, got.Body, `"exit":{"name":"support","say":"One moment, Jordan.","then":"transfer"}`)
}

func TestAnActionLeadsToItsExitOnceItHasRun(t *testing.T) {
	l := newRig(t, withExits...).verified("call")
	lacks(t, l.post(readBack(pay("5"))).Body, "exit")
	has(t, l.post(pay("5")).Body, `"exit":{"name":"goodbye","say":"Goodbye.","then":"hang_up"}`)
	lacks(t, l.do(pay("5")).Body, "exit")
}

func TestAnExitIsTheReasonOfItsHandOff(t *testing.T) {
	r := newRig(t, withExits...)
	l := r.verified("call")
	has(t, l.post(op{Kind: spectest.OpHandoff, Reason: "support"}).Body, `"to":"tel:+15550111"`)
	has(t, l.post(op{Kind: spectest.OpHandoff, Reason: "emergency"}).Body, `"to":"tel:+15550199"`)
	equal(t, "the reason", r.backend.Handoffs()[0].Reason, "support")
	equal(t, "an exit that hangs up", l.post(op{Kind: spectest.OpHandoff, Reason: "goodbye"}).Error != "", true)
}

func TestAFieldIsToldInItsOwnLine(t *testing.T) {
	r := newRig(t, adding(`fields: balance: say: "{customer_name}, you have {balance}."`)...)
	lacks(t, r.confirmed("early").field("balance").Body, "you have")
	l := r.verified("call")
	want(t, l.field("balance"), reply{Say: say("Jordan, you have 2,150.")})

	delete(r.jordan.Profile, "customer_name")
	got := l.field("balance")
	lacks(t, got.Body, "you have")
	has(t, got.Body, "2,150")
}
