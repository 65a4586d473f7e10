package guard_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"disclosegen/guard/evidence"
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
	handler, err := gate.New(r.service, spectest.Token)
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
		lacks(t, text, "Jordan", "acc_main", "2,150", "Wexley", "Far Lane", "goose", "heron", jordanID, "private")
		var record struct {
			Error    string
			Evidence *evidence.Entry
		}
		must(t, json.Unmarshal([]byte(text), &record))
		if record.Evidence == nil {
			decisions = append(decisions, record.Error)
			continue
		}
		equal(t, "the policy", record.Evidence.Policy, l.policy.Fingerprint)
		equal(t, "the call", record.Evidence.Call, "call")
		for _, step := range record.Evidence.Steps {
			lacks(t, step.Name+step.Result+step.Rule, "2150", "4321", "1234", "9931") // A hash could have any digits.
			switch {
			case step.Kind == evidence.Act && step.Key != "":
				equal(t, "the key", step.Key, l.backend.Deeds()[0].Key)
				decisions = append(decisions, "run "+step.Name)
			case step.Rule != "" && !slices.Contains([]string{evidence.Begin, evidence.Identify, evidence.Act}, step.Kind):
				decisions = append(decisions, fmt.Sprintf("%s %s: %s by %s", step.Kind, step.Name, step.Result, step.Rule))
			}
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
