package guardtest

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode"
)

// conversation is a signed-in call that is played through Turn.
type conversation struct {
	call   object
	events int
	reply  reflect.Value // the latest
}

func (s *scene) converse(tier Constant) *conversation {
	c := &conversation{call: s.signIn(tier)}
	c.send(Values{"Type": "start"})
	return c
}

func (c *conversation) send(event Values) {
	c.events++
	event["ID"] = fmt.Sprint("event-", c.events)
	c.reply = c.call.must("Turn", event)
}

// ask has the model call a tool, once the caller has heard all that was said.
func (c *conversation) ask(tool, arguments string) {
	c.send(Values{"Type": "tools", "Played": c.lines("ID"), "Calls": []Values{{"Name": tool, "Arguments": arguments}}})
}

func (c *conversation) lines(member string) []string {
	return texts(c.reply.FieldByName("Say"), member)
}

// playConversation has the model make the usual request. Only a yes to a read-back that was played approves it.
func (p *player) playConversation(t *testing.T, a Action) {
	usual := a.Cases[0]
	s := p.newScene(t, usual)
	s.returns, s.quote = a.Returns, a.Quote
	c := s.converse(p.topTier())
	c.ask(a.Name, a.Arguments)
	if len(usual.Notices) > 0 {
		expect(t, "times that the backend acted before a notice was played", len(s.acted), 0)
		c.send(Values{"Type": "speech", "Text": p.Yes, "Played": c.lines("ID")})
	}
	if a.Irreversible {
		expect(t, "the open question", c.reply.FieldByName("Expects").String(), "approval")
		yes := p.Yes + " " + p.Yes // Said once, it could be the echo of a read-back that ends in that word.
		c.send(Values{"Type": "speech", "Text": yes})
		expect(t, "times that the backend acted on a read-back that was not played", len(s.acted), 0)
		c.send(Values{"Type": "speech", "Text": yes, "Played": c.lines("ID")})
	}
	if len(s.acted) != 1 {
		t.Fatalf("the backend acted %d times, want once. The caller last heard %q", len(s.acted), c.lines("Text"))
	}
	expect(t, "the backend's inputs", s.acted[0].request, build(reflect.TypeOf(a.Request), a.Inputs))
	expect(t, "results", texts(c.reply.FieldByName("Results"), "Result"), []string{usual.Want.at(p.topTier())})
}

func (p *player) playHandoff(t *testing.T) {
	s := p.newScene(t, Case{})
	c := s.converse(p.topTier())
	c.ask("disclosure_person", "{}")
	transfer := c.reply.FieldByName("Transfer")
	if transfer.IsNil() {
		t.Fatalf("the caller was not put through, and heard %q", c.lines("Text"))
	}
	expect(t, "where to", transfer.Elem().FieldByName("To").String(), p.Handoff.To)
	expect(t, "the skill", c.reply.FieldByName("Skill").String(), p.Handoff.Skill)
	expectSpoken(t, c.lines("Text"), p.Handoff.Say)
	expect(t, "what the backend was told", s.handedOver, []string{sampleCustomer + " at " + p.topTier().String()})
}

// playExit starts an exit in each way that it has, for a caller who has shown nothing.
func (p *player) playExit(t *testing.T, e Exit) {
	starts := []Values{{"Type": "tools", "Calls": []Values{{"Name": "disclosure_exit", "Arguments": `{"name":"` + e.Name + `"}`}}}}
	for _, phrase := range e.Phrases {
		starts = append(starts, Values{"Type": "speech", "Text": phrase})
	}
	if e.Key != "" {
		starts = append(starts, Values{"Type": "keys", "Keys": e.Key})
	}
	for i, event := range starts {
		c := p.newScene(t, Case{}).converse(p.Tiers[0])
		event["Played"] = c.lines("ID")
		c.send(event)
		to, opens := "", e.Chosen || i > 0
		if transfer := c.reply.FieldByName("Transfer"); !transfer.IsNil() {
			to = transfer.Elem().FieldByName("To").String()
		}
		if opens {
			expectSpoken(t, c.lines("Text"), e.Say)
			expect(t, "where to", to, e.To)
		}
		expect(t, "it transfers", to != "", opens && e.Then == "transfer")
		expect(t, "it hangs up", c.reply.FieldByName("HangUp").Bool(), opens && e.Then == "hang_up")
		if to != "" {
			c.send(Values{"Type": "transfer_failed", "Played": c.lines("ID")})
			expectSpoken(t, c.lines("Text"), e.TransferFailed)
		}
	}
}

// expectSpoken is expectWords for a conversation, which spells out numbers and codes, and says "plus" for that sign.
func expectSpoken(t *testing.T, said []string, line string) {
	t.Helper()
	bare := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
	}
	for piece := range strings.SplitSeq(line, "+") {
		if !strings.Contains(bare(strings.Join(said, " ")), bare(piece)) {
			t.Errorf("the caller heard %q, without %q", said, line)
			return
		}
	}
}
