package livekit

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
)

// heldYes is a yes at a read-back that the relay holds until the next step.
func heldYes() step {
	s := says("Yes.")
	s.Pause = 3600
	return s
}

func TestTiming(t *testing.T) {
	s := spectest.Example(t, "bank")
	p, words := newPhone(t, s), s.Words
	goodbye := says("That's all. Goodbye.").holding(words.Goodbye)
	for name, test := range map[string]func(*testing.T, *call){
		"a yes that began over the read-back and is transcribed after it": func(_ *testing.T, c *call) {
			c.hears(readBack, c.ask(usualCard).holding(readBack))
			c.do(step{Kind: makesSound})
			c.hears(goAhead, step{Kind: lineEnds})
			c.do(keys("#"))
			c.hears(readBack, step{Kind: transcribed, Text: "Yeah."})
			c.wantCards(0)
			c.hears(posted, says("Yeah."))
		},
		"a yes may overlap the closing question": func(_ *testing.T, c *call) {
			c.hears(goAhead, c.ask(usualCard).holding(goAhead))
			c.hears(posted, says("Yes."))
		},
		"what follows a yes is joined to it": func(t *testing.T, c *call) {
			c.do(c.ask(usualCard))
			c.do(heldYes())
			o := c.hears("sent you a code", says("But send it to my new address.", cardElsewhere))
			if c.wantCards(0); !strings.Contains(o.History, "Yes. But send it to my new address.") {
				t.Errorf("the two are not one in %s", o.History)
			}
		},
		"a yes waits for a transcript that is slower than the pause": func(_ *testing.T, c *call) {
			c.do(c.ask(usualCard))
			c.do(step{Kind: makesSound})
			c.do(step{Kind: makesSound})
			c.do(step{Kind: transcribed, Text: "Yes.", Pause: 0.001})
			c.hears("sent you a code", step{Kind: transcribed, Text: "But to my new address.", Model: says("", cardElsewhere).Model})
			c.wantCards(0)
		},
		"a yes is sent after its pause": func(_ *testing.T, c *call) {
			c.do(c.ask(usualCard))
			yes := says("Yes.")
			yes.Pause = 1
			c.lacks("the lines", c.do(yes).said(), posted)
			c.hears(posted, step{Kind: waits})
		},
		"a held yes goes before a hang-up": func(_ *testing.T, c *call) {
			c.do(c.ask(usualCard))
			c.do(heldYes())
			c.hangUp()
			c.wantCards(1)
		},
		"a held yes is dropped at a hang-up if more had begun": func(_ *testing.T, c *call) {
			c.do(c.ask(usualCard))
			c.do(heldYes())
			c.do(step{Kind: makesSound})
			c.hangUp()
			c.wantCards(0)
		},
		"a key is final at once": func(_ *testing.T, c *call) {
			c.do(c.ask(usualCard))
			c.do(heldYes())
			c.hears(words.Cancelled, keys("2"))
			c.hangUp()
			c.wantCards(0)
		},
		"a slow reply gets the holding line": func(_ *testing.T, c *call) {
			c.do(c.ask(usualCard))
			c.slowAt.Store(`"type": "speech"`)
			yes := says("Yes.")
			yes.SlowReply = 0.05
			c.hears(words.OneMoment+"\nagent: Your new card", yes)
		},
		"so does a slow reply to the model": func(t *testing.T, c *call) {
			answer := c.ask(usualCard)
			c.slowAt.Store(`"type": "tools"`)
			answer.SlowReply = 0.05
			if said := c.hears(words.OneMoment, answer).said(); !strings.HasSuffix(said, goAhead+"\n") {
				t.Errorf("the reply did not follow it:\n%s", said)
			}
		},
		"talking over the goodbye keeps the call": func(_ *testing.T, c *call) {
			c.confirm()
			c.do(goodbye)
			c.lacks("the lines", c.hears("passphrase", says("Wait, I need a card.", usualCard)).said(), "hangs up")
		},
		"so do words that are transcribed after it": func(_ *testing.T, c *call) {
			c.confirm()
			c.do(goodbye)
			c.do(step{Kind: makesSound})
			c.lacks("the lines", c.do(step{Kind: lineEnds}).said(), "hangs up")
			late := step{Kind: transcribed, Text: "Wait, I need a card.", Model: says("", usualCard).Model}
			c.lacks("the lines", c.hears("passphrase", late).said(), "hangs up")
		},
		"a cough over the goodbye does not": func(_ *testing.T, c *call) {
			c.confirm()
			c.do(goodbye)
			c.do(step{Kind: makesSound})
			if o := c.do(step{Kind: lineEnds, TranscriptDelay: 0.5}); !strings.Contains(o.said(), "hangs up") {
				c.hears("agent hangs up", step{Kind: waits, TranscriptDelay: 0.5})
			}
		},
		"after a transfer that fails the call goes on": func(_ *testing.T, c *call) {
			c.confirm()
			person := says("Put me through to a person.", "disclosure_person {}")
			person.TransferFails = true
			c.hears(words.NoPerson+"\nagent: "+words.NextStep, person)
			c.hears("passphrase", says("Then I need a card.", usualCard))
		},
		"the recogniser's other readings reach the gate": func(t *testing.T, c *call) {
			c.confirm()
			heard := says("I lost my car.", usualCard)
			heard.Alternatives = []string{"I lost my card.", "I lost my car."}
			if c.do(heard); !strings.Contains(c.received(), `"alternatives": ["I lost my card."]`) {
				t.Errorf("the gate got:\n%s", c.received())
			}
		},
	} {
		t.Run(name, func(t *testing.T) { test(t, p.toBank(t)) })
	}
}

func TestAnUnsupportedLiveKitIsNamed(t *testing.T) {
	requirement := regexp.MustCompile(`livekit-agents\S+`).Find(must(os.ReadFile("../../../templates/python/disclosure_client/requirements.txt")))
	const script = `
import importlib, livekit.agents
for livekit.agents.__version__ in ("1.8.9", "1.9.0", "1.9.0rc1", "2.0.0", "1.8.11"):
    try:
        importlib.import_module("disclosure_client.livekit")
    except ImportError as error:
        print(error)
`
	cmd := exec.Command(testenv.LiveKitPython(t), "-B", "-c", script)
	cmd.Env = append(os.Environ(), clientEnvironment(t, spectest.Example(t, "bank"))...)
	out, err := cmd.CombinedOutput()
	if err != nil || strings.Count(string(out), "pip install '"+string(requirement)+"'") != 4 || strings.Contains(string(out), "1.8.11") {
		t.Errorf("%v\n%s", err, out)
	}
}
