package serve

import (
	"net/http"
	"path"
	"slices"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"disclosegen/guard"
	"disclosegen/guard/evidence"
	"disclosegen/guard/gate"
	"disclosegen/internal/logtap"
)

// Metrics counts what a server does. Each label is a fixed word or a name from the spec.
//
// Anyone who can reach the gate can read the open metrics, and compare them before and after a
// call of their own. So those count only what callers are told. The rest, which show whether a
// customer or a card exists, are for a request with a token.
type Metrics struct {
	open, private *prometheus.Registry
	tokens        gate.Tokens

	gate, backend                       *prometheus.HistogramVec
	calls, factors, handoffs, decisions *prometheus.CounterVec
	begun, failures                     prometheus.Counter
}

// NewMetrics returns metrics at zero. With no tokens, nobody can read the private ones.
func NewMetrics(tokens gate.Tokens) *Metrics {
	m := &Metrics{open: prometheus.NewRegistry(), private: prometheus.NewRegistry(), tokens: tokens}
	m.open.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m.gate = seconds(m.open, "disclosure_gate_seconds", "Time to answer a request to the gate.", "route", "status")
	m.begun = counter(m.open, "disclosure_calls_begun_total", "Calls that have begun.").WithLabelValues()
	m.calls = counter(m.open, "disclosure_calls_total", "Calls that have ended, by where they stood.", "outcome")
	m.factors = counter(m.open, "disclosure_factors_total", "Attempts at a factor, by what the caller was told.", "factor", "result")
	m.handoffs = counter(m.open, "disclosure_handoffs_total", "Callers who were to be put through.", "reason")

	// Some failures are hidden from the caller, because they can happen only if the customer or the card exists.
	m.failures = counter(m.private, "disclosure_failures_total", "Failures of the store or the backend.").WithLabelValues()
	m.backend = seconds(m.private, "disclosure_backend_seconds", "Time that the HTTP backend took.", "path", "ok")
	m.decisions = counter(m.private, "disclosure_decisions_total", "Decisions in the log.", "event", "subject", "result", "rule")
	return m
}

func seconds(r prometheus.Registerer, name, help string, labels ...string) *prometheus.HistogramVec {
	buckets := prometheus.ExponentialBuckets(0.001, 2.5, 11)
	return promauto.With(r).NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets}, labels)
}

func counter(r prometheus.Registerer, name, help string, labels ...string) *prometheus.CounterVec {
	return promauto.With(r).NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
}

// attemptResults are the results of an answer that was checked. Any other cost no attempt.
var attemptResults = []guard.Result{guard.ResultOK, guard.ResultWrong, guard.ResultLockedOut}

// Count counts a decision or a failure in the log.
func (m *Metrics) Count(e logtap.Entry) {
	if e.Failure != "" {
		m.failures.Inc()
		return
	}
	m.decisions.WithLabelValues(e.Event, e.Subject, e.Result, e.Rule).Inc()
	switch e.Event {
	case evidence.Begin:
		m.begun.Inc()
	case evidence.End:
		m.calls.WithLabelValues(e.Result).Inc()
	case evidence.Verify:
		// A repeated delivery of an attempt is logged under another rule.
		if e.Rule == "factors" && slices.Contains(attemptResults, guard.Result(e.Result)) {
			m.factors.WithLabelValues(e.Subject, e.Result).Inc()
		}
	case evidence.Handoff:
		m.handoffs.WithLabelValues(e.Subject).Inc()
	}
}

// TimeBackend records one request to the backend.
func (m *Metrics) TimeBackend(path string, took time.Duration, ok bool) {
	m.backend.WithLabelValues(path, strconv.FormatBool(ok)).Observe(took.Seconds())
}

func (m *Metrics) page(w http.ResponseWriter, r *http.Request) {
	shown := prometheus.Gatherers{m.open}
	if m.tokens.Admit(r) {
		shown = append(shown, m.private)
	} else if r.Header.Get("Authorization") != "" {
		http.Error(w, "the bearer token is not one in DISCLOSURE_METRICS_TOKEN", http.StatusUnauthorized)
		return
	}
	promhttp.HandlerFor(shown, promhttp.HandlerOpts{}).ServeHTTP(w, r)
}

func (m *Metrics) timed(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		start, reply := time.Now(), &statusWriter{w, http.StatusOK}
		next.ServeHTTP(reply, r)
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
