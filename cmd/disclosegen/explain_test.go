package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"disclosegen/internal/testenv"
)

func TestRulesPage(t *testing.T) {
	var page strings.Builder
	page.WriteString(`<!-- Written from the rules in the code by: UPDATE_GOLDEN=1 go test ./cmd/disclosegen -run RulesPage -->

# Rules

Each finding ends with the ID of its rule, and ` + "`disclosegen explain ID`" + ` prints that rule's entry. Only an error fails a command.
`)
	for _, group := range ruleGroups() {
		fmt.Fprintf(&page, "\n## %s\n", group.title)
		for _, rule := range group.rules {
			fmt.Fprintf(&page, "\n### `%s`\n\n*%s.* %s\n\n- **Why:** %s\n- **Fix:** %s\n",
				rule.ID, rule.Severity, rule.Summary, rule.Why, rule.Fix)
		}
	}
	testenv.Golden(t, filepath.Join(testenv.Root(t), "docs", "rules.md"), page.String())
}

func TestRulesAreDistinctAndComplete(t *testing.T) {
	seen := map[string]bool{}
	for _, rule := range allRules() {
		if seen[rule.ID] || rule.Severity == "" || rule.Summary == "" || rule.Why == "" || rule.Fix == "" {
			t.Errorf("repeated or incomplete: %+v", rule)
		}
		seen[rule.ID] = true
	}
}
