package report

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"disclosegen/spec"
)

var hostile = spec.Finding{
	Rule: "schema", Severity: spec.Error,
	Pos:     spec.Pos{File: "a,b:\n.cue", Line: 2, Column: 3},
	Message: "100%0A\r\n::error::forged\x1b[2K\u2028\u202e é",
	Detail:  "-old\r::x\n+\tnew\n",
}

func printed(t *testing.T, format Format, findings ...spec.Finding) string {
	t.Helper()
	var out strings.Builder
	if err := Print(&out, format, findings); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTextCannotForgeLines(t *testing.T) {
	const line = `a,b:\n.cue:2:3: error: 100%0A\r\n::error::forged\x1b[2K\u2028\u202e é [schema]` + "\n"
	for format, want := range map[Format]string{
		Text:     line + "-old\\r::x\n+\tnew\n",
		Markdown: "    " + line,
		GitHub: `::error file=a%2Cb%3A\n.cue,line=2,col=3,title=schema::100%250A\r\n::error::forged\x1b[2K\u2028\u202e é` +
			"%0A-old\\r::x%0A+\tnew\n",
	} {
		if got := printed(t, format, hostile); got != want {
			t.Errorf("%s:\n got %q\nwant %q", format, got, want)
		}
	}
}

func TestJSON(t *testing.T) {
	if got := printed(t, JSON); got != "[]\n" {
		t.Errorf("no findings gave %q", got)
	}
	var got []map[string]any
	if err := json.Unmarshal([]byte(printed(t, JSON, hostile)), &got); err != nil {
		t.Fatal(err)
	}
	want := map[string]any{"rule": "schema", "severity": "error", "file": hostile.File, "line": 2.0, "column": 3.0, "message": hostile.Message}
	if len(got) != 1 || !maps.Equal(got[0], want) {
		t.Errorf("got %v", got)
	}
}

func TestAWholeFileIsAtItsFirstLineInJSONToo(t *testing.T) {
	got := printed(t, JSON, spec.Finding{Pos: spec.Pos{File: "a.cue"}})
	if !strings.Contains(got, `"line": 1,`) || !strings.Contains(got, `"column": 1,`) {
		t.Errorf("got %s", got)
	}
}
