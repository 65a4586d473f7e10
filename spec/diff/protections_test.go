package diff_test

import (
	"strings"
	"testing"
)

func TestOnlyWhatIsLostOrGainedIsAnError(t *testing.T) {
	base := strings.Replace(small, "stages: [", `stages: [{name: "matched", on: "lookup"}, {name: "confirmed", on: "confirmation"}, `, 1) + `
fields: {first_name: speak: "matched", plan: {speak: "known", memory: "known"}, hours: {speak: "always", memory: "always"}}
factors: word: {grants: "low", ask: "Your {service} word?"}
script: confirm: "Is that {first_name}, or someone else?"
responses: debt: {stage: "known", text: "This is about a debt.", otherwise: "This is a personal matter."}
records: payee: {parts: ["name", "bank", "branch"], match: ["name", "bank"], speak: "known", label: "{name} at {bank} in {branch}"}
actions: close: {about: "Close.", tier: "low", irreversible: true}
actions: pay: {
	about: "Pay.", tier: "low", irreversible: true
	inputs: amount: type: "decimal"
	inputs: tip: {type: "decimal", max: 5, optional: true}
	inputs: to: {record: "payee", provenance: {on_file: tier: "low", stated: tier: "low"}}
	saves: ["to"]
	say: read_back: "Pay {amount} and {tip} to {to}?"
}
`
	base = strings.Replace(base, `service: "A"`, `service: "Acme"`, 1)
	const readBack = `say: read_back: "Pay {amount} and {tip} to {to}?"`
	add := func(text string) []string { return []string{"records:", text + "\nrecords:"} }
	require := func(input string) []string {
		return []string{readBack, "inputs: extra: " + input + "\n" + strings.Replace(readBack, "?", ", {extra}?", 1)}
	}
	for _, c := range []struct {
		name       string
		edit       []string
		want, says string
	}{
		{"a deleted saves", []string{`saves: ["to"]`, ""}, protection, "if pay still puts to on file"},
		{"a read-back loses a part", []string{"{to}", "{to.name} at {to.bank}"}, protection, "without hearing to.branch read back"},
		{"a read-back says each part", []string{"{to}", "{to.name} at {to.bank} in {to.branch}"}, protection, "read_back"},
		{"a read-back is left to its default", []string{readBack, ""}, protection, "read_back"},
		{"a factor's question", []string{"PIN?", "Postcode?"}, protection, "pin asks another question"},
		{"the case of a question", []string{"PIN?", "Pin ?"}, wording, "pin.ask"},
		{"the service in a question", []string{"Acme", "Apex"}, wording, "word.ask"},
		{"the opening question", []string{"Is that", "Do you know"}, protection, "a yes to the confirm line"},
		{"fixed words at an earlier stage", []string{`stage: "known"`, `stage: "matched"`}, protection, "now hears the response debt"},
		{"fixed words that may be reworded", []string{`stage: "known"`, `stage: "known", rephrase: true`}, protection, "own words"},
		{"a required record that the caller states", require(`{record: "payee", provenance: stated: tier: "low"}`), protection, "can now state any payee"},

		{"a flag with a refusing row", add(`fields: held: {type: "bool", speak: "never"}, actions: pay: when: held: {field: "held", is: true, tier: "never"}`), narrower, "while held is true"},
		{"a fact that nobody hears any more", []string{`speak: "always", memory: "always"`, `speak: "never"`}, narrower, "no longer hears hours"},
		{"a decline", add(`actions: pay: declines: busy: "Not now."`), wording, `is new, and says "Not now."`},
		{"a decline with a field", add(`actions: pay: declines: busy: "Not on {plan}."`), wider, "hears plan when it is declined"},
		{"a response", add(`responses: open: {stage: "known", text: "We open at {hours}.", otherwise: "Sorry."}`), wording, "We open at"},
		{"a response with a field", add(`responses: plan: {stage: "known", text: "You have {plan}.", otherwise: "Sorry."}`), wider, "hears the response plan"},
		{"a required input in the action's own read-back", require(`type: "date"`), protection, "the read-back that a caller approves has changed"},
		{"a required input", add(`actions: close: inputs: extra: type: "date"`), narrower, "without extra"},
		{"a required record on file", add(`actions: close: inputs: extra: {record: "payee", provenance: on_file: {tier: "low", cooling_off: days: 1}}`), narrower, "without extra"},
		{"a part that is not compared", []string{`parts: ["name", "bank"`, `parts: ["name", "bank", "town"`}, narrower, "with to not on file"},
		{"an optional input", require(`{type: "date", optional: true}`), wider, "with extra"},
		{"a renamed input loses its bound", []string{`tip: {type: "decimal", max: 5, optional: true}`, `bonus: type: "decimal"`, "{tip}", "{bonus}"}, wider, "with bonus"},
		{"an action that only tests guesses", add(`actions: find: {about: "Find.", tier: "low", inputs: {n: {type: "int", min: 5}, to: {record: "payee", provenance: on_file: tier: "low"}}
			when: all: {input: "n", above: 1, tier: "never"}}`), wider, "test guesses"},
	} {
		t.Run(c.name, func(t *testing.T) {
			before, after := versionOf(t, base), versionOf(t, strings.NewReplacer(c.edit...).Replace(base))
			changes := compare(before.spec, after.spec)
			replayAll(t, changes, before.marked, after.marked)
			findings := changes.Findings()
			if gravest(changes) != c.want || findings.Failed() != (c.want == wider || c.want == protection) {
				t.Fatalf("want %s, got %v", c.want, findings)
			}
			for _, f := range findings {
				if f.Rule == c.want && strings.Contains(f.Message, c.says) {
					return
				}
			}
			t.Errorf("nothing says %q: %v", c.says, findings)
		})
	}
}

func TestAProtectiveActionThatGetsHarderIsAnError(t *testing.T) {
	const lookup, name = `{name: "matched", on: "lookup"}, {name: "confirmed", on: "confirmation"}, `, `fields: first_name: speak: "matched"`
	base := strings.Replace(small, "stages: [", "stages: ["+lookup, 1) + name + `
actions: stop: {about: "Stop calling.", protective: true, tier: "none"}`
	for says, edit := range map[string][]string{
		"do stop twice over": {"protective: true", "protective: true, irreversible: true"},
		"no longer do stop":  {lookup, "", name, ""},
	} {
		before, after := versionOf(t, base), versionOf(t, strings.NewReplacer(edit...).Replace(base))
		changes := compare(before.spec, after.spec)
		replayAll(t, changes, before.marked, after.marked)
		if findings := changes.Findings(); gravest(changes) != protection || !strings.Contains(findings[0].Message, says) {
			t.Errorf("want a lost protection that says %q, got %v", says, findings)
		}
	}
}
