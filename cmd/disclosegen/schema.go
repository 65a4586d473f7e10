package main

import (
	"io"

	"github.com/spf13/cobra"

	"disclosegen/spec"
)

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the CUE schema (#Spec), for editors and cue vet",
		Long: `Schema prints #Spec, the CUE definition of a spec's shape, with every key. The
rules that go beyond shape are checked only by disclosegen vet.`,
		Example:           `  disclosegen schema > schema.cue`,
		Args:              arguments(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := io.WriteString(cmd.OutOrStdout(), spec.Schema())
			return err
		},
	}
}
