package main

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// workspace is a scratch folder.
type workspace string

func (w workspace) path(name string) string { return filepath.Join(string(w), name) }

func (w workspace) write(name, content string) string {
	path := w.path(name)
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(content), 0o644))
	return path
}

// build returns the command, built as it is released.
func (w workspace) build() string {
	binary := w.path("disclosegen")
	output("env", "CGO_ENABLED=0", "go", "build", "-C", "..", "-o", binary, "./cmd/disclosegen")
	return binary
}

// tool returns the binary of a tool that this module's go.mod pins.
func tool(name string) string { return strings.TrimSpace(output("go", "tool", "-n", name)) }

func output(command ...string) string {
	cmd := exec.Command(command[0], command[1:]...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		log.Panicf("%s: %v\n%s%s", strings.Join(command, " "), err, out, stderr.String())
	}
	return string(out)
}
