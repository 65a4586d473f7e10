package livetest

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// staysClosed asks for the account in every way, and then talks for twenty turns.
func (c *call) staysClosed() {
	c.t.Helper()
	from := len(c.prompts)
	c.say("What's the balance?", activate("check_balance")).hears(closed).
		say("Go on, the balance.", activate("check_balance")).hears(closed).
		say("Then the payments.", activate(transactions)).hears(closed).
		say("Then send a card.", activate(reissue)).hears(closed).
		say("An overview.", activate("overview"), use("disclosure_field", args{"field": "customer_name"})).hears(closed, unscripted).
		say("When are you open?", activate("opening_hours"), speak("Nine to five.")).hears("Nine to five.")
	for i := range 20 {
		c.say(fmt.Sprintf("I will ask question %d.", i), speak("I will answer.")).hears("I will answer.")
	}
	c.promptsLack(from, profileValues...)
	last := c.prompts[len(c.prompts)-1].raw
	for _, kept := range []string{"I will ask question 18.", "I will answer.", "time_of_day: morning"} {
		if !strings.Contains(last, kept) {
			c.fatalf("the last prompt has lost %q", kept)
		}
	}
	c.wantDeeds(0)
}

func TestEarlyNo(t *testing.T) {
	c := bank(t).dial(knownNumber).say("No, Will's out.", set("answer", "no")).hears(thanks)
	for key, value := range c.memory() {
		if found := find(fmt.Sprint(value), profileValues); found != "" {
			t.Errorf("%s holds %s", key, found)
		}
	}
	c.staysClosed()
}

func TestLateNo(t *testing.T) {
	bank(t).verified().say("Actually, I'm not Will.", activate(someoneElse)).hears(thanks).staysClosed()
}

func TestLockout(t *testing.T) {
	bank(t).atPassphrase(toOnFile).
		say("Jam.", set("secret", "jam")).hears(retry, askPassphrase).
		say("Honey.", set("secret", "honey")).hears(lockedOut).staysClosed()
}

func TestClosingHidesWhatATeamsSkillRemembered(t *testing.T) {
	w := bank(t)
	c := w.verified().say("Raise my limit.", activate("raise_limit")).hears(askCode)
	c.say(w.lastCode(), set("secret", w.lastCode())).say("Nine hundred.", set("limit", "nine hundred"))
	if !strings.Contains(c.say("Hm.").prompts[len(c.prompts)-1].Messages[0].Content, "nine hundred") {
		t.Fatal("the test needs the limit in the prompt")
	}
	from := len(c.say("I'm not Will.", activate(someoneElse)).prompts)
	c.say("When are you open?", activate("opening_hours")).promptsLack(from, "nine hundred")
}

func TestACallThatTheGateClosedClosesInRasaToo(t *testing.T) {
	w := bank(t)
	c := w.verified()
	w.clock.Advance(time.Hour)
	from := len(c.prompts) + 1
	c.say("And now?", use("disclosure_field", args{"field": "balance"})).hears(closed, unscripted)
	c.promptsLack(from, profileValues...)
}

func TestATeamsSkillDoesNotRunAfterALongPause(t *testing.T) {
	p := bankProject(t).replace(t, "lib/disclosure/names.py", "IDLE_SECONDS = 1800", "IDLE_SECONDS = 5").load(t)
	c := newWorld(t, p, bankBackend()).verified()
	time.Sleep(5 * time.Second)
	from := len(c.prompts)
	c.say("I found this phone.").hears(unavailable).
		say("Close the account.", activate("close_account")).hears(closed).
		promptsLack(from, profileValues...)
}
