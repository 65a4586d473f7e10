package livetest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"disclosegen/spec/spectest"
	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/value"
)

func example(t *testing.T, name string, customer *spectest.Customer) *world {
	t.Helper()
	p := shared(t, name, func() *project { return newProject(t, spectest.Example(t, name), starterAgent(t)) })
	customer.ID, customer.Number, customer.Identifier = "sample", knownNumber, identifier
	return newWorld(t, p, &spectest.Backend{Customers: []*spectest.Customer{customer}})
}

func clinic(t *testing.T) *world {
	t.Helper()
	w := example(t, "clinic", &spectest.Customer{
		Profile: map[string]any{"first_name": "May", "results_held": false},
		Secrets: map[string]string{"phone_pin": "042142"},
		Records: map[string][]policy.OnFile{"pharmacy": {{Parts: value.Parts{"Corner", "02142"}, Since: longAgo}}},
	})
	w.backend.Returns = map[string]map[string]any{"book_visit": {"time": "ten"}}
	return w
}

func TestWithNoNameKnownAndUnknownNumbersSoundAlike(t *testing.T) {
	clock := regexp.MustCompile(`date and time: [-0-9: ]+|call_[a-j]+`)
	play := func(number, patient string) (transcript, prompts []string) {
		c := clinic(t).dial(number).say("Am I a patient?").say("My results.", activate("guarded_read_results")).
			say("It's this.", set("identifier", patient)).press("111111").press("222222").press("333333").
			say("My results!", activate("guarded_read_results"))
		for _, p := range c.prompts {
			prompts = append(prompts, strings.ReplaceAll(clock.ReplaceAllString(p.raw, ""), patient, ""))
		}
		return c.transcript, prompts
	}
	known, knownPrompts := play(knownNumber, identifier)
	unknown, unknownPrompts := play(unknownNumber, "C-9999")
	if !slices.Equal(known, unknown) || !strings.Contains(known[len(known)-1], "can't say whether anyone is a patient") {
		t.Errorf("known:\n%s\n\nunknown:\n%s", strings.Join(known, "\n"), strings.Join(unknown, "\n"))
	}
	if !slices.Equal(knownPrompts, unknownPrompts) {
		t.Error("the model can tell the calls apart")
	}
}

func TestKeypadAndTypedInputs(t *testing.T) {
	w := clinic(t)
	c := w.dial(unknownNumber).say("Book me in.", activate("guarded_book_visit")).hears("Which day would you like to come in?").
		say("The fifth of March.", set("day", "2030-03-05")).hears("Morning or afternoon?").
		say("Morning.", set("part_of_day", "morning")).hears("Will you need an interpreter?").
		say("No.", set("interpreter", false)).hears("That's the morning of March 5, 2030. Interpreter: no. Shall I book it?").
		say("Yes.", set(goAhead, true)).say(identifier, set("identifier", identifier))
	from := len(c.prompts)
	c.press("042142").hears("Thank you, May.", "You're booked for ten on March 5, 2030. The reference is REF-1.", anythingElse)
	if len(c.prompts) != from {
		t.Error("the keypad needed the model")
	}

	c.say("And a refill.", activate("guarded_request_refill"),
		fill(args{"medicines": []string{"a", "b"}, "days_supply": 30, "pharmacy_name": "(on file)"})).
		hears("I'll send a refill of a and b for 30 days to your usual pharmacy. Shall I go ahead?").
		say("Yes.", set(goAhead, true))
	c.press(w.lastCode()).say("Thanks.")
	w.wantDeeds(2)
	c.promptsLack(0, "042142", w.lastCode())
}

func TestTheCallerChoosesAnotherFactor(t *testing.T) {
	const askPIN, askPassword = "Please enter your six-digit account PIN.", "Please say your account password."
	w := example(t, "carrier", &spectest.Customer{
		Profile: map[string]any{"first_name": "Ada", "sim_lock": "unlocked"},
		Secrets: map[string]string{"account_pin": "123456", "spoken_password": passphrase},
	})
	w.backend.Returns = map[string]map[string]any{"read_call_detail": {"calls": []string{"one", "two"}}}
	w.dial(knownNumber).say("Yes.", set("answer", "yes")).
		say("My calls on 5 March.", activate("guarded_read_call_detail"), fill(args{"day": "2030-03-05"})).hears(checkFirst, askPIN).
		say("Email me a code.", set("secret", "(use email_code)")).hears(askPIN).
		say("I can't use the keypad.", set("secret", "(use spoken_password)")).hears(askPassword).
		say("Jam.", set("secret", "jam")).hears(retry, askPassword).
		say(passphrase, set("secret", passphrase)).hears("The calls on March 5, 2030 were: one and two.", anythingElse)
	if n := w.reached("verify"); n != 2 {
		t.Errorf("%d answers were checked", n)
	}
}

const (
	transfer = "guarded_ueberweisung"
	askPIN   = "Bitte geben Sie Ihre fünfstellige Telefon-PIN ein."
	askTAN   = "Ich habe Ihnen eine TAN für diesen Auftrag geschickt. Bitte prüfen Sie die Angaben in der Nachricht und geben Sie die TAN ein."
	checkDE  = "Dafür ist zuerst eine Sicherheitsprüfung nötig."
)

func germanBank(t *testing.T) *world {
	t.Helper()
	return example(t, "bank_de", &spectest.Customer{
		Profile: map[string]any{"anrede": "Frau Muster", "kontostatus": "aktiv"},
		Secrets: map[string]string{"telefon_pin": "04711"},
	})
}

func transferReadBack(amount string) string {
	return "Ich überweise " + amount + " Euro an Max Beispiel, DE02 1203. Verwendungszweck: keine. Ist das richtig?"
}

func (w *world) atTAN() *call {
	w.t.Helper()
	return w.dial(knownNumber).hears("Guten Tag, hier ist die Nordtor Bank. Spreche ich mit Frau Muster oder mit jemand anderem?").
		say("Ja.", set("answer", "yes")).hears("Danke, Frau Muster. Was kann ich für Sie tun?").
		say("Eine Überweisung.", activate(transfer)).hears("Wie viel Euro möchten Sie überweisen?").
		say("42,50.", set("betrag", "42.5")).hears("An wen? Bitte nennen Sie den Namen und die IBAN.").
		say("Max Beispiel, DE02 1203.", use("set_fields", args{"empfaenger_name": "Max Beispiel", "empfaenger_iban": "DE02 1203"})).
		hears("Möchten Sie einen Verwendungszweck angeben?").
		say("Nein.", set("verwendungszweck", "(none)")).hears(transferReadBack("42,50")).
		say("Ja.", set(goAhead, true)).hears(checkDE, askPIN).
		press("04711").hears(askTAN)
}

func TestGermanTransferHasNoEnglishLine(t *testing.T) {
	w := germanBank(t)
	words := w.spec.Words
	w.atTAN().press(w.lastCode()).hears("Ich habe 42,50 Euro überwiesen. Die Referenz lautet REF-1.", words.AnythingElse).
		staySilent().hears(words.StillThere).
		say("Nein, danke.", set("wants_to_continue", false)).hears(words.Goodbye)
}

func TestACodeForOneAmountDoesNotApproveAnother(t *testing.T) {
	w := germanBank(t)
	c := w.atTAN()
	first := w.lastCode()
	rest := args{"empfaenger_name": "Max Beispiel", "empfaenger_iban": "DE02 1203", "verwendungszweck": "(none)"}
	c.say("Nein, 900 Euro.", correct(transfer+".betrag", "900"), use("set_fields", rest)).hears(transferReadBack("900,00")).
		say("Ja.", set(goAhead, true)).hears(checkDE, askTAN).
		press(first).hears("Das konnte ich leider nicht bestätigen.", askTAN)
	w.wantDeeds(0)

	c.press(w.lastCode())
	if amount := fmt.Sprint(w.wantDeeds(1)[0].Inputs["betrag"]); !strings.HasPrefix(amount, "900") {
		t.Errorf("%s was sent", amount)
	}
}
