package remote_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/internal/play"
	"disclosegen/internal/remote"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/transcript"
)

// canned is a backend with one reply for each path.
type canned map[string]string

func (c canned) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, c[r.URL.Path])
}

// replay returns calls as they go over the backend at an address, and the failures that were logged.
func replay(t *testing.T, p *policy.Policy, address, calls string) (played, failures string) {
	t.Helper()
	backend, err := remote.New(p, address, "token")
	if err != nil {
		t.Fatal(err)
	}
	saved, err := transcript.Parse(calls)
	if err != nil {
		t.Fatal(err)
	}
	var log strings.Builder
	lines, err := play.Setup{Policy: p, Failures: &log, Backend: func(func() time.Time) guard.Backend { return backend }}.Replay(t.Context(), saved)
	if err != nil {
		t.Fatal(err)
	}
	return transcript.Format(lines), log.String()
}

const (
	shop = `
		name: "shop", service: "Shop", tiers: ["none", "high"]
		stages: [{name: "verified", on: "verification", tier: "high"}]
		factors: pin: {grants: "high", digits: 4, ask: "Your PIN?"}
		fields: points: {type: "int", speak: "verified"}
		script: unavailable: "We are down."
		records: card: {}
		actions: look: {about: "Look.", tier: "high", returns: due: type: "date", say: ok: "Due {due}, with {points} points."
			when: rich: {field: "points", is: 100, tier: "never"}
			inputs: card: {record: "card", provenance: on_file: tier: "high"}}`
	shopCall = `dial: anonymous
		caller: Look at card 4242.
		model calls: look {"card":"4242"}
		keys: 100200#
		keys: 1234`
)

var goodShop = canned{
	"/by_identifier": `{"customer": "c1"}`,
	"/check/pin":     `{"right": true}`,
	"/profile":       `{"fields": {"points": 7, "Points": 8, "not_in_the_spec": {}}}`,
	"/records/card":  `{"records": [{"parts": {"value": "4242"}, "since": null}]}`,
	"/actions/look":  `{"returns": {"due": "2030-02-01"}, "decline": null}`,
}

func TestAWrongBackendIsUnavailableAndTheLogHasNoValue(t *testing.T) {
	p := spectest.Parse(t, shop).Policy
	says := func(body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
	}
	for _, tc := range []struct {
		path    string
		handler http.HandlerFunc
		cause   string
	}{
		{"none", nil, ""},
		{"by_identifier", says(`{"id": "SECRET"}`), "the reply has a key that this path does not take; in that place it takes customer"},
		{"by_identifier", says(`{"customer": ["SECRET"]}`), "customer has the wrong type"},
		{"by_identifier", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "SECRET", http.StatusNotFound) }, "the status is 404"},
		{"by_identifier", func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/SECRET", http.StatusTemporaryRedirect)
		}, "the status is 307"},
		{"by_identifier", func(w http.ResponseWriter, _ *http.Request) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			_, _ = io.WriteString(conn, "SECRET\r\n\r\n")
			conn.Close()
		}, "the connection closed early"},
		{"profile", says(`{"fields": {"points": "SECRET"}}`), "fields.points is not of type int"},
		{"profile", says(`{"fields": {"Points": 7}}`), "fields.points is spelt another way"},
		{"profile", says(`{"points": 7}`), "the reply has a key"},
		{"profile", says(`{}`), "the reply has no fields"},
		{"profile", says(`{"fields": {"x": "` + strings.Repeat("SECRET", 1<<20) + `"}}`), "the reply is over 4 MiB"},
		{"records/card", says(`{}`), "the reply has no records"},
		{"records/card", says(`{"records": "SECRET"}`), "records has the wrong type"},
		{"records/card", says(`{"records": [{"parts": {"SECRET": "1"}}]}`), "the reply has no records.parts.value"},
		{"records/card", says(`{"records": [{"parts": {"value": "4242"}, "since": "SECRET"}]}`), "records.since is not a time"},
		{"actions/look", says(`null`), "the reply has no returns"},
		{"actions/look", says(`{"decline": "refused", "decline": null, "returns": {"due": "2030-02-01"}}`), "the reply has a key twice"},
		{"profile", says(`{"fields": {"points": 100, "points": 7}}`), "the reply has a key twice"},
		{"records/card", says(`{"records": [{"parts": {"value": "4242"}, "SECRET": "x"}]}`), "the reply has a key that this path does not take; in that place it takes parts or since"},
		{"actions/look", says(`<html>SECRET`), "the reply is not a JSON object"},
		{"actions/look", says(`{"declined": "SECRET"}`), "the reply has a key"},
		{"actions/look", says(`{"decline": "refused", "reference": "SECRET"}`), "the reply has both"},
		{"actions/look", says(`{"decline": "SECRET"}`), "decline is neither"},
		{"actions/look", says(`{"reference": "` + strings.Repeat("SECRET", 50) + `"}`), "reference is over 256 bytes"},
		{"actions/look", says(`{"returns": {"do": "2030-02-01"}}`), "the reply has no returns.due"},
		{"actions/look", says(`{"returns": {"due": "SECRET"}}`), "returns.due is not of type date"},
	} {
		t.Run(tc.path+" "+tc.cause, func(t *testing.T) {
			mux := http.NewServeMux()
			if mux.Handle("/", goodShop); tc.handler != nil {
				mux.Handle("/"+tc.path, tc.handler)
			}
			server := httptest.NewServer(mux)
			defer server.Close()
			played, log := replay(t, p, server.URL, shopCall)
			if done := strings.Contains(played, "Due Friday, 1 February, with 7 points."); done != (tc.cause == "") || strings.Contains(played, "We are down.") == done {
				t.Errorf("the call went\n%s", played)
			}
			if tc.cause != "" && !strings.Contains(log, "POST "+tc.path+": "+tc.cause) || strings.Contains(log+played, "SECRET") {
				t.Errorf("the log has\n%s", log)
			}
		})
	}
}

func TestOnlyAPlainTrueIsARightAnswer(t *testing.T) {
	p := spectest.Parse(t, shop).Policy
	for body, cause := range map[string]string{
		`{}`:                              "the reply has no right",
		`null`:                            "the reply has no right",
		`{"right": "true"}`:               "right has the wrong type",
		`{"right": false, "RIGHT": true}`: "the reply has a key that",
		`{"right": false, "right": true}`: "the reply has a key twice",
	} {
		server := httptest.NewServer(canned{"/by_identifier": `{"customer": "c1"}`, "/check/pin": body})
		played, log := replay(t, p, server.URL, shopCall+"\nmodel holds: nothing")
		server.Close()
		if strings.Contains(played, "result: look ok") || !strings.Contains(log, "POST check/pin: "+cause) || strings.Contains(log, "profile") {
			t.Errorf("%s gave\n%s%s", body, played, log)
		}
	}
}

func TestABackendThatIsDown(t *testing.T) {
	server := httptest.NewServer(goodShop)
	server.Close()
	played, log := replay(t, spectest.Parse(t, shop).Policy, server.URL, shopCall)
	if !strings.Contains(played, "We are down.") || !strings.Contains(log, "POST by_identifier: dial tcp") || strings.Contains(log, "100200") {
		t.Errorf("%s%s", played, log)
	}
}

func TestNullIsAnEmptyListOrAnEmptyReply(t *testing.T) {
	p := spectest.Parse(t, string(must(os.ReadFile("testdata/clinic.cue")))).Policy
	server := httptest.NewServer(canned{
		"/records/visit": `{"records": null}`, "/subjects": `{"subjects": null}`, "/handoff": "null\n", "/by_number": `{}`,
		"/actions/list": `{"returns": {"visits": null}}`,
	})
	defer server.Close()
	backend, ctx := must(remote.New(p, server.URL, "token")), t.Context()
	records, recordsErr := backend.Records(ctx, "c1", "visit")
	subjects, subjectsErr := backend.Subjects(ctx, "c1")
	customer, customerErr := backend.ByNumber(ctx, "+15550100")
	receipt, actErr := backend.Act(ctx, guard.Permit{}, guard.Request{Action: "list"})
	if err := errors.Join(recordsErr, subjectsErr, customerErr, actErr, backend.Handoff(ctx, guard.Handoff{})); err != nil {
		t.Fatal(err)
	}
	if len(records) > 0 || len(subjects) > 0 || customer != "" || receipt.Returns["next"] != nil {
		t.Errorf("got %v, %v, %q and %v", records, subjects, customer, receipt.Returns)
	}
}
