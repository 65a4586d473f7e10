package gen_test

import (
	"strings"
	"testing"

	"disclosegen/gen"
	"disclosegen/guard/policy"
)

func TestWithoutValues(t *testing.T) {
	for text, want := range map[string]string{
		"Sorry.":                        "Sorry.",
		"Good |. Sorry! Try again.":     "Sorry! Try again.",
		"Sorry. It is | now. Or is it?": "Sorry. Or is it?",
		"Closed this |":                 "Closed this",
		"|":                             "…",
	} {
		line := policy.Text(strings.ReplaceAll(text, "|", "{x}"))
		if got := gen.WithoutValues(line); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
