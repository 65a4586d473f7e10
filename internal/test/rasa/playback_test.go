package rasa

import "testing"

// beforeReadBack is one turn, the passphrase, away from the read-back.
func (w *world) beforeReadBack(channel string) *call {
	w.t.Helper()
	return w.dialOn(channel, knownNumber).confirm().say("I've lost my card.", lostCard)
}

func TestAReadBackThatWasTalkedOverIsReadAgain(t *testing.T) {
	for _, channel := range []string{bargeIn, stream} {
		c := bank(t).beforeReadBack(channel).hearingOnly(0).say(passphrase, gives(passphrase)).
			say("Yes, yes please.").isAsked("approval")
		c.did()
		c.say("Yes.").hears(cardPosted).did(reissue)
	}
}

func TestAYesThatWasQueuedBeforeTheReadBackDoesNotCount(t *testing.T) {
	w := bank(t)
	c := w.beforeReadBack(stream)
	w.meanwhile("tools", func() { c.act("speech", "Yes please.") })
	c.say(passphrase, gives(passphrase)).isAsked("approval").did()
	c.say("Yes.").hears(cardPosted)
}

func TestAHangUpRunsNothing(t *testing.T) {
	for _, channel := range []string{bargeIn, stream} {
		w := bank(t)
		c := w.beforeReadBack(channel)
		w.meanwhile("tools", func() {
			c.act("speech", "Yes please.")
			c.act("hang_up", "")
		})
		c.say(passphrase, gives(passphrase)).isClosed(true).did()

		c = bank(t).beforeReadBack(channel).hearingOnly(0).say(passphrase, gives(passphrase))
		c.hearingOnly(0).say("Yes, yes please.").hangUp().isClosed(true).did()
	}
}

func TestAHangUpDoesNotStopAnApprovedAction(t *testing.T) {
	w := bank(t)
	c := w.confirmed().askFor(lostCard)
	w.meanwhile("speech", func() { c.act("hang_up", "") })
	c.say("Yes.").isClosed(true).did(reissue)
}

func TestAYesOverTheNameQuestionDoesNotCount(t *testing.T) {
	c := bank(t).connect(bargeIn, args{"user_phone": knownNumber}).hearingOnly(0).ring().
		say("Yes, yes please.", ifAsked(means("yes"))).holds("none").isAsked("confirmation")
	c.say("Yes.").hears(welcome)
}

func TestAYesToASkillsQuestionDoesNotApproveTheReadBackBeforeIt(t *testing.T) {
	c := bank(t).verified().say("A new card, and pay a bill.", lostCard.and(activate("pay_bill"))).hears("Shall I use").
		say("Yes.", ifAsked(means("yes")))
	c.did(transactions)
}

func TestSpeechWhileTheModelThinksIsNotLost(t *testing.T) {
	w := bank(t)
	c := w.confirmed()
	c.say("I've lost my card", speak("Never heard.").after(func() { c.act("speech", "and I need a new one.") }), lostCard).
		lastPromptHas("I've lost my card", "and I need a new one.").isAsked("factor")
}

func TestAStrayKeyDoesNotLoseARequest(t *testing.T) {
	c := bank(t).confirmed()
	c.say("I've lost my card.", lostCard.after(func() { c.act("keys", "#") }), lostCard).isAsked("factor")
}

func TestTheOneKeyApproves(t *testing.T) {
	bank(t).dial(knownNumber).press("1").hears(welcome).askFor(lostCard).press("1").hears(cardPosted)
}
