package review

import (
	"regexp"
	"strings"
	"testing"

	"disclosegen/internal/test/spectest"
)

// checkTables fails unless each row has as many cells as its table's head.
func checkTables(t spectest.T, markdown string) {
	t.Helper()
	unescaped := strings.NewReplacer(`\\`, "", `\|`, "")
	bars := 0
	for line := range strings.Lines(markdown) {
		n := strings.Count(unescaped.Replace(line), "|")
		if n > 0 && (line[0] != '|' || bars > 0 && n != bars) {
			t.Fatalf("this line breaks a table: %s", line)
		}
		bars = n
	}
}

func TestMarkdownEscapes(t *testing.T) {
	for words, want := range map[string]string{
		"Plain, and (so) on: 1.5 a_b - c!": "Plain, and (so) on: 1.5 a_b - c!",
		"<b>&amp;</b>":                     `\<b\>\&amp;\</b\>`,
		"*a* _b_ __c__ ~d~ `e` $f$":        "\\*a\\* \\_b\\_ \\_\\_c\\_\\_ \\~d\\~ \\`e\\` \\$f\\$",
		`![a](b) | \`:                      `!\[a\](b) \| \\`,
		"# a\r\n\r\n- b":                   `\# a<br><br>- b`,
		"- a":                              `\- a`,
		"+ a":                              `\+ a`,
		"---":                              `\---`,
		"12. a":                            `12\. a`,
		"1) a":                             `1\) a`,
		"https://a WWW.a.b a@b.c :tada:":   `https\://a WWW\.a.b a\@b.c \:tada:`,
		"a\u202eb\x1b\rc":                  `a\[U+202E\]b\[U+001B\]\[U+000D\]c`,
	} {
		var w markdownWriter
		w.WriteByte('\n')
		w.escape(words)
		if got := w.String()[1:]; got != want {
			t.Errorf("%q became %q, want %q", words, got, want)
		}
	}
}

func TestHostileProseStaysTextInMarkdown(t *testing.T) {
	s, prose := hostile(t)
	markdown, _ := generate(t, s)
	checkTables(t, markdown)

	shown := regexp.MustCompile(`\\(.)`).ReplaceAllString(strings.ReplaceAll(markdown, "<br>", "\n"), "$1")
	for _, words := range prose {
		if !strings.Contains(shown, words) {
			t.Errorf("the review does not show %q", words)
		}
	}
	unescaped := regexp.MustCompile(`\\.`).ReplaceAllString(markdown, "")
	for _, live := range []string{"<script", "<img", "</td", "&amp", "**b", "_i_", "~~", "`c`", "[l]", "$m", ":smile", "www.", "://", "\n# h"} {
		if strings.Contains(unescaped, live) {
			t.Errorf("%q is not escaped", live)
		}
	}
	if strings.Contains(markdown, "\n```") {
		t.Error("there is a code fence")
	}
}
