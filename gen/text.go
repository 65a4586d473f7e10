package gen

import (
	"regexp"
	"strings"

	"disclosegen/guard/policy"
)

// Placeholder matches a name between braces in a [policy.Text].
var Placeholder = regexp.MustCompile(`\{[^}]*\}`)

// WithoutValues leaves out each sentence with a placeholder, as the gate does. If
// that leaves nothing, it leaves out only the placeholders.
func WithoutValues(t policy.Text) string {
	var kept strings.Builder
	for _, sentence := range t.Sentences() {
		if len(sentence.Placeholders()) == 0 {
			kept.WriteString(string(sentence))
		}
	}
	for _, text := range []string{kept.String(), Placeholder.ReplaceAllString(string(t), "")} {
		if text = strings.TrimSpace(text); text != "" {
			return text
		}
	}
	return "…" // an agent may refuse an empty line
}
