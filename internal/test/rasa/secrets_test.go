package rasa

import (
	"strings"
	"testing"
)

// atCode has just been asked for a code that was sent.
func (w *world) atCode(channel string) *call {
	w.t.Helper()
	return w.dialOn(channel, knownNumber).confirm().askFor(newCard(toLeeds)).isAsked("factor")
}

func inWords(digits string) string {
	var words []string
	for _, digit := range digits {
		words = append(words, strings.Fields("oh one two three four five six seven eight nine")[digit-'0'])
	}
	return strings.Join(words, " ")
}

// keptSecret goes on to a turn with the model, and then looks for the code in each form.
func (c *call) keptSecret(code string) {
	c.t.Helper()
	c.holds("high").isAsked("approval").say("Is there a fee?", speak("No."))
	forms := []string{code, inWords(code[:3]), inWords(code[3:])}
	c.promptsLack(0, forms...)
	c.storeLacks(forms...)
	for _, event := range c.stored() {
		if text, _ := event["text"].(string); event["event"] == "user" && len(text) == 1 {
			c.fatalf("Rasa has stored a key: %v", event)
		}
	}
}

func TestACodeIsInNoPromptAndNotStored(t *testing.T) {
	for name, give := range map[string]func(c *call, code string){
		"keyed":           func(c *call, code string) { c.press(code) },
		"keyed with #":    func(c *call, code string) { c.press(code + "#") },
		"spoken":          func(c *call, code string) { c.say("It's " + code + ".") },
		"in words":        func(c *call, code string) { c.say(inWords(code)) },
		"with a pause":    func(c *call, code string) { c.say(inWords(code[:3])).hearsExactly().say(inWords(code[3:])) },
		"wrong, then not": func(c *call, code string) { c.press("246811#").isAsked("factor").press(code + "#") },
		"while the model thinks": func(c *call, code string) {
			c.say("Which phone did you send that to?", speak("To your phone.").after(func() { c.act("speech", code) }))
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := bank(t)
			c := w.atCode(stream)
			code := w.lastCode()
			give(c, code)
			c.keptSecret(code)
		})
	}
}

// Rasa ignores one word said over a line, but stores it.
func TestACodeSaidOverItsQuestionIsNotStored(t *testing.T) {
	w := bank(t)
	c := w.dialOn(bargeIn, knownNumber).confirm().say("A card.", newCard(toLeeds)).hearingOnly(0).say(passphrase, gives(passphrase))
	code := w.lastCode()
	c.say(code).holds("medium").say(code).keptSecret(code)
}

func TestAPassphraseReachesTheModelOnce(t *testing.T) {
	c := bank(t).confirmed().say("My payments.", payments).
		say("It's quince, I think.", speak("Checking quince.").and(gives("quince"))).isAsked("factor").
		say("Or was it damson?", speak("I can't say if it is damson.")).isAsked("factor").
		say("Oh, "+passphrase, gives(passphrase)).hears(payroll).
		say("When are you open?", speak("At nine."))
	c.promptsLack(2, "quince")
	c.promptsLack(3, "damson")
	c.promptsLack(4, passphrase)
	c.storeLacks("quince", "damson", passphrase)
}

func TestAPassphraseGoesWhateverTheModelMakesOfIt(t *testing.T) {
	for _, meaning := range []string{"dont_know", "resend"} {
		c := bank(t).confirmed().say("My payments.", payments).say("Something like "+passphrase+", was it?", means(meaning))
		c.say("When are you open?", speak("At nine.")).promptsLack(2, passphrase)
		c.storeLacks(passphrase)
	}
}

func TestAPassphraseLeavesThePromptWhenItsTurnClosesTheCall(t *testing.T) {
	c := bank(t).confirmed().say("My payments.", payments).
		say("He told me it's "+passphrase, means("someone_else")).isClosed(true).
		say("When are you open?", speak("At nine."))
	c.promptsLack(2, passphrase)
	c.storeLacks(passphrase)
}

// The gate learns only at the next turn that these words will not be checked.
func TestAPassphraseThatWasNeverCheckedIsNotStored(t *testing.T) {
	c := bank(t).confirmed().say("My payments.", payments).
		say(passphrase+", but when are you open?", activate("opening_hours"), speak("Which branch?")).
		say("In Bristol.", speak("At nine.")).say("And in Leeds?", speak("At ten."))
	c.promptsLack(3, passphrase)
	c.storeLacks(passphrase)
}
