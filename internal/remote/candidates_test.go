package remote_test

import (
	"maps"
	"net/http/httptest"
	"strings"
	"testing"

	"disclosegen/gen/openapi"
	"disclosegen/internal/play"
	"disclosegen/internal/sample"
	"disclosegen/internal/test/openapitest"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/transcript"
)

const (
	surgery = `
		name: "surgery", service: "Surgery", language: "en-GB", tiers: ["none", "known"]
		stages: [{name: "known", on: "verification", tier: "known", say: "Welcome."}]
		fields: {full_name: {type: "name", speak: "never"}, postcode: {type: "postcode", speak: "never"}}
		script: unavailable: "We are down."
		identifier: parts: {name: {field: "full_name", ask: "Your name?"}, born: {type: "date", ask: "Your date of birth?"}}
		factors: questions: {grants: "known", of: postcode: {field: "postcode", ask: "Your postcode?"}}`
	surgeryCall = `dial: anonymous
		caller: It's about my account.
		model calls: disclosure_need {"stage":"known"}
		caller: Filippa Night
		caller: 15 June 1984
		caller: and f 5 to said m`
)

var goodSurgery = canned{
	"/by_identifier": `{"candidates": [{"customer": "c1", "fields": {"full_name": "Robert Knight"}}, {"customer": "c2", "fields": {"full_name": "Philippa Knight"}}]}`,
	"/profile":       `{"fields": {"full_name": "Philippa Knight", "postcode": "NF5 2ZM"}}`,
}

func TestCandidatesKeepToTheDocument(t *testing.T) {
	p := spectest.Parse(t, surgery).Policy
	server := openapitest.NewServer(t, must(openapi.Generate(p, "backend.yaml"))[0].Content, goodSurgery)
	played, failures := replay(t, p, server.URL, surgeryCall)
	if unused := server.Unused(); len(unused) > 0 || failures != "" || !strings.Contains(played, "Welcome.") {
		t.Errorf("%q had no request. %s\n%s", unused, failures, played)
	}
	for path, want := range map[string]string{"/by_identifier": `"identifier":{"born":"1984-06-15"}`, "/profile": `"customer":"c2"`} {
		if got := server.Requests(path); !strings.Contains(got[0], want) {
			t.Errorf("%s got %s, want %s in it", path, got, want)
		}
	}

	const customers = "customers:\n  c2: {identifier: {born: 1984-06-15}, fields: {full_name: Philippa Knight, postcode: NF5 2ZM}}"
	setup := play.Setup{Policy: p, Backend: must(sample.Parse(p, "s.yml", []byte(customers))).Backend, Failures: t.Output()}
	if sampled := transcript.Format(must(setup.Replay(t.Context(), must(transcript.Parse(surgeryCall))))); sampled != played {
		t.Errorf("with the same customer in a sample, the call goes\n%s", sampled)
	}
	misplaced := strings.Replace(customers, "{born", "{name: Philippa Knight, born", 1)
	if _, err := sample.Parse(p, "s.yml", []byte(misplaced)); err == nil || !strings.Contains(err.Error(), "compared with the field full_name") {
		t.Errorf("a name under identifier gives %v", err)
	}
}

func TestAReplyWithoutCandidatesIsAFailure(t *testing.T) {
	p := spectest.Parse(t, surgery).Policy
	for reply, fails := range map[string]bool{
		`{"customer": "c2"}`:                   true,
		`{"candidates": [{"customer": "c2"}]}`: true,
		`{"candidates": [{"fields": {}}]}`:     true,
		`{"candidates": null}`:                 false,
	} {
		backend := maps.Clone(goodSurgery)
		backend["/by_identifier"] = reply
		server := httptest.NewServer(backend)
		played, failures := replay(t, p, server.URL, surgeryCall)
		server.Close()
		if strings.Contains(played, "Welcome.") || strings.Contains(played, "We are down.") != fails || (failures != "") != fails {
			t.Errorf("%s: %s\n%s", reply, failures, played)
		}
	}
}
