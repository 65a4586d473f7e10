package manual

import (
	"slices"
	"testing"
)

func TestBlocksKnowTheirFileAndLine(t *testing.T) {
	got := Blocks("Save this as `a.py`:\n\n```python\npass\n```\n\nRun `it`:\n\n```\nls\n```\n")
	want := []Block{{Line: 3, Language: "python", Text: "pass\n", File: "a.py"}, {Line: 9, Text: "ls\n"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAPageMayDifferOnlyInLayoutTimesAndHashes(t *testing.T) {
	const printed = `{"at":"2030-01-07T09:00:00.5Z","policy":"94af8c9e444b17f9","tier":"low"}` + "\n"
	for shown, want := range map[string]bool{
		"{\"at\": \"2027-03-01T10:11:12Z\",\n \"policy\": \"3b9cc2d4188d85c0\", \"tier\": \"low\"}": true,
		`{..., "tier": "low"}`:  true,
		`{..., "tier": "high"}`: false,
		`{"tier": "low"}`:       false,
		`{..., "tier": "l.w"}`:  false,
		``:                      false,
	} {
		if Matches(shown, printed) != want {
			t.Errorf("Matches(%q) is not %v", shown, want)
		}
	}
}
