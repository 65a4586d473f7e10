package diff_test

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"disclosegen/internal/test/testenv"
	"disclosegen/spec/diff"
	"disclosegen/spec/load"
)

func TestMarkdown(t *testing.T) {
	const awkward = "``@everyone` <img src=x>\n# [link](http://example.test) | \"*a*\" \\ \u202e"
	before := versionOf(t, small+`fields: {old_plan: speak: "known", shade: {speak: "known", values: ["red"]}}`)
	after, findings := load.Source("my `specs`/new_spec.cue", fmt.Appendf([]byte(small),
		`fields: shade: {speak: "known", values: ["red", %s], about: %[1]s}`, strconv.Quote(awkward)))
	if after == nil {
		t.Fatal(findings)
	}
	testenv.Golden(t, filepath.Join("testdata", "comment.md"), compare(before.spec, after).Markdown())
}

func TestMarkdownWithNoChange(t *testing.T) {
	if got := diff.Changes(nil).Markdown(); !strings.Contains(got, "mean the same") {
		t.Errorf("got %q", got)
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	got := compare(versionOf(t, large(1000, 0, "never", "")).spec, versionOf(t, large(1000, 0, "known", "")+`why: "New."`).spec).Markdown()
	shown := strings.Count(got, "now hears")
	for _, want := range []string{"### Wider (1000)", fmt.Sprintf("- %d not shown", 1000-shown), "### Wording only (1)\n\n- 1 not shown"} {
		if !strings.Contains(got, want) {
			t.Errorf("the comment lacks %q", want)
		}
	}
	if len(got) > 65_536 {
		t.Errorf("the comment has %d bytes", len(got))
	}
}
