package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"regexp"
	"strings"
	"testing"
)

const metricsToken = "the-token-for-the-private-metrics"

func (g *gateProcess) metrics(token string) (status int, page string) {
	request := must(http.NewRequest(http.MethodGet, strings.TrimSuffix(g.url, "gate")+"metrics", nil))
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		g.t.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

func startWithMetrics(t *testing.T) *gateProcess {
	return start(t, with(serveCommand(sqliteFile(t), "--backend", startPython(t).URL), "DISCLOSURE_METRICS_TOKEN="+metricsToken))
}

func TestMetricsCountEachCallAndAttemptOnceAndHoldNoValue(t *testing.T) {
	gate := startWithMetrics(t)
	gate.confirm("call")
	gate.confirm("leaves")
	gate.confirm("someone else")
	gate.post("answer", "someone else", object{"answer": "no"})
	gate.guess("call", "")
	for range 2 { // as a relay does when a reply is lost
		gate.post("begin", "call", object{"number": jordanNumber})
		gate.post("verify", "call", object{"factor": "passphrase", "secret": "grey heron", "attempt": "a"})
	}
	gate.guess("call", jordanPassphrase)
	gate.reissue("call", addressSpoken)
	for _, call := range []string{"call", "call", "leaves", "someone else", "never begun"} {
		gate.post("turn", call, object{"type": "end", "id": "last"})
	}
	gate.post("Jordan", "call", object{})

	_, page := gate.metrics(metricsToken)
	for _, want := range []string{
		`disclosure_gate_seconds_count{route="action",status="200"} 1`,
		`disclosure_gate_seconds_count{route="unknown",status="404"} 1`,
		`disclosure_backend_seconds_count{ok="true",path="actions/reissue_card"} 1`,
		`disclosure_decisions_total{event="verify",result="ok",rule="factors",subject="passphrase"} 1`,
		`disclosure_calls_begun_total 3`,
		`disclosure_calls_total{outcome="closed"} 1
disclosure_calls_total{outcome="unverified"} 1
disclosure_calls_total{outcome="verified"} 1`,
		`counter
disclosure_factors_total{factor="passphrase",result="ok"} 1
disclosure_factors_total{factor="passphrase",result="wrong"} 1`,
	} {
		if !strings.Contains(page, want+"\n") {
			t.Errorf("the metrics lack %s", want)
		}
	}
	if value := regexp.MustCompile(`(?i)jordan|heron|wexley|c-0001|NB-1|\+1555`).FindString(page + string(gate.Log())); value != "" {
		t.Errorf("%q is in the metrics or the log", value)
	}
	if status, _ := gate.metrics(testToken); status != http.StatusUnauthorized {
		t.Errorf("the agent's token got %d", status)
	}
}

func TestOpenMetricsDoNotShowWhetherACardOrACustomerExists(t *testing.T) {
	counts := regexp.MustCompile(`(?m)^disclosure_\w+(_count|_total)\b.*$`)
	after := func(identifier, card string) (open, all string) {
		gate := startWithMetrics(t)
		gate.post("begin", "call", object{})
		gate.post("identify", "call", object{"identifier": identifier})
		if got := gate.post("action", "call", object{"action": "block_card", "inputs": object{"card": card}}); got.Result != "noted" {
			t.Errorf("stopping a card got %+v", got)
		}
		gate.guess("call", "grey heron")
		_, open = gate.metrics("")
		_, all = gate.metrics(metricsToken)
		return strings.Join(counts.FindAllString(open, -1), "\n"), strings.Join(counts.FindAllString(all, -1), "\n")
	}
	open, all := after("100200", "9931")
	for _, other := range [][2]string{{"100200", "1234"}, {"999999", "9931"}} {
		otherOpen, otherAll := after(other[0], other[1])
		if otherOpen != open || open == "" {
			t.Errorf("%v can be told apart:\n%s\n\n%s", other, open, otherOpen)
		}
		if otherAll == all {
			t.Errorf("%v did the same as the real card, so the test shows nothing", other)
		}
	}
}

func TestOpenMetricsDoNotCountAFailureThatIsHiddenFromTheCaller(t *testing.T) {
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch path.Base(r.URL.Path) {
		case "facts":
			_, _ = io.WriteString(w, `{"fields": {"time_of_day": "morning"}}`)
		case "by_identifier":
			_, _ = io.WriteString(w, `{"customer": "c-0001"}`)
		default:
			w.WriteHeader(http.StatusInternalServerError)
		}
	}))
	defer backend.Close()
	gate := start(t, with(serveCommand(sqliteFile(t), "--backend", backend.URL), "DISCLOSURE_METRICS_TOKEN="+metricsToken))
	gate.post("begin", "call", object{})
	gate.post("identify", "call", object{"identifier": "100200"})
	if got := gate.guess("call", "grey heron"); got.Result != "wrong" {
		t.Fatalf("the guess got %+v", got)
	}
	_, open := gate.metrics("")
	_, all := gate.metrics(metricsToken)
	if failed := regexp.MustCompile(`disclosure_failures_total [1-9]`); failed.MatchString(open) || !failed.MatchString(all) {
		t.Errorf("the failure should be counted only with the token:\n%s\n\n%s", open, all)
	}
}
