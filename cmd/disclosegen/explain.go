package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"disclosegen/internal/audit"
	"disclosegen/internal/lint"
	"disclosegen/internal/merge"
	"disclosegen/internal/output"
	"disclosegen/spec"
	"disclosegen/spec/diff"
)

// ruleGroup is the rules about one subject.
type ruleGroup struct {
	title string
	rules []spec.Rule
}

func ruleGroups() []ruleGroup {
	return []ruleGroup{
		{"The spec: vet, and every command that reads one", spec.Rules()},
		{"The output: generate and check", append(output.Rules(), merge.Rules()...)},
		{"Changes: diff", diff.Rules()},
		{"Hand-written Rasa files: lint", append(lint.Rules(), lint.MemoryWrite)},
		{"Logs: audit", audit.Rules()},
	}
}

func allRules() []spec.Rule {
	var rules []spec.Rule
	for _, group := range ruleGroups() {
		rules = append(rules, group.rules...)
	}
	return rules
}

func explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain [RULE]",
		Short: "Explain a rule, or list them all",
		Long: `Explain says when a rule is reported, why it matters and what to do. RULE is the
ID in brackets at the end of a finding. Without one, it lists every rule.`,
		Example: `  disclosegen explain
  disclosegen explain guess-in-memory`,
		Args:              arguments(0, 1),
		ValidArgsFunction: completeRules,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listRules(cmd.OutOrStdout())
			}
			return explainRule(cmd.OutOrStdout(), strings.Trim(args[0], "[]"))
		},
	}
}

func listRules(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, group := range ruleGroups() {
		fmt.Fprintln(table, group.title)
		for _, rule := range group.rules {
			fmt.Fprintf(table, "  %s\t%s\n", rule.ID, rule.Summary)
		}
		fmt.Fprintln(table)
	}
	fmt.Fprintln(table, "For more on one: disclosegen explain RULE")
	return table.Flush()
}

func explainRule(w io.Writer, id string) error {
	// Cobra's way of finding a near miss among commands serves for rules too.
	known := &cobra.Command{SuggestionsMinimumDistance: 2}
	for _, rule := range allRules() {
		if rule.ID == id {
			_, err := fmt.Fprintf(w, "%s (%s)\n\n%s\n\nWhy: %s\n\nFix: %s\n", rule.ID, rule.Severity, rule.Summary, rule.Why, rule.Fix)
			return err
		}
		known.AddCommand(&cobra.Command{Use: rule.ID, Run: func(*cobra.Command, []string) {}})
	}
	if near := known.SuggestionsFor(id); len(near) > 0 {
		return fmt.Errorf("there is no rule %q; did you mean %q?", id, near[0])
	}
	return fmt.Errorf("there is no rule %q; 'disclosegen explain' lists them", id)
}

func completeRules(_ *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var ids []cobra.Completion
	for _, rule := range allRules() {
		if len(args) == 0 && strings.HasPrefix(rule.ID, prefix) {
			ids = append(ids, cobra.CompletionWithDesc(rule.ID, rule.Summary))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
