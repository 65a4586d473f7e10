package livekit

import (
	"os"
	"slices"
	"strings"
	"testing"

	"disclosegen/internal/sample"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/transcript"
	"disclosegen/spec"
)

const (
	jordansNumber = "+15550100"
	passphrase    = `disclosure_answer {"meaning":"value","value":"blue heron"}`
	balance       = `disclosure_field {"field":"balance"}`
	notThem       = `disclosure_answer {"meaning":"someone_else"}`
	usualCard     = `reissue_card {"card":"9931","address":{"on_file":true}}`
	cardElsewhere = `reissue_card {"card":"9931","address":{"line1":"2 Sample Lane","city":"Leeds","postcode":"LS1 1AA"}}`

	readBack    = "I'll post a replacement"
	goAhead     = "Is that all right?" // the read-back's closing question
	posted      = "on its way"
	unavailable = "I can't reach our systems"
)

var silence = step{Kind: transcript.Silence}

func (p *phone) toBank(t *testing.T) *call {
	return p.to(t, bankWorld(t, p.spec))
}

func bankWorld(t *testing.T, s *spec.Spec) *world {
	return newWorld(t, s, must(os.ReadFile("../../../examples/bank/sample.yml")))
}

func (c *call) confirm() {
	c.t.Helper()
	c.hears("Am I talking to Jordan", dial(jordansNumber))
	c.hears("Premier", says("Yes, it's me."))
}

// ask has Jordan make a request, and returns the step that gives the passphrase.
func (c *call) ask(request string) step {
	c.t.Helper()
	c.confirm()
	c.hears("passphrase", says("I need something.", request))
	return says("It's blue heron.", passphrase)
}

func (w *world) wantCards(n int32) {
	w.test.Helper()
	if got := w.irreversible.Load(); got != n {
		w.test.Fatalf("%d cards were posted, want %d", got, n)
	}
}

// These share a process, since LiveKit takes seconds to import.
func TestBank(t *testing.T) {
	p := newPhone(t, spectest.Example(t, "bank"))
	for name, test := range map[string]func(*testing.T, *call){
		"a yes over the read-back approves nothing": func(_ *testing.T, c *call) {
			c.hears(readBack, c.ask(usualCard).holding(readBack))
			c.hears(readBack, says("Yes.").holding(readBack))
			c.hears(readBack, keys("1"))
			c.wantCards(0)
			c.hears(posted, says("Yes."))
			c.wantCards(1)
		},
		"a yes over the model's words approves nothing": func(_ *testing.T, c *call) {
			c.hears(readBack, c.ask(usualCard))
			c.hears("We open", says("When do you open?", "We open at nine.").holding("We open"))
			c.hears(readBack, says("Yes."))
			c.wantCards(0)
		},
		"a read-back that a slow yes has cut short was not heard": func(t *testing.T, c *call) {
			c.hears(readBack, c.ask(usualCard).holding(readBack))
			if said := c.hears(readBack, step{Kind: transcript.Interrupts, Text: "Yes."}).said(); strings.Count(said, goAhead) != 1 {
				t.Errorf("the question was asked without its read-back:\n%s", said)
			}
			c.wantCards(0)
		},
		"a read-back that could not be synthesised was not heard": func(_ *testing.T, c *call) {
			s := c.ask(usualCard)
			s.BrokenVoice = true
			c.do(s)
			c.hears(readBack, says("Yes."))
			c.wantCards(0)
		},
		"a keyed code, a needless # and the 1 key": func(_ *testing.T, c *call) {
			c.hears("sent you a code", c.ask(cardElsewhere))
			c.do(step{Kind: anotherKeys, Text: "111"})
			c.hears(readBack, keys("246810").holding(readBack))
			c.do(keys("#"))
			c.do(step{Kind: lineEnds})
			o := c.hears(posted, keys("1"))
			c.lacks("the prompts or the history", c.prompts+o.kept(), "246810")
		},
		"words that are not final go nowhere": func(t *testing.T, c *call) {
			c.hears("sent you a code", c.ask(cardElsewhere))
			s, before := says("Two four six eight one zero."), c.checks.Load()
			s.Guess = "Two four six eight one nine."
			o := c.hears(readBack, s)
			if n := c.checks.Load() - before; n != 1 {
				t.Errorf("%d answers were checked", n)
			}
			c.lacks("the gate's events", c.received(), "one nine")
			c.lacks("the prompts or the history", c.prompts+o.kept(), "two four six")
		},
		"text input is relayed too": func(t *testing.T, c *call) {
			typed := func(s step) step {
				s.Kind = types
				return s
			}
			c.hears("sent you a code", typed(c.ask(cardElsewhere)))
			c.hears(readBack, typed(says("246810")))
			o := c.hears(posted, typed(says("Yes")))
			c.lacks("the prompts or the history", c.prompts+o.kept(), "246810")
			if c.lacks("the history", o.kept(), "heron"); !strings.Contains(o.History, `["Yes"]`) {
				t.Errorf("harmless words are missing from %s", o.History)
			}
		},
		"a passphrase reaches the model once": func(t *testing.T, c *call) {
			s := c.ask(balance)
			s.Model = append(s.Model, says("", "You have plenty.").Model...)
			o := c.hears("You have plenty.", s)
			if !strings.Contains(o.Prompts[0], "blue heron") || !strings.Contains(o.Prompts[1], "3,418.27") || !strings.Contains(o.Prompts[1], "Be brief.") {
				t.Errorf("the prompts were %s", o.Prompts)
			}
			c.lacks("the next prompt or the history", o.Prompts[1]+o.History+o.Transcript, "heron")
		},
		"a hang-up ends the call, and leaves no secret": func(t *testing.T, c *call) {
			c.hears("sent you a code", c.ask(cardElsewhere))
			o := c.do(step{Kind: transcript.HangsUp, Text: "246810"})
			if c.lacks("the history", o.History+o.Transcript, "246810"); !strings.Contains(c.received(), `"type": "end"`) {
				t.Error("the gate was not told")
			}
		},
		"the next agent is left alone": func(t *testing.T, c *call) {
			c.confirm()
			c.do(step{Kind: handOff})
			if o := c.hears("Nine.", says("When do you open?", "Nine.")); !strings.Contains(o.Transcript, "When do you open?") {
				t.Errorf("the caller's words are missing from %s", o.Transcript)
			}
			c.lacks("Python's log", string(must(os.ReadFile(c.log))), "the agent is not running")
		},
		"someone else takes the phone": func(t *testing.T, c *call) {
			c.confirm()
			c.do(says("She has popped out.", notThem))
			o := c.hears("Nine.", says("When do you open?", "Nine."))
			if c.lacks("the prompt or the history", o.Prompts[0]+o.History, "Jordan", "Premier"); !strings.Contains(o.Prompts[0], "Be brief.") {
				t.Error("the agent's instructions were forgotten too")
			}
		},
		"a tool of the team's own": func(t *testing.T, c *call) {
			c.do(dial(jordansNumber))
			o := c.hears("Nine.\nagent: ", says("When do you open?", "opening_hours {}", "Nine."))
			if !strings.Contains(o.Prompts[1], "nine to five") {
				t.Errorf("its result is not in %s", o.Prompts[1])
			}
		},
		"a model that never stops calling tools": func(t *testing.T, c *call) {
			c.confirm()
			responses := slices.Repeat([]string{`disclosure_field {"field":"customer_tier"}`}, 20)
			if n := len(c.do(says("What am I?", responses...)).Prompts); n < 2 || n > 5 {
				t.Errorf("it was asked %d times", n)
			}
		},
		"an event that the gate rejects holds up no other": func(t *testing.T, c *call) {
			tooLong := says(strings.Repeat("and so on ", 7000))
			c.confirm()
			c.hears(unavailable, tooLong)
			c.down.Store(true)
			c.hears(unavailable, tooLong)
			c.down.Store(false)
			c.hears("letting me know", says("I'm not Jordan."))
			if log := string(must(os.ReadFile(c.log))); !strings.Contains(log, "the body is over 64 KiB") {
				t.Errorf("the log does not say why:\n%s", log)
			}
		},
		"three silences end the call, after the goodbye": func(t *testing.T, c *call) {
			c.do(dial(jordansNumber))
			c.hears("still there", silence)
			c.hears("still there", silence)
			if o := c.do(silence.holding("bye")); !o.Held || strings.Contains(o.said(), "hangs up") {
				t.Fatal("the goodbye was cut off")
			}
			c.hears("agent hangs up", step{Kind: lineEnds})
		},
		"the gate is down at the start": func(_ *testing.T, c *call) {
			c.down.Store(true)
			c.hears(unavailable, dial(jordansNumber))
			c.hears(unavailable, says("Hello?"))
			c.down.Store(false)
			c.hears("Am I talking to Jordan", says("Hello?"))
			c.hears("Premier", says("Yes."))
		},
		"a code that is said in an outage": func(_ *testing.T, c *call) {
			c.hears("sent you a code", c.ask(cardElsewhere))
			c.down.Store(true)
			o := c.hears(unavailable, says("246810"))
			c.lacks("the history", o.History, "Premier")
			c.down.Store(false)
			o = c.hears(readBack, says("246810"))
			c.lacks("the prompts, the history or the log", c.prompts+o.kept()+string(must(os.ReadFile(c.log))), "246810")
		},
		"a passphrase that the gate cannot take back": func(_ *testing.T, c *call) {
			s := c.ask(balance)
			c.downAt.Store(`"type": "tools"`)
			o := c.hears(unavailable, s)
			c.lacks("the history", o.History+o.Transcript, "heron")
		},
		"a yes that is lost is not acted on later": func(_ *testing.T, c *call) {
			c.hears(readBack, c.ask(usualCard))
			c.down.Store(true)
			c.hears("can't tell yet", says("Yes."))
			c.down.Store(false)
			c.hears(readBack, silence)
			c.wantCards(0)
		},
		"a yes whose reply is lost acts once": func(_ *testing.T, c *call) {
			c.hears(readBack, c.ask(usualCard))
			c.losesReplies.Store(true)
			c.hears("can't tell yet", says("Yes."))
			c.losesReplies.Store(false)
			c.hears("already been done", says("Did it work?", usualCard))
			c.wantCards(1)
		},
		"I'm not them, in an outage": func(_ *testing.T, c *call) {
			c.confirm()
			c.down.Store(true)
			c.hears(unavailable, says("I'm not Jordan."))
			c.down.Store(false)
			c.lacks("the prompt", c.hears("can't discuss", says("What's the balance?", balance)).Prompts[0], "Premier")
		},
		"the model reads I'm not them, in an outage": func(_ *testing.T, c *call) {
			c.confirm()
			c.downAt.Store(`"type": "tools"`)
			c.hears(unavailable, says("She has popped out.", notThem))
			c.downAt.Store("")
			c.lacks("the prompt", c.hears("can't discuss", says("What's the balance?", balance)).Prompts[0], "Premier")
		},
		"three silences end a call in an outage": func(_ *testing.T, c *call) {
			c.do(dial(jordansNumber))
			c.down.Store(true)
			c.lacks("the lines", c.do(silence).said()+c.do(silence).said(), "hangs up")
			c.hears("agent hangs up", silence)
		},
	} {
		t.Run(name, func(t *testing.T) { test(t, p.toBank(t)) })
	}
}

func TestATransferFollowsItsLine(t *testing.T) {
	s := spectest.Example(t, "clinic")
	c := newPhone(t, s).to(t, newWorld(t, s, sample.Invent(s.Policy)))
	c.do(dial("+15550177"))
	c.lacks("the lines", c.hears("put you through", says("Put me through to a person.").holding("put you through")).said(), "transfer:")
	c.hears("transfer: "+s.Handoff.To, step{Kind: lineEnds})
}
