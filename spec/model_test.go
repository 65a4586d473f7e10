package spec_test

import (
	"strings"
	"testing"
	"time"

	"disclosegen/guard/policy"
	"disclosegen/spec"
)

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestDefaults(t *testing.T) {
	s := mustParse(t, readFile(t, "testdata/takeover.cue")+`
fields: plan: speak: "verified"
responses: plan: {stage: "verified", text: "Hello."}
`)
	want(t, "language", s.Language, "en")
	want(t, "lockout", s.Lockout, policy.Lockout{Attempts: 3, Sends: 3, Lasts: 30 * time.Minute})
	want(t, "idle", s.Idle, 30*time.Minute)
	want(t, "memory", s.Fields[0].Memory, policy.Never)
	want(t, "type", s.Fields[0].Type, policy.TypeText)
	want(t, "otherwise", s.Responses[0].Otherwise, s.Script[policy.LineRefused])
	want(t, "part", s.Records[0].Parts[0], "value")
	want(t, "on_file", s.Records[0].OnFile, "the email on file")
	want(t, "once_per of a reversible action", s.Actions[0].OncePer, 0)
	want(t, "once_per", s.Actions[4].OncePer, 24*time.Hour)
	want(t, "sent", s.Factors[1].Sent, true)
	want(t, "greet", s.Script[policy.LineGreet], "Hello, this is Sample Mobile. How can I help?")
	for i, needs := range []string{"none", "pin", "code"} {
		want(t, "needs of "+s.Factors[i].Name, s.TierName(s.Factors[i].Needs), needs)
	}
	for _, line := range policy.Lines {
		if s.Script[line] == "" || s.Written("script", string(line)) {
			t.Errorf("%s has no default", line)
		}
	}
}

func TestSentCodeDoesNotNeedAnApproval(t *testing.T) {
	src := strings.Replace(readFile(t, "testdata/takeover.cue"), `grants: "code",`, `grants: "code", per_action: true,`, 1)
	want(t, "needs", mustParse(t, src).Factors[2].Needs, 1)
}

func TestBankModel(t *testing.T) {
	s := mustParse(t, plainBank(t))
	want(t, "first stage", s.Stages[0].Name, "always")
	want(t, "name field", s.At("fields", s.NameField().Name), spec.Pos{File: "spec.cue", Line: 31, Column: 2})
	want(t, "repeat's placeholder", s.Script[policy.LineRepeat].Placeholders()[0], s.NameField().Name)
	want(t, "{service} is filled in", strings.Contains(string(s.Script[policy.LineConfirm]), ", this is Northgate Bank. Am I"), true)

	reissue := s.Actions[1]
	card, address := reissue.Inputs[0], reissue.Inputs[1]
	want(t, "card's question", card.Ask, "Please tell me the last four digits of the card.")
	want(t, "card's stated row", card.Provenance.Stated, nil)
	want(t, "cooling-off", address.CoolingOff(), 7*24*time.Hour)
	want(t, "stated row", address.Provenance.Stated.Tier, 3)
	want(t, "city is compared", s.Record(address.Record).Compares(1), false)
	want(t, "postcode is compared", s.Record(address.Record).Compares(2), true)
}

func TestDefaultReadBack(t *testing.T) {
	bank := mustParse(t, plainBank(t))
	german := mustParse(t, strings.Replace(readFile(t, "diff/testdata/specs/bank_de.cue"), `read_back: "Ich überweise`, "//", 1))
	want(t, "English", bank.LineOf(bank.Actions[1], policy.LineReadBack), "Just to check: reissue the card. The card is {card}. The address is {address}. Is that what you'd like me to do?")
	want(t, "German", german.LineOf(german.Actions[1], policy.LineReadBack), "{betrag}. {empfaenger}. {verwendungszweck}. Soll ich das ausführen?")
	want(t, "a reversible action's", bank.Actions[0].Say[policy.LineReadBack], "")
}

func TestNumbersStayExact(t *testing.T) {
	for written, digits := range map[string]string{
		"0.1": "0.1", "1000.50": "1000.50", "-0.01": "-0.01", "1e3": "1000", "2.5e-2": "0.025", "10K": "10000",
		"1_000": "1000", ".5": "0.5", `"19.90"`: "19.90", "9007199254740993.01": "9007199254740993.01", "0.1 + 0.2": "0.3",
	} {
		s := mustParse(t, plainBank(t)+`actions: reissue_card: inputs: fee: {type: "decimal", max: `+written+"}")
		want(t, written, s.Actions[1].Inputs[2].Max, digits)
	}
}
