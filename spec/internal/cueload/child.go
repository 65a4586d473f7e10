package cueload

import (
	"cmp"
	"encoding/gob"
	"fmt"
	"os"
	"slices"
	"strings"

	"disclosegen/internal/child"
	"disclosegen/spec"
)

// A few lines of CUE can evaluate for ever or ask for all memory, and Go can
// neither stop a goroutine nor recover from running out. So the program starts a
// copy of itself, sends it the Files, and reads back a reply.
//
// The child never reaches main. So any program that imports this package, a test
// included, can be its own child with no set-up.
func init() {
	if child.IsThisProcess() {
		runChild()
	}
}

type reply struct {
	Root     *Value
	Findings spec.Findings
}

func runChild() {
	var files Files
	if err := gob.NewDecoder(os.Stdin).Decode(&files); err != nil {
		die(err)
	}
	watch()
	var r reply
	r.Root, r.Findings = evaluate(files.Sources, files.Dir)
	eachMember(r.Root, func(_, member *Value) { member.Parent = nil }) // gob cannot encode a cycle
	if err := gob.NewEncoder(os.Stdout).Encode(r); err != nil {
		die(err)
	}
	select {} // until the parent has the reply, and closes the pipe
}

// Evaluate returns the spec as plain data, in which whatever CUE could not work
// out is Broken and has a finding. The Value is nil if nothing is left, as when a
// limit is passed. An error means that the child process failed for a reason
// that has nothing to do with the spec.
func (f Files) Evaluate() (*Value, spec.Findings, error) {
	process, err := child.Start()
	if err != nil {
		return nil, nil, fmt.Errorf("cannot start the process that evaluates the spec: %w", err)
	}
	var r reply
	if err = gob.NewEncoder(process.In).Encode(f); err == nil {
		err = gob.NewDecoder(process.Out).Decode(&r)
	}
	ended, stderr := process.Wait()
	if err == nil {
		eachMember(r.Root, func(parent, member *Value) { member.Parent = parent })
		return r.Root, r.Findings, nil
	}
	// Out of memory, the system kills without a word. Any other signal is someone's wish.
	if stderr == "" && ended.String() != "signal: killed" {
		return nil, nil, fmt.Errorf("the process that evaluates the spec was stopped: %s", ended)
	}
	pos := spec.Pos{File: cmp.Or(f.Dir, f.Sources[0].Name), Line: 1, Column: 1}
	return nil, spec.Findings{spec.RuleLimit.At(pos, "%s", causeOfDeath(stderr))}, nil
}

func eachMember(v *Value, visit func(parent, member *Value)) {
	if v == nil {
		return
	}
	for _, member := range slices.Concat(v.Items, v.Hidden) {
		visit(v, member)
		eachMember(member, visit)
	}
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
