package spec_test

import (
	"strings"
	"testing"
)

// specPages returns the pages that describe the spec. Each snippet on them adds to those before it.
func specPages(t *testing.T) string {
	var pages strings.Builder
	for _, name := range []string{"spec", "types", "actions", "exits", "wording", "unsupported"} {
		pages.WriteString(readFile(t, "../docs/"+name+".md"))
	}
	return pages.String()
}

func TestManualSnippetsAreClean(t *testing.T) {
	snippets := strings.Split(specPages(t), "```cue\n")[1:]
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
	manual, words := specPages(t), readFile(t, "words/en.json")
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
