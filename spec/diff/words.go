package diff

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// series joins items as "a, b, and c".
func series(items []string) string {
	last := len(items) - 1
	if last < 2 {
		return strings.Join(items, " and ")
	}
	return strings.Join(items[:last], ", ") + ", and " + items[last]
}

// some is series for a list that may be long.
func some(items []string) string { return series(atMost(12, items)) }

func atMost(most int, items []string) []string {
	if len(items) <= most+1 {
		return items
	}
	return append(items[:most:most], fmt.Sprintf("%d more", len(items)-most))
}

func count(n int, unit string) string {
	if n != 1 {
		unit += "s"
	}
	return strconv.Itoa(n) + " " + unit
}

func times(n int) string {
	if n == 1 {
		return "once"
	}
	return count(n, "time")
}

// span writes a duration in its largest whole unit, or "" for none.
func span(d time.Duration) string {
	switch {
	case d == 0:
		return ""
	case d%day == 0:
		return count(int(d/day), "day")
	case d%time.Hour == 0:
		return count(int(d/time.Hour), "hour")
	}
	return count(int(d/time.Minute), "minute")
}

func onFileFor(age time.Duration) string {
	switch {
	case age == Undated:
		return "on file with no date"
	case age < 0:
		return "on file with a date in the future"
	case age == 0:
		return "put on file a moment ago"
	}
	return "put on file " + span(age) + " ago"
}

// maxQuoted is how many characters of a spec's own text a message repeats.
const maxQuoted = 160

// quote is how a spec's own text enters a message. Markdown relies on it.
func quote(text string) string {
	if runes := []rune(text); len(runes) > maxQuoted {
		text = string(runes[:maxQuoted]) + "..."
	}
	return strconv.Quote(text)
}
