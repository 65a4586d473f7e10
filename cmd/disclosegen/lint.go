package main

import (
	"github.com/spf13/cobra"

	"disclosegen/internal/lint"
	"disclosegen/spec"
	"disclosegen/spec/load"
)

func lintCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lint RASA_DIR",
		Short: "Find leaks in the hand-written files of a Rasa project",
		Long: `Lint reports what a Rasa project gives away before the caller has answered
anything, and tools that let the model vouch for the caller. With --spec it also
checks the project's own files against the spec.

It needs python3 to parse Python, and never runs the project's code.`,
		Example: `  disclosegen lint agent
  disclosegen lint agent --spec disclosure.cue
  disclosegen lint agent --writes`,
		Args:              arguments(1, 1),
		ValidArgsFunction: completeDirs(),
	}
	var specPath pathFlag
	cmd.Flags().Var(&specPath, "spec", "the `SPEC` that the project must keep to")
	completeFlag(cmd, "spec", completeSpecs(2))
	writes := cmd.Flags().Bool("writes", false, "also list every memory write, with its scope")
	format := addFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var s *spec.Spec
		if specPath != "" {
			loaded, findings, err := load.Spec(string(specPath))
			if err != nil {
				return err
			}
			if loaded == nil {
				return conclude(cmd.OutOrStdout(), format.Format, findings)
			}
			s = loaded
		}
		found, err := lint.Run(args[0], s)
		if err != nil {
			return err
		}
		if *writes {
			found.Findings = append(found.Writes, found.Findings...)
		}
		return conclude(cmd.OutOrStdout(), format.Format, found.Findings)
	}
	return cmd
}
