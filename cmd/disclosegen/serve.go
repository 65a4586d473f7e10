package main

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"disclosegen/guard"
	"disclosegen/guard/gate"
	"disclosegen/guard/policy"
	"disclosegen/internal/database"
	"disclosegen/internal/logtap"
	"disclosegen/internal/serve"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve SPEC (--backend URL | --sample FILE)",
		Short: "Serve the gate over a backend in any language",
		Long: `Serve runs SPEC's gate under /gate/, with Prometheus metrics at /metrics and the
decision log on standard error. On SIGTERM it lets running actions finish.

  DISCLOSURE_GATE_TOKEN     what the agent must send as its bearer token
  DISCLOSURE_BACKEND_TOKEN  what the backend is sent as its bearer token
  DISCLOSURE_STORE_KEY      encrypts the database, for good; the default is the gate token`,
		Example: `  disclosegen serve disclosure.cue --sample sample.yml
  disclosegen serve disclosure.cue --backend http://127.0.0.1:9000 --db postgres://gate@db/gate`,
		Args:              arguments(1, 1),
		ValidArgsFunction: completeSpecs(1),
	}
	backends, source := addBackendFlags(cmd), addDBFlag(cmd)
	addr := cmd.Flags().String("addr", "127.0.0.1:8080", "listen at `HOST:PORT`")
	timeout := cmd.Flags().Duration("timeout", 10*time.Second, "how long the backend may take over one request")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !strings.Contains(*addr, ":") || *timeout <= 0 { // an empty address would listen on every interface
			return usageError(cmd, errors.New("--addr needs a host and a port, such as 127.0.0.1:8080, and --timeout must be above 0"))
		}
		p, err := loadPolicy(cmd, args[0])
		if err != nil {
			return err
		}
		token, err := secret("DISCLOSURE_GATE_TOKEN", "agent")
		if err != nil {
			return err
		}
		metrics := serve.NewMetrics()
		backend, err := servedBackend(p, backends, metrics)
		if err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		context.AfterFunc(ctx, stop) // a second signal ends it at once
		db, err := database.Open(ctx, source(p))
		if err != nil {
			return err
		}
		defer db.Close()
		log := logtap.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil), metrics.Count)
		if db.IsNewTo(ctx, p.Name) {
			log.Warn("the database has no locks or requests under this spec's name; unless this is its first run, check --db and the name", "name", p.Name)
		}
		service, err := newService(ctx, p, backend, guard.Options{Store: db, Logger: log, Timeout: *timeout})
		if err != nil {
			return err
		}
		handler, err := gate.New(service, token)
		if err != nil {
			return err
		}
		return serve.Run(ctx, *addr, handler, metrics, log)
	}
	return cmd
}

func servedBackend(p *policy.Policy, flags *backendFlags, metrics *serve.Metrics) (guard.Backend, error) {
	switch {
	case flags.url != "":
		backend, err := flags.remote(p)
		if err != nil {
			return nil, err
		}
		backend.Observe = metrics.TimeBackend
		return backend, nil
	case flags.sample != "":
		s, err := flags.readSample(p)
		if err != nil {
			return nil, err
		}
		return s.Backend(time.Now), nil
	}
	return nil, errors.New("give --backend URL, or --sample FILE; 'disclosegen play SPEC --print-sample' prints such a file")
}
