package cueload

import (
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// What the watchdog prints before it ends the process.
const (
	tooSlow = "too slow"
	tooBig  = "too big"
)

// watch ends this process when it passes a limit, or when its input ends. The
// parent holds that pipe open, and the system closes it however the parent dies.
func watch() {
	debug.SetMaxStack(maxStack)
	debug.SetMemoryLimit(maxMemory * 3 / 4) // so that garbage is not held against a spec
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	go func() {
		start := time.Now()
		heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		for range time.Tick(10 * time.Millisecond) {
			metrics.Read(heap)
			if heap[0].Value.Uint64() > maxMemory {
				die(tooBig)
			}
			// The clock alone would count waiting on a busy machine, and processor
			// time alone the collector's work on every core of a large one.
			if min(time.Since(start), cpuTime()) > maxTime {
				die(tooSlow)
			}
		}
	}()
}

func die(cause any) {
	fmt.Fprint(os.Stderr, cause)
	os.Exit(1)
}
