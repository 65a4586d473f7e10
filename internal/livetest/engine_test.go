package livetest

import (
	"strings"
	"testing"
	"time"
)

// Each test here is about one way in which Rasa, left to itself, would leak or mislead.

func TestAToolThatRaisesEndsItsSkill(t *testing.T) {
	w := bank(t)
	c := w.confirmed()
	w.setFault(garbled)
	c.say("My payments?", activate(transactions)).hears(unavailable, anythingElse).
		say("Again.", activate(transactions)).hears(unavailable, anythingElse).
		say("Hello?")
	c.promptsLack(0, `"disclosure_request`, `"disclosure_check`, `"disclosure_greet`)
}

func TestTheModelCannotRunAStepsTool(t *testing.T) {
	w := bank(t)
	w.verified().say("A new card.", activate(reissue), fill(toOnFile)).hears(readBackOnFile).
		say("Hm.", use("disclosure_request", args{"action": "view_transactions"})).hears(unscripted)
	w.wantDeeds(0)
}

func TestAYesBeforeTheQuestionIsHeardDoesNotCount(t *testing.T) {
	c := bank(t).connect(knownNumber).say("Yes, hello.", set("answer", "yes")).hears(nameQuestion)
	c.promptsLack(0, confirmedValues...)
	c.say("Yes.", set("answer", "yes")).hears(welcome)
}

func TestAnAbandonedNameQuestionIsAskedAgain(t *testing.T) {
	w := bank(t)
	cancelledCall := w.dial(knownNumber).say("Never mind.", cancel())
	for _, c := range []*call{cancelledCall, w.dial(knownNumber)} {
		c.say("My payments?", activate(transactions)).hears(checkFirst, nameQuestion)
		if name := c.memory()["default_session_start.candidate_name"]; name != nil {
			t.Errorf("the guess %q is still in memory", name)
		}
		c.say("Eh?", set("answer", "unclear")).hears(nameRepeated).
			say("No.", set("answer", "no")).hears(thanks)
	}
}

func TestAnAnswerCountsWhenTheModelMovesOnAtOnce(t *testing.T) {
	w := bank(t)
	w.dial(knownNumber).say("Yes, and I've lost my card.", set("answer", "yes").and(activate(reissue))).hears(welcome, askCard)

	c := w.dial(knownNumber).say("No. When are you open?", set("answer", "no").and(activate("opening_hours"))).hears(thanks, unscripted)
	c.promptsLack(len(c.prompts)-1, "Will")

	c = w.atPassphrase(toOnFile)
	from := len(c.prompts) + 1
	c.say(passphrase+". First my balance.", set("secret", passphrase).and(activate("check_balance")),
		use("disclosure_field", args{"field": "balance"})).hears(unscripted)
	c.promptsLack(from, passphrase)
	if !strings.Contains(c.prompts[len(c.prompts)-1].raw, balance) {
		t.Error("the model did not get the balance")
	}
}

func TestAGeneralQuestionAfterANoIsAnswered(t *testing.T) {
	bank(t).confirmed().say("I'm not Will.", activate(someoneElse)).hears(thanks).
		say("What are your fees?", use("search_knowledge", args{"query": "fees"}), speak("There are none.")).hears("There are none.")
}

func TestTheFillRequestCannotAnswerForTheCaller(t *testing.T) {
	w := bank(t)
	w.dial(knownNumber).say("My balance, yes.", activate("check_balance"), fill(args{"answer": "yes"})).hears(nameQuestion).
		say("No.", set("answer", "no")).hears(thanks)

	w.verified().say("A card, go ahead.", activate(reissue), fill(args{"card": "9931", "address_line1": "(on file)", goAhead: true})).
		hears(readBackOnFile).
		say("Wait.").hears(unscripted)
	w.wantDeeds(0)
}

func TestTheFillRequestIsCleanedToo(t *testing.T) {
	c := bank(t).verified()
	from := len(c.prompts)
	c.say("A new card.", activate(reissue), fill(toOnFile))
	c.promptsLack(from, passphrase)
}

func TestACheckedSecretLeavesThePrompt(t *testing.T) {
	w := bank(t)
	c := w.confirmed().say("My balance?", activate("check_balance")).hears(askPassphrase).
		say("It's quince, I think.", speak("Was that quince?")).
		say("Or damson.", set("secret", "damson")).hears(retry, askPassphrase)
	if seen := c.prompts[len(c.prompts)-1].raw; !strings.Contains(seen, "quince") {
		t.Error("the model lost the start of an answer before it had recorded it")
	}
	from := len(c.prompts)
	c.say("Oh, "+passphrase, set("secret", passphrase), speak("Thanks."))
	c.promptsLack(from, "quince", "damson")
	for range 6 {
		c.say("Go on.")
	}
	c.promptsLack(from+1, "quince", "damson", passphrase)
}

func TestASecretThatWasNeverRecordedLeavesThePrompt(t *testing.T) {
	c := bank(t).atPassphrase(toOnFile).say(passphrase+", but when are you open?", activate("opening_hours"), speak("Nine to five."))
	from := len(c.prompts)
	c.say("Thanks.").promptsLack(from, passphrase)
}

func TestTheNameQuestionLeavesThePromptAfterANo(t *testing.T) {
	c := bank(t).dial(knownNumber).say("No.", set("answer", "no"))
	from := len(c.prompts)
	c.say("Who did you ask for?").promptsLack(from, "Will")
}

func TestASilenceSentAsTextIsNoAnswer(t *testing.T) {
	c := bank(t).dial(knownNumber).say("/silence_timeout", set("answer", "yes")).hears()
	c.say("No.", set("answer", "no")).hears(thanks).promptsLack(0, confirmedValues...)
}

func TestAParkedSkillDoesNotResumeAfterANo(t *testing.T) {
	w := bank(t)
	c := w.verified().say("Raise my limit.", activate("raise_limit"))
	c.say(w.lastCode(), set("secret", w.lastCode())).hears("What limit would you like, Will?").
		say("I'm not Will.", activate(someoneElse)).hears(thanks)
	from := len(c.prompts)
	c.say("Yes, go back.", set("wants_to_resume", true), set("limit", "900"), activate("raise_limit")).hears(closed).
		say("The balance.", activate("check_balance")).hears(closed).
		promptsLack(from, profileValues...)
}

func TestASkillWhoseCheckIsLeftDoesNotRun(t *testing.T) {
	w := bank(t)
	atCheck := func() *call {
		return w.confirmed().say("Raise my limit.", activate("raise_limit")).hears(askPassphrase)
	}
	atCheck().say("Forget it.", cancel()).hears(cancelled, unscripted)
	atCheck().say("When are you open?", activate("opening_hours"), use("complete", args{})).hears(anythingElse).
		say("No.", set("wants_to_resume", false)).hears(unscripted)
	atCheck().say("Order a pizza.", use("cannot_help", args{})).hears("Sorry, that isn't something I can help with.", askPassphrase)

	c := w.confirmed().say("Both.", activate("check_balance").and(activate("close_account"))).hears(askPassphrase)
	w.setFault(down)
	c.say(passphrase, set("secret", passphrase)).hears(unavailable).say("Well?").hears(unscripted)
	c.promptsLack(0, "Active Skill: Check balance")
}

func TestAVerificationStageAsksTheNameFirst(t *testing.T) {
	bank(t).dial(knownNumber).say("My balance.", activate("check_balance")).hears(nameQuestion).
		say("Yes.", set("answer", "yes")).hears(welcome, askPassphrase)
}

func TestAnActionSeesHowItsCheckEnded(t *testing.T) {
	w := bank(t)
	c := w.atPassphrase(toOnFile)
	w.setFault(only("verify", down))
	c.say(passphrase, set("secret", passphrase)).hears(unavailable, anythingElse)
	if n := w.reached("action"); n != 1 {
		t.Errorf("the action was requested %d times", n)
	}
	from := len(c.prompts)
	c.say("Hello?").promptsLack(from, passphrase)
}

func TestACorrectedInputIsReadBackAgain(t *testing.T) {
	w := bank(t)
	c := w.atPassphrase(args{"card": "1111", "address_line1": "(on file)"}).
		say("Sorry, the card is 9931.", correct(reissue+".card", "9931")).hears(readBackOnFile)
	w.wantDeeds(0)
	c.say("Yes.", set(goAhead, true)).hears(checkFirst, askPassphrase).
		say(passphrase, set("secret", passphrase)).hears(cardPosted, anythingElse)

	// The second time, Rasa does not clear the yes that followed the corrected input.
	c.say("Another, to Leeds.", activate(reissue), fill(toStated)).hears(readBackStated).
		say("Yes.", set(goAhead, true)).hears(checkFirst, askCode).
		say("No, LS2.", correct(reissue+".address_postcode", "LS2 1AA")).hears(strings.Replace(readBackStated, "LS1", "LS2", 1))
}

func TestADroppedRequestIsSaidToBeDropped(t *testing.T) {
	w := bank(t)
	w.atPassphrase(toOnFile).say("Forget it.", cancel()).hears(cancelled, anythingElse)
	w.wantDeeds(0)
}

func TestAnInterruptedQuestionIsAskedAgain(t *testing.T) {
	w := bank(t)
	w.confirmed().say("A new card.", activate(reissue), fill(toOnFile)).hears(readBackOnFile).
		say("First, when are you open?", activate("opening_hours"), speak("Nine to five.")).
		say("Thanks.", use("complete", args{})).
		say("Yes, go back.", set("wants_to_resume", true)).hears(readBackOnFile).
		say("Yes.", set(goAhead, true)).hears(checkFirst, askPassphrase).
		say("First, my payments.", activate(transactions)).hears(checkFirst, askPassphrase).
		say(passphrase, set("secret", passphrase)).
		say("Yes, go back.", set("wants_to_resume", true)).hears(cardPosted, anythingElse)
}

func TestTheModelCanReturnToARequestThatWasBeingChecked(t *testing.T) {
	w := bank(t)
	c := w.atPassphrase(toOnFile).say("First, when are you open?", activate("opening_hours"), speak("Nine to five."))
	c.say("Back to the card.", activate(reissue)).hears(askPassphrase).
		say(passphrase, set("secret", passphrase))
	if c.said[0] != cardPosted {
		c.fatalf("no card was posted")
	}

	w.confirmed().say("An overview.", activate("overview"), use("disclosure_field", args{"field": "balance"})).hears(askPassphrase).
		say("First, when are you open?", activate("opening_hours"), speak("Nine to five.")).
		say("Back to the overview.", activate("overview"), use("disclosure_field", args{"field": "balance"})).hears(askPassphrase)
}

func TestASecondCallFromOneSenderInheritsNothing(t *testing.T) {
	c := bank(t).verified()
	from := len(c.prompts)
	c.number = unknownNumber
	c.say("/session_start").hears(unavailable).
		say("The balance?", activate("check_balance")).hears(closed).
		promptsLack(from, profileValues...)
}

func TestANewSessionIsANewCall(t *testing.T) {
	const expiry = "\nsession_config: {session_expiration_time: 0.05, start_session_after_expiry: true}\nrules:"
	w := newWorld(t, bankProject(t).replace(t, "agent.yml", "\nrules:", expiry).load(t), bankBackend())
	c := w.dial(knownNumber).say("Yes.", set("answer", "yes"))
	first := c.memory()["project.disclosure_call"]
	time.Sleep(4 * time.Second)
	c.say("/session_start").hears(nameQuestion)
	if c.memory()["project.disclosure_call"] == first || c.memory()["project.customer_tier"] != nil {
		t.Errorf("the new session has %v", c.memory())
	}
	from := len(c.prompts)
	c.say("Eh?", set("answer", "unclear")).promptsLack(from, confirmedValues...)
}

func TestAnythingElseIsNotReworded(t *testing.T) {
	bank(t).dial(unknownNumber).say("When are you open?", activate("opening_hours"), use("complete", args{})).hears(anythingElse)
}

func TestATeamsOwnHooksAndLinesAreKept(t *testing.T) {
	p := bankProject(t).with(t, "own").load(t)
	if findings := p.findings(t); len(findings) > 0 {
		t.Errorf("%q", findings)
	}
	c := newWorld(t, p, bankBackend()).atPassphrase(toOnFile).
		say(passphrase, set("secret", passphrase)).hears(cardPosted, "What else?")
	from := len(c.prompts)
	c.say("Hm.").promptsLack(from, passphrase)
	for _, added := range []string{"Added to the prompt.", "Added to the result."} {
		if !strings.Contains(c.prompts[from-1].raw, added) {
			t.Errorf("the prompt lacks %q", added)
		}
	}
}
