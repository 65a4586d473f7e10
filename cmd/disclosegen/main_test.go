package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"disclosegen/internal/test/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"disclosegen": main})
}

func TestScripts(t *testing.T) {
	runScripts(t, "testdata/script")
}

// runScripts gives each script the Go toolchain, the bank's spec as bank.cue, the path
// of a spec that is no example as $LIBRARY, and that of this repository as $CLONE.
func runScripts(t *testing.T, dir string) {
	bank, err := os.ReadFile(filepath.Join(testenv.Root(t), "examples", "bank.cue"))
	if err != nil {
		t.Fatal(err)
	}
	goEnv := testenv.OfflineGo(t)
	testscript.Run(t, testscript.Params{
		Dir:           dir,
		UpdateScripts: testenv.Update(),
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, goEnv...)
			env.Setenv("CLONE", testenv.Root(t))
			env.Setenv("LIBRARY", filepath.Join(testenv.Root(t), "cmd", "disclosegen", "testdata", "library.cue"))
			return os.WriteFile(filepath.Join(env.WorkDir, "bank.cue"), bank, 0o644)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": scriptStatus, "replace": scriptReplace, "crlf": scriptCRLF, "snapshot": scriptSnapshot, "tidy": scriptTidy,
		},
	})
}

// status N PROGRAM ARG... runs a program that must exit with status N.
func scriptStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// replace PATH OLD NEW edits each file at or under PATH, which must hold OLD.
func scriptReplace(ts *testscript.TestScript, _ bool, args []string) {
	eachFile(ts, args[0], func(name string, content []byte) {
		if !bytes.Contains(content, []byte(args[1])) {
			ts.Fatalf("%s does not hold %q", name, args[1])
		}
		ts.Check(os.WriteFile(name, bytes.ReplaceAll(content, []byte(args[1]), []byte(args[2])), 0o644))
	})
}

// crlf [-bom] PATH gives each file at or under PATH the line endings of Windows.
func scriptCRLF(ts *testscript.TestScript, _ bool, args []string) {
	var bom []byte
	if args[0] == "-bom" {
		bom, args = []byte("\ufeff"), args[1:]
	}
	eachFile(ts, args[0], func(name string, content []byte) {
		ts.Check(os.WriteFile(name, slices.Concat(bom, bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n"))), 0o644))
	})
}

// snapshot DIR FILE lists the files under DIR with their hashes, for cmp.
func scriptSnapshot(ts *testscript.TestScript, _ bool, args []string) {
	var list []byte
	eachFile(ts, args[0], func(name string, content []byte) {
		list = fmt.Appendf(list, "%x %s\n", sha256.Sum256(content), strings.TrimPrefix(name, ts.MkAbs(args[0])))
	})
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), list, 0o644))
}

// tidy DIR stands for "go mod tidy" in a module that has a new copy of the runtime.
func scriptTidy(ts *testscript.TestScript, _ bool, args []string) {
	for _, goCommand := range testenv.OfflineTidy {
		ts.Check(ts.Exec("go", append([]string{"-C", args[0]}, strings.Fields(goCommand)...)...))
	}
}

func eachFile(ts *testscript.TestScript, dir string, visit func(name string, content []byte)) {
	ts.Check(filepath.WalkDir(ts.MkAbs(dir), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			visit(name, []byte(ts.ReadFile(name)))
		}
		return err
	}))
}

// command runs a program that must succeed, and returns its output.
func command(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}
