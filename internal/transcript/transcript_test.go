package transcript

import (
	"maps"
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

func TestAContextIsDialledAsItWasGiven(t *testing.T) {
	context := map[string]string{"campaign": `the "spring 25" offer`, "empty": "", "mark": `"`, "query": "a=b"}
	start := Start(FormatContext(context) + "+15550100")
	if !maps.Equal(start.Context, context) || start.Number != "+15550100" {
		t.Errorf("the call is from %q, with %q", start.Number, start.Context)
	}
}
