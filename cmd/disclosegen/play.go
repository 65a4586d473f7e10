package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"disclosegen/guard"
	"disclosegen/internal/play"
	"disclosegen/internal/report"
	"disclosegen/internal/sample"
	"disclosegen/internal/transcript"
)

// savedCallMode keeps a saved call from other users, because it holds each secret that was typed.
const savedCallMode = 0o600

func playCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "play SPEC [--script FILE...]",
		Short: "Play a call in the terminal, or replay saved calls",
		Long: `Play rings the agent that SPEC describes, with you as the caller. With no --sample
or --backend it makes up a customer. With no --model you pick each request from a
list. Nothing is stored.

With --script it replays saved calls, and exits 1 where a line differs.`,
		Example: `  disclosegen play disclosure.cue
  disclosegen play disclosure.cue --sample sample.yml --save calls/lost_card.txt
  disclosegen play disclosure.cue --sample sample.yml --script calls/*.txt
  disclosegen play disclosure.cue --model http://127.0.0.1:11434/v1 --model-name qwen3`,
		Args:              arguments(1, math.MaxInt),
		ValidArgsFunction: completeSpecs(1),
	}
	var model, save pathFlag
	flags, backends := cmd.Flags(), addBackendFlags(cmd)
	flags.Var(&model, "model", "ask the OpenAI-compatible API at `URL`, with any key in DISCLOSURE_MODEL_KEY")
	flags.Var(&save, "save", "save the calls in `FILE`, which must be new")
	name := flags.String("model-name", "", "the `NAME` of the model there")
	scripts := flags.StringArray("script", nil, "replay the calls in `FILE`, and in the files after it")
	update := flags.Bool("update", false, "with --script, rewrite the files that differ")
	printSample := flags.Bool("print-sample", false, "print the made-up customer as a file for --sample")
	cmd.MarkFlagsMutuallyExclusive("script", "save", "print-sample")
	cmd.MarkFlagsMutuallyExclusive("script", "model", "print-sample")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *scripts == nil && (len(args) > 1 || *update) {
			return usageError(cmd, errors.New("saved calls come after --script"))
		}
		p, err := loadPolicy(cmd, args[0])
		if err != nil {
			return err
		}
		if *printSample {
			_, err := cmd.OutOrStdout().Write(sample.Invent(p))
			return err
		}
		t := &play.Terminal{Setup: play.Setup{Policy: p, Failures: cmd.ErrOrStderr()}, In: cmd.InOrStdin(), Out: cmd.OutOrStdout(), Save: io.Discard}
		if err := useBackend(t, backends); err != nil {
			return err
		}
		if *scripts != nil {
			return replay(cmd, t.Setup, append(*scripts, args[1:]...), *update)
		}
		if model != "" {
			if t.Model, err = play.NewModel(string(model), *name, os.Getenv("DISCLOSURE_MODEL_KEY")); err != nil {
				return err
			}
		}
		if save != "" {
			file, err := os.OpenFile(string(save), os.O_WRONLY|os.O_CREATE|os.O_EXCL, savedCallMode)
			if err != nil {
				return err
			}
			defer file.Close()
			t.Save = file
		}
		return t.Run(cmd.Context())
	}
	return cmd
}

func useBackend(t *play.Terminal, flags *backendFlags) error {
	if flags.url != "" {
		backend, err := flags.remote(t.Policy)
		t.Backend = func(func() time.Time) guard.Backend { return backend }
		return err
	}
	s, err := flags.readSample(t.Policy)
	if err == nil {
		t.Backend, t.Sample = s.Backend, s
	}
	return err
}

func replay(cmd *cobra.Command, setup play.Setup, paths []string, update bool) (outcome error) {
	for _, path := range paths {
		before, after, err := replayFile(cmd, setup, path)
		switch name := report.OneLine(path); {
		case err != nil:
			return err
		case before == after:
			fmt.Fprintln(cmd.OutOrStdout(), "ok", name)
		case update:
			if err := os.WriteFile(path, []byte(after), savedCallMode); err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), "updated", name)
		default:
			fmt.Fprint(cmd.OutOrStdout(), report.SafeLines(udiff.Unified(name, name+" as it goes now", before, after)))
			outcome = errFindings
		}
	}
	return outcome
}

func replayFile(cmd *cobra.Command, setup play.Setup, path string) (before, after string, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return "", "", err
	}
	saved, err := transcript.Parse(string(text))
	if err != nil {
		return "", "", fmt.Errorf("%s: %w", path, err)
	}
	played, err := setup.Replay(cmd.Context(), saved)
	return transcript.Format(saved), transcript.Format(played), err
}
