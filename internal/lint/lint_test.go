package lint_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"disclosegen/internal/lint"
	"disclosegen/internal/test/testenv"
)

func TestCases(t *testing.T) {
	names, err := filepath.Glob("testdata/cases/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatal("no cases", err)
	}
	saves := map[string]func(string) string{
		"plain": func(s string) string { return s },
		"BOM, CRLF and no last newline": func(s string) string {
			return "\ufeff" + strings.ReplaceAll(strings.TrimSuffix(s, "\n"), "\n", "\r\n")
		},
		"tabs in Python, and trailing spaces": func(s string) string {
			if strings.Contains(s, "def ") {
				s = strings.ReplaceAll(s, "    ", "\t")
			}
			return strings.ReplaceAll(s, "\n", "  \n")
		},
	}
	for _, name := range names {
		for how, save := range saves {
			t.Run(filepath.Base(name)+"/"+how, func(t *testing.T) {
				t.Parallel()
				project := readArchive(t, filepath.Join("cases", filepath.Base(name)))
				project.check(t, project.writeTo(t, t.TempDir(), save), nil)
			})
		}
	}
}

func TestMessages(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"leaking", "service_classes", "flow_control", "waivers"} {
		report := run(t, readArchive(t, "cases/"+name+".txtar").writeTo(t, name), nil)
		golden := filepath.Join(testenv.Root(t), "internal", "lint", "testdata", name+".golden")
		testenv.Golden(t, golden, printed(report.Findings)+"\n"+printed(report.Writes))
	}
}

func TestWritesListsCodeThatNoToolReaches(t *testing.T) {
	t.Chdir(t.TempDir())
	project := starting("DEBUG = False", "if DEBUG:\n    context.memory.set('a', 1)")
	project["lib/spare.py"] = "def spare(ctx, key):\n    ctx.memory.set('b', 1)\n    ctx.memory.set(key, 1)\n    ctx.cache.set('c', 1)\n"
	project["scripts/seed.py"] = "def seed(ctx):\n    ctx.memory.set('c', 1)\n"
	report := run(t, project.writeTo(t, "."), nil)
	want := `lib/spare.py:2:5: notice: writes project.b (project), by spare (lib/spare.py:1) [memory-write]
lib/spare.py:3:5: notice: writes a key that cannot be worked out, by spare (lib/spare.py:1) [memory-write]
skills/default_session_start/tools.py:9:9: notice: writes project.a (project), by load (skills/default_session_start/tools.py:6) [memory-write]
`
	if got := printed(report.Writes); got != want || len(report.Findings) > 0 {
		t.Errorf("got\n%s%swant\n%s", got, printed(report.Findings), want)
	}
}

func TestRasaStarterProjectIsClean(t *testing.T) {
	const locate = "import importlib.util as u; print(u.find_spec('rasa').submodule_search_locations[0])"
	out, err := exec.Command(testenv.RasaPython(t), "-c", locate).Output()
	if err != nil {
		t.Fatal(err)
	}
	report := run(t, filepath.Join(strings.TrimSpace(string(out)), "cli", "project_templates", "mantle"), nil)
	if len(report.Findings) > 0 {
		t.Errorf("findings:\n%s", printed(report.Findings))
	}
	if got := printed(report.Writes); !strings.Contains(got, "view_transactions.selected_account_label (public)") {
		t.Errorf("its one write is not listed:\n%s", got)
	}
}

func TestProjectCodeIsNeverRun(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("PYTHONPATH", dir)
	const trap = "open('ran', 'w')\n"
	project := starting(trap, "pass")
	project["json.py"], project["ast.py"], project["sitecustomize.py"] = trap, trap, trap
	project.check(t, project.writeTo(t, "."), nil)
	if _, err := os.Stat("ran"); err == nil {
		t.Error("the project's code ran")
	}
}

func TestCannotRun(t *testing.T) {
	t.Setenv("PATH", "")
	for want, dir := range map[string]string{
		"cannot read the folder": filepath.Join(t.TempDir(), "missing"),
		"is not a Rasa project":  t.TempDir(),
		"needs python3 on PATH":  starting("", "pass").writeTo(t, t.TempDir()),
	} {
		if _, err := lint.Run(dir, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := lint.Run(files{"agent.yml": ""}.writeTo(t, t.TempDir()), nil); err != nil {
		t.Errorf("a project with no Python needs no python3: %v", err)
	}
}

func TestSymbolicLinks(t *testing.T) {
	project := starting("from lib.state import keep", "keep(context)")
	dir := project.writeTo(t, t.TempDir())
	shared := files{"state.py": "def keep(c):\n    c.memory.set('a', 1) # want: early-memory a\n"}
	project["lib/state.py"] = shared["state.py"]
	for link, target := range map[string]string{"lib": shared.writeTo(t, t.TempDir()), "loop": dir} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip(err)
		}
	}
	project.check(t, dir, nil)
}

func TestLimits(t *testing.T) {
	var aliases, fanOut, chain strings.Builder
	for i := range 100 {
		fmt.Fprintf(&aliases, "k%d: &k%[1]d [*k%d, *k%[2]d]\n", i+1, i)
		fmt.Fprintf(&chain, "def f%d(c): f%d(c)\n", i, i+1)
		if i < 40 {
			fmt.Fprintf(&fanOut, "def f%d(c): f%d(c); f%[2]d(c)\n", i, i+1)
		}
	}
	for name, c := range map[string]struct {
		project files
		want    string
	}{
		"a large file":    {files{"agent.yml": strings.Repeat("#\n", 3<<20)}, "larger than 4 MiB"},
		"UTF-16":          {files{"agent.yml": "\xff\xfea\x00:\x00"}, "not saved as UTF-8"},
		"doubled aliases": {files{"agent.yml": "k0: &k0 x\n" + aliases.String()}, "aliases expanded"},
		"deep YAML":       {files{"agent.yml": "a: " + strings.Repeat("[", 200) + strings.Repeat("]", 200)}, "more than 100 deep"},
		"deep Python":     {starting("x = 1"+strings.Repeat("+1", 500), "pass"), "more than 400 deep"},
		"doubled calls":   {starting(fanOut.String(), "f0(context.memory)"), "too many calls"},
		"deep calls":      {starting(chain.String(), "f0(context.memory)"), "too many calls"},
		"a doubled list":  {starting("x = [1]\n"+strings.Repeat("x = x + x\n", 40), "pass"), "too many calls"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := printed(run(t, c.project.writeTo(t, t.TempDir()), nil).Findings)
			if !strings.Contains(got, c.want) || !strings.Contains(got, "[unreadable-file]") {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestLongCodeThatCannotTouchMemoryIsALookup(t *testing.T) {
	project := starting("from lib.maze import f0", "await context.send(f0(1)) # want: early-speech looked-up\n"+
		"context.memory.set('a', 1) # want: early-memory a")
	project["lib/maze.py"] = "def f40(x): return x\n"
	for i := range 40 {
		project["lib/maze.py"] += fmt.Sprintf("def f%d(x): return f%d(x) + f%[2]d(x)\n", i, i+1)
	}
	project.check(t, project.writeTo(t, t.TempDir()), nil)
}

// BenchmarkRun lints 200 skills, each with prose, a block, memory, responses and four tools.
func BenchmarkRun(b *testing.B) {
	project := readArchive(b, "cases/leaking.txtar")
	for name, content := range readArchive(b, "typical_skill.txtar") {
		for i := range 200 {
			id := fmt.Sprintf("skill_%d", i)
			project["skills/"+id+"/"+name] = strings.ReplaceAll(content, "SKILL", id)
		}
	}
	dir := project.writeTo(b, b.TempDir())
	for b.Loop() {
		if report := run(b, dir, nil); len(report.Writes) < 1000 {
			b.Fatalf("only %d writes", len(report.Writes))
		}
	}
}
