// Package serve runs the gate as a server of its own, with metrics.
package serve

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// StopContext returns a context that ends on SIGINT, SIGTERM or SIGHUP. A second SIGINT or SIGTERM ends the process at once.
func StopContext(ctx context.Context) context.Context {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // Under nohup, SIGHUP must stay ignored.
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(ctx, signals...)
	context.AfterFunc(ctx, func() {
		// A terminal that closes sends SIGHUP twice, and takes with it whatever reads the log.
		signal.Ignore(syscall.SIGHUP, syscall.SIGPIPE)
		stop()
	})
	return ctx
}

// Run serves the gate under /gate/ until ctx ends, and then lets running requests finish.
func Run(ctx context.Context, addr string, gate http.Handler, metrics *Metrics, log *slog.Logger) error {
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("/gate/", metrics.timed(gate))
	mux.HandleFunc("GET /metrics", metrics.page)
	server := &http.Server{
		Handler:     mux,
		ReadTimeout: 10 * time.Second,
		IdleTimeout: 2 * time.Minute, // longer than clients keep a connection, so that they close it first
		ErrorLog:    slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	log.Info("serving", "DISCLOSURE_GATE_URL", "http://"+listener.Addr().String()+"/gate")
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(impatientListener{listener}) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		log.Info("stopping once running requests have finished")
		return server.Shutdown(context.WithoutCancel(ctx))
	}
}

// writeTimeout is how long a client may leave a reply unread. With it, every part of a
// request has a deadline, and so stopping has one too. The server's own WriteTimeout
// would also count the time that an action takes.
const writeTimeout = 5 * time.Second

// impatientListener gives connections on which each write has a deadline.
type impatientListener struct{ net.Listener }

func (l impatientListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return impatientConn{conn.(*net.TCPConn)}, nil
}

type impatientConn struct{ *net.TCPConn }

func (c impatientConn) Write(data []byte) (int, error) {
	if err := c.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
		return 0, err
	}
	return c.TCPConn.Write(data)
}
