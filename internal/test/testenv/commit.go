package testenv

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// Commit returns a folder that holds this repository as it was at a commit.
func Commit(t testing.TB, commit string) string {
	t.Helper()
	archive, dir := filepath.Join(t.TempDir(), "source.tar"), t.TempDir()
	if exec.Command("git", "-C", Root(t), "archive", "--output", archive, commit).Run() != nil {
		missing(t, "a clone whose history has "+commit)
	}
	if out, err := exec.Command("tar", "-xf", archive, "-C", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return dir
}
