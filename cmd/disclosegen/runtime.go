package main

import (
	"cmp"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"disclosegen/guard/policy"
	"disclosegen/internal/remote"
	"disclosegen/internal/report"
	"disclosegen/internal/sample"
	"disclosegen/spec/load"
)

// What play, serve and admin share.

// loadPolicy refuses what vet refuses.
func loadPolicy(cmd *cobra.Command, path string) (*policy.Policy, error) {
	s, findings, err := load.Spec(path)
	if err == nil {
		err = conclude(cmd.ErrOrStderr(), report.Text, findings)
	}
	if err != nil {
		return nil, err
	}
	return s.Policy, nil
}

// backendFlags say who answers for the team's systems.
type backendFlags struct{ url, sample pathFlag }

func addBackendFlags(cmd *cobra.Command) *backendFlags {
	f := &backendFlags{}
	cmd.Flags().Var(&f.url, "backend", "ask the HTTP backend at `URL`, with the token in DISCLOSURE_BACKEND_TOKEN")
	cmd.Flags().Var(&f.sample, "sample", "take made-up customers from the YAML `FILE`")
	cmd.MarkFlagsMutuallyExclusive("backend", "sample")
	return f
}

func (f *backendFlags) remote(p *policy.Policy) (*remote.Backend, error) {
	token, err := secret(backendTokenVariable)
	if err != nil {
		return nil, err
	}
	return remote.New(p, string(f.url), token)
}

func (f *backendFlags) readSample(p *policy.Policy) (*sample.Sample, error) {
	if f.sample == "" {
		return sample.Invented(p)
	}
	return readSampleFile(p, f.sample)
}

func readSampleFile(p *policy.Policy, path pathFlag) (*sample.Sample, error) {
	data, err := os.ReadFile(string(path))
	if err != nil {
		return nil, err
	}
	return sample.Parse(p, string(path), data)
}

// addDBFlag returns where a spec's state is kept.
func addDBFlag(cmd *cobra.Command) func(*policy.Policy) string {
	var db pathFlag
	cmd.Flags().Var(&db, "db", "keep state in this SQLite file, or at this postgres:// URL (default \"<name>.db\")")
	return func(p *policy.Policy) string { return cmp.Or(string(db), p.Name+".db") }
}

// jsonLogger returns the log of a command that runs the gate or changes its store.
func jsonLogger(cmd *cobra.Command) *slog.Logger {
	return slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), nil))
}
