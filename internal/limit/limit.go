// Package limit keeps a runaway spec from taking the command down with it.
//
// A few lines of CUE can evaluate for ever or ask for all memory, and Go can
// neither stop a goroutine nor recover from running out. So a command whose spec
// computes anything is run again as a child process, which may die, while its
// parent words the message. A plain spec cannot run away, and costs no child.
package limit

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"disclosegen/spec"
)

// childEnv is set in the child.
const childEnv = "DISCLOSEGEN_CHILD"

// The child brackets each load with these on standard error, so its parent knows
// which spec, if any, it died of.
const (
	loadBegins = "\x00begin\x00" // then the path, and a NUL
	loadEnded  = "\x00end\x00"
)

// Done is the error of a Load whose whole command has been run by a child. All
// that is left is to exit with the same status.
type Done struct{ Status int }

func (d Done) Error() string { return fmt.Sprintf("exit status %d", d.Status) }

// Load is spec.Load within limits of time and memory. A command may call it or
// LoadAll once, before it prints or changes anything.
func Load(path string) (*spec.Spec, spec.Findings, error) {
	specs, findings, err := LoadAll(path)
	if specs == nil {
		return nil, findings, err
	}
	return specs[0], findings, nil
}

// LoadAll is Load for several specs. It returns none if any finding is an error.
func LoadAll(paths ...string) ([]*spec.Spec, spec.Findings, error) {
	load := spec.Load
	if os.Getenv(childEnv) != "" {
		load = loadWatched
	} else if slices.ContainsFunc(paths, func(path string) bool { return !spec.IsPlain(path) }) {
		findings, err := rerun()
		return nil, findings, err
	}
	var specs []*spec.Spec
	var all spec.Findings
	for _, path := range paths {
		s, findings, err := load(path)
		if err != nil {
			return nil, nil, err
		}
		specs, all = append(specs, s), append(all, findings...)
	}
	if all.Failed() {
		specs = nil
	}
	return specs, all.Sorted(), nil
}

func loadWatched(path string) (*spec.Spec, spec.Findings, error) {
	fmt.Fprint(os.Stderr, loadBegins+path+"\x00")
	stop := watch()
	s, findings, err := spec.Load(path) // a panic must skip the rest, so nothing is deferred
	stop()
	fmt.Fprint(os.Stderr, loadEnded)
	return s, findings, err
}

func rerun() (spec.Findings, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	var stderr bytes.Buffer
	child := exec.Command(self, os.Args[1:]...)
	// Under ulimit -v, a malloc arena for each thread would use up the address space.
	child.Env = append(os.Environ(), childEnv+"=1", "MALLOC_ARENA_MAX=1")
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, &stderr
	if err := child.Run(); child.ProcessState == nil {
		return nil, fmt.Errorf("cannot start the process that evaluates the spec: %w", err)
	}

	rest := stderr.String()
	if i := strings.LastIndex(rest, loadEnded); i >= 0 {
		rest = rest[i+len(loadEnded):]
	}
	if _, unfinished, ok := strings.Cut(rest, loadBegins); ok {
		path, lastWords, _ := strings.Cut(unfinished, "\x00")
		return spec.Findings{spec.RuleLimit.At(spec.Pos{File: path, Line: 1, Column: 1}, "%s", causeOfDeath(lastWords))}, nil
	}
	switch {
	case !child.ProcessState.Exited():
		return nil, fmt.Errorf("stopped by %s", child.ProcessState)
	case child.ProcessState.ExitCode() == 2 && strings.Contains(rest, "\ngoroutine ") && outOfMemory(rest):
		return nil, errors.New("out of memory")
	}
	fmt.Fprint(os.Stderr, rest)
	return nil, Done{child.ProcessState.ExitCode()}
}

// causeOfDeath words what the watchdog or the Go runtime printed last.
func causeOfDeath(lastWords string) string {
	const advice = "; look for a loop, a reference or a text that multiplies itself"
	switch {
	case lastWords == tooSlow:
		return fmt.Sprintf("evaluating this spec takes more than %.0f seconds", maxTime.Seconds()) + advice
	case lastWords == tooBig:
		return fmt.Sprintf("evaluating this spec takes more than %d MiB of memory", maxMemory>>20) + advice
	case lastWords == "" || outOfMemory(lastWords): // the system kills without a word
		return "evaluating this spec takes more memory than this process may have" + advice
	case strings.Contains(lastWords, "stack overflow"):
		return "this spec is nested too deeply to evaluate" + advice
	}
	firstLine, _, _ := strings.Cut(strings.TrimSpace(lastWords), "\n")
	return fmt.Sprintf("CUE crashed while evaluating this spec (%.200s); write its computed parts more simply", firstLine)
}

func outOfMemory(trace string) bool {
	head, _, _ := strings.Cut(trace, "\ngoroutine ")
	for _, sign := range []string{"out of memory", "cannot allocate", "pthread_create failed", "failed to create new OS thread"} {
		if strings.Contains(head, sign) {
			return true
		}
	}
	return false
}
