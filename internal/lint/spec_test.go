package lint_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"disclosegen/guard/policy"
	"disclosegen/internal/generate"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/spec"
)

// generateInto does what generate --rasa does.
func generateInto(t *testing.T, dir string, s *spec.Spec) {
	t.Helper()
	plan, err := generate.Plan(s, generate.Dirs{Rasa: dir}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if plan.Obstacles.Failed() {
		t.Fatal(printed(plan.Obstacles))
	}
	if err := plan.Apply(); err != nil {
		t.Fatal(err)
	}
}

// withoutHandoff returns an example spec that needs no skill of the project's.
func withoutHandoff(t *testing.T, name string) *spec.Spec {
	t.Helper()
	s := spectest.Example(t, name)
	s.Handoff = nil
	return s
}

func checkClean(t *testing.T, dir string, s *spec.Spec) {
	t.Helper()
	generateInto(t, dir, s)
	files{}.check(t, dir, s)
	files{}.check(t, dir, nil)
}

func TestAgainstSpec(t *testing.T) {
	bank := withoutHandoff(t, "bank")
	t.Chdir(t.TempDir())
	project := readArchive(t, "against_spec.txtar")
	dir := project.writeTo(t, "agent")
	project.check(t, dir, bank)
	generateInto(t, dir, bank)
	project.check(t, dir, bank)

	report := run(t, dir, bank)
	golden := filepath.Join(testenv.Root(t), "internal", "lint", "testdata", "against_spec.golden")
	testenv.Golden(t, golden, printed(report.Findings)+"\n"+printed(report.Writes))
}

func TestUnguardedSkills(t *testing.T) {
	bank, project := withoutHandoff(t, "bank"), readArchive(t, "skills.txtar")
	dir := project.writeTo(t, t.TempDir())
	project.check(t, dir, bank)
	generateInto(t, dir, bank)
	project.check(t, dir, bank)

	if got := run(t, dir, nil).Findings; len(got) != 1 || got[0].Rule != "bad-waiver" {
		t.Errorf("without a spec only the waiver with no reason is wrong, but got:\n%s", printed(got))
	}
}

func TestStepsThatRunBeforeTheGate(t *testing.T) {
	bank, project := withoutHandoff(t, "bank"), readArchive(t, "before_gate.txtar")
	dir := project.writeTo(t, t.TempDir())
	project.check(t, dir, bank)
	generateInto(t, dir, bank)
	project.check(t, dir, bank)
	files{}.check(t, dir, nil)
}

func TestAHandoffNeedsASkillThatAnyCallerCanReach(t *testing.T) {
	dir := files{
		"skills/open/skill.md":    "---\nhidden: true\nimport_tools: [mcp/phone:transfer]\n---\nTransfer.\n",
		"skills/guarded/skill.md": "---\nprecondition: verified\n---\nTransfer.\n",
	}.writeTo(t, t.TempDir())
	bank := spectest.Example(t, "bank")
	for skill, want := range map[string]string{"": "names no skill", "opne": "no enabled skill", "guarded": "remove its precondition", "open": ""} {
		bank.Handoff = &policy.Handoff{To: "tel:+15550199", Skill: skill}
		if got := printed(run(t, dir, bank).Findings); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("skill %q: want %q, got:\n%s", skill, want, got)
		}
	}
}

func TestATierGuardsEvenIfNoStageNamesIt(t *testing.T) {
	bank := *withoutHandoff(t, "bank")
	bank.Policy = &policy.Policy{Tiers: bank.Tiers, Stages: bank.Stages[:2]} // only the number match
	project := files{"skills/cards/skill.md": "---\nprecondition: tier_high\nimport_tools: [mcp/bank:get_cards]\n---\nHelp.\n"}
	project.check(t, project.writeTo(t, t.TempDir()), &bank)
}

func TestLeakingAgentMovedOntoASpecIsClean(t *testing.T) {
	checkClean(t, readArchive(t, "moved.txtar").writeTo(t, t.TempDir()), withoutHandoff(t, "bank"))
}

func TestGeneratedExamplesAreClean(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(testenv.Root(t), "examples", "*.cue"))
	if err != nil || len(paths) == 0 {
		t.Fatal("no examples", err)
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".cue")
		t.Run(name, func(t *testing.T) {
			dir, s := t.TempDir(), withoutHandoff(t, name)
			checkClean(t, dir, s)
			if writes := run(t, dir, s).Writes; len(writes) > 0 {
				t.Errorf("the generator's own writes are listed:\n%s", printed(writes))
			}
		})
	}
}

func TestBankAgentIsClean(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(testenv.Root(t), "examples", "bank", "agent"))); err != nil {
		t.Fatal(err)
	}
	checkClean(t, dir, spectest.Example(t, "bank"))
}

func TestOnlyLinesBetweenMarkersAreTheGenerators(t *testing.T) {
	project := files{"agent.yml": "", "responses.yml": `responses:
  utter_before: ["{default_account_id}"] # want: masked-in-response utter_before
  # BEGIN disclosegen
  utter_inside: ["{default_account_id}"]
  # END disclosegen
  utter_after: ["{default_account_id}"] # want: masked-in-response utter_after
  # BEGIN disclosegen
  utter_unclosed: ["{default_account_id}"] # want: masked-in-response utter_unclosed
`}
	project.check(t, project.writeTo(t, t.TempDir()), withoutHandoff(t, "bank"))
}
