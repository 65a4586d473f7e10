package rasa

import (
	"net/http"
	"slices"
	"testing"
	"time"
)

// begin gives a transcript that is not final.
func (c *call) begin(text string) *call {
	c.t.Helper()
	return c.scripted("begin", text, nil)
}

// pausing sets how long an answer to a read-back is held, in seconds.
func (c *call) pausing(seconds string) *call {
	c.setenv("DISCLOSURE_APPROVAL_PAUSE", seconds)
	return c
}

// sent returns the events of a type that have reached the gate.
func (w *world) sent(eventType string) (events []event) {
	for _, x := range w.exchanges() {
		if x.event.Type == eventType {
			events = append(events, x.event)
		}
	}
	return events
}

// linesBeforeQuestion counts what the passphrase is answered with, up to the read-back's closing question.
func linesBeforeQuestion(t *testing.T) int {
	return len(bank(t).beforeReadBack(stream).say(passphrase, gives(passphrase)).isAsked("approval").heard) - 1
}

func TestAYesThatBeganOverTheReadBackDoesNotCountThoughItEndsAfter(t *testing.T) {
	for _, channel := range []string{stream, bargeIn} {
		c := bank(t).beforeReadBack(channel).hearingOnly(0).say(passphrase, gives(passphrase)).
			begin("yes").say("Yes.").isAsked("approval")
		c.did()
		c.say("Yes.").hears(cardPosted)
	}
}

func TestAYesMayOverlapTheClosingQuestion(t *testing.T) {
	before := linesBeforeQuestion(t)
	for _, channel := range []string{stream, bargeIn} {
		bank(t).beforeReadBack(channel).hearingOnly(before).say(passphrase, gives(passphrase)).say("Yes.").hears(cardPosted).did(reissue)

		c := bank(t).beforeReadBack(channel).hearingOnly(before-1).say(passphrase, gives(passphrase))
		c.say("Yes, yes please.").isAsked("approval").did()
	}
}

func TestWhatFollowsAYesIsJoinedToIt(t *testing.T) {
	w := bank(t)
	c := w.confirmed().askFor(lostCard).pausing("3600").say("Yes.").hearsExactly().begin("but").
		pausing("0").say("But send it to my new address.", newCard(toLeeds)).isAsked("factor")
	c.did()
	if said := w.sent("speech"); said[len(said)-1].Text != "Yes. But send it to my new address." {
		c.fatalf("the gate did not get the two as one")
	}
}

func TestAHeldYesGoesBeforeAHangUp(t *testing.T) {
	held := func() *call { return bank(t).confirmed().askFor(lostCard).pausing("3600").say("Yes.").hearsExactly() }
	held().hangUp().isClosed(true).did(reissue)
	held().begin("but").hangUp().isClosed(true).did()
}

func TestAKeyIsFinalAtOnce(t *testing.T) {
	bank(t).confirmed().askFor(lostCard).pausing("3600").press("1").hears(cardPosted)
	bank(t).confirmed().askFor(lostCard).pausing("3600").say("Yes.").press("2").hangUp().did()
}

func TestAStrayKeyDoesNotLoseTheReadBack(t *testing.T) {
	w := bank(t)
	w.atCode(stream).press(w.lastCode() + "#").say("Yes.").hears(cardPosted)
}

func TestASlowReplyGetsTheHoldingLine(t *testing.T) {
	w := bank(t)
	c := w.confirmed().askFor(lostCard)
	w.setenv("DISCLOSURE_SLOW_REPLY", "0.05")
	w.setFault(func(_ event, rw http.ResponseWriter, r *http.Request, gate http.Handler) {
		time.Sleep(time.Second)
		gate.ServeHTTP(rw, r)
	})
	c.say("Yes.").hears(w.words().OneMoment, cardPosted).did(reissue)
}

func TestTalkingOverTheGoodbyeKeepsTheCall(t *testing.T) {
	for _, channel := range []string{stream, bargeIn} {
		w := bank(t)
		w.dialOn(channel, knownNumber).confirm().hearingOnly(0).say("That's all. Goodbye.").
			say("Wait, I have lost my card.", lostCard).isAsked("factor").isClosed(false)

		// Here the words begin over the goodbye, and are final only after it.
		c := w.dialOn(channel, knownNumber).confirm().hearingOnly(0).say("That's all. Goodbye.").begin("wait")
		c.doesNotHear("hangs up").say("Wait, I have lost my card.", lostCard).isAsked("factor").isClosed(false)
	}
}

func TestATransferWaitsForItsLine(t *testing.T) {
	w := clinic(t)
	c := w.dial(unknownNumber).hearingOnly(0).say("Put me through to a person.", person)
	if c.memory()["project.disclosure_transfer_to"] != nil {
		c.fatalf("the hand-off skill has started")
	}
	c.begin("").hears(string(w.spec.Handoff.Say), "[transfers to "+w.spec.Handoff.To+"]")
}

func TestAfterATransferThatFailsTheCallGoesOn(t *testing.T) {
	for name, fail := range map[string]func(*world) *call{
		"the skill says so": func(w *world) *call {
			return w.confirmed().say("Put me through to a person.", person)
		},
		"AudioCodes says so": func(w *world) *call {
			return w.dialOn("audiocodes", knownNumber).confirm().say("Put me through to a person.", person).
				scripted("transfer_status", "answered", nil).hearsExactly().scripted("transfer_status", "failed", nil)
		},
		"the caller is still there": func(w *world) *call {
			return w.dialOn("audiocodes", knownNumber).confirm().say("Put me through to a person.", person).staySilent()
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := bank(t)
			c := fail(w).hears(w.words().NoPerson, w.words().NextStep).doesNotHear(w.words().StillThere)
			if c.askFor(payments).hears(payroll).staySilent(); len(w.sent("transfer_failed")) != 1 {
				c.fatalf("the gate was not told once")
			}
		})
	}
}

// These channels say only that some audio has ended, and AudioCodes not even that unless it is set to.
func TestEachLineIsTimedOnAChannelWithNoMarkers(t *testing.T) {
	for _, channel := range []string{"audiocodes_stream", "genesys"} {
		t.Run(channel, func(t *testing.T) {
			c := bank(t).beforeReadBack(channel).say(passphrase, gives(passphrase)).say("Yes.").hears(cardPosted)
			if c.say("No, that's all. Goodbye."); !slices.Contains(c.heard, hangsUp) {
				c.fatalf("the agent did not hang up")
			}

			c = bank(t).beforeReadBack(channel).scripted("slow_voice", "60", nil).hearingOnly(0).say(passphrase, gives(passphrase))
			c.hearingOnly(0).say("Yes.").isAsked("approval").did()
		})
	}
}
