package main

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"disclosegen/internal/test/testenv"
)

// These tests install what is committed, not the working tree, as a user would.

func TestAdoptByGoInstall(t *testing.T) {
	clone, bin := freshClone(t), t.TempDir()
	t.Setenv("GOBIN", bin)
	command(t, clone, "go", "install", "./cmd/disclosegen")
	adoptFrom(t, bin)
}

func TestAdoptByToolLine(t *testing.T) {
	clone, module := freshClone(t), newModule(t)
	command(t, module, "go", "mod", "edit",
		"-require=disclosegen@v0.0.0", "-replace=disclosegen="+clone, "-tool=disclosegen/cmd/disclosegen")
	command(t, module, "go", "mod", "tidy")
	command(t, module, "go", "tool", "disclosegen", "init")
	if line := readFile(t, module, "disclosure_generate.go"); !strings.Contains(line, "//go:generate go tool disclosegen ") {
		t.Fatalf("init wrote:\n%s", line)
	}
	generateAndTest(t, module)
}

func TestAdoptByArchive(t *testing.T) {
	clone, bin := freshClone(t), t.TempDir()
	command(t, clone, testenv.GoReleaser(t), "release", "--snapshot", "--clean")
	archive := func(suffix string) string {
		names, _ := filepath.Glob(filepath.Join(clone, "dist", "disclosegen_*_"+suffix))
		if len(names) != 1 {
			t.Fatalf("archives for %s: %q", suffix, names)
		}
		return names[0]
	}
	// Building these is the test that it cross-compiles.
	for _, other := range []string{"darwin_amd64.tar.gz", "darwin_arm64.tar.gz", "windows_amd64.zip"} {
		archive(other)
	}
	command(t, bin, "tar", "-xf", archive(runtime.GOOS+"_"+runtime.GOARCH+".*"))
	if version := command(t, bin, filepath.Join(bin, "disclosegen"), "--version"); !strings.Contains(version, "SNAPSHOT") {
		t.Errorf("the release's version is missing from %q", version)
	}
	adoptFrom(t, bin)
}

func freshClone(t *testing.T) string {
	t.Helper()
	testenv.Slow(t)
	origin := url.URL{Scheme: "file", Path: filepath.ToSlash(testenv.Root(t))}
	clone := t.TempDir()
	command(t, clone, "git", "clone", "--quiet", origin.String(), ".")
	return clone
}

func newModule(t *testing.T) string {
	t.Helper()
	module := t.TempDir()
	command(t, module, "go", "mod", "init", "myagent")
	return module
}

func adoptFrom(t *testing.T, bin string) {
	t.Helper()
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	module := newModule(t)
	command(t, module, filepath.Join(bin, "disclosegen"), "init")
	generateAndTest(t, module)
	if goMod := readFile(t, module, "go.mod"); regexp.MustCompile(`disclosegen|cuelang|cobra|pgx|sqlite`).MatchString(goMod) {
		t.Errorf("the generated package has the command's dependencies:\n%s", goMod)
	}
}

func generateAndTest(t *testing.T, module string) {
	t.Helper()
	command(t, module, "go", "generate", "./...")
	command(t, module, "go", "mod", "tidy")
	if out := command(t, module, "go", "test", "./..."); !strings.Contains(out, "ok  \tmyagent/generated/guard") {
		t.Errorf("the generated tests did not run:\n%s", out)
	}
}

func readFile(t *testing.T, dir, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
