package output

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"disclosegen/gen"
	"disclosegen/internal/merge"
)

const header = "# " + gen.Notice + "\n"

// tree maps paths to contents. The path of a folder ends in a slash.
type tree map[string]string

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (files tree) write(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	return dir
}

// expect compares the files and the empty folders in dir.
func (files tree) expect(t *testing.T, dir string) {
	t.Helper()
	got := tree{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		must(t, err)
		if entry.Type().IsRegular() {
			content, err := os.ReadFile(filepath.Join(dir, name))
			got[name] = string(content)
			return err
		}
		if entries, _ := os.ReadDir(filepath.Join(dir, name)); entry.IsDir() && len(entries) == 0 && name != "." {
			got[name+"/"] = ""
		}
		return nil
	}))
	if !maps.Equal(got, files) {
		t.Errorf("got  %q\nwant %q", got, files)
	}
}

// planFor plans a file with the text "new" at each path.
func planFor(t *testing.T, dir string, paths ...string) *Plan {
	t.Helper()
	folder := Folder{Dir: dir, Territory: []string{"*.py", "skills/*/*.py"}}
	for _, path := range paths {
		folder.Files = append(folder.Files, gen.File{Path: path, Content: []byte(header + "new\n")})
	}
	plan, err := NewPlan(folder)
	must(t, err)
	return plan
}

func TestOrphans(t *testing.T) {
	kept := tree{
		"mine.py":                   "# mine\n",
		"quotes.py":                 `NOTICE = "` + gen.Notice + `"`,
		"late.py":                   strings.Repeat("\n", headerLines) + header,
		"shared.py":                 merge.Begin + "\n" + header + merge.End,
		"other_kind.go":             header,
		".hidden.py":                header,
		"skills/.old/a.py":          header,
		"skills/a/deeper/a.py":      header,
		"venv/skills/a/a.py":        header,
		"skills/b/notes.txt":        "mine",
		"skills/b/__pycache__/mine": "",
	}
	before := maps.Clone(kept)
	maps.Copy(before, tree{
		"old.py": "\ufeff# " + gen.Notice + "\r\n", "skills/b/a.py": header,
		"skills/c/a.py": header, "skills/c/__pycache__/a.pyc": "",
	})
	dir := before.write(t)
	must(t, planFor(t, dir).Apply())
	kept.expect(t, dir)
}

func TestUnchangedFilesAreUntouched(t *testing.T) {
	files := tree{"lf.py": header + "new\n", "crlf.py": strings.ReplaceAll(header+"new\n", "\n", "\r\n")}
	dir := files.write(t)
	longAgo := time.Unix(1e9, 0)
	for name := range files {
		must(t, os.Chtimes(filepath.Join(dir, name), longAgo, longAgo))
	}
	must(t, planFor(t, dir, "lf.py", "crlf.py").Apply())
	for name := range files {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || !info.ModTime().Equal(longAgo) {
			t.Errorf("%s was touched (%v)", name, err)
		}
	}
}

func TestModeIsKept(t *testing.T) {
	needUnix(t)
	dir := tree{"agent.yml": "key: secret\n"}.write(t)
	name := filepath.Join(dir, "agent.yml")
	must(t, os.Chmod(name, 0o640))
	plan, err := NewPlan(Folder{Dir: dir, Files: []gen.File{{Path: "agent.yml", Fragment: true, Content: []byte("a: 1\n")}}})
	must(t, err)
	must(t, plan.Apply())
	if info, err := os.Stat(name); err != nil || info.Mode().Perm() != 0o640 || len(plan.Changes) != 1 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestHandWrittenFileStopsEverything(t *testing.T) {
	files := tree{"a.py": header + "old\n", "b.py": "mine\n", "orphan.py": header}
	dir := files.write(t)
	expectObstacle(t, planFor(t, dir, "a.py", "b.py", "c.py"), ruleHandWritten.ID)
	files.expect(t, dir)
}

func TestSymbolicLinks(t *testing.T) {
	needUnix(t)
	for _, tt := range []struct{ link, target string }{
		{"skills", ""}, {"skills/a", "a"}, {"skills/a/a.py", "a/a.py"}, {"skills/a/a.py", "dangling"},
	} {
		t.Run(tt.link, func(t *testing.T) {
			files := tree{"a/a.py": header, "a/orphan.py": header}
			outside, dir := files.write(t), t.TempDir()
			must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, tt.link)), 0o755))
			must(t, os.Symlink(filepath.Join(outside, tt.target), filepath.Join(dir, tt.link)))

			expectObstacle(t, planFor(t, dir, "skills/a/a.py"), ruleSymlink.ID)
			must(t, planFor(t, dir).Apply()) // now all of it would be orphaned
			files.expect(t, outside)
		})
	}
}

func TestLinkMadeAfterPlanning(t *testing.T) {
	needUnix(t)
	outside, dir := t.TempDir(), t.TempDir()
	plan := planFor(t, dir, "skills/a/a.py")
	must(t, os.Symlink(outside, filepath.Join(dir, "skills")))
	if plan.Apply() == nil {
		t.Error("Apply wrote through the link")
	}
	tree{}.expect(t, outside)
}

func TestLateFailureIsUndone(t *testing.T) {
	files := tree{"a.py": header + "old\n", "orphan1.py": header + "one\n", "orphan2.py": header}
	dir := files.write(t)
	plan := planFor(t, dir, "a.py", "skills/new/a.py")

	// The last step will fail, after an update, a creation and a deletion.
	must(t, os.Remove(filepath.Join(dir, "orphan2.py")))
	delete(files, "orphan2.py")

	if err := Write(plan.Changes); err == nil || !strings.Contains(err.Error(), "nothing was changed") {
		t.Errorf("got %v", err)
	}
	files.expect(t, dir)
}

func TestDiffIsBounded(t *testing.T) {
	var before, after strings.Builder
	for i := range 50_000 {
		fmt.Fprintln(&before, i)
		fmt.Fprintln(&after, i*(i%2))
	}
	c := Change{Kind: Update, Path: "a", Old: []byte(before.String()), New: []byte(after.String())}
	if diff := c.Finding("fix").Detail; strings.Count(diff, "\n") != maxDiffLines+1 || !strings.HasSuffix(diff, " more lines\n") {
		t.Errorf("got %d lines", strings.Count(diff, "\n"))
	}
	if line := c.Finding("fix").Line; line != 3 {
		t.Errorf("the first difference is on line 3, not %d", line)
	}
}

func expectObstacle(t *testing.T, plan *Plan, rule string) {
	t.Helper()
	if len(plan.Obstacles) != 1 || plan.Obstacles[0].Rule != rule || plan.Apply() == nil {
		t.Errorf("got %v, want %s and no writing", plan.Obstacles, rule)
	}
}

func needUnix(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix links and modes")
	}
}
