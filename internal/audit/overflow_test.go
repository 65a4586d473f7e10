package audit_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"disclosegen/guard/evidence"
	"disclosegen/internal/audit"
)

// copies returns the lines of a log again and again, each time under other call IDs.
func copies(log string, n int) (lines []string) {
	for i := range n {
		lines = slices.AppendSeq(lines, strings.Lines(edited(log, func(e *evidence.Entry) { e.Call += fmt.Sprint("-", i) })))
	}
	return lines
}

func TestCallsThatOverflowToDiskGetTheSameReport(t *testing.T) {
	p := lender(t)
	lines := copies(newGate(t, p).play(pays, missesIt, isLocked), 40)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(lines), reflect.Swapper(lines))
	gap := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, `"n":2,`) })
	log := strings.Join(slices.Delete(lines, gap, gap+1), "")
	opts := audit.Options{Call: "call-1-7", AllUnheard: true}
	inMemory := run(t, p, opts, log)
	if inMemory.Calls != 119 || len(inMemory.Findings) != 1 || inMemory.Endings["no_ending"] < 39 || len(inMemory.Stories) != 1 {
		t.Fatalf("the log does not try what it should: %+v", inMemory)
	}

	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	audit.LimitOpenCalls(t, 2) // Some parts then have to be divided again.
	if onDisk := run(t, p, opts, log); !reflect.DeepEqual(onDisk, inMemory) {
		t.Errorf("the report is\n%+v\nand not\n%+v", onDisk, inMemory)
	}
	if left := must(os.ReadDir(scratch)); len(left) > 0 {
		t.Errorf("the audit left %v", left)
	}

	t.Setenv("TMPDIR", filepath.Join(scratch, "absent"))
	_, err := audit.Run(p, []audit.Log{{Name: "gate.log", Reader: strings.NewReader(log)}}, audit.Options{Keys: keys})
	if err == nil || !strings.Contains(err.Error(), "cannot keep unfinished calls in") {
		t.Errorf("with nowhere to write, the error is %v", err)
	}
}

// heapProbe is an empty reader that notes how much memory is in use when it is reached.
type heapProbe struct{ inUse int }

func (h *heapProbe) Read([]byte) (int, error) {
	var stats runtime.MemStats
	// The audit is still working on what it has read until it stops allocating.
	for before := uint64(1); stats.TotalAlloc-before > 4<<10; {
		before = stats.TotalAlloc
		runtime.GC()
		runtime.ReadMemStats(&stats)
	}
	h.inUse = int(stats.HeapAlloc)
	return 0, io.EOF
}

func TestMemoryDoesNotGrowWithCallsThatNeverEnd(t *testing.T) {
	const calls = 10_000
	p := lender(t)
	log := strings.Join(copies(newGate(t, p).play("dial\n"), calls), "")
	audit.LimitOpenCalls(t, 100)
	var half, whole heapProbe
	reader := io.MultiReader(strings.NewReader(log[:len(log)/2]), &half, strings.NewReader(log[len(log)/2:]), &whole)
	r := must(audit.Run(p, []audit.Log{{Name: "gate.log", Reader: reader}}, audit.Options{Keys: keys}))
	runtime.KeepAlive(log)
	requirePass(t, r, calls)
	if perCall := (whole.inUse - half.inUse) / (calls / 2); perCall > 300 {
		t.Errorf("each further call took %d bytes", perCall)
	}
}
