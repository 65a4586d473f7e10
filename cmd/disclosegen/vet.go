package main

import (
	"github.com/spf13/cobra"

	"disclosegen/spec/load"
)

func vetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "vet SPEC",
		Short: "Report every mistake in a spec",
		Long: `Vet reports every mistake in SPEC, a .cue file or a folder that holds one CUE
package. It prints nothing if there is none.`,
		Example: `  disclosegen vet disclosure.cue
  disclosegen vet policy/ --format json`,
		Args:              arguments(1, 1),
		ValidArgsFunction: completeSpecs(1),
	}
	format := addFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		_, findings, err := load.Spec(args[0])
		if err != nil {
			return err
		}
		return conclude(cmd.OutOrStdout(), format.Format, findings)
	}
	return cmd
}
