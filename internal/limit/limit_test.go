package limit

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"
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
