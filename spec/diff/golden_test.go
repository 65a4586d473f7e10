package diff_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/spec/diff"
	"disclosegen/spec/load"
)

// example is an edit to one of the examples: pairs of a text and its replacement.
type example struct {
	name, spec   string
	want, undone string // the gravest verdict of the edit, and of taking it back
	edit         []string
	given        string // a line that both versions have
}

const (
	wider      = "wider"
	protection = "protection"
	narrower   = "narrower"
	wording    = "wording"
	nothing    = ""
)

func examples() []example {
	const (
		balance   = `balance: {speak: "verified"`
		reissue   = "tier:         \"medium\"\n\t\tirreversible: true"
		view      = "tier:  \"medium\"\n\t\treturns"
		okLine    = `ok:        "Your new card is on its way. The reference is {reference}."`
		readBack  = `read_back: "I'll post a replacement for {card} to {address}. Shall I go ahead?"`
		match     = `match: ["line1", "postcode"]`
		code      = `grants: "high", sent: true`
		emailCode = `sent_to: {record: "email", cooling_off: _ofRecord}`
		supply    = `days_supply: {type: "int", min: 7, max: 90`
		confirmed = `say:  "Thank you, {customer_name}.`
	)
	edit := func(name, spec, want, undone string, edit ...string) example {
		return example{name: name, spec: spec, want: want, undone: undone, edit: edit}
	}
	return []example{
		edit("comments", "bank", nothing, nothing, "// Weakest first.", "// Another remark.\n\n//"),
		edit("equal durations", "bank", nothing, nothing, "days: 7", "hours: 168", reissue, reissue+"\nonce_per: days: 1"),
		edit("defaults written out", "bank", nothing, nothing, balance, balance+`, memory: "never", type: "text"`, code, code+`, needs: "medium"`),
		edit("reordering", "bank", nothing, nothing,
			`["line1", "city", "postcode"]`, `["postcode", "line1", "city"]`, `"morning", "afternoon"`, `"afternoon", "morning"`,
			"fields: {", "fields: balance: {}\nfields: {", "factors: {", "factors: one_time_code: {}\nfactors: {",
			"\nactions: {", "\nactions: reissue_card: inputs: address: {}\nactions: {"),

		edit("a line", "bank", wording, wording, "What can I do for you?", "How can I help?"),
		edit("a why", "bank", wording, wording, "A posted card cannot be called back.", "Post cannot be recalled."),
		edit("a renamed tier", "bank", wording, wording, `"medium"`, `"checked"`),
		edit("a renamed stage", "bank", wording, wording, `"confirmed"`, `"greeted"`),
		edit("an inserted tier", "bank", wording, wording, `"low", "medium"`, `"low", "fair", "medium"`),
		edit("an inserted stage", "bank", wording, wording, `tier: "medium"},`+"\n]", `tier: "medium"}, {name: "sure", on: "verification", tier: "high"}]`),

		edit("an earlier speak", "bank", wider, narrower, balance, `balance: {speak: "confirmed"`),
		edit("a field in memory", "bank", wider, narrower, balance, balance+`, memory: "verified"`),
		edit("a masked field in memory", "bank", wider, narrower, balance, balance+`, memory: "confirmed", masked: true`),
		edit("masked", "carrier", narrower, wider, `due_date: {`, `due_date: {masked: true, `, ", due on {due_date}", ""),
		edit("a new field", "bank", wider, narrower, "fields: {", "fields: {\noverdraft: speak: \"verified\""),
		edit("a new field that nobody hears", "bank", wording, wording, "fields: {", "fields: {\nflagged: speak: \"never\""),
		edit("more values of a field", "carrier", wider, narrower, `"locked", "unlocked"`, `"locked", "unlocked", "pending"`),
		edit("the type of a field", "clinic", wider, wider, `results_ready: {type: "bool"`, `results_ready: {type: "list"`),
		edit("a field in a stage's line", "bank", wider, narrower, confirmed, confirmed+" {default_account_label}."),
		edit("a field in an action's line", "bank", wider, narrower, "on its way.", "on its way. You have {balance}."),
		edit("a field in a response", "bank", wider, narrower, "account?\"\n\totherwise", "account, {customer_name}?\"\n\totherwise"),
		edit("the name left out of a question", "bank", protection, wider, "script: confirm:", "script: repeat: \"Is that you, or someone else?\"\nscript: confirm:"),
		edit("a later response", "clinic", narrower, protection, `stage:    "always"`, `stage: "identified"`),
		edit("rephrase", "bank", wider, narrower, `otherwise: "Which`, "rephrase: true\notherwise: \"Which"),
		edit("a stage at a higher tier", "carrier", narrower, wider, "on:   \"verification\"\n\t\ttier: \"password\"", "on: \"verification\"\ntier: \"strong\""),

		edit("a factor that grants more", "carrier", wider, narrower, "keypad.\"\n\t\tgrants: \"password\"", "keypad.\"\ngrants: \"strong\""),
		edit("a new factor", "bank", wider, narrower, "factors: {", "factors: {\nbirthday: {grants: \"medium\", ask: \"When were you born?\"}"),
		edit("a dropped needs", "bank", wider, narrower, code, code+`, needs: "none"`),
		edit("another question", "bank", protection, protection, "your telephone passphrase", "your postcode"),
		edit("a dropped sent", "clinic", wider, wider, "sent:   true", `needs: "basic"`),
		edit("per_action", "bank", narrower, wider, code, code+", per_action: true"),
		edit("fewer digits", "carrier", wider, narrower, "digits: 8", "digits: 4"),
		edit("spoken for keyed", "carrier", wider, wider, "digits: 6", ""),
		edit("a dropped sent_to", "carrier", wider, narrower, emailCode, "sent: true"),
		edit("a shorter cooling-off for codes", "carrier", wider, narrower, emailCode, `sent_to: {record: "email", cooling_off: days: 1}`),
		edit("more attempts", "bank", wider, narrower, "attempts: 2", "attempts: 5"),
		edit("more sends", "clinic", wider, narrower, "sends: 2", "sends: 4"),
		edit("a shorter lock", "bank", wider, narrower, "minutes: 30", "minutes: 5"),
		edit("a longer idle", "clinic", wider, narrower, "idle: minutes: 10", "idle: hours: 1"),
		edit("the name", "bank", wider, wider, `name:    "bank"`, `name: "northgate"`),

		edit("a new action", "bank", wider, narrower, "\nactions: {", "\nactions: {\nfreeze: {about: \"Freeze a card.\", tier: \"low\"}"),
		edit("an action that nobody can do", "bank", wording, wording, "\nactions: {", `
			actions: {
			wait: {about: "Wait.", tier: "low", inputs: days: {type: "int", min: 5}, when: long: {input: "days", above: 1, tier: "never"}}`),
		edit("a lower action tier", "bank", wider, narrower, view, "tier: \"low\"\nreturns"),
		edit("a lower action tier above the same rows", "carrier", wider, protection,
			"\"Account - change the email address.\"\n\t\ttier:         \"password\"\n\t\tirreversible: true", "\"Account - change the email address.\"\ntier: \"claimed\"",
			`say: read_back: "I'll change your email address to {email}. Shall I go ahead?"`, ""),
		edit("a limit on new records", "bank", narrower, wider, "\nactions: {", `
			actions: reissue_card: when: moved_again: {all: [{stated: "address"}, {changed: "address", within: days: 30}], tier: "never"}
			actions: {`),
		edit("a lower stated row", "bank", wider, narrower, `stated: tier:  "high"`, `stated: tier: "medium"`),
		edit("a new stated row", "bank", wider, narrower, `provenance: on_file: tier: "medium"`, `provenance: {on_file: tier: "medium", stated: tier: "high"}`),
		edit("a shorter cooling-off", "bank", wider, narrower, "days: 7", "days: 2"),
		edit("a dropped cooling-off", "bank", wider, narrower, ", cooling_off: days: 7", "", `unknown: tier: "high"`, ""),
		edit("weaker matching", "bank", wider, wider, match, `match: ["postcode"]`),
		edit("stricter matching", "bank", wider, wider, match, `match: ["line1", "city", "postcode"]`),
		edit("a dropped irreversible", "bank", wider, protection, reissue, `tier: "medium"`, okLine, "", readBack, ""),
		edit("a shorter duplicate window", "carrier", wider, narrower, "once_per: days: 7", "once_per: days: 1"),
		edit("a higher max", "clinic", wider, narrower, supply, `days_supply: {type: "int", min: 7, max: 365`),
		edit("no bounds", "clinic", wider, narrower, supply, `days_supply: {type: "int"`),
		edit("an optional input", "clinic", wider, narrower, supply, supply+", optional: true"),
		edit("the type of an input", "clinic", wider, wider, supply, `days_supply: {type: "decimal", min: 7, max: 90`),
		edit("more values of an input", "clinic", wider, narrower, `"morning", "afternoon"`, `"morning", "afternoon", "night"`),
		edit("a new input", "bank", protection, wider, "inputs: {", "inputs: {\nexpress: type: \"bool\"", "{address}.", "{address}. Express: {express}."),
		edit("a when row on an amount", "clinic", narrower, wider, "once_per: days: 3", "once_per: days: 3\nwhen: long: {input: \"days_supply\", above: 30, tier: \"never\"}"),
		edit("a when row on another value", "carrier", wider, wider, `is:    "locked"`, `is: "unlocked"`),
		edit("a shorter within", "carrier", wider, narrower, "within: days: 7", "within: days: 1"),
		edit("a new return", "bank", wider, narrower, "returns: transactions", "returns: pending: type: \"list\"\nreturns: transactions"),
		edit("a return that is no longer said", "carrier", wider, narrower, "were: {calls}.", "were found."),
		edit("a new decline", "bank", wording, wording, "inputs: {", "declines: in_arrears: \"The account is in arrears.\"\ninputs: {"),
		edit("a dropped saves", "carrier", protection, wider, `saves: ["address"]`, ""),
	}
}

func (e example) sources(t *testing.T) (before, after string) {
	data, err := os.ReadFile(filepath.Join("testdata", "specs", e.spec+".cue"))
	if err != nil {
		t.Fatal(err)
	}
	before = string(data) + e.given
	after = before
	for i := 0; i < len(e.edit); i += 2 {
		if !strings.Contains(after, e.edit[i]) {
			t.Fatalf("%s no longer has %q", e.spec, e.edit[i])
		}
		after = strings.ReplaceAll(after, e.edit[i], e.edit[i+1])
	}
	return before, after
}

func gravest(changes diff.Changes) string {
	if len(changes) == 0 {
		return nothing
	}
	return changes.Findings()[0].Rule
}

func TestExamples(t *testing.T) {
	var got strings.Builder
	unedited := map[string]version{}
	for _, e := range append(examples(), keyExamples()...) {
		t.Run(e.name, func(t *testing.T) {
			oldSource, newSource := e.sources(t)
			if unedited[oldSource].spec == nil {
				unedited[oldSource] = versionOf(t, oldSource)
			}
			before, after := unedited[oldSource], versionOf(t, newSource)
			changes, undone := compare(before.spec, after.spec), compare(after.spec, before.spec)
			if gravest(changes) != e.want || gravest(undone) != e.undone {
				t.Errorf("got %q, and %q when undone; want %q and %q", gravest(changes), gravest(undone), e.want, e.undone)
			}
			if strings.Contains(fmt.Sprint(changes), "entangled") {
				t.Error("the search gave up")
			}
			replayAll(t, changes, before.marked, after.marked)
			replayAll(t, undone, after.marked, before.marked)
			fmt.Fprintf(&got, "# %s: %s\n", e.spec, e.name)
			for _, f := range changes.Findings() {
				fmt.Fprintf(&got, "%s: %s\n", f.Rule, f.Message)
			}
			if e.want == narrower || e.spec == "utility" && e.want != wording {
				for _, f := range undone.Findings() {
					fmt.Fprintf(&got, "undone, %s: %s\n", f.Rule, f.Message)
				}
			}
			got.WriteString("\n")
		})
	}
	testenv.Golden(t, filepath.Join("testdata", "examples.txt"), got.String())
}

func TestSameSpec(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Root(t), "examples", "*.cue"))
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".cue")
		if changes := compare(spectest.Example(t, name), spectest.Example(t, name)); len(changes) > 0 {
			t.Errorf("%s differs from itself: %v", name, changes.Findings())
		}
	}
}

// These specs in testdata are the first release's examples, with a few lines added to the bank.
func TestFromTheFirstRelease(t *testing.T) {
	for _, name := range []string{"bank", "bank_de", "carrier", "clinic"} {
		before, findings, err := load.Earlier(filepath.Join("testdata", "specs", name+".cue"))
		if before == nil {
			t.Fatal(findings, err)
		}
		after := spectest.Example(t, name)
		replayAll(t, compare(before, after), marked(before.Policy), marked(after.Policy))
	}
}
