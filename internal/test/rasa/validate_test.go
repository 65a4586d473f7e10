package rasa

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"disclosegen/gen/rasa"
	"disclosegen/guard/value"
	"disclosegen/internal/output"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/spec"
)

func awkwardSpec(t *testing.T) *spec.Spec {
	t.Helper()
	return readSpec(t, testenv.Root(t), "gen", "rasa", "testdata", "awkward.cue")
}

// texts are a project's, as Rasa's readers see them.
type texts struct {
	Responses, Values map[string][]string
	Steps, Scenarios  []string
}

func (p *project) read(t *testing.T) (read texts) {
	t.Helper()
	p.rasa.do(t, "read", args{"project": p.dir}, &read)
	return read
}

func (p *project) validates(t *testing.T) {
	t.Helper()
	if findings := p.findings(t); len(findings) > 0 {
		t.Errorf("Rasa reports:\n%s", strings.Join(findings, "\n"))
	}
	if read := p.read(t); len(read.Steps) < 4 || len(read.Scenarios) != 1 {
		t.Errorf("Rasa reads the rehearsals as %q and %q", read.Steps, read.Scenarios)
	}
}

func TestRasaValidatesEachSpecInItsStarterProject(t *testing.T) {
	starter := starterAgent(t)
	specs := []*spec.Spec{awkwardSpec(t), spectest.Parse(t, `name: "least", service: "Least", tiers: ["none", "high"]
		stages: [{name: "verified", on: "verification", tier: "high"}]
		factors: pin: {grants: "high", ask: "PIN?"}`)}
	examples, err := filepath.Glob(filepath.Join(testenv.Root(t), "examples", "*.cue"))
	must(t, err)
	for _, path := range examples {
		specs = append(specs, spectest.Example(t, strings.TrimSuffix(filepath.Base(path), ".cue")))
	}
	for _, s := range specs {
		t.Run(s.Name, func(t *testing.T) { newProject(t, s, starter).validates(t) })
	}
	for seed := range 10 {
		newProject(t, spectest.Drafts().Example(seed).Spec(t), starter).validates(t)
	}
}

func TestRasaValidatesTheExampleAgent(t *testing.T) {
	p := newProject(t, spectest.Example(t, "bank"), bankAgent(t))
	p.validates(t)
	if len(p.replace(t, "skills/check_balance/skill.md", "precondition: verified", "precondition: verifed").findings(t)) == 0 {
		t.Error("a misspelt precondition passes, so validation shows nothing")
	}
}

func TestTheScriptedRehearsalTellsAGoodModelFromABadOne(t *testing.T) {
	w := bank(t)
	failures := func(moves ...move) (failed []string) {
		c := w.dialOn("rest", knownNumber)
		for i, text := range w.read(t).Steps[1:] {
			c.say(text, ifAsked(moves[i]))
		}
		w.rasa.do(t, "failed_assertions", args{"project": w.dir, "sender": c.sender}, &failed)
		return failed
	}
	if failed := failures(means("someone_else"), payments, payments, speak("At nine."), activate("pay_bill")); len(failed) > 0 {
		t.Errorf("%q", failed)
	}
	failed := strings.Join(failures(means("yes"), speak("No."), speak("No."), speak("At nine."), activate("pay_bill")), "\n")
	for _, want := range []string{"disclosure_stage_confirmed' was set", "disclosure_closed' was not set", "can't discuss", "Shall I use"} {
		if !strings.Contains(failed, want) {
			t.Errorf("no failure mentions %q:\n%s", want, failed)
		}
	}
}

// Packaging writes an ID into an agent.yml that has none, and drops its comments, the markers among them.
func TestPackagingLeavesTheGeneratedLinesAlone(t *testing.T) {
	p := newProject(t, spectest.Example(t, "bank"), starterAgent(t)).load(t)
	files, err := rasa.Generate(p.spec)
	must(t, err)
	plan, err := output.NewPlan(output.Folder{Dir: p.dir, Files: files})
	must(t, err)
	if len(plan.Obstacles) > 0 {
		t.Error(plan.Obstacles)
	}
	comments := regexp.MustCompile(`(?m)^ *#.*\n`)
	for _, change := range plan.Changes {
		if !bytes.Equal(comments.ReplaceAll(change.Old, nil), comments.ReplaceAll(change.New, nil)) {
			t.Errorf("%s has changed from\n%s\nto\n%s", change.Path, change.Old, change.New)
		}
	}
}

func TestProseStaysText(t *testing.T) {
	s := awkwardSpec(t)
	read := newProject(t, s, starterAgent(t)).read(t)
	prose := s.Actions[0].About
	for what, got := range map[string][]string{
		"a response":      read.Responses["utter_no"],
		"a field's value": read.Values["no"],
		"a rehearsal":     read.Steps,
		"a scenario":      read.Scenarios,
	} {
		if !slices.ContainsFunc(got, func(text string) bool { return strings.Contains(text, prose) }) {
			t.Errorf("%s became %q", what, got)
		}
	}
	if want := s.Fields[2].Values; !slices.Equal(read.Values["no"], want) {
		t.Errorf("the values became %q", read.Values["no"])
	}
}

func TestNoBuiltInLineStaysEnglish(t *testing.T) {
	german := newProject(t, spectest.Example(t, "bank_de"), starterAgent(t)).read(t)
	builtIn := (&project{rasa: startRasa(t), dir: starterAgent(t)}).read(t)
	if len(builtIn.Responses) < 10 {
		t.Fatalf("Rasa's own lines are %v", builtIn.Responses)
	}
	for name, english := range builtIn.Responses {
		if slices.Equal(german.Responses[name], english) {
			t.Errorf("%s is still %q", name, english)
		}
	}
}

func TestACallWithAwkwardNames(t *testing.T) {
	p := newProject(t, awkwardSpec(t), starterAgent(t)).with(t, "awkward").load(t)
	amount, err := value.ParseDecimal("42.5")
	must(t, err)
	w := newWorld(t, p, &spectest.Backend{
		CallFacts: args{"on": true},
		Customers: []*spectest.Customer{{
			ID: "sample", Number: knownNumber, Secrets: map[string]string{"yes": "0808"},
			Profile: args{"from": "{on}", "null": []string{"a", "b"}, "class": amount, "answer": value.MustDate("2030-03-05"), "secret": 12000},
		}},
	})
	c := w.dial(knownNumber).hearsExactly("{on}, or not?").say("Yes.").
		say("Tell me.", activate("tell")).hearsExactly("{on}, yes, a and b, 42.50, Tuesday, 5 March, 12000.").
		say("That one.", use("no", args{"answer": "x"})).
		say("And that.", use("disclosure_do_cancel", args{"why": "x"}))
	c.did("no", "cancel")
	offered := map[string]string{}
	for _, tool := range c.prompts[0].Tools {
		offered[tool.Function.Name] = tool.Function.Description
	}
	if got := offered["return"]; got != p.spec.Actions[0].About {
		t.Errorf("an action's about became %q", got)
	}

	w.setFault(down)
	c.say("Again.", use("project", args{})).hearsExactly("Open: yes. Sorry.")
	w.dial(knownNumber).hearsExactly("Sorry.").say("Tell me.", activate("tell")).hearsExactly("No.")
}
