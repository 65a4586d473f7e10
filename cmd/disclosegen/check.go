package main

import (
	"runtime"
	"strings"

	"github.com/spf13/cobra"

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
	flags, format := addOutputFlags(cmd), addFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		plan, findings, err := loadPlan(args[0], flags)
		if err != nil {
			return err
		}
		if plan != nil {
			fix := generateLine(cmd, args[0])
			for _, c := range plan.Changes {
				findings = append(findings, c.Finding(fix))
			}
		}
		return conclude(cmd.OutOrStdout(), format.Format, findings)
	}
	return cmd
}

// generateLine returns the command that writes what is being checked.
func generateLine(cmd *cobra.Command, path string) string {
	project, _ := scaffold.Inspect(".") // the plain command will do if go.mod is unreadable
	words := []string{project.Command, "generate", shellQuote(path)}
	for _, name := range []string{"out", "go", "rasa", "review", "python", "openapi", "sample"} {
		if flag := cmd.Flag(name); flag.Changed {
			words = append(words, "--"+name, shellQuote(flag.Value.String()))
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
