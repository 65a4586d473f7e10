package testenv

import "strings"

// shortestReadable is longer than what sealed bytes spell by chance, and shorter than any row in the clear.
const shortestReadable = 16

// Readable returns the runs of printable ASCII in stored bytes, a line each. Search these for
// a leak, not the bytes: some hundred megabytes of sealed values hold any short word.
func Readable(stored []byte) string {
	var text strings.Builder
	start := 0
	for i := range len(stored) + 1 {
		if i < len(stored) && ' ' <= stored[i] && stored[i] <= '~' {
			continue
		}
		if i-start >= shortestReadable {
			text.Write(stored[start:i])
			text.WriteByte('\n')
		}
		start = i + 1
	}
	return text.String()
}
