// Package serve runs the gate as a server of its own, with metrics.
package serve

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"time"
)

// Run serves the gate under /gate/ until ctx ends, and then lets running requests finish.
func Run(ctx context.Context, addr string, gate http.Handler, metrics *Metrics, log *slog.Logger) error {
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("/gate/", metrics.timed(gate))
	mux.Handle("GET /metrics", metrics.page())
	server := &http.Server{
		Handler:     mux,
		ReadTimeout: 10 * time.Second,
		IdleTimeout: 2 * time.Minute, // longer than clients keep a connection, so that they close it first
		ErrorLog:    slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	log.Info("serving", "DISCLOSURE_GATE_URL", "http://"+listener.Addr().String()+"/gate")
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		log.Info("stopping once running requests have finished")
		return server.Shutdown(context.WithoutCancel(ctx))
	}
}
