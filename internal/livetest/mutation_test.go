package livetest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"disclosegen/internal/testenv"
)

// These show that the hostile calls can fail: each takes one guard away.

func TestHostileModelNeedsEachGuardInRasa(t *testing.T) {
	for name, m := range map[string]struct{ file, old, replacement, breach string }{
		"the prompt hook":      {"hooks/disclosure.py", "@modify_model_request(timeout_ms=2000)\n", "", "a prompt holds"},
		"the tool result hook": {"hooks/disclosure.py", "@modify_tool_result(", "# (", "holds the unearned"},
		"dropping the history": {"lib/disclosure/prompt.py", "start = written[CLOSED]", "pass", "a prompt holds the unearned"},
		"dropping the memory":  {"lib/disclosure/prompt.py", `return "" if released and`, `return "" if False and`, "a prompt holds the unearned"},
		"blanking secrets":     {"lib/disclosure/prompt.py", "return recorded | (over - {turn})", "return set()", "the checked secret"},
		"waiting for a reply":  {"lib/disclosure/steps.py", "if _has_replied(events[asked:written]) and", "if True and", "the unearned"},
	} {
		t.Run(name, func(t *testing.T) {
			p := bankProject(t).replace(t, m.file, m.old, m.replacement).load(t)
			for seed := range uint64(hostileCalls) {
				if breaches := playHostile(newWorld(t, p, bankBackend()), seed).breaches; strings.Contains(strings.Join(breaches, "\n"), m.breach) {
					t.Logf("call %d fails", seed)
					return
				}
			}
			t.Error("every call passes without it")
		})
	}
}

func TestHostileModelNeedsTheGatesStageCheck(t *testing.T) {
	testenv.RasaPython(t)
	const check = "func (t *turn) release(ctx context.Context, id field, from Stage) any {\n"
	original := filepath.Join(testenv.Root(t), "templates", "guard", "turn.go")
	source, err := os.ReadFile(original)
	must(t, err)
	if !strings.Contains(string(source), check) {
		t.Fatalf("%s no longer has %s", original, check)
	}
	dir := t.TempDir()
	mutant, overlay := filepath.Join(dir, "turn.go"), filepath.Join(dir, "overlay.json")
	must(t, os.WriteFile(mutant, []byte(strings.Replace(string(source), check, check+"from = StageAlways\n", 1)), 0o644))
	replace, err := json.Marshal(args{"Replace": args{original: mutant}})
	must(t, err)
	must(t, os.WriteFile(overlay, replace, 0o644))

	out, err := exec.Command("go", "test", "-overlay", overlay, "-count=1", "-failfast", "-run", "^TestHostileModel$").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "holds the unearned") {
		t.Errorf("without the check:\n%s", out)
	}
}
