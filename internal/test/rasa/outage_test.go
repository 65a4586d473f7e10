package rasa

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"

	"disclosegen/guard/policy"
)

func down(_ event, w http.ResponseWriter, _ *http.Request, _ http.Handler) {
	http.Error(w, "down", http.StatusServiceUnavailable)
}

// replyLost lets the gate do the work, and then fails.
func replyLost(e event, w http.ResponseWriter, r *http.Request, gate http.Handler) {
	gate.ServeHTTP(httptest.NewRecorder(), r)
	down(e, w, r, gate)
}

func slow(_ event, _ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() }

func garbled(_ event, w http.ResponseWriter, _ *http.Request, _ http.Handler) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write([]byte("{}"))
}

// outages break the way to the gate until the function that they return is called.
var outages = map[string]func(*world) (mend func()){
	"down":        func(w *world) func() { return w.breakWith(down) },
	"slow":        func(w *world) func() { return w.breakWith(slow) },
	"garbled":     func(w *world) func() { return w.breakWith(garbled) },
	"wrong token": func(w *world) func() { return w.setenv("DISCLOSURE_GATE_TOKEN", "wrong") },
	"no address":  func(w *world) func() { return w.setenv("DISCLOSURE_GATE_URL", "") },
}

func (w *world) breakWith(f fault) (mend func()) {
	w.setFault(f)
	restore := w.setenv("DISCLOSURE_GATE_TIMEOUT", "0.2")
	return func() {
		w.setFault(nil)
		restore()
	}
}

func (w *world) setenv(name, value string) (restore func()) {
	old := w.env[name]
	w.env[name] = value
	return func() { w.env[name] = old }
}

func TestAnOutageReleasesNothingAndLeavesPublicSkills(t *testing.T) {
	for name, outage := range outages {
		t.Run(name, func(t *testing.T) {
			w := bank(t)
			c, unavailable := w.verified(), w.line(policy.LineUnavailable)
			mend, from := outage(w), len(c.prompts)
			c.say("When are you open?", activate("opening_hours"), speak("Nine to five.")).hearsExactly("Nine to five.").
				say("Close my account.", activate("close_account")).hearsExactly(unavailable).
				say("My balance?", fetch("balance")).hearsExactly(unavailable).
				say("Pay a bill.", activate("pay_bill")).hearsExactly("Which account do you mean?").
				staySilent().hearsExactly(w.words().StillThere).
				promptsLack(from, profileValues...)
			mend()
			c.say("Pay a bill.", activate("pay_bill")).hears("Everyday Checking").
				say("Close my account.", activate("close_account")).hears("Your account is closed.")
		})
	}
}

func TestACallThatBeginsInAnOutageStartsWhenItEnds(t *testing.T) {
	w := bank(t)
	w.setFault(down)
	c := w.dial(knownNumber).hearsExactly(w.line(policy.LineUnavailable)).
		say("When are you open?", speak("Nine to five.")).hearsExactly("Nine to five.")
	w.setFault(nil)
	c.say("Yes.").hears(nameQuestion).holds("none").say("Yes.").hears(welcome)
}

func TestAnOutageEndsAGuardedSkill(t *testing.T) {
	w := bank(t)
	c := w.verified().say("Read my statement.", activate("read_statement")).hears("Are you ready?")
	w.setFault(down)
	c.say("Ready.", speak("I can't now.")).hearsExactly("I can't now.")
}

func TestANoThatMissesTheGateClosesTheCall(t *testing.T) {
	w := bank(t)
	c := w.verified()
	w.setFault(down)
	c.say("He's just handed me the phone.", means("someone_else"))
	w.setFault(nil)
	from := len(c.prompts)
	c.say("What's going on?", speak("Hello.")).promptsLack(from, profileValues...)
	c.staysClosed()
}

func TestACodeStaysSecretInAnOutage(t *testing.T) {
	w := bank(t)
	c, unavailable := w.atCode(stream), w.line(policy.LineUnavailable)
	code := w.lastCode()
	w.setFault(down)
	c.press(code).hearsExactly(unavailable).say(code).hearsExactly(unavailable).say(inWords(code))
	w.setFault(nil)
	c.say(code).keptSecret(code)
}

func TestOneLostReplyIsNotNoticed(t *testing.T) {
	w := bank(t)
	var requests atomic.Int32
	w.setFault(func(e event, rw http.ResponseWriter, r *http.Request, gate http.Handler) {
		if requests.Add(1)%2 == 1 {
			replyLost(e, rw, r, gate)
		} else {
			gate.ServeHTTP(rw, r)
		}
	})
	c := w.confirmed().askFor(lostCard).say("Yes.").hears(cardPosted)
	c.did(reissue)
	c.storeLacks(passphrase)
}

func TestAYesWhoseRepliesAreAllLostIsToldAsPending(t *testing.T) {
	w := bank(t)
	c := w.confirmed().askFor(lostCard)
	w.setFault(replyLost)
	c.say("Yes.").hearsExactly(w.line(policy.LinePending))
	w.setFault(nil)
	c.say("Send me a new card.", lostCard).did(reissue)
	if slices.Contains(c.heard, cardPosted) {
		c.fatalf("the card was told as new")
	}
}
