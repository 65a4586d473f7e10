package rasa

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
	"disclosegen/spec"
)

func exampleProject(t *testing.T, name string) *project {
	t.Helper()
	return starterProject(t, name, spectest.Example(t, name))
}

// starterProject is Rasa's starter project with a spec, and a skill for any hand-off.
func starterProject(t *testing.T, name string, s *spec.Spec) *project {
	t.Helper()
	return shared(t, "starter with "+name, func() *project {
		p := newProject(t, s, starterAgent(t))
		if p.spec.Handoff != nil {
			p.with(t, "transfer").spec.Handoff.Skill = "put_through"
		}
		return p
	})
}

func example(t *testing.T, name string, customer *spectest.Customer) *world {
	t.Helper()
	p := exampleProject(t, name)
	customer.ID, customer.Number = "sample", knownNumber
	return newWorld(t, p, &spectest.Backend{Customers: []*spectest.Customer{customer}})
}

func clinic(t *testing.T) *world {
	t.Helper()
	w := example(t, "clinic", &spectest.Customer{
		Identifier: "1990-01-31|May Sample",
		Profile:    args{"first_name": "May", "full_name": "May Sample", "results_held": false},
		Secrets:    map[string]string{"phone_pin": "042142"},
	})
	w.backend.Returns = map[string]map[string]any{"book_visit": {"time": value.MustTimeOfDay("10:00")}}
	return w
}

func TestWithNoNameKnownAndUnknownNumbersSoundAlike(t *testing.T) {
	clock := regexp.MustCompile(`date and time: [-0-9: ]+|call_[a-j]+`)
	results := use("read_results", args{})
	play := func(number, patient string) (all []string) {
		c := clinic(t).dial(number).say("Am I a patient?", speak("I can't say.")).say("My results.", results)
		for !c.latest().reply.Closed && c.turns < 14 {
			c.say(patient, ifAsked(gives(patient))).say("The 31st of January 1990.").press("111111")
		}
		c.say("My results!", results).isClosed(true)
		for _, p := range c.prompts {
			c.transcript = append(c.transcript, clock.ReplaceAllString(p.raw, ""))
		}
		for _, text := range c.transcript {
			all = append(all, strings.ReplaceAll(text, patient, ""))
		}
		return all
	}
	if known, unknown := play(knownNumber, "May Sample"), play(unknownNumber, "Sam Nobody"); !slices.Equal(known, unknown) {
		t.Errorf("known:\n%s\n\nunknown:\n%s", strings.Join(known, "\n"), strings.Join(unknown, "\n"))
	}
}

func TestAPINADateAndAChoiceNeedNoModel(t *testing.T) {
	c := clinic(t).dial(unknownNumber).say("Book me in.", use("book_visit", args{})).
		say("May Sample", ifAsked(gives("May Sample"))).say("The 31st of January 1990.").say("oh four two, one four two").hears("Which day").
		say("The fifth of March 2030.").say("Morning.").say("No.").hears("morning of", "March 5").isAsked("approval").
		say("Yes.").hears("You're booked for 10", "March 5").
		say("Where do I park?", speak("Outside."))
	c.promptsLack(0, "042142", "four two")
	c.storeLacks("042142", "four two")
}

func TestAGermanTransfer(t *testing.T) {
	w := example(t, "bank_de", &spectest.Customer{
		Profile: args{"anrede": "Frau Muster", "kontostatus": "aktiv"},
		Secrets: map[string]string{"telefon_pin": "04711"},
	})
	payee := args{"empfaenger": args{"name": "Max Beispiel", "iban": "DE02 1203"}}
	c := w.dial(knownNumber).say("Ja.").say("Eine Überweisung an Max Beispiel, DE02 1203.", use("ueberweisung", payee)).
		press("04711").hears("Wie viel Euro").say("zweiundvierzig Euro fünfzig").say("Nein.").hears("42 Euro", "50 Cent").isAsked("approval").
		say("Ja.").hears("TAN")
	first := w.lastCode()
	c.say("Ach nein, ich möchte doch mehr überweisen.", use("ueberweisung", args{"betrag": "900"})).hears("900 Euro").say("Ja.").press(first).did()
	c.press(w.lastCode()).hears("Ich habe 900 Euro überwiesen.", w.words().AnythingElse)
	if amount := fmt.Sprint(c.did("ueberweisung")[0].Inputs["betrag"]); !strings.HasPrefix(amount, "900") {
		t.Errorf("%s was sent", amount)
	}
}
