package cueload

import (
	"syscall"
	"time"
)

func cpuTime() time.Duration {
	// Neither call can fail for the current process.
	self, _ := syscall.GetCurrentProcess()
	var created, exited, kernel, user syscall.Filetime
	_ = syscall.GetProcessTimes(self, &created, &exited, &kernel, &user)
	return span(kernel) + span(user)
}

func span(t syscall.Filetime) time.Duration {
	return (time.Duration(t.HighDateTime)<<32 | time.Duration(t.LowDateTime)) * 100 * time.Nanosecond
}
