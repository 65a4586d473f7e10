package cueload

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// endless would take days, and little memory.
func endless() Files {
	loops := ""
	for _, name := range "abcdefghijkl" {
		loops += fmt.Sprintf("for %c in _ten ", name)
	}
	return InMemory("endless.cue", []byte("_ten: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]\nx: ["+loops+"if false {1}]"))
}

// evaluatingChild waits until a child of the process has its spec and is at work.
func evaluatingChild(parent int) int {
	for ; ; time.Sleep(5 * time.Millisecond) {
		stats, _ := filepath.Glob("/proc/[0-9]*/stat")
		for _, name := range stats {
			var pid, ppid, ticks int
			stat, _ := os.ReadFile(name)
			_, after, _ := strings.Cut(string(stat), ") ")
			if fields := strings.Fields(after); len(fields) > 11 {
				_, _ = fmt.Sscan(filepath.Base(filepath.Dir(name))+" "+fields[1]+" "+fields[11], &pid, &ppid, &ticks)
			}
			if ppid == parent && ticks > 30 {
				return pid
			}
		}
	}
}

func TestChildDiesWithItsParent(t *testing.T) {
	const parentEnv = "TEST_PARENT"
	if os.Getenv(parentEnv) != "" {
		_, _, _ = endless().Evaluate()
		return
	}
	// Orphans then become ours, so that we can see how they end.
	const setChildSubreaper = 36
	if _, _, errno := syscall.RawSyscall(syscall.SYS_PRCTL, setChildSubreaper, 1, 0); errno != 0 {
		t.Fatal(errno)
	}
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		parent := exec.Command(os.Args[0], "-test.run=^TestChildDiesWithItsParent$")
		parent.Env = append(os.Environ(), parentEnv+"=1")
		if err := parent.Start(); err != nil {
			t.Fatal(err)
		}
		child := evaluatingChild(parent.Process.Pid)
		if err := parent.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		_ = parent.Wait()
		// A child that lived on to pass a limit would die of SIGPIPE, saying so.
		var status syscall.WaitStatus
		if _, err := syscall.Wait4(child, &status, 0, nil); err != nil || !status.Exited() {
			t.Errorf("after %s, the child did not end by itself: %v, %v", signal, status.Signal(), err)
		}
	}
}

func TestStoppedChildIsNotBlamedOnTheSpec(t *testing.T) {
	go func() { _ = syscall.Kill(evaluatingChild(os.Getpid()), syscall.SIGTERM) }()
	if _, findings, err := endless().Evaluate(); findings != nil || err == nil || !strings.Contains(err.Error(), "terminated") {
		t.Errorf("got %v and %v", findings, err)
	}
}
