// Package prose writes durations, counts and lists in English, so that findings,
// diffs and the review all word them the same way.
package prose

import (
	"strconv"
	"strings"
	"time"
)

// Count writes "1 digit" or "6 digits".
func Count(n int, unit string) string {
	if n != 1 {
		unit += "s"
	}
	return strconv.Itoa(n) + " " + unit
}

// Times writes "once" or "3 times".
func Times(n int) string {
	if n == 1 {
		return "once"
	}
	return Count(n, "time")
}

// Duration writes whole minutes in the largest unit that fits exactly. One day
// is "24 hours", since "in the last 1 day" reads badly.
func Duration(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d%day == 0 && d > day:
		return Count(int(d/day), "day")
	case d%time.Hour == 0:
		return Count(int(d/time.Hour), "hour")
	}
	return Count(int(d/time.Minute), "minute")
}

// And writes "a, b and c".
func And(items []string) string { return list(items, " and ") }

// Or writes "a, b or c".
func Or(items []string) string { return list(items, " or ") }

func list(items []string, beforeLast string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + beforeLast + items[last]
}
