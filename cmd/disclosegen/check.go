package main

import (
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"disclosegen/internal/report"
	"disclosegen/internal/scaffold"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check SPEC",
		Short: "Show what generate would change, and write nothing",
		Long: `Check reports each generated file that is out of date, with a diff, and each that
is missing or orphaned. It exits 1 if there is any. Give it the same flags as
generate.`,
		Example: `  disclosegen check disclosure.cue
  disclosegen check disclosure.cue --go internal/guard --rasa ../agent --format github`,
		Args:              arguments(1, 1),
		ValidArgsFunction: completeSpecs(1),
	}
	flags, format := addDirFlags(cmd), addFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		plan, findings, err := loadPlan(args[0], flags.dirs())
		if err != nil {
			return err
		}
		items := report.Items(findings)
		if plan != nil && len(plan.Changes) > 0 {
			fix := generateLine(args[0], flags)
			for _, c := range plan.Changes {
				items = append(items, report.Item{Finding: c.Finding(fix), Detail: c.Diff()})
			}
		}
		return concludeWithDetail(cmd.OutOrStdout(), format.Format, items)
	}
	return cmd
}

// generateLine returns the command that writes what is being checked.
func generateLine(path string, flags *dirFlags) string {
	project, _ := scaffold.Inspect(".") // the plain command will do if go.mod is unreadable
	words := []string{project.Command, "generate", shellQuote(path)}
	for _, flag := range flags.list() {
		if *flag.value != "" {
			words = append(words, "--"+flag.name, shellQuote(*flag.value))
		}
	}
	return strings.Join(words, " ")
}

func shellQuote(word string) string {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:"
	switch {
	case strings.Trim(word, safe) == "":
		return word
	case runtime.GOOS == "windows":
		return `"` + word + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
