package main

import (
	"strings"
	"testing"

	"disclosegen/internal/merge"
	"disclosegen/internal/test/testenv"
)

const (
	copyStarter = `
import importlib.util, pathlib, shutil
rasa = pathlib.Path(importlib.util.find_spec("rasa").origin).parent
shutil.copytree(rasa / "cli/project_templates/mantle", "agent")`
	// The starter's one skill reads transactions with tools of its own.
	guardSkill = `
import pathlib
skill = pathlib.Path("agent/skills/view_transactions/skill.md")
skill.write_text(skill.read_text().replace("---\n", "---\nprecondition: verified\n", 1))`
	validate = `
import pathlib
from rasa.mantle.validation import validate_project
validate_project(pathlib.Path("agent"))`
)

// The first steps of a new user, whose spec has no responses and so an empty fragment.
func TestStarterSpecInRasasStarterProject(t *testing.T) {
	python, dir := testenv.RasaPython(t), t.TempDir()
	t.Setenv("OPENAI_API_KEY", "placeholder")
	t.Setenv("RASA_TELEMETRY_ENABLED", "false")
	t.Setenv("LITELLM_LOCAL_MODEL_COST_MAP", "True")
	t.Setenv("LLM_API_HEALTH_CHECK", "false")
	t.Setenv("DO_NOT_TRACK", "1")

	command(t, dir, python, "-c", copyStarter)
	command(t, dir, "disclosegen", "init")
	command(t, dir, "disclosegen", "generate", "disclosure.cue", "--rasa", "agent")
	command(t, dir, python, "-c", guardSkill)
	command(t, dir, python, "-c", validate)

	if strings.Contains(readFile(t, dir, "agent/agent.yml"), merge.Begin) {
		t.Error("Rasa now keeps comments when it adds agent.id, so the merge need not reclaim its entries")
	}
	command(t, dir, "disclosegen", "generate", "disclosure.cue", "--rasa", "agent")
	command(t, dir, "disclosegen", "check", "disclosure.cue", "--rasa", "agent")
	command(t, dir, "disclosegen", "lint", "agent", "--spec", "disclosure.cue")
	if agent := readFile(t, dir, "agent/agent.yml"); !strings.Contains(agent, merge.Begin) || !strings.Contains(agent, "\n  id: ") {
		t.Errorf("agent.yml lacks the markers or the ID:\n%s", agent)
	}
}
