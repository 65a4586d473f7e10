package main

import (
	"io"
	"time"

	"github.com/spf13/cobra"

	"disclosegen/internal/report"
	"disclosegen/spec/diff"
	"disclosegen/spec/load"
)

func diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show what a change to a spec lets callers hear or do",
		Long: `Diff compares the meaning of two specs. It calls each change wider, narrower or
wording only, and shows a widening as the shortest call that it makes possible.
It exits 1 if anything is wider, if a protection is lost or cannot be judged, or
if the new spec has an error. The old one need only be readable.`,
		Example: `  git show main:disclosure.cue > old.cue
  disclosegen diff old.cue disclosure.cue
  disclosegen diff old.cue disclosure.cue --format markdown > comment.md`,
		Args:              arguments(2, 2),
		ValidArgsFunction: completeSpecs(2),
	}
	format := addFormatFlag(cmd, string(report.Markdown))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		before, findings, err := load.Earlier(args[0])
		if err != nil {
			return err
		}
		after, more, err := load.Spec(args[1])
		if err != nil {
			return err
		}
		findings = append(findings, more...).Sorted()
		if findings.Failed() {
			return conclude(cmd.OutOrStdout(), format.Format, findings)
		}
		changes := diff.Compare(before, after, time.Now())
		if format.Format != report.Markdown {
			return conclude(cmd.OutOrStdout(), format.Format, changes.Findings())
		}
		if _, err := io.WriteString(cmd.OutOrStdout(), changes.Markdown()); err != nil {
			return err
		}
		return conclude(io.Discard, report.Text, changes.Findings())
	}
	return cmd
}
