package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"disclosegen/internal/generate"
	"disclosegen/internal/report"
)

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
}

// arguments accepts from least to most arguments.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most || slices.Contains(args, "") {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}

// completeSpecs completes .cue files and folders for the first n arguments.
func completeSpecs(n int) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) >= n {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return []cobra.Completion{"cue"}, cobra.ShellCompDirectiveFilterFileExt
	}
}

func completeDirs() cobra.CompletionFunc {
	return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
}

func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(name, complete); err != nil {
		panic(err) // the flag's name is misspelt
	}
}

// formatFlag is --format.
type formatFlag struct {
	report.Format
	choices []string
}

func addFormatFlag(cmd *cobra.Command, extra ...string) *formatFlag {
	f := &formatFlag{report.Text, append([]string{string(report.Text), string(report.JSON), string(report.GitHub)}, extra...)}
	cmd.Flags().Var(f, "format", "how to print findings")
	completeFlag(cmd, "format", cobra.FixedCompletions(f.choices, cobra.ShellCompDirectiveNoFileComp))
	return f
}

func (f *formatFlag) String() string { return string(f.Format) }
func (f *formatFlag) Type() string   { return strings.Join(f.choices, "|") }

func (f *formatFlag) Set(value string) error {
	if !slices.Contains(f.choices, value) {
		return fmt.Errorf("use one of %s", strings.Join(f.choices, ", "))
	}
	f.Format = report.Format(value)
	return nil
}

// pathFlag refuses "", which is what an unset shell variable gives.
type pathFlag string

func (p *pathFlag) String() string { return string(*p) }
func (p *pathFlag) Type() string   { return "path" }

func (p *pathFlag) Set(value string) error {
	if value == "" {
		return errors.New("it needs a path")
	}
	*p = pathFlag(value)
	return nil
}

const defaultOut = "generated"

// outputFlags are those that generate and check share.
type outputFlags struct {
	dirs   generate.Dirs
	sample pathFlag
}

func addOutputFlags(cmd *cobra.Command) *outputFlags {
	add := func(dir *string, name, usage string) {
		cmd.Flags().Var((*pathFlag)(dir), name, usage)
		completeFlag(cmd, name, completeDirs())
	}
	f := &outputFlags{}
	dirs := &f.dirs
	add(&dirs.Out, "out", "write the Go, Rasa and review files under `DIR`: DIR/<name>, DIR/rasa and DIR/review (default \""+defaultOut+"\")")
	add(&dirs.Go, "go", "write the Go package in `DIR`, which may hold your own files too")
	add(&dirs.Rasa, "rasa", "write the Rasa files in `DIR`, a new or existing project")
	add(&dirs.Review, "review", "write review.md and review.html in `DIR`")
	add(&dirs.Python, "python", "write the Python package disclosure_client, with its LiveKit agent, in `DIR`")
	cmd.Flags().Var((*pathFlag)(&dirs.OpenAPI), "openapi", "describe the backend that serve calls in `FILE`, as OpenAPI in YAML")
	cmd.Flags().Var(&f.sample, "sample", "play the review's sample calls with the first made-up customer in the YAML `FILE`")
	return f
}
