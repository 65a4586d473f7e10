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
	src := ""
	for _, snippet := range snippets {
		addition, _, _ := strings.Cut(snippet, "```")
		src += addition
		mustParse(t, src)
	}
}

func TestManualNamesEveryKey(t *testing.T) {
	manual, words := readFile(t, "../docs/spec.md"), readFile(t, "words/en.json")
	for definition, keys := range keysByDefinition() {
		for _, key := range keys {
			if definition == "#Words" && strings.Contains(manual, "(../spec/words/en.json)") && strings.Contains(words, `"`+key+`":`) {
				continue
			}
			if !strings.Contains(manual, "`"+key+"`") && !strings.Contains(manual, "`{"+key+":") && !strings.Contains(manual, "`"+key+":") {
				t.Errorf("the manual lacks %s of %s", key, definition)
			}
		}
	}
}
