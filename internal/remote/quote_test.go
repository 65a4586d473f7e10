package remote_test

import (
	"maps"
	"net/http/httptest"
	"strings"
	"testing"

	"disclosegen/gen/openapi"
	"disclosegen/internal/test/openapitest"
	"disclosegen/internal/test/spectest"
)

const (
	courier = `
		name: "courier", service: "Courier", language: "en-GB", tiers: ["none", "high"]
		stages: [{name: "verified", on: "verification", tier: "high"}]
		factors: pin: {grants: "high", digits: 4, ask: "Your PIN?"}
		script: unavailable: "We are down."
		actions: [_]: {tier: "high", irreversible: true, declines: too_late: "It has left."}
		actions: hurry: {about: "Hurry a parcel.", inputs: parcel: type: "int", quote: {fee: type: "money", stops: type: "int"}}
		actions: hold: {about: "Hold all parcels.", quote: {}}`
	hurryCall = `dial: anonymous
		caller: Hurry parcel seven.
		model calls: hurry {"parcel":7}
		keys: 100200#
		keys: 1234
		keys: 1`
)

var goodCourier = canned{
	"/by_identifier": `{"customer": "c1"}`,
	"/check/pin":     `{"right": true}`,
	"/quote/hurry":   `{"quote": {"fee": "4.50", "stops": 0}}`,
	"/actions/hurry": `{"reference": "REF-1"}`,
	"/quote/hold":    `{"quote": {}}`,
	"/actions/hold":  `{"decline": "changed"}`,
}

func TestAQuoteKeepsToTheDocument(t *testing.T) {
	p := spectest.Parse(t, courier).Policy
	server := openapitest.NewServer(t, must(openapi.Generate(p, "backend.yaml"))[0].Content, goodCourier)
	played, failures := replay(t, p, server.URL, hurryCall+"\ncaller: Hold the rest.\nmodel calls: hold {}\nkeys: 1")
	for want, text := range map[string]string{
		"4 pounds and 50 pence":                 played,
		"and then gave the same quote":          failures,
		`"customer":"c1","inputs":{"parcel":7}`: server.Requests("/quote/hurry")[0],
		`"quote":{"fee":"4.50","stops":0}`:      server.Requests("/actions/hurry")[0],
		`"quote":{}`:                            server.Requests("/actions/hold")[0],
	} {
		if !strings.Contains(text, want) || strings.Count(failures, "\n") != 1 {
			t.Errorf("%q is not in %s%s", want, text, failures)
		}
	}
}

func TestAMalformedQuoteIsUnavailableAndNothingRuns(t *testing.T) {
	p := spectest.Parse(t, courier).Policy
	for reply, cause := range map[string]string{
		`{}`:                                   "the reply has no quote",
		`{"quote": {"fee": "4.50"}}`:           "the reply has no quote.stops",
		`{"quote": {"fee": null, "stops": 0}}`: "the reply has no quote.fee",
		`{"quote": {"fee": "SECRET", "stops": 0}}`:            "quote.fee is not of type money",
		`{"quote": {"fee": "4.505", "stops": 0}}`:             "with at most 2 after the point",
		`{"quote": {"fee": "4.50", "stops": 0, "SECRET": 2}}`: "a value that the spec does not",
		`{"decline": "SECRET"}`:                               "decline is neither",
		`{"decline": "too_late", "quote": {"a": 1}}`:          "both a decline and a quote",
	} {
		replies := maps.Clone(goodCourier)
		replies["/quote/hurry"] = reply
		server := httptest.NewServer(replies)
		played, failures := replay(t, p, server.URL, hurryCall)
		server.Close()
		if !strings.Contains(played, "We are down.") || strings.Contains(played, "REF-1") || !strings.Contains(failures, cause) || strings.Contains(failures, "SECRET") {
			t.Errorf("with %s the call goes\n%s\nand the log has %s", reply, played, failures)
		}
	}
}
