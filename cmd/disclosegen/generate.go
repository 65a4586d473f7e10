package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"disclosegen/internal/generate"
	"disclosegen/internal/output"
	"disclosegen/internal/report"
	"disclosegen/internal/sample"
	"disclosegen/spec"
	"disclosegen/spec/load"
)

func generateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "generate SPEC",
		Short: "Write the Go package, the Rasa files and the review",
		Long: `Generate writes the Go package, the Rasa files and the review for SPEC, a .cue
file or a folder that holds one CUE package. If flags name other places and there
is no --out, it writes only what those flags name.

It writes everything or nothing, never replaces a hand-written file, and deletes
generated files that the spec no longer produces.`,
		Example: `  disclosegen generate disclosure.cue
  disclosegen generate disclosure.cue --go internal/guard --rasa ../agent`,
		Args:              arguments(1, 1),
		ValidArgsFunction: completeSpecs(1),
	}
	flags := addOutputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		plan, findings, err := loadPlan(args[0], flags)
		if err != nil {
			return err
		}
		if err := conclude(cmd.ErrOrStderr(), report.Text, findings); err != nil {
			return err
		}
		signal.Ignore(os.Interrupt, syscall.SIGTERM) // stopping now would leave half of each version
		if err := plan.Apply(); err != nil {
			return err
		}
		summarise(cmd.OutOrStdout(), plan)
		return nil
	}
	return cmd
}

// loadPlan returns a plan that can be applied, or findings that say why not.
func loadPlan(path string, flags *outputFlags) (*generate.Output, spec.Findings, error) {
	s, findings, err := load.Spec(path)
	if s == nil {
		return nil, findings, err
	}
	var customers *sample.Sample
	if flags.sample != "" {
		if customers, err = readSampleFile(s.Policy, flags.sample); err != nil {
			return nil, nil, err
		}
	}
	plan, err := generate.Plan(s, cmp.Or(flags.dirs, generate.Dirs{Out: defaultOut}), customers)
	if err != nil {
		return nil, nil, err
	}
	return plan, append(findings, plan.Obstacles...), nil
}

func summarise(w io.Writer, plan *generate.Output) {
	deleted := 0
	for _, c := range plan.Changes {
		if c.Kind == output.Delete {
			deleted++
			fmt.Fprintln(w, "deleted", report.OneLine(c.Name()))
		}
	}
	fmt.Fprintf(w, "%d written, %d deleted, %d unchanged\n", len(plan.Changes)-deleted, deleted, plan.Unchanged)
	for _, advice := range plan.Advice() {
		fmt.Fprintf(w, "\n%s\n", advice)
	}
}
