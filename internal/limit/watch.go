package limit

import (
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// The limits on evaluating one spec.
const (
	maxTime   = 6 * time.Second
	maxMemory = 512 << 20
	maxStack  = 64 << 20
)

// The watchdog's last words.
const (
	tooSlow = "too slow"
	tooBig  = "too big"
)

// watch ends the process if it passes a limit before stop is called.
func watch() (stop func()) {
	oldStack := debug.SetMaxStack(maxStack)
	oldMemory := debug.SetMemoryLimit(maxMemory * 3 / 4) // so that garbage is not held against a spec
	start, startCPU := time.Now(), cpuTime()
	stopped := make(chan struct{})
	go func() {
		heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		for tick := time.Tick(10 * time.Millisecond); ; {
			select {
			case <-stopped:
				return
			case <-tick:
			}
			if metrics.Read(heap); heap[0].Value.Uint64() > maxMemory {
				die(tooBig)
			}
			// The clock alone would count waiting on a busy machine, and processor
			// time alone the collector's work on every core of a large one.
			if min(time.Since(start), cpuTime()-startCPU) > maxTime {
				die(tooSlow)
			}
		}
	}()
	return func() {
		stopped <- struct{}{}
		debug.SetMaxStack(oldStack)
		debug.SetMemoryLimit(oldMemory)
	}
}

func die(lastWords string) {
	fmt.Fprint(os.Stderr, lastWords)
	os.Exit(1)
}
