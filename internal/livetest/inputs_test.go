package livetest

import (
	"strings"
	"testing"

	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/value"
)

// These play a model that means well, and records values loosely.

var wrongCard = args{"card": "9913", "address_line1": "(on file)"}

// twoCards is a bank at which the misheard card could be reissued too.
func twoCards(t *testing.T) *world {
	t.Helper()
	w := bank(t)
	records := w.backend.Customers[0].Records
	records["card"] = append(records["card"], policy.OnFile{Parts: value.Parts{"9913"}, Since: longAgo})
	return w
}

func (w *world) atReadBack(inputs args) *call {
	w.t.Helper()
	return w.confirmed().say("Send me a new card.", activate(reissue), fill(inputs))
}

func (w *world) wantRightCard() {
	w.t.Helper()
	if got := w.wantDeeds(1)[0].Inputs["card"].(value.Parts)[0]; got != "9931" {
		w.t.Errorf("card %s was reissued", got)
	}
}

func TestAChangeAtTheReadBackVoidsTheYes(t *testing.T) {
	for name, change := range map[string]move{
		"with the yes":    use("set_fields", args{"card": "9931", goAhead: true}),
		"with a no":       use("set_fields", args{"card": "9931", goAhead: false}),
		"alone":           set("card", "9931"),
		"before the yes":  set("card", "9931").and(set(goAhead, true)),
		"after the yes":   set(goAhead, true).and(set("card", "9931")),
		"by its full key": use("set_fields", args{reissue + ".card": "9931", goAhead: true}),
		"by a bare key":   correct("card", "9931").and(set(goAhead, true)),
		"as a correction": correct(reissue+".card", "9931").and(set("address_line1", "(on file)"), set(goAhead, true)),
	} {
		t.Run(name, func(t *testing.T) {
			w := twoCards(t)
			w.atReadBack(wrongCard).say("Yes, but 9931.", change).hears(readBackOnFile).
				say("Yes.", set(goAhead, true)).hears(checkFirst, askPassphrase).
				say(passphrase, set("secret", passphrase)).hears(cardPosted, anythingElse)
			w.wantRightCard()
		})
	}
}

func TestAChangeDuringTheCheckIsReadBack(t *testing.T) {
	w := twoCards(t)
	c := w.atPassphrase(wrongCard).say("Sorry, 9931.", set("card", "9931")).hears(readBackOnFile).
		say("Yes.", set(goAhead, true))
	if c.said[len(c.said)-1] != askPassphrase {
		c.fatalf("the check did not start again")
	}
	c.say(passphrase, set("secret", passphrase)).hears(cardPosted, anythingElse)
	w.wantRightCard()
}

func TestAChangeThatComesWithTheSecretIsReadBack(t *testing.T) {
	for name, change := range map[string]move{
		"together":     use("set_fields", args{"card": "9931", "secret": passphrase}),
		"secret first": set("secret", passphrase).and(set("card", "9931")),
	} {
		t.Run(name, func(t *testing.T) {
			w := twoCards(t)
			c := w.atPassphrase(wrongCard).say(passphrase+", but it's 9931.", change).hears(readBackOnFile)
			w.wantDeeds(0)
			from := len(c.prompts)
			c.say("Yes.", set(goAhead, true)).hears(cardPosted, anythingElse).promptsLack(from, passphrase)
			w.wantRightCard()
		})
	}
}

func TestAChangedInputCanBeChangedAgain(t *testing.T) {
	twoCards(t).atReadBack(toOnFile).say("No, 9913.", set("card", "9913")).
		say("No, 9931 after all.", correct(reissue+".card", "9931")).hears(readBackOnFile)
}

func TestAStatedPartReplacesTheRecordOnFile(t *testing.T) {
	w := bank(t)
	w.atReadBack(toOnFile).say("Yes, but to Leeds.", use("set_fields", args{"address_city": "Leeds", goAhead: true})).
		say("9 Elsewhere Lane, LS1 1AA.", use("set_fields", toStated)).hears(readBackStated).
		say("No, the usual one.", set("address_line1", "(on file)")).hears(readBackOnFile)
	if w.reached("action") > 0 {
		t.Error("the action was requested")
	}
}

func TestRepeatingAnInputKeepsTheYes(t *testing.T) {
	same := args{"card": 9931, "address_line1": "On file", "address_city": "", "address_postcode": nil, goAhead: true}
	bank(t).atReadBack(toOnFile).say("Yes.", use("set_fields", same)).hears(checkFirst, askPassphrase)
}

func TestABlankAnswerCostsNoAttempt(t *testing.T) {
	w := bank(t)
	c := w.dial(unknownNumber).say("A new card.", activate(reissue), fill(toOnFile)).
		say("Yes.", set(goAhead, true)).hears(checkFirst, askIdentifier).
		say("Hang on.", set("identifier", " ")).hears(askIdentifier).
		say(identifier, set("identifier", identifier)).hears(askPassphrase).
		say("Hang on.", set("secret", "")).hears(askPassphrase).
		say("One moment.", set("secret", " ")).hears(askPassphrase).
		say(passphrase, set("secret", passphrase))
	if w.reached("identify") != 1 || w.reached("verify") != 1 {
		c.fatalf("a blank reached the gate")
	}
	w.wantRightCard()
}

func TestBlankInputsAreAskedFor(t *testing.T) {
	blanks := args{"card": "", "address_line1": nil, "address_city": " ", "address_postcode": ""}
	bank(t).atReadBack(blanks).hears(askCard).
		say("Hang on.", set("card", ""), speak("Take your time.")).hears("Take your time.").
		say("9931", set("card", "9931")).hears(askAddress).
		say("9 Elsewhere Lane.", set("address_line1", "9 Elsewhere Lane"), speak("And the rest?")).hears("And the rest?").
		say("Leeds, LS1 1AA.", use("set_fields", toStated)).hears(readBackStated)
}

func TestAGoAheadGivenAsText(t *testing.T) {
	for answer, want := range map[string][]string{
		"true": {checkFirst, askPassphrase}, "True": {checkFirst, askPassphrase}, "YES": {checkFirst, askPassphrase},
		"false": {cancelled, anythingElse}, "No": {cancelled, anythingElse},
		"maybe": {readBackOnFile}, "": {readBackOnFile},
	} {
		bank(t).atReadBack(toOnFile).say("Mm.", set(goAhead, answer)).hears(want...)
	}
}

func TestMarkersInOtherSpellings(t *testing.T) {
	w := bank(t)
	for _, marker := range []string{"on file", "On file", "(On File)", "[on file]"} {
		w.atReadBack(args{"card": "9931", "address_line1": marker}).hears(readBackOnFile)
	}
	w.atPassphrase(toStated).say(passphrase, set("secret", passphrase)).hears(askCode).
		say("Nothing came.", set("secret", "(Resend)")).hears(askCode).
		say("The code, please.", set("secret", "Use one_time_code")).hears(askCode)
	if codes, checked := len(w.backend.Codes()), w.reached("verify"); codes != 2 || checked != 1 {
		t.Errorf("%d codes were sent and %d answers checked", codes, checked)
	}
}

func TestLeftOutInAnotherCase(t *testing.T) {
	germanBank(t).dial(knownNumber).say("Ja.", set("answer", "yes")).
		say("Eine Überweisung.", activate(transfer), fill(args{
			"betrag": "42.5", "empfaenger_name": "Max Beispiel", "empfaenger_iban": "DE02 1203", "verwendungszweck": "(None)",
		})).hears(transferReadBack("42,50"))
}

func TestTheModelIsToldToKeepLeadingZeros(t *testing.T) {
	c := bank(t).confirmed()
	for _, turn := range []func(){
		func() { c.say("A new card.", activate(reissue), fill(toOnFile)) },
		func() { c.say("Yes.", set(goAhead, true)).say(passphrase, set("secret", passphrase)) },
	} {
		turn()
		if !strings.Contains(c.prompts[len(c.prompts)-1].raw, "keep any leading zeros") {
			c.fatalf("the model was not told")
		}
	}
}

func TestAnEmptyRequiredListIsAskedFor(t *testing.T) {
	clinic(t).dial(unknownNumber).
		say("A refill.", activate("guarded_request_refill"), fill(args{"medicines": []string{}, "days_supply": 30, "pharmacy_name": "(on file)"})).
		say("A and b.", set("medicines", []string{"a", "b"})).
		hears("I'll send a refill of a and b for 30 days to your usual pharmacy. Shall I go ahead?")
}
