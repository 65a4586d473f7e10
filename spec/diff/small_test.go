package diff_test

import (
	"fmt"
	"strings"
	"testing"

	"disclosegen/spec"
	"disclosegen/spec/diff"
	"disclosegen/spec/load"
)

// small is the top of a spec to which a test adds. No factor grants mid.
const small = `name: "a", service: "A", tiers: ["none", "low", "mid", "high"]
stages: [{name: "known", on: "verification", tier: "low"}]
factors: {pin: {grants: "low", ask: "PIN?"}, key: {grants: "high", needs: "low", ask: "Key?"}}
`

// Each pair differs in a way that only one kind of call can show.
func TestNarrowEscapes(t *testing.T) {
	const (
		action = `actions: pay: {about: "Pay.", tier: "low", %s}`
		amount = `inputs: amount: {type: "decimal", %s}`
		payee  = `records: payee: {parts: ["name", "bank"], match: %s}` + "\n" + action
	)
	pay := func(body string, args ...any) string { return fmt.Sprintf(action, fmt.Sprintf(body, args...)) }
	payTo := func(match, rows string) string {
		return fmt.Sprintf(payee, match, `inputs: to: {record: "payee", provenance: {`+rows+`}}`)
	}
	const (
		dated      = `on_file: {tier: "low", cooling_off: days: 7}, unknown: tier: "low"`
		anyOne     = `on_file: tier: "low", stated: tier: "low"`
		plan       = `fields: plan: speak: "known"` + "\n"
		approval   = `factors: tap: {ask: "Tap?", per_action: true, needs: "low", grants: `
		highAction = `actions: pay: {about: "Pay.", tier: "high"}`
		code       = `records: {phone: {}, email: {}}, factors: code: {grants: "high", ask: "Code?", sent_to: record: `
	)
	for _, c := range []struct{ name, before, after, want string }{
		{
			"a tier that only the team's code grants",
			`actions: pay: {about: "Pay.", tier: "high"}`, `actions: pay: {about: "Pay.", tier: "mid"}`,
			"is signed in at mid and can now do pay",
		},
		{
			"less than a cent", pay(amount, "places: 3, max: 10.001"), pay(amount, "places: 3, max: 10.002"),
			"amount 10.002",
		},
		{"a third place", pay(amount, ""), pay(amount, "places: 3"), "amount 1.001"},
		{"a third place between bounds", pay(amount, "min: 5, max: 5.01"), pay(amount, "min: 5, max: 5.01, places: 3"), "amount 5.001"},
		{
			"the last day of the calendar, beside a bound in the past",
			pay(`inputs: day: {type: "date", min: today: -1, max: "9999-12-31"}`), pay(`inputs: day: {type: "date", min: today: -2, max: "9999-12-31"}`),
			"day 2029-12-30",
		},
		{"zero", pay(amount, ""), pay(amount, "min: 0"), "amount 0"},
		{"a bound finer than its places", pay(amount, "max: 10.005"), pay(amount, "max: 10.015"), "amount 10.01"},
		{
			"the largest number", pay(amount, "max: 999999999999999998"), pay(amount, ""),
			"amount 999999999999999999",
		},
		{
			"an undated record behind a recent one", payTo(`["name"]`, dated), payTo(`["name", "bank"]`, dated),
			"put on file at an unknown date and differing only in bank",
		},
		{
			"a record dated in the future", payTo(`["name"]`, anyOne), payTo(`["name", "bank"]`, anyOne),
			"date in the future",
		},
		{
			"a part left out", payTo(`["name", "bank"]`, anyOne), payTo(`["name"]`, anyOne),
			"with no bank given",
		},
		{
			"a removed input", payTo(`["name"]`, dated), fmt.Sprintf(payee, `["name"]`, ""),
			"without to",
		},
		{
			"an action that needs no tier, for a customer",
			`actions: note: {about: "Note.", tier: "none"}`,
			`actions: note: {about: "Note.", tier: "none"}, factors: word: {grants: "low", ask: "Word?"}`,
			"can now do note on the customer's account",
		},
		{
			"an approval that covers more",
			approval + `"mid"}` + "\n" + highAction, approval + `"high"}` + "\n" + highAction,
			"passes pin, passes tap and can now do pay",
		},
		{
			"a code sent to another kind of record",
			code + `"phone"}`, code + `"email"}`,
			"sent to any email",
		},
		{
			"an input of another kind of record",
			payTo(`["name"]`, anyOne), strings.ReplaceAll(payTo(`["name"]`, anyOne), "payee", "friend"),
			"can now do pay with to",
		},
		{
			"a dropped row on a field with no list of values",
			plan + pay(`when: basic: {field: "plan", is: "basic", tier: "never"}`), plan + pay(""),
			`while plan is "basic"`,
		},
		{
			"a dropped list of values",
			plan + `fields: plan: values: ["basic", "Anything else"]`, plan,
			`hears plan when it is "anything else 2"`,
		},
		{
			"a fact about the call that becomes one about the customer",
			`fields: plan: speak: "always"`, plan,
			"hears plan from the customer's profile",
		},
		{
			"a dropped last day",
			pay(`inputs: day: {type: "date", max: "2040-12-31"}`), pay(`inputs: day: type: "date"`),
			"with day 2041-01-01",
		},
		{
			"a field in a decline",
			plan + pay(`declines: busy: "Not now."`), plan + pay(`declines: busy: "Not on {plan}."`),
			"hears plan when it is declined as busy",
		},
		{
			"the type of a return", pay(`returns: left: type: "bool"`), pay(`returns: left: type: "int"`),
			"gets left back as another type",
		},
		{
			"a field in a line that follows a refusal",
			plan + pay(`say: cooling_off: "Not yet."`),
			plan + pay(`say: cooling_off: "Not yet, on {plan}."`),
			"hears plan in its cooling_off line",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			before, after := versionOf(t, small+c.before), versionOf(t, small+c.after)
			changes := compare(before.spec, after.spec)
			replayAll(t, changes, before.marked, after.marked)
			for _, change := range changes {
				if change.Verdict == diff.Wider && strings.Contains(change.Message, c.want) {
					return
				}
			}
			t.Errorf("no widening says %q: %v", c.want, changes.Findings())
		})
	}
}

// A caller from the customer's number can then give an identifier at once, as they
// always could from another phone.
func TestDroppingTheNameQuestionIsNarrower(t *testing.T) {
	asks := strings.Replace(small, "stages: [", `stages: [{name: "matched", on: "lookup"}, `, 1) + `fields: balance: speak: "known"` + "\n"
	changes := compare(versionOf(t, asks+`fields: first_name: speak: "matched"`).spec, versionOf(t, asks).spec)
	if got := gravest(changes); got != narrower {
		t.Errorf("got %v", changes.Findings())
	}
}

func TestMoreAttemptsAtAnIdentifierWithNoFactor(t *testing.T) {
	source := strings.Split(small, "factors:")[0] + `identifier: grants: "low", lockout: attempts: `
	before, after := versionOf(t, source+"2"), versionOf(t, source+"3")
	changes := compare(before.spec, after.spec)
	if len(changes) != 1 || gravest(changes) != wider {
		t.Errorf("got %v", changes.Findings())
	}
	replayAll(t, changes, before.marked, after.marked)
}

func TestARemovedFactorIsOneFinding(t *testing.T) {
	more := small + `factors: birthday: {grants: "low", ask: "When were you born?"}
fields: {one: speak: "known", two: {speak: "known", memory: "known"}}
actions: close: {about: "Close it.", tier: "low"}
`
	less := strings.Replace(more, "factors: birthday:", "//", 1)
	findings := compare(versionOf(t, more).spec, versionOf(t, less).spec).Findings()
	if len(findings) != 1 || findings[0].Rule != narrower || findings[0].Line != strings.Count(small, "\n")+1 {
		t.Errorf("got %v", findings)
	}
}

func TestATopLevelKeyIsReportedAtItsLine(t *testing.T) {
	findings := compare(versionOf(t, small).spec, versionOf(t, small+"idle: days: 1").spec).Findings()
	if len(findings) != 1 || findings[0].Line != strings.Count(small, "\n")+1 {
		t.Errorf("got %v", findings)
	}
}

func TestRenamingASpecWithNoLedger(t *testing.T) {
	renamed := strings.Replace(small, `name: "a"`, `name: "b"`, 1)
	if !compare(versionOf(t, small).spec, versionOf(t, renamed).spec).Findings().Failed() {
		t.Error("forgetting the lockouts is not reported")
	}
}

func TestPlaces(t *testing.T) {
	parse := func(name, source string) *spec.Spec {
		s, findings := load.Source(name, []byte(small+source))
		if s == nil {
			t.Fatal(findings)
		}
		return s
	}
	var got []string
	for _, f := range compare(
		parse("old.cue", "fields: gone: speak: \"known\"\nfields: kept: speak: \"never\"\n"),
		parse("new.cue", "\n\n\nfields: kept: speak: \"known\"\n"),
	).Findings() {
		got = append(got, fmt.Sprintf("%s:%d %s", f.File, f.Line, f.Severity))
	}
	if want := "[new.cue:7 error old.cue:4 notice]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

// The inputs of this action combine in more than 3^100 ways.
func TestManyInputsAreNotMultiplied(t *testing.T) {
	source := func(last int) string {
		var b strings.Builder
		b.WriteString(small + `actions: pay: {about: "Pay.", tier: "low"}` + "\n")
		for i := range 100 {
			fmt.Fprintf(&b, "actions: pay: {inputs: n%d: type: \"int\", when: w%[1]d: {input: \"n%[1]d\", above: %d, tier: \"high\"}}\n", i, 10+i/99*last)
		}
		return b.String()
	}
	before, after := versionOf(t, source(0)), versionOf(t, source(5))
	changes := compare(before.spec, after.spec)
	if len(changes) != 1 || !strings.Contains(changes[0].Message, "with n99 15, which needed the tier high") {
		t.Errorf("got %v", changes.Findings())
	}
	replayAll(t, changes, before.marked, after.marked)
}

// An action that is not edited is searched too, and must not be what makes diff slow.
func TestAnActionWithEveryKindOfRuleTakesFewTries(t *testing.T) {
	source, _ := example{spec: "utility"}.sources(t)
	s := versionOf(t, source).spec
	if allocations := testing.AllocsPerRun(1, func() { compare(s, s) }); allocations > 2e6 {
		t.Errorf("comparing a spec with itself took %.0f allocations", allocations)
	}
}

// large returns a spec whose fields are all spoken at one stage, and whose actions all need one tier.
func large(fields, actions int, stage, tier string) string {
	var b strings.Builder
	b.WriteString(small + "records: payee: {}\n")
	for i := range fields {
		fmt.Fprintf(&b, "fields: f%d: speak: %q\n", i, stage)
	}
	for i := range actions {
		fmt.Fprintf(&b, `actions: a%d: {about: "Pay.", tier: %q, irreversible: true
			inputs: {amount: {type: "decimal", max: 900}, to: {record: "payee", provenance: on_file: {tier: %[2]q, cooling_off: days: 7}}}
			when: {big: {input: "amount", above: 100, tier: "never"}, held: {field: "f%[1]d", is: "held", tier: "never"}}}
		`, i, tier)
	}
	return b.String()
}

func BenchmarkCompare(b *testing.B) {
	for _, fields := range []int{1_000, 10_000} {
		before := versionOf(b, large(fields, fields/100, "never", "high")).spec
		after := versionOf(b, large(fields, fields/100, "known", "low")).spec
		for name, other := range map[string]*spec.Spec{"same": before, "all wider": after} {
			b.Run(fmt.Sprintf("%d fields/%s", fields, name), func(b *testing.B) {
				for b.Loop() {
					compare(before, other)
				}
			})
		}
	}
}

func TestARenameWithNoFormerNameIsNamedAsARisk(t *testing.T) {
	const pay = small + `actions: pay: {about: "Pay.", tier: "low", irreversible: true, inputs: amount: {type: "decimal"}}`
	for _, tc := range []struct{ old, next, advice string }{
		{"pay: {", "send: {", `write was: ["pay"]`},
		{"amount: {", "sum: {", `write was: ["amount"]`},
		{"pay: {", `send: {was: ["pay"], `, ""},
		{"amount: {", `sum: {was: ["amount"], `, ""},
	} {
		findings := fmt.Sprint(compare(versionOf(t, pay).spec, versionOf(t, strings.Replace(pay, tc.old, tc.next, 1)).spec).Findings())
		if !strings.Contains(findings, tc.advice) || tc.advice == "" && strings.Contains(findings, "renamed") {
			t.Errorf("with %s: %s", tc.next, findings)
		}
	}
}
