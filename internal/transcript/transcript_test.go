package transcript

import (
	"strings"
	"testing"
)

func TestEachLineEndingIsRead(t *testing.T) {
	const saved = "# A comment.\ndial: +15550100\n\ncaller: Yes.\n"
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		lines, err := Parse("\ufeff" + strings.ReplaceAll(saved, "\n", ending))
		if got := Format(lines); err != nil || got != saved {
			t.Errorf("with %q it is read as %q, %v", ending, got, err)
		}
	}
}
