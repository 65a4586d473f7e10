package testenv

import (
	"errors"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

// UserModule returns the folder of a new module that requires this one and all of
// its libraries, so generated code in it imports the runtime and builds offline.
func UserModule(t testing.TB, name string) (dir string) {
	t.Helper()
	dir, f := t.TempDir(), ourGoMod(t)
	ours := f.Module.Mod.Path
	sums, err := os.ReadFile(filepath.Join(Root(t), "go.sum"))
	err = errors.Join(err, f.AddModuleStmt(name), f.AddRequire(ours, "v0.0.0"), f.AddReplace(ours, "", Root(t), ""))
	err = errors.Join(err,
		os.WriteFile(filepath.Join(dir, "go.mod"), modfile.Format(f.Syntax), 0o644),
		os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o644))
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// With -trimpath, the build cache knows a package in any temporary folder.
var goSettings = []string{"GOFLAGS=-trimpath -buildvcs=false", "GOSUMDB=off"}

// Go returns a go command that runs in a [UserModule].
func Go(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("go", args...)
	cmd.Dir = dir
	cmd.Env = append(append(cmd.Environ(), goSettings...), "GOWORK=off", "GOPROXY=off")
	return cmd
}

// OfflineTidy holds the go commands that do the work of "go mod tidy" under [OfflineGo]. Alone, tidy wants
// two things that "go mod download" leaves out: the older protobuf that phonenumbers asks for, and
// what the libraries' own tests import.
var OfflineTidy = []string{"get google.golang.org/protobuf", "mod tidy -e"}

// OfflineGo returns an environment in which the go command takes the versions in our go.mod
// for the latest, and finds them in the module cache.
func OfflineGo(t testing.TB) []string {
	t.Helper()
	proxy := t.TempDir()
	for _, r := range ourGoMod(t).Require {
		escaped, err := module.EscapePath(r.Mod.Path)
		versions := filepath.Join(proxy, escaped, "@v")
		err = errors.Join(err, os.MkdirAll(versions, 0o755), os.WriteFile(filepath.Join(versions, "list"), []byte(r.Mod.Version+"\n"), 0o644))
		if err != nil {
			t.Fatal(err)
		}
	}
	proxyURL := url.URL{Scheme: "file", Path: filepath.ToSlash(proxy)}
	env := append([]string{"GOPROXY=" + proxyURL.String()}, goSettings...)
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		value, err := exec.Command("go", "env", name).Output()
		if err != nil {
			t.Fatal(err)
		}
		env = append(env, name+"="+strings.TrimSpace(string(value)))
	}
	return env
}

func ourGoMod(t testing.TB) *modfile.File {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(Root(t), "go.mod"))
	if err != nil {
		t.Fatal(err)
	}
	f, err := modfile.Parse("go.mod", content, nil)
	if err != nil {
		t.Fatal(err)
	}
	return f
}
