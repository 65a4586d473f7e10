package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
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
decision log on standard error. On SIGTERM or SIGHUP it lets running actions finish.
Each secret needs 32 characters or more; make one with 'openssl rand -hex 32'.

  DISCLOSURE_GATE_TOKEN     the agent's bearer token, or several separated by commas
  DISCLOSURE_BACKEND_TOKEN  what the backend is sent as its bearer token
  DISCLOSURE_STORE_KEY      encrypts the database; 'admin rekey' changes it
  DISCLOSURE_METRICS_TOKEN  optional; shows the metrics that tell more than callers hear`,
		Example: `  disclosegen serve disclosure.cue --sample sample.yml
  disclosegen serve disclosure.cue --backend http://127.0.0.1:9000 --db postgres://gate@db/gate`,
		Args:              arguments(1, 1),
		ValidArgsFunction: completeSpecs(1),
	}
	backends, source := addBackendFlags(cmd), addDBFlag(cmd)
	addr := cmd.Flags().String("addr", "127.0.0.1:8080", "listen at `HOST:PORT`")
	timeout := cmd.Flags().Duration("timeout", 10*time.Second, "how long the backend may take over one request")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// An empty address would listen on every interface.
		if !strings.Contains(*addr, ":") || *timeout <= 0 {
			return usageError(cmd, errors.New("--addr needs a host and a port, such as 127.0.0.1:8080, and --timeout must be above 0"))
		}
		p, err := loadPolicy(cmd, args[0])
		if err != nil {
			return err
		}
		if _, err := tokensIn(gateTokenVariable); err != nil {
			return err
		}
		key, err := strongStoreKey()
		if err != nil {
			return fmt.Errorf("%w; %s", err, rekeyAdvice)
		}
		metrics, err := newMetrics()
		if err != nil {
			return err
		}
		backend, err := servedBackend(p, backends, metrics)
		if err != nil {
			return err
		}
		ctx := serve.StopContext(cmd.Context())
		db, err := database.Open(ctx, source(p))
		if err != nil {
			return err
		}
		defer db.Close()
		log := logtap.New(jsonLogger(cmd).Handler(), metrics.Count)
		if db.IsNewTo(ctx, p.Name) {
			log.Warn("the database has no locks or requests under this spec's name; unless this is its first run, check --db and the name", "name", p.Name)
		}
		service, err := guard.New(ctx, p, backend, guard.Options{Store: db, Key: key, Logger: log, Timeout: *timeout})
		if err != nil {
			return explainKey(storeKeyVariable, err)
		}
		handler, err := gate.New(service, os.Getenv(gateTokenVariable))
		if err != nil {
			return err
		}
		var retries sync.WaitGroup
		ctx, stop := context.WithCancel(ctx)
		retries.Go(func() { service.RetryProtective(ctx) })
		defer retries.Wait() // The database must stay open until a try that is in hand has been recorded.
		defer stop()
		return serve.Run(ctx, *addr, handler, metrics, log)
	}
	return cmd
}

func newMetrics() (*serve.Metrics, error) {
	if os.Getenv(metricsTokenVariable) == "" {
		return serve.NewMetrics(nil), nil
	}
	tokens, err := tokensIn(metricsTokenVariable)
	return serve.NewMetrics(tokens), err
}

func servedBackend(p *policy.Policy, flags *backendFlags, metrics *serve.Metrics) (guard.Backend, error) {
	switch {
	case flags.url != "":
		if _, err := strongSecret(backendTokenVariable); err != nil {
			return nil, err
		}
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
