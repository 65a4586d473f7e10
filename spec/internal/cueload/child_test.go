package cueload

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"disclosegen/spec"
)

// The command's tests run real runaway specs. No spec is known to make CUE panic
// or overflow its stack, so here a test process dies in those ways itself.
func TestCauseOfDeath(t *testing.T) {
	const deathEnv = "TEST_DEATH"
	deaths := map[string]func(){
		"CUE crashed while evaluating this spec (panic: boom": func() { panic("boom") },
		"nested too deeply": func() { runtime.KeepAlive(recurse(0)) },
		"more than 512 MiB": func() {
			held := make([]byte, 2*maxMemory)
			time.Sleep(20 * time.Second)
			runtime.KeepAlive(held)
		},
	}
	if die := deaths[os.Getenv(deathEnv)]; die != nil {
		watch()
		die()
		return
	}
	for want := range deaths {
		var lastWords strings.Builder
		child := exec.Command(os.Args[0], "-test.run=^TestCauseOfDeath$")
		child.Env, child.Stderr = append(os.Environ(), deathEnv+"="+want), &lastWords
		if _, err := child.StdinPipe(); err != nil { // the child lives while it is open
			t.Fatal(err)
		}
		if child.Run() == nil {
			t.Fatalf("%s: the child lived", want)
		}
		if got := causeOfDeath(lastWords.String()); !strings.Contains(got, want) || strings.Contains(got, "\n") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func recurse(depth int) int {
	if depth < 0 {
		return 0
	}
	return recurse(depth+1) + 1
}

// A server loads specs at once and for a long time, and some of them run away.
func TestCallerOutlivesARunaway(t *testing.T) {
	doubled := "_s0: \"x\"\n"
	for i := range 40 {
		doubled += fmt.Sprintf("_s%d: _s%d + _s%[2]d\n", i+1, i)
	}
	_, findings, err := InMemory("big.cue", []byte(doubled)).Evaluate()
	if err != nil || len(findings) != 1 || findings[0].Rule != spec.RuleLimit.ID || findings[0].File != "big.cue" {
		t.Fatalf("got %v and %v", findings, err)
	}
	var loads sync.WaitGroup
	for i := range 8 {
		loads.Go(func() {
			root, findings, err := InMemory("a.cue", fmt.Appendf(nil, "a: b: %d + 1", i)).Evaluate()
			if err != nil || findings != nil {
				t.Errorf("got %v and %v", findings, err)
			} else if b := root.Member("a").Member("b"); b.Text != strconv.Itoa(i+1) || b.Path() != "a.b" || b.Pos.String() != "a.cue:1:4" {
				t.Errorf("load %d gave %s = %s at %s", i, b.Path(), b.Text, b.Pos)
			}
		})
	}
	loads.Wait()
}
