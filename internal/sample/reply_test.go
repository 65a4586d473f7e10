package sample_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/value"
	"disclosegen/internal/sample"
	"disclosegen/internal/test/spectest"
)

const cabins = `
customers:
  sam:
    actions:
      change_cabin:
        - {inputs: {trip.city: boston, cabin: Business}, decline: sold_out}
        - {inputs: {cabin: business}, quote: [{difference: 420}, {difference: 450}]}
        - {inputs: {trip.day: 2030-02-04}, quote: {difference: 180}}
`

func TestTheFirstReplyWithARequestsInputsIsGiven(t *testing.T) {
	s, err := sample.Parse(spectest.Example(t, "airline").Policy, "s.yml", []byte(cabins))
	if err != nil {
		t.Fatal(err)
	}
	backend := s.Backend(time.Now)
	denver, boston := value.Parts{"Denver", "2030-02-04", "basic"}, value.Parts{"Boston", "2030-03-11", "basic"}
	for _, tc := range []struct {
		trip        value.Parts
		cabin, want string
	}{
		{boston, "business", "sold_out"},
		{denver, "business", "420.00"},
		{denver, "premium", "180.00"},
		{boston, "premium", "has no actions.change_cabin.quote for these inputs"},
	} {
		got, err := backend.Quote(t.Context(), "sam", guard.Request{Action: "change_cabin", Inputs: map[string]any{"trip": tc.trip, "cabin": tc.cabin}})
		if said := fmt.Sprint(got.Decline, value.Text(got.Values["difference"]), err); !strings.Contains(said, tc.want) {
			t.Errorf("%s to %s gets %s, want %s", tc.cabin, tc.trip[0], said, tc.want)
		}
	}
}

func TestAMistakeInAReplyIsNamed(t *testing.T) {
	p := spectest.Example(t, "airline").Policy
	for _, tc := range [][3]string{
		{"trip.city", "trip", `inputs cannot have "trip"; it takes cabin, trip.city,`},
		{"cabin: business", "cabin: first", `cabin is "first", but must be`},
		{"180", "180.005", `difference is "180.005", but must be an amount in USD, as digits with at most 2 after the point`},
	} {
		if _, err := sample.Parse(p, "s.yml", []byte(strings.Replace(cabins, tc[0], tc[1], 1))); err == nil || !strings.Contains(err.Error(), tc[2]) {
			t.Errorf("with %s, got %v", tc[1], err)
		}
	}
}

func TestAnInventedAmountFitsItsCurrency(t *testing.T) {
	p := spectest.Parse(t, `name: "shop", service: "Shop", currency: "JPY", tiers: ["none", "known"]
		stages: [{name: "known", on: "verification", tier: "known"}], factors: pin: {grants: "known", digits: 4, ask: "Your PIN?"}
		fields: postage: {type: "money", speak: "always"}`).Policy
	if _, err := sample.Parse(p, "s.yml", sample.Invent(p)); err != nil {
		t.Error(err)
	}
}

func TestAPlayedCallerAsksForSomethingThatTheSampleAnswers(t *testing.T) {
	p := spectest.Example(t, "airline").Policy
	s, err := sample.Parse(p, "s.yml", []byte(`
customers:
  sam:
    records:
      trip: [{city: Denver, day: 2030-02-04, fare: basic}, {city: Boston, day: 2030-03-11, fare: basic}]
    actions:
      change_cabin:
        - {inputs: {cabin: premium}, decline: sold_out}
        - {inputs: {trip.city: boston, cabin: business}, quote: {difference: 420}}
`))
	if err != nil {
		t.Fatal(err)
	}
	a, inputs := p.Action("change_cabin"), map[string]any{}
	for _, in := range a.Inputs {
		inputs[in.Name] = s.Input("sam", a, in, time.Now())
	}
	got, err := s.Backend(time.Now).Quote(t.Context(), "sam", guard.Request{Action: a.Name, Inputs: inputs})
	if err != nil || value.Text(got.Values["difference"]) != "420.00" {
		t.Errorf("the quote is %v, with the error %v", got, err)
	}
}
