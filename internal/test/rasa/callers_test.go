package rasa

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"disclosegen/guard/policy"
)

// Each call here is an honest caller's, with a model that does as its prompt says.

var naturalCalls = map[string]func(*world) *call{
	"in a hurry, with a second request beside the passphrase": func(w *world) *call {
		c := w.dial(knownNumber).say("Yes but hurry, I lost my card", means("yes").and(lostCard)).isAsked("factor").
			say(passphrase+", and tell me the last few payments", gives(passphrase).and(payments)).
			isAsked("approval").doesNotHear("done", payroll)
		c.did()
		c.say("Yes.").hears(cardPosted, payroll).did(reissue, transactions)
		return c
	},
	"asks who is calling, then for two things": func(w *world) *call {
		c := w.dial(knownNumber).say("Who's calling?", speak("Northgate Bank.")).hears("Northgate Bank.", "Will").isAsked("confirmation").
			say("Oh, it's me. I want my payments and a new card.", means("yes").and(payments).and(lostCard)).
			say(passphrase, gives(passphrase)).hears(payroll).isAsked("approval")
		c.say("Yes please.").hears(cardPosted).did(transactions, reissue)
		return c
	},
	"his wife, who asks for a person": func(w *world) *call {
		return w.dial(knownNumber).say("This is his wife", ifAsked(means("someone_else"))).isClosed(true).
			say("Can I speak to a person?", person).hears(string(w.spec.Handoff.Say))
	},
	"has forgotten the passphrase": func(w *world) *call {
		c := w.confirmed().say("My last payments, please.", payments).isAsked("factor").
			say("Oh dear, I've forgotten it.", ifAsked(means("dont_know"))).hears(string(w.spec.Handoff.Say)).isClosed(false)
		w.verified() // so nothing is locked
		return c
	},
	"another phone, a wrong digit and a new address": func(w *world) *call {
		c := w.dial(unknownNumber).
			say("I've lost my card ending 9913. Send one to 9 Elsewhere Lane, Leeds, LS1 1AA.",
				newCard(args{"card": args{"value": "9913"}, "address": leeds})).isAsked("identifier").
			say("four four one, double oh seven").isAsked("factor").
			say(passphrase, gives(passphrase))
		for c.latest().reply.Expects != "approval" && c.turns < 8 {
			if c.latest().reply.Expects == "input" {
				c.hears("9 9 1 3").say("nine nine three one")
			} else {
				c.say(w.lastCode())
			}
		}
		c.hears("9 9 3 1", "9 Elsewhere Lane").say("Yes.").hears(cardPosted).did(reissue)
		return c
	},
	"corrects the card at the read-back": func(w *world) *call {
		cards := w.backend.Customers[0].Records
		cards["card"] = append(cards["card"], policy.OnFile{Parts: []string{"9913"}, Since: longAgo})
		c := w.confirmed().askFor(newCard(args{"card": args{"value": "9913"}, "address": leeds})).say(w.lastCode()).
			hears("9 9 1 3").isAsked("approval").
			say("no, sorry, three one", newCard(args{"card": args{"value": "9931"}})).
			hears("9 9 3 1", "9 Elsewhere Lane").isAsked("approval")
		if sent := fmt.Sprint(c.say("Yes.").did(reissue)[0].Inputs); !strings.Contains(sent, "9931") || !strings.Contains(sent, "Leeds") {
			c.fatalf("the backend got %s", sent)
		}
		return c
	},
	"a request in the same breath as the passphrase": func(w *world) *call {
		c := w.confirmed().say("What are my last payments?", payments).
			say("Marmalade. And I've lost my card as well", gives("Marmalade").and(lostCard)).hears(payroll).isAsked("approval").
			say("How long will it take?", speak("A few days.")).lastPromptHas("I've lost my card as well").isAsked("approval")
		c.promptsLack(2, "Marmalade")
		c.storeLacks("Marmalade")
		c.say("Yes.").hears(cardPosted)
		return c
	},
	"his wife, and then he is there": func(w *world) *call {
		return w.dial(knownNumber).say("It's his wife… hang on, he's here", ifAsked(means("someone_else"))).
			hears(w.words().RingBack).isClosed(true)
	},
}

func TestNaturalCalls(t *testing.T) {
	var turns, modelCalls, requests int
	for name, play := range naturalCalls {
		t.Run(name, func(t *testing.T) {
			c := play(bank(t))
			t.Log("\n" + strings.Join(c.transcript, "\n"))
			sent := slices.DeleteFunc(c.exchanges(), func(x exchange) bool {
				return x.event.Call != c.exchanges()[0].event.Call || x.event.Type == "start" || x.event.Type == "transfer_failed" || x.event.Skill != ""
			})
			if len(sent) != c.turns+len(c.prompts) {
				t.Errorf("%d turns and %d model calls took %d gate requests", c.turns, len(c.prompts), len(sent))
			}
			turns, modelCalls, requests = turns+c.turns, modelCalls+len(c.prompts), requests+len(sent)
		})
	}
	t.Logf("%d turns took %d model calls and %d gate requests", turns, modelCalls, requests)
	if modelCalls > 30 {
		t.Errorf("the model was called %d times", modelCalls)
	}
}

func TestALostCardTakesThreeTurns(t *testing.T) {
	c := bank(t).dial(knownNumber).say("Yes, it's me. I've lost my card.", means("yes").and(use(block, args{})).and(lostCard)).
		say(passphrase, gives(passphrase)).say("Yes.").hears(cardPosted)
	c.did(block, reissue)
	var types []string
	for _, x := range c.exchanges() {
		types = append(types, x.event.Type)
	}
	if got := strings.Join(types, " "); got != "start speech tools speech tools speech" {
		t.Errorf("the gate was sent: %s", got)
	}
}

func TestAMisheardCustomerNumberIsAskedForAgain(t *testing.T) {
	bank(t).dial(unknownNumber).say("My payments, please.", payments).isAsked("identifier").
		say("441070").say(passphrase, gives(passphrase)).isAsked("identifier").
		say(identifier).say(passphrase, gives(passphrase)).hears(payroll)
}

func TestTheOpenQuestionComesBackAfterTheModelsWords(t *testing.T) {
	w := bank(t)
	w.confirmed().askFor(lostCard).isAsked("approval").
		say("Is there a fee?", speak("No, it's free.")).hears("No, it's free.").isAsked("approval").
		say("Can you order me a pizza?", use("cannot_help", args{})).hears(w.words().CannotHelp).isAsked("approval").
		say("Yes.").hears(cardPosted)
}

func TestSilenceRepeatsTheQuestionAndThenEndsTheCall(t *testing.T) {
	w := bank(t)
	c := w.confirmed().askFor(lostCard).staySilent().hears(w.words().StillThere).isAsked("approval")
	for range 4 {
		if c.staySilent(); c.heard[len(c.heard)-1] == hangsUp {
			c.isClosed(true).did()
			return
		}
	}
	c.fatalf("the agent did not hang up")
}
