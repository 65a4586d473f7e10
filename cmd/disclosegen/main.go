// Disclosegen compiles a disclosure spec into a Go guard package, the files of a
// Rasa agent and a compliance review. Run it with --help for its commands.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"disclosegen/internal/report"
)

// The exit statuses.
const (
	exitOK       = 0
	exitFindings = 1
	exitTrouble  = 2
)

// errFindings ends a command that has printed at least one error.
var errFindings = errors.New("there are findings")

// version is set in release builds.
var version string

func main() {
	os.Exit(run())
}

func run() int {
	debug.SetGCPercent(400) // a small spec then needs no collection at all
	err := rootCommand().Execute()
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errFindings):
		return exitFindings
	}
	fmt.Fprintln(os.Stderr, "disclosegen:", report.OneLine(err.Error()))
	return exitTrouble
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "disclosegen",
		Short: "Compile a disclosure spec into Go, Rasa files and a review",
		Long: `Disclosegen compiles one CUE spec of what a voice agent may say, remember and do
into a Go package that enforces it, the files of a Rasa agent, and a review for
compliance.

Exit status: 0 all is well, or only warnings; 1 findings; 2 it could not run.`,
		Example: `  disclosegen init
  disclosegen play disclosure.cue
  disclosegen generate disclosure.cue
  disclosegen lint path/to/agent`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          unknownCommand,
		RunE:          func(cmd *cobra.Command, _ []string) error { return cmd.Help() },

		SuggestionsMinimumDistance: 2,
	}
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(
		generateCommand(), checkCommand(), vetCommand(), diffCommand(),
		playCommand(), serveCommand(), adminCommand(), auditCommand(),
		lintCommand(), initCommand(), schemaCommand(), explainCommand(),
	)
	return root
}

func unknownCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("unknown command %q; did you mean %q?", args[0], near[0])
	}
	return usageError(cmd, fmt.Errorf("unknown command %q", args[0]))
}

// buildVersion returns a text such as "1.2.0 (commit 0123456789ab)".
func buildVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = &debug.BuildInfo{}
	}
	commit, modified := "unknown", ""
	for _, setting := range info.Settings {
		switch {
		case setting.Key == "vcs.revision":
			commit = fmt.Sprintf("%.12s", setting.Value)
		case setting.Key == "vcs.modified" && setting.Value == "true":
			modified = ", modified"
		}
	}
	return fmt.Sprintf("%s (commit %s%s)", cmp.Or(version, info.Main.Version), commit, modified)
}
