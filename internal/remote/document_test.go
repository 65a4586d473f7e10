package remote_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"disclosegen/gen/openapi"
	"disclosegen/internal/play"
	"disclosegen/internal/sample"
	"disclosegen/internal/test/openapitest"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/internal/transcript"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const visit = `{"id": "v1", "day": "2030-02-01", "status": "booked"}`

var clinic = canned{
	"/facts":           `{"fields": {"open_now": true}}`,
	"/by_number":       `{"customer": "c1"}`,
	"/by_identifier":   `{"customer": "c1"}`,
	"/profile":         `{"fields": {"first_name": "Sam"}}`,
	"/records/mobile":  `{"records": [{"parts": {"value": "+15550100"}, "since": "2000-01-01T01:00:00+01:00"}]}`,
	"/records/visit":   `{"records": [{"parts": ` + visit + `, "since": null}]}`,
	"/check/questions": `{"right": true}`,
	"/send/approval":   `{}`,
	"/check/approval":  `{"right": true}`,
	"/subjects":        `{"subjects": [{"customer": "c2", "role": "parent", "label": "Alex"}]}`,
	"/actions/list":    `{"returns": {"visits": [` + visit + `], "next": ` + visit + `}}`,
	"/actions/move":    `{"reference": "REF-1001"}`,
	"/handoff":         `{}`,
}

func TestEveryPathKeepsToTheDocument(t *testing.T) {
	p, calls := spectest.Parse(t, string(must(os.ReadFile("testdata/clinic.cue")))).Policy, string(must(os.ReadFile("testdata/clinic.txt")))
	server := openapitest.NewServer(t, must(openapi.Generate(p, "backend.yaml"))[0].Content, clinic)
	played, failures := replay(t, p, server.URL, calls)
	testenv.Golden(t, "testdata/clinic.txt", played)
	if unused := server.Unused(); len(unused) > 0 || failures != "" {
		t.Errorf("%q had no request. %s", unused, failures)
	}
	for path, want := range map[string]string{
		"/by_identifier":   `"identifier":{"born":"1990-01-31","name":"Sam Sample"}`,
		"/check/questions": `"answers":{"last_bill":"42.50","postcode":"AB12"}`,
		"/send/approval":   `"customer":"c1","to":{"value":"+15550100"}`,
		"/actions/list":    `"context":{"attestation":"B"}`,
		"/records/visit":   `"number":"+15550100","passed":["questions"],"role":"parent","tier":"basic"},"customer":"c2"`,
		"/actions/move":    `"customer":"c2","inputs":{"day":"2030-03-04","fee":"120.00","visit":{"day":"2030-02-01","id":"v1","status":"booked"}}`,
		"/handoff":         `"customer":"c1","reason":"asked","requests":[{"action":"list","result":"ok"},{"action":"move","result":"ok","reference":"REF-1001"}]`,
	} {
		if got := server.Requests(path); !slices.ContainsFunc(got, func(body string) bool { return strings.Contains(body, want) }) {
			t.Errorf("%s got %s, want %s in it", path, got, want)
		}
	}

	setup := play.Setup{Policy: p, Backend: must(sample.Parse(p, "clinic.yml", must(os.ReadFile("testdata/clinic.yml")))).Backend, Failures: t.Output()}
	if sampled := transcript.Format(must(setup.Replay(t.Context(), must(transcript.Parse(calls))))); sampled != played {
		t.Errorf("with the same customers in a sample, the calls go\n%s", sampled)
	}
}

func TestAnInventedCustomerMeetsNoCondition(t *testing.T) {
	invented := string(sample.Invent(spectest.Parse(t, string(must(os.ReadFile("testdata/clinic.cue")))).Policy))
	if !strings.Contains(invented, "attestation: A") || !strings.Contains(invented, "status: booked") {
		t.Error(invented)
	}
}
