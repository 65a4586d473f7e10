package guard_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"disclosegen/guard/gate"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
)

func TestPrivateThingsPrintRedacted(t *testing.T) {
	r := newRig(t)
	secret, record := value.NewSecret(passphrase), r.held(day, "14 Wexley Row")
	var out strings.Builder
	for _, thing := range []any{secret, &secret, record, &record, r.service, r.verified("call").open()} {
		equal(t, "fmt.Sprint", fmt.Sprint(thing), "[redacted]")
		for _, holder := range []any{thing, []any{thing}, map[string]any{"key": thing}, struct{ Field any }{thing}} {
			for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%d", "%.40s"} {
				fmt.Fprintf(&out, verb, holder)
			}
			slog.New(slog.NewTextHandler(&out, nil)).Info("", "thing", holder)
			slog.New(slog.NewJSONHandler(&out, nil)).Info("", "thing", holder)
			equal(t, "JSON fails", json.NewEncoder(&out).Encode(holder) != nil, true)
		}
	}
	handler, err := gate.New(r.service, "sample-token")
	must(t, err)
	fmt.Fprintf(&out, "%+v %#v", struct{ hidden value.Secret }{secret}, handler)
	lacks(t, out.String(), "heron", "Wexley", "Jordan", "sample")
}

func TestTheLogHoldsEachDecisionAndNoValue(t *testing.T) {
	l := newRig(t).claiming("call", jordanID)
	l.do(pay("4321.00"))
	l.verify("passphrase", "grey goose")
	l.verify("passphrase", passphrase)
	l.field("balance")
	l.field("account_id")
	l.do(reissue("1234", home))
	l.do(reissue(card, elsewhere))
	l.do(pay("4321.00"))
	l.do(reissue(card, home))
	l.do(reissue(card, home))
	l.failing("statement")
	l.do(statement)
	l.answer(policy.AnswerNo)
	l.do(statement)

	var decisions []string
	for text := range strings.Lines(l.log.text.String()) {
		var entry map[string]any
		must(t, json.Unmarshal([]byte(text), &entry))
		equal(t, "the policy", entry["policy"], any(l.policy.Fingerprint))
		equal(t, "the call", entry["call"], "call")
		key := entry["key"]
		for _, name := range []string{"time", "policy", "request", "key"} {
			delete(entry, name) // its digits could be any
		}
		lacks(t, fmt.Sprint(entry), "Jordan", "acc_main", "2150", "2,150", "4321", "1234", "9931", "Wexley", "Far Lane", "goose", "heron", jordanID, "private")
		switch {
		case entry["error"] != nil:
			decisions = append(decisions, fmt.Sprint(entry["error"]))
		case key != nil:
			equal(t, "the key", key, any(l.backend.Deeds()[0].Key))
			decisions = append(decisions, fmt.Sprint("run ", entry["action"]))
		case !slices.Contains([]any{"memory", "begin", "identify"}, entry["event"]):
			decisions = append(decisions, fmt.Sprintf("%s %s: %s by %s", entry["event"], entry["subject"], entry["result"], entry["rule"]))
		}
	}
	equal(t, "decisions", decisions, []string{
		"action pay: step_up_required by tier",
		"verify passphrase: wrong by factors",
		"verify passphrase: ok by factors",
		"field balance: ok by speak",
		"field account_id: refused by speak",
		"action reissue: refused by inputs.card.provenance.stated",
		"action reissue: step_up_required by inputs.address.provenance.stated",
		"action pay: step_up_required by when.large",
		"run reissue",
		"action reissue: ok by tier",
		"action reissue: duplicate by once_per",
		"backend: statement failed with a *errors.errorString",
		"answer no: ok by stages",
		"action statement: refused by closed",
	})
}

func TestABackendsErrorCanBeMatchedButIsNotRepeated(t *testing.T) {
	l := newRig(t).verified("call")
	l.failing("Profile")
	_, err := l.open().Field(t.Context(), "balance")
	equal(t, "errors.Is", errors.Is(err, spectest.ErrInjected), true)
	lacks(t, fmt.Sprintf("%v %+v", err, err), "private")
}

func TestACustomerWhomTheCallHasLeftIsNotKept(t *testing.T) {
	r := newRig(t)
	r.jordan.ID = "jordans-key"
	written := r.recordWrites()
	matched(r, "joint holder").answer(policy.AnswerJointHolder)
	matched(r, "no").answer(policy.AnswerNo)
	lacks(t, fmt.Sprintf("%s", written), r.jordan.ID)
}
