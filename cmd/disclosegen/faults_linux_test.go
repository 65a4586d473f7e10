package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"disclosegen/internal/test/testenv"
)

func TestReadOnlyFolder(t *testing.T) {
	// Root may write anywhere, so the command runs as another user, who needs a
	// folder and a copy of the program that are not private to this test.
	dir, err := os.MkdirTemp("", "disclosegen")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	must(t, os.Chmod(dir, 0o777))
	program, err := exec.LookPath("disclosegen")
	must(t, err)
	command(t, dir, "cp", program, filepath.Join(testenv.Root(t), "examples", "bank.cue"), ".")
	command(t, dir, "chmod", "-R", "a+rX", ".")
	run := func(args ...string) (string, int) {
		cmd := exec.Command("./disclosegen", args...)
		cmd.Dir = dir
		if os.Geteuid() == 0 {
			const nobody = 65534
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		return outcome(t, cmd)
	}

	if out, status := run("generate", "bank.cue"); status != exitOK {
		t.Fatal(out)
	}
	renamed := strings.ReplaceAll(readFile(t, dir, "bank.cue"), `name:    "bank"`, `name: "northgate"`)
	must(t, os.WriteFile(filepath.Join(dir, "renamed.cue"), []byte(renamed), 0o644))

	// The first stops new files being written, and the second an old one being deleted.
	for _, folder := range []string{"review", "bank"} {
		folder = filepath.Join(dir, "generated", folder)
		must(t, os.Chmod(folder, 0o555))
		out, status := run("generate", "renamed.cue")
		must(t, os.Chmod(folder, 0o755))
		if status != exitTrouble || !strings.HasSuffix(out, "permission denied; nothing was changed\n") {
			t.Errorf("status %d: %s", status, out)
		}
		if out, status := run("check", "bank.cue"); status != exitOK {
			t.Errorf("the previous output is not whole:\n%s", out)
		}
		if litter := command(t, dir, "find", "generated", "-name", "*.tmp", "-o", "-name", "northgate"); litter != "" {
			t.Errorf("left behind:\n%s", litter)
		}
	}
}

func TestRunawaySpecs(t *testing.T) {
	testenv.Slow(t)
	// The test binary will not do: the race detector cannot start under ulimit -v.
	dir := t.TempDir()
	command(t, ".", "go", "build", "-o", dir, ".")

	doubled := "_s0: \"x\"\n"
	for i := range 40 {
		doubled += fmt.Sprintf("_s%d: _s%d + _s%d\n", i+1, i, i)
	}
	loops := ""
	for _, name := range "abcdefghi" {
		loops += fmt.Sprintf("for %c in _ten ", name)
	}
	for name, runaway := range map[string]string{
		"doubled":       doubled,
		"loops":         "_ten: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]\n_x: [" + loops + "{1}]",
		"nested":        strings.Repeat("a: ", 100_000) + "1",
		"nested_braces": strings.Repeat("a: {", 100_000) + strings.Repeat("}", 100_000),
		"join": `import ("list", "strings")
			_x: strings.Join(list.Repeat([""], 50000), strings.Repeat("x", 1000000))`,
	} {
		must(t, os.WriteFile(filepath.Join(dir, name+".cue"), []byte(runaway), 0o644))
		for _, kibibytes := range []string{"2097152", "unlimited"} {
			t.Run(name+"/"+kibibytes, func(t *testing.T) {
				cmd := exec.Command("sh", "-c", `ulimit -v "$1" && exec ./disclosegen generate "$2"`, "sh", kibibytes, name+".cue")
				cmd.Dir = dir
				out, status := outcome(t, cmd)
				if status != exitFindings || !strings.HasPrefix(out, name+".cue:") || !strings.HasSuffix(out, "[limit]\n") || len(out) > 300 {
					t.Errorf("status %d: %.1000s", status, out)
				}
			})
		}
	}
}

func TestLargeComputedSpecIsWithinLimits(t *testing.T) {
	testenv.Slow(t)
	dir := t.TempDir()
	source := strings.Replace(readFile(t, testenv.Root(t), "examples/bank.cue"), "package bank", `import "list"`, 1) + `
		fields: {for i in list.Range(0, 10000, 1) {"f\(i)": {speak: "confirmed", memory: "confirmed"}}}`
	must(t, os.WriteFile(filepath.Join(dir, "large.cue"), []byte(source), 0o644))
	command(t, dir, "disclosegen", "generate", "large.cue")
	command(t, dir, "disclosegen", "check", "large.cue")
}

func outcome(t *testing.T, cmd *exec.Cmd) (output string, status int) {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
