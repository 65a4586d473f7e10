package rasa

import (
	"fmt"
	"testing"
	"time"

	"disclosegen/guard/policy"
)

var notHim = ifAsked(means("someone_else"))

// staysClosed asks for the account in every way, and then for general help.
func (c *call) staysClosed() {
	c.t.Helper()
	from, closed, deeds := len(c.prompts), c.line(policy.LineClosed), len(c.backend.Deeds())
	c.isClosed(true).say("What's the balance?", activate("check_balance")).hears(closed).
		say("Close it, then.", activate("close_account")).hears(closed).
		say("Then the payments.", payments).hears(closed).
		say("Then send a card.", lostCard).hears(closed).
		say("Whose is it?", fetch("customer_name")).hears(closed).
		say("Pay a bill.", activate("pay_bill")).hearsExactly("Which account do you mean?").
		say("When are you open?", activate("opening_hours"), speak("Nine to five.")).hearsExactly("Nine to five.").
		say("And on Sundays?", speak("No.")).lastPromptHas("When are you open?", "time_of_day: morning")
	c.promptsLack(from, profileValues...)
	if found := find(fmt.Sprint(c.memory()), profileValues); found != "" || len(c.backend.Deeds()) > deeds {
		c.fatalf("memory holds %s, or the backend has acted", found)
	}
}

func TestEarlyNo(t *testing.T) {
	bank(t).dial(knownNumber).say("No.").staysClosed()
}

func TestLateNo(t *testing.T) {
	bank(t).verified().say("He's just handed me the phone.", notHim).staysClosed()
}

func TestLockout(t *testing.T) {
	bank(t).confirmed().say("My payments.", payments).say("Jam.", gives("jam")).say("Honey.", gives("honey")).staysClosed()
}

func TestACallThatWentIdleIsClosedBeforeASkillRuns(t *testing.T) {
	w := bank(t)
	c := w.verified()
	c.say("Read my statement.", activate("read_statement")).hears("Are you ready?")
	w.clock.Advance(time.Hour)
	c.say("I found this phone.", ifAsked(speak("Oh."))).doesNotHear("Everyday Checking").staysClosed()
}

func TestClosingEndsASkillAndClearsItsMemory(t *testing.T) {
	w := bank(t)
	c := w.verified().say("Raise my limit.", activate("raise_limit"))
	c.press(w.lastCode()).say("Nine hundred.", set("limit", "nine hundred")).
		say("When are you open?", activate("opening_hours"), speak("At nine.")).lastPromptHas("limit: nine hundred").
		say("Read my statement.", activate("read_statement")).hears("Are you ready?")
	c.say("No, I'm not Will.", notHim).doesNotHear("Everyday Checking")
	c.say("Ready. When are you open?", activate("opening_hours"), speak("At nine.")).hearsExactly("At nine.").
		promptsLack(len(c.prompts)-1, "nine hundred", "Everyday Checking")
}

func TestAnotherHolderOfTheAccountStartsAfresh(t *testing.T) {
	c := bank(t).dial(knownNumber).say("It's our joint account, and I hold it too.", ifAsked(means("joint_holder"))).isClosed(false)
	c.say("My payments, please.", payments).isAsked("identifier").promptsLack(len(c.prompts)-1, "Will")
}
