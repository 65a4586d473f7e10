package audit

import "testing"

// LimitOpenCalls lowers, for one test, how many unfinished calls stay in memory.
func LimitOpenCalls(t *testing.T, limit int) {
	usual := maxOpenCalls
	t.Cleanup(func() { maxOpenCalls = usual })
	maxOpenCalls = limit
}
