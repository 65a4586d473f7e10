package serve

import (
	"net/http"
	"path"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"disclosegen/internal/logtap"
)

// Metrics counts what a server does. Each label is a fixed word or a name from the spec.
type Metrics struct {
	registry      *prometheus.Registry
	gate, backend *prometheus.HistogramVec
	decisions     *prometheus.CounterVec
	failures      prometheus.Counter
}

// NewMetrics returns metrics at zero.
func NewMetrics() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	seconds := func(name, help string, labels ...string) *prometheus.HistogramVec {
		return add.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(0.001, 2.5, 11)}, labels)
	}
	return &Metrics{
		registry: registry,
		gate:     seconds("disclosure_gate_seconds", "Time to answer a request to the gate.", "route", "status"),
		backend:  seconds("disclosure_backend_seconds", "Time that the HTTP backend took.", "path", "ok"),
		decisions: add.NewCounterVec(prometheus.CounterOpts{Name: "disclosure_decisions_total", Help: "Lines of the decision log."},
			[]string{"event", "subject", "result", "rule"}),
		failures: add.NewCounter(prometheus.CounterOpts{Name: "disclosure_failures_total", Help: "Failures of the store or the backend."}),
	}
}

// Count counts a line of the log.
func (m *Metrics) Count(e logtap.Entry) {
	if e.Failure != "" {
		m.failures.Inc()
	} else {
		m.decisions.WithLabelValues(e.Event, e.Subject, e.Result, e.Rule).Inc()
	}
}

// TimeBackend records one request to the backend.
func (m *Metrics) TimeBackend(path string, took time.Duration, ok bool) {
	m.backend.WithLabelValues(path, strconv.FormatBool(ok)).Observe(took.Seconds())
}

func (m *Metrics) page() http.Handler { return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}) }

func (m *Metrics) timed(gate http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		start, reply := time.Now(), &statusWriter{w, http.StatusOK}
		gate.ServeHTTP(reply, r)
		route := path.Base(r.URL.Path)
		if reply.status == http.StatusUnauthorized || reply.status == http.StatusNotFound {
			route = "unknown" // the path could be any text
		}
		m.gate.WithLabelValues(route, strconv.Itoa(reply.status)).Observe(time.Since(start).Seconds())
	})
}

type statusWriter struct {
	http.ResponseWriter
	status int
}

func (w *statusWriter) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}
