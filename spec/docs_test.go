package spec_test

import (
	"strings"
	"testing"
)

func TestManualSnippetsAreClean(t *testing.T) {
	snippets := strings.Split(readFile(t, "../docs/spec.md"), "```cue\n")[1:]
	if len(snippets) == 0 {
		t.Fatal("the manual has no snippets")
	}
	for i, snippet := range snippets {
		src, _, _ := strings.Cut(snippet, "```")
		if i > 0 {
			src = example(t, "bank") + src
		}
		mustParse(t, src)
	}
}

func TestManualNamesEveryKey(t *testing.T) {
	manual := readFile(t, "../docs/spec.md")
	for definition, keys := range keysByDefinition() {
		for _, key := range keys {
			if !strings.Contains(manual, "`"+key+"`") && !strings.Contains(manual, "`{"+key+":") {
				t.Errorf("the manual lacks %s of %s", key, definition)
			}
		}
	}
}
