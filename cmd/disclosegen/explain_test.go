package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"disclosegen/internal/test/testenv"
	"disclosegen/spec"
)

func TestRulesPage(t *testing.T) {
	var page strings.Builder
	page.WriteString(`<!-- Written from the rules in the code by: UPDATE_GOLDEN=1 go test ./cmd/disclosegen -run RulesPage -->

# Rules

Each finding ends with the ID of its rule, and ` + "`disclosegen explain ID`" + ` says why that rule matters and what to do.
A finding is an error, and fails the command, unless it is marked here as a warning or a notice.
`)
	for _, group := range ruleGroups() {
		fmt.Fprintf(&page, "\n## %s\n\n| Rule | Reported when |\n|---|---|\n", group.title)
		for _, rule := range group.rules {
			mark := ""
			if rule.Severity != spec.Error {
				mark = fmt.Sprintf(" (%s)", rule.Severity)
			}
			fmt.Fprintf(&page, "| `%s`%s | %s |\n", rule.ID, mark, rule.Summary)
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
