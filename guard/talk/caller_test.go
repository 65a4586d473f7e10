package talk_test

import (
	"context"
	"fmt"
	"strings"

	"disclosegen/guard/talk"
)

// tester is a *testing.T or a *rapid.T.
type tester interface {
	Helper()
	Context() context.Context
	Fatalf(format string, args ...any)
}

// caller plays one call, event by event. Each event names the lines of the last reply as played.
type caller struct {
	t tester
	*rig
	id     string
	events int
	last   talk.Event
	reply  talk.Reply
	said   []string // the IDs of the lines that the next event will name
}

func (r *rig) dial(t tester, start talk.Event, events ...talk.Event) *caller {
	t.Helper()
	r.calls++
	c := &caller{t: t, rig: r, id: fmt.Sprint("call-", r.calls)}
	return c.do(start).do(events...)
}

// next numbers an event without sending it.
func (c *caller) next(e talk.Event) talk.Event {
	c.events++
	e.ID, e.Played, c.said = fmt.Sprint("e", c.events), c.said, nil
	c.last = e
	return e
}

func (c *caller) do(events ...talk.Event) *caller {
	c.t.Helper()
	for _, e := range events {
		c.send(c.next(e))
	}
	return c
}

func (c *caller) send(e talk.Event) *caller {
	c.t.Helper()
	var err error
	if c.reply, err = c.Turn(c.t.Context(), c.id, e); err != nil {
		c.t.Fatalf("%+v: %v", e, err)
	}
	for _, line := range c.reply.Say {
		c.said = append(c.said, line.ID)
	}
	return c
}

// overlap sends events before any line of the last reply has been played.
func (c *caller) overlap(events ...talk.Event) *caller {
	c.t.Helper()
	for _, e := range events {
		c.said = nil
		c.do(e)
	}
	return c
}

func (c *caller) heard() string {
	var lines []string
	for _, line := range c.reply.Say {
		lines = append(lines, line.Text)
	}
	return strings.Join(lines, " ")
}

// hears requires the last reply to hold each of the texts.
func (c *caller) hears(texts ...string) *caller {
	c.t.Helper()
	for _, text := range texts {
		if !strings.Contains(c.heard(), text) {
			c.t.Fatalf("the caller hears %q, want %q in it", c.heard(), text)
		}
	}
	return c
}

func (c *caller) expects(want talk.Expects) *caller {
	c.t.Helper()
	if c.reply.Expects != want {
		c.t.Fatalf("the call expects %q after %q, want %q", c.reply.Expects, c.heard(), want)
	}
	return c
}

// exposed returns all that the last event has given the model, or left in its history.
func (c *caller) exposed() string {
	kept, rewritten := c.reply.Rewrite[c.last.ID]
	if !rewritten {
		kept = c.last.Text + c.last.Keys
	}
	if m := c.reply.Model; m != nil {
		kept += "\n" + m.Text
	}
	return kept
}

func presses(keys string) talk.Event { return talk.Event{Type: talk.EventKeys, Keys: keys} }

func answers(value string) []talk.Event {
	return []talk.Event{says(value), uses(talk.ToolAnswer, fmt.Sprintf(`{"meaning":"value","value":%q}`, value))}
}

// asks has Jordan confirm their name, and ask for something.
func (r *rig) asks(t tester, tool, arguments string) *caller {
	t.Helper()
	return r.dial(t, jordanRings, says("Yes."), says("There is something I need."), uses(tool, arguments))
}

// verifiedAsks is asks, followed by the right passphrase.
func (r *rig) verifiedAsks(t tester, tool, arguments string) *caller {
	t.Helper()
	return r.asks(t, tool, arguments).do(answers("blue heron")...)
}

const (
	toNewAddress = `{"address":{"line1":"2 Sample Lane","city":"Leeds","postcode":"LS1 1AA"}}`
	handoff      = `handoff: to: "tel:+15550199"`
	stopCard     = `actions: stop: {about: "Stops a card.", protective: true, tier: "none", inputs: card: {record: "card", provenance: on_file: tier: "none"}}`
)
