package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/store"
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
	token, err := secret("DISCLOSURE_BACKEND_TOKEN", "backend")
	if err != nil {
		return nil, err
	}
	return remote.New(p, string(f.url), token)
}

func (f *backendFlags) readSample(p *policy.Policy) (*sample.Sample, error) {
	if f.sample == "" {
		return sample.Parse(p, "the made-up sample", sample.Invent(p))
	}
	data, err := os.ReadFile(string(f.sample))
	if err != nil {
		return nil, err
	}
	return sample.Parse(p, string(f.sample), data)
}

func secret(variable, sharedWith string) (string, error) {
	text := strings.TrimSpace(os.Getenv(variable))
	if text == "" {
		return "", fmt.Errorf("set %s to a long random text, and give the %s the same one", variable, sharedWith)
	}
	return text, nil
}

// addDBFlag returns where a spec's state is kept.
func addDBFlag(cmd *cobra.Command) func(*policy.Policy) string {
	var db pathFlag
	cmd.Flags().Var(&db, "db", "keep state in this SQLite file, or at this postgres:// URL (default \"<name>.db\")")
	return func(p *policy.Policy) string { return cmp.Or(string(db), p.Name+".db") }
}

// newService starts the runtime under the store's key.
func newService(ctx context.Context, p *policy.Policy, backend guard.Backend, opts guard.Options) (*guard.Service, error) {
	text := cmp.Or(os.Getenv("DISCLOSURE_STORE_KEY"), os.Getenv("DISCLOSURE_GATE_TOKEN"))
	if text == "" {
		return nil, errors.New("set DISCLOSURE_STORE_KEY to the key that the gate runs with, or to its token if it has no key")
	}
	key := sha256.Sum256([]byte(text))
	opts.Key = key[:]
	service, err := guard.New(ctx, p, backend, opts)
	if errors.Is(err, store.ErrOtherKey) {
		return nil, errors.New("this database was first used with another key: set DISCLOSURE_STORE_KEY to that one, or to the gate token of that time if there was no key")
	}
	return service, err
}
