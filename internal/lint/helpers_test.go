package lint_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"disclosegen/internal/lint"
	"disclosegen/internal/test/testenv"
	"disclosegen/spec"
)

// files is a project, by path. A line that must have findings ends with
// "# want: RULE WORD; RULE WORD", where WORD is in the message.
type files map[string]string

const wantMark = "# want: "

func readArchive(t testing.TB, name string) files {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join(testenv.Root(t), "internal", "lint", "testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	project := files{}
	for _, f := range archive.Files {
		project[f.Name] = string(f.Data)
	}
	return project
}

// writeTo writes the project without its want comments.
func (project files) writeTo(t testing.TB, dir string, save ...func(string) string) string {
	t.Helper()
	for name, content := range project {
		lines := strings.Split(content, "\n")
		for i, line := range lines {
			if code, _, ok := strings.Cut(line, wantMark); ok {
				lines[i] = strings.TrimRight(code, " ")
			}
		}
		content = strings.Join(lines, "\n")
		for _, change := range save {
			content = change(content)
		}
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func run(t testing.TB, dir string, s *spec.Spec) lint.Report {
	t.Helper()
	testenv.Python(t)
	report, err := lint.Run(dir, s)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// check compares the findings in dir with the project's want comments.
func (project files) check(t *testing.T, dir string, s *spec.Spec) {
	t.Helper()
	findings := run(t, dir, s).Findings
	for name, content := range project {
		for i, line := range strings.Split(content, "\n") {
			_, wants, ok := strings.Cut(line, wantMark)
			if !ok {
				continue
			}
			for want := range strings.SplitSeq(wants, "; ") {
				rule, word, _ := strings.Cut(want, " ")
				match := slices.IndexFunc(findings, func(f spec.Finding) bool {
					return f.File == filepath.Join(dir, name) && f.Line == i+1 && f.Rule == rule && strings.Contains(f.Message, word)
				})
				if match < 0 {
					t.Errorf("%s:%d: missing %s", name, i+1, want)
					continue
				}
				findings = slices.Delete(findings, match, match+1)
			}
		}
	}
	for _, f := range findings {
		t.Errorf("unexpected %s", f)
	}
}

func printed[T fmt.Stringer](items []T) string {
	var b strings.Builder
	for _, item := range items {
		b.WriteString(filepath.ToSlash(item.String()) + "\n")
	}
	return b.String()
}

const startPath = "skills/default_session_start/skill.md"

// starting returns a project whose session start runs one tool.
func starting(globals, body string) files {
	return files{
		"memory.yml":                            "{user_phone: {seed: true}, a: {}, b: {}, c: {}, time_of_day: {}}",
		startPath:                               "---\n---\n:::ordered_block id=main\nsteps: [{id: load, execute_tool: load}]\n:::\n",
		"skills/default_session_start/tools.py": toolSource("load", globals, body),
	}
}

// toolSource returns a module with a tool that looks up a customer and then runs body.
func toolSource(name, globals, body string) string {
	return fmt.Sprintf(`import crm
from rasa.mantle.tools.decorator import tool
from rasa.mantle.tools.result import ToolResult
%s
@tool(description='')
async def %s(context):
    customer = crm.find(context.memory.get('user_phone'))
    %s
`, globals, name, strings.ReplaceAll(body, "\n", "\n    "))
}
