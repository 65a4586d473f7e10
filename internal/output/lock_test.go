package output

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"disclosegen/gen"
)

// version is a package whose files all say which version they are of.
func version(n int) tree {
	files := tree{fmt.Sprintf("pkg/only_%d.py", n): header}
	for i := range 10 {
		files[fmt.Sprintf("pkg/%d.py", i)] = fmt.Sprintf("%sversion %d\n", header, n)
	}
	return files
}

// planVersion plans as if the user had named dir/named, which is "" or "pkg/".
func planVersion(t *testing.T, dir, named string, n int) *Plan {
	t.Helper()
	below := func(path string) string { return strings.TrimPrefix(path, named) }
	folder := Folder{Dir: filepath.Join(dir, named), Territory: []string{below("pkg/*.py")}}
	for name, content := range version(n) {
		folder.Files = append(folder.Files, gen.File{Path: below(name), Content: []byte(content)})
	}
	plan, err := NewPlan(folder)
	must(t, err)
	return plan
}

func TestRunThatPlannedBeforeAnotherWrote(t *testing.T) {
	dir := version(0).write(t)
	first, second := planVersion(t, dir, "", 1), planVersion(t, dir, "", 1)
	must(t, first.Apply())
	must(t, second.Apply())
	version(1).expect(t, dir)
	if len(second.Changes) != 0 {
		t.Errorf("the second run reports %d changes", len(second.Changes))
	}
}

func TestRunsAtOnceLeaveOneWholeVersion(t *testing.T) {
	for range 30 {
		dir := version(0).write(t)
		var plans []*Plan
		for i, named := range []string{"", "pkg/", "", "pkg/"} {
			plans = append(plans, planVersion(t, dir, named, i+1))
		}
		var runs sync.WaitGroup
		for _, plan := range plans {
			runs.Go(func() {
				if err := plan.Apply(); err != nil {
					t.Error(err)
				}
			})
		}
		runs.Wait()
		var last int
		content, err := os.ReadFile(filepath.Join(dir, "pkg", "0.py"))
		must(t, err)
		if _, err := fmt.Sscanf(strings.TrimPrefix(string(content), header), "version %d", &last); err != nil || last == 0 {
			t.Fatalf("the old output is back: %q", content)
		}
		version(last).expect(t, dir)
	}
}

func TestOneFolderUnderTwoNames(t *testing.T) {
	needUnix(t)
	dir, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(dir, link))
	plan := planFor(t, dir, "a.txt")
	plan.Add(planFor(t, link, "b.txt"))
	must(t, plan.Apply())
	tree{"a.txt": header + "new\n", "b.txt": header + "new\n"}.expect(t, dir)
}

func TestFilesOfAKilledRunAreCleared(t *testing.T) {
	kept := tree{"a.py": header + "new\n", "docs/b.md": header + "new\n", ".notes.txt.0123abcd.tmp": "mine", ".a.py.tmp": "mine"}
	for _, leftover := range []string{lockName, ".a.py.0123abcd.tmp", "docs/.b.md.0123abcd.tmp", "skills/gone/.a.py.0123abcd.tmp"} {
		before := maps.Clone(kept)
		before[leftover] = "half"
		dir := before.write(t)
		must(t, planFor(t, dir, "a.py", "docs/b.md").Apply())
		kept.expect(t, dir)
	}
}

func TestLockIsNotTakenThroughALink(t *testing.T) {
	needUnix(t)
	outside, dir := t.TempDir(), t.TempDir()
	must(t, os.Symlink(filepath.Join(outside, "target"), filepath.Join(dir, lockName)))
	if err := planFor(t, dir, "a.py", "skills/a/a.py").Apply(); err == nil || !strings.HasSuffix(err.Error(), "nothing was changed") {
		t.Errorf("got %v", err)
	}
	tree{}.expect(t, outside)
}

func TestFailedRunLeavesNoNewFolder(t *testing.T) {
	dir := tree{"mine.txt": "mine"}.write(t)
	if planFor(t, filepath.Join(dir, "out"), "skills/a/a.py", "skills/a/"+strings.Repeat("x", 250)).Apply() == nil {
		t.Error("a name too long to stage was written")
	}
	tree{"mine.txt": "mine"}.expect(t, dir)
}
