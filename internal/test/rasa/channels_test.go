package rasa

import (
	"slices"
	"testing"
)

// These channels trade whole messages, and report no playback.
var wholeMessages = []string{"twilio_voice", "jambonz", "audiocodes", "rest"}

func TestAWholeCallOnEachChannel(t *testing.T) {
	for _, channel := range append([]string{stream, bargeIn}, wholeMessages...) {
		t.Run(channel, func(t *testing.T) {
			w := bank(t)
			c := w.atCode(channel)
			if channel == "twilio_voice" { // it has no keys
				c.say(w.lastCode())
			} else {
				c.press(w.lastCode())
			}
			c.keptSecret(w.lastCode())
			c.isAsked("approval").say("Yes.").hears(cardPosted).say("No, that's all. Goodbye.").hears(w.words().Goodbye).isClosed(true)
			if channel != "rest" && !slices.Contains(c.heard, hangsUp) {
				c.fatalf("the agent did not hang up")
			}
		})
	}
}

func TestAHangUpEndsTheCallOnEachChannel(t *testing.T) {
	for _, channel := range append([]string{stream}, wholeMessages...) {
		c := bank(t).dialOn(channel, knownNumber).confirm().hangUp().hearsExactly().isClosed(true)
		if name := c.memory()["project.customer_name"]; name != nil {
			c.fatalf("%s still has the name %v", channel, name)
		}
	}
}

// On twilio_voice the sender ID is the phone number.
func TestARedialIsANewCall(t *testing.T) {
	for name, end := range map[string]func(*call){
		"the caller hung up": func(c *call) { c.hangUp() },
		"the agent hung up":  func(c *call) { c.say("Goodbye.").hears(hangsUp).hangUp() },
		"the line dropped":   func(*call) {},
	} {
		t.Run(name, func(t *testing.T) {
			c := bank(t).dialOn("twilio_voice", knownNumber).confirm().askFor(payments)
			end(c)
			from := len(c.prompts)
			c.ring().hears(nameQuestion).holds("none").say("Who's this?", speak("Your bank."))
			c.promptsLack(from, slices.Concat(confirmedValues, verifiedValues)...)
			c.say("Yes.").say("My balance?", activate("check_balance")).hears(askPassphrase)
		})
	}
}

// Twilio sends no /session_start for a call that was redirected to the agent.
func TestSpeechAfterAHangUpIsANewCall(t *testing.T) {
	c := bank(t).dialOn("twilio_voice", knownNumber).confirm().askFor(payments).hangUp()
	from := len(c.prompts)
	c.say("My balance?", activate("check_balance")).isAsked("identifier").promptsLack(from, profileValues...)
}

func TestAYesBeforeTheGreetingDoesNotCount(t *testing.T) {
	bank(t).connect("rest", args{"user_phone": knownNumber}).say("Yes.").hears(nameQuestion).holds("none").say("Yes.").hears(welcome)
}

func TestAudioCodesSignalsAreNotTheCallersWords(t *testing.T) {
	w := bank(t)
	w.dialOn("audiocodes", knownNumber).say("/vaig_event_speechHypothesis").hearsExactly().
		staySilent().hears(w.words().StillThere).isAsked("confirmation")
}

func TestTheStartOfACallComesFromTheChannel(t *testing.T) {
	w := bank(t)
	w.connect(stream, args{
		"direction": "outbound-api", "user_phone": "+15550123", "bot_phone": knownNumber, "extra": args{"attestation": "A"},
	}).ring().hears(nameQuestion)
	if start := w.latest().event; start.Context["attestation"] != "A" {
		t.Errorf("%+v", start)
	}
}

const companysNumber = "+15550123"

func TestTheCompanysNumberIsNeverTheCallers(t *testing.T) {
	w := bank(t)
	for _, channel := range []string{"audiocodes", "audiocodes_stream", "genesys", "jambonz"} {
		for direction, want := range map[string]string{"": "", "sideways": "", "inbound": companysNumber, "outbound": knownNumber} {
			w.setenv("DISCLOSURE_CALL_DIRECTION", direction)
			w.connect(channel, args{"user_phone": companysNumber, "bot_phone": knownNumber}).ring()
			if starts := w.sent("start"); starts[len(starts)-1].Number != want {
				t.Errorf("on %s with the direction %q, the gate got %+v", channel, direction, starts[len(starts)-1])
			}
		}
	}
}

func TestJambonzGivesItsOwnDirection(t *testing.T) {
	w := bank(t)
	w.setenv("DISCLOSURE_CALL_DIRECTION", "")
	for _, channel := range []string{"jambonz", "jambonz_stream"} {
		for _, call := range []args{
			{"direction": "inbound", "from": knownNumber, "to": companysNumber},
			{"direction": "outbound", "from": companysNumber, "to": knownNumber},
		} {
			var metadata args
			w.rasa.do(t, "jambonz_metadata", args{"channel": channel, "call": call}, &metadata)
			w.connect("jambonz", metadata).ring().hears(nameQuestion)
		}
	}
}

func TestWhatTheCallersOwnAppSendsIsNotContext(t *testing.T) {
	w := bank(t)
	w.connect("websockets_voice", args{"user_phone": "mobile", "extra": args{"attestation": "A", "direction": "outbound"}}).ring()
	if start := w.sent("start")[0]; len(start.Context) > 0 {
		t.Errorf("%+v", start)
	}
}
