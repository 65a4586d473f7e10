package talk_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"disclosegen/guard/hear"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
)

func TestDigitsThatRepeatAreJoined(t *testing.T) {
	r := newRig(t)
	r.backend.Customers[0].Secrets["code"] = "121234"
	r.verifiedAsks(t, "reissue_card", toNewAddress).do(says("twelve"), says("twelve"), says("thirty four")).expects(talk.ExpectsApproval)
}

func TestDoubledKeyTonesCostOneAttemptAtMost(t *testing.T) {
	for _, playedAfter := range []int{7, 9, 12} { // The verdict may end while the tones still come.
		r := newRig(t)
		c := r.verifiedAsks(t, "reissue_card", toNewAddress)
		var waiting []string
		for i, key := range "224466881100" {
			if i < playedAfter {
				waiting, c.said = append(waiting, c.said...), nil
			} else {
				c.said = append(c.said, waiting...)
			}
			c.do(presses(string(key)))
		}
		if checks := count(r.backend.Asked(), "Check"); checks != 2 || c.reply.Closed { // One was the passphrase.
			t.Fatalf("there were %d checks, and the caller hears %q", checks, c.heard())
		}
		c.do(says("246810")).expects(talk.ExpectsApproval)
	}
}

func TestAWrongPassphraseThatArrivesTwiceCostsOneAttempt(t *testing.T) {
	c := newRig(t).asks(t, "view_transactions", `{}`).do(answers("red kite")...).overlap(says("red kite"))
	if c.reply.Model != nil || strings.Contains(c.exposed(), "kite") {
		t.Errorf("the model gets %q", c.exposed())
	}
	c.do(answers("blue heron")...).hears("rent")
}

func TestAWrongCodeThatArrivesTwiceWithARequestCostsOneAttempt(t *testing.T) {
	twice := says("111222, and I'd like my recent payments too.")
	if c := newRig(t).verifiedAsks(t, "reissue_card", toNewAddress).do(twice).overlap(twice); c.reply.Closed {
		t.Errorf("the caller hears %q", c.heard())
	}
}

func TestRepeatsAreFreeButDoEnd(t *testing.T) {
	c := newRig(t).asks(t, "view_transactions", `{}`)
	repeats := 0
	for c.do(says("Pardon?")).reply.Expects == talk.ExpectsFactor && repeats < 100 {
		repeats++
	}
	if repeats < 10 || repeats > 20 {
		t.Errorf("the question is repeated %d times", repeats)
	}
}

func TestASongEndsTheCallWhateverTheModelMakesOfIt(t *testing.T) {
	c := newRig(t).dial(t, jordanRings, says("Yes."))
	for verse := 0; !c.overlap(says("and the rain keeps falling on the river")).reply.HangUp; verse++ {
		if verse == 100 {
			t.Fatal("the call goes on for ever")
		}
		c.do(talk.Event{Type: talk.EventResume, Said: "Sorry, how can I help?"})
	}
	if !c.overlap(says("and the rain keeps falling on the river")).reply.HangUp || !c.reply.Say[0].NoBargeIn {
		t.Errorf("talking over the goodbye keeps the call going: %+v", c.reply)
	}
}

func TestARepairAsksTheBackendForNothingNew(t *testing.T) {
	r := newRig(t)
	c := r.verifiedAsks(t, "reissue_card", toNewAddress)
	before := len(r.backend.Asked())
	c.do(says("Pardon?"), presses("2"), talk.Event{Type: talk.EventSilence}, says("Kilo"), says("Why do you need that?"))
	// The reply's memory has the profile.
	if asked := slices.DeleteFunc(r.backend.Asked()[before:], func(name string) bool { return name == "Profile" }); len(asked) > 0 {
		t.Errorf("the backend was asked for %v", asked)
	}
}

func TestTheModelIsToldOfAResultThatWasNotHeard(t *testing.T) {
	c := newRig(t).verifiedAsks(t, "reissue_card", `{}`).do(says("Yes.")).overlap(says("How long will that take?"))
	if !strings.Contains(c.reply.Model.Context, "has not heard it") {
		t.Errorf("the model is told:\n%s", c.reply.Model.Context)
	}
	c.do(talk.Event{Type: talk.EventResume, Said: "A week."}).hears("reference", "anything else")
	if c.do(says("And where do I find my statements?")); strings.Contains(c.reply.Model.Context, "has not heard it") {
		t.Error("the model is still told so, though the result was said again")
	}
}

func TestAResultThatWasTalkedOverIsNotSaidToSomeoneElse(t *testing.T) {
	c := newRig(t).verifiedAsks(t, "view_transactions", `{}`).overlap(says("This is his wife. I need a word."))
	if after := c.heard() + c.do(uses(talk.ToolPerson, `{}`)).heard() + c.do(says("Pardon?")).heard(); strings.Contains(after, "rent") {
		t.Errorf("she hears %q", after)
	}
}

func TestAClosingQuestionWithAValueCannotBeOverlapped(t *testing.T) {
	for readBack, overlaps := range map[string]bool{
		"I'll tip {amount}. Is that right?":                  true,
		"I'll leave a tip. Shall I make it {amount}?":        false,
		"I'll tip {amount}. Do you accept the 2 dollar fee?": false,
		"Shall I tip {amount}? There is a fee.":              false,
	} {
		r := newRig(t, fmt.Sprintf(`actions: tip: {about: "Tips.", tier: "medium", irreversible: true, inputs: amount: type: "decimal", say: read_back: %q}`, readBack))
		c := r.verifiedAsks(t, "tip", `{"amount":"5"}`)
		if lines := c.reply.Say; lines[len(lines)-1].MayOverlap != overlaps || lines[0].MayOverlap {
			t.Errorf("%q is said as %+v", readBack, lines)
		}
		c.said = c.said[1:] // Only the closing question was played, if there is one.
		if c.do(presses("1")); len(r.backend.Deeds()) > 0 {
			t.Errorf("%q is approved unheard", readBack)
		}
	}
}

// A phone can echo the end of a line back, late.
func TestNoDefaultQuestionEndsInAnAnswer(t *testing.T) {
	p := newRig(t).service.Policy()
	ear := hear.New(p.Language, p.Words.Yes, p.Words.No)
	for _, question := range []string{
		p.Script[policy.LineConfirm].With("customer_name", "Jordan"), p.Script[policy.LineRepeat].With("customer_name", "Jordan"),
		string(p.Script[policy.LineReadBack]), p.Words.YesOrNo, p.Words.PressYesOrNo, p.Words.EndCall,
	} {
		words := strings.Fields(strings.TrimRight(question, "?."))
		for i := range words {
			echo := strings.Join(words[i:], " ")
			if ear.Approves(echo, "") || ear.Meaning(echo) == hear.No || ear.Identity(echo, "Jordan") != hear.Unknown || ear.Disowns(echo, "Jordan") {
				t.Errorf("%q, from %q, is an answer", echo, question)
			}
		}
	}
}

func TestAConversationGoesOnByItselfAfterANoticeIfTheRelayReportsPlayback(t *testing.T) {
	r := newRig(t, notice)
	r.verifiedAsks(t, "view_transactions", `{}`).hears("recorded", "Shall I go on?").do(presses("2")).hears("won't go ahead")
	r.verifiedAsks(t, "view_transactions", `{}`).overlap(says("Yes.")).hears("recorded").do(says("Yes.")).hears("rent")

	c := r.dial(t, talk.Event{Type: talk.EventStart, Number: "+15550100", ReportsPlayed: true}, says("Yes."), says("My payments?"), uses("view_transactions", `{}`))
	played := talk.Event{Type: talk.EventPlayed}
	if c.do(answers("blue heron")...); c.heard() != "This call is recorded." || !c.reply.AwaitsPlayed {
		t.Fatalf("the reply is %+v", c.reply)
	}
	if c.overlap(played); c.heard() != "" {
		t.Fatalf("before the notice has been played, the caller hears %q", c.heard())
	}
	if c.overlap(says("Okay.")).hears("recorded"); !c.reply.AwaitsPlayed {
		t.Fatalf("the reply is %+v", c.reply)
	}
	c.do(played).hears("rent")
}

func TestAHandOffIsToldOfTheExitAndOfWhatWasLeftUndone(t *testing.T) {
	r := newRig(t, handoff, stopCard)
	r.dial(t, jordanRings, says("Yes."), says("Stop my card."), uses("stop", `{}`), says("My husband has died."))
	told := r.backend.Handoffs()
	if got, want := fmt.Sprintf("%s %v", told[0].Reason, told[0].Requests), "bereavement [{stop not_done }]"; len(told) != 1 || got != want {
		t.Errorf("the backend is told %s, want %s", got, want)
	}
}

func TestWithNoHandOffAnEmergencyLeavesNoQuestionPending(t *testing.T) {
	c := newRig(t).verifiedAsks(t, "reissue_card", `{}`).do(says("I want to kill myself.")).hears("emergency number").expects("")
	if c.do(says("Yes.")); c.reply.Model == nil || len(c.backend.Deeds()) > 0 {
		t.Errorf("a yes then leads to %+v", c.reply)
	}
}

func TestANoToTheModelsOwnQuestionDoesNotEndTheCall(t *testing.T) {
	c := newRig(t).verifiedAsks(t, "view_transactions", `{}`).hears("anything else").do(says("What is that rent for?"))
	c.do(talk.Event{Type: talk.EventResume, Said: "Your flat. Do you want to dispute it?"}, talk.Event{Type: talk.EventSilence}, says("No."))
	if c.reply.HangUp || c.reply.Model == nil {
		t.Errorf("the no gets %+v", c.reply)
	}
}

func TestOkayAfterAWaitApprovesNothing(t *testing.T) {
	c := newRig(t).verifiedAsks(t, "reissue_card", `{}`).do(says("Hang on."), says("Okay.")).hears("Just to check").expects(talk.ExpectsApproval)
	c.do(says("Um."), says("Yes.")).hears("reference")
	c.do(says("Hang on."), says("Right.")).hears("reference")
}

func TestACallerIsGreetedOnce(t *testing.T) {
	c := newRig(t).dial(t, jordanRings, says("Bye.")).overlap(says("Oh wait, I need my payments.")).do(uses("view_transactions", `{}`))
	if c.expects(talk.ExpectsConfirmation); strings.Contains(c.heard(), "Hello") {
		t.Errorf("the caller hears %q", c.heard())
	}
}

func TestNothingIsAskedOverATransferThatASkillHasBegun(t *testing.T) {
	c := newRig(t, handoff, `handoff: skill: "put_through"`, stopCard).asks(t, "stop", `{}`).do(says("My husband has died."))
	if c.do(talk.Event{Type: talk.EventResume, Skill: "put_through"}); c.heard() != "" {
		t.Errorf("the caller hears %q", c.heard())
	}
	c.do(talk.Event{Type: talk.EventTransferFailed}).hears("can't put you through", "last four digits")
}

func TestAHelloAtTheNameQuestionNeedsNoModel(t *testing.T) {
	newRig(t).dial(t, jordanRings, says("Hello? Hello?")).hears("Jordan").expects(talk.ExpectsConfirmation)
}

func TestSomeoneWhoTurnsOutToHaveTheirOwnAccountIsToldToCallAgain(t *testing.T) {
	c := newRig(t).dial(t, jordanRings, says("No."), says("It is for me, I am a customer too."), uses(talk.ToolAnswer, `{"meaning":"joint_holder"}`))
	c.hears("your own account")
}

func TestAReadOutThatIsAskedForAtAnInputComesFirst(t *testing.T) {
	r := newRig(t, `actions: book: {about: "Books a visit.", tier: "none", inputs: nights: {type: "int", ask: "How many nights?"}}
actions: list_visits: {about: "Lists visits.", tier: "none", returns: visits: type: "list"}`)
	c := r.asks(t, "book", `{}`).do(says("When is the one that I have now?"), uses("list_visits", `{}`)).hears("How many nights?")
	if len(c.reply.Results) != 1 {
		t.Errorf("the caller hears %q", c.heard())
	}
}
