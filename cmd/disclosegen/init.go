package main

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"disclosegen/internal/scaffold"
)

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write a first spec, and a Go file with the go:generate line",
		Long: `Init writes ` + scaffold.SpecFile + `, a small commented spec, and ` + scaffold.GoFile + `
into DIR, or into the current folder. If either exists it writes nothing.`,
		Example: `  disclosegen init
  disclosegen init internal/policy`,
		Args:              arguments(0, 1),
		ValidArgsFunction: completeDirs(),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := append(args, ".")[0]
			project, err := scaffold.Init(dir)
			if err != nil {
				return err
			}
			printNextSteps(cmd.OutOrStdout(), dir, project)
			return nil
		},
	}
}

func printNextSteps(w io.Writer, dir string, project scaffold.Project) {
	specFile, out := filepath.Join(dir, scaffold.SpecFile), filepath.Join(dir, defaultOut)
	build := "go generate ./... && go mod tidy && go test ./..."
	if !project.InModule {
		build = "go mod init myagent && " + build
		if dir != "." {
			build = "cd " + shellQuote(dir) + " && " + build
		}
	}
	fmt.Fprintf(w, "Wrote %s and %s. Next:\n\n", specFile, filepath.Join(dir, scaffold.GoFile))
	fmt.Fprintf(w, "  1. Edit the spec, and try a call: %s play %s\n", project.Command, shellQuote(specFile))
	fmt.Fprintf(w, "  2. Generate and test: %s\n", build)
	fmt.Fprintf(w, "  3. Read %s, and implement Backend from the package under %s, or see '%s serve --help' for another language\n", filepath.Join(out, "review", "review.md"), out, project.Command)
}
