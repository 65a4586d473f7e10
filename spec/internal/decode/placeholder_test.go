package decode

import (
	"regexp"
	"strings"
	"testing"
)

func FuzzStrayBrace(f *testing.F) {
	for _, seed := range []string{"", "plain", "{a}", "{a.b}{c} d", "{", "}", "{}", "{{a}}", "{a.}", "{a.b.c}", "{A}", "}{", "ü{a}\xff"} {
		f.Add(seed)
	}
	wellFormed := regexp.MustCompile(`^([^{}]|\{[a-z][a-z0-9_]*(\.[a-z][a-z0-9_]*)?\})*$`)
	f.Fuzz(func(t *testing.T, text string) {
		if stray := strayBrace(text); (stray == "") != wellFormed.MatchString(text) || !strings.Contains(text, stray) {
			t.Errorf("%q: the piece at fault is %q", text, stray)
		}
	})
}
