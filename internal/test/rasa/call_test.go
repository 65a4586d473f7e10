package rasa

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"disclosegen/internal/test/spectest"
)

// The driver's names for Rasa's streaming channel, with barge-in off and on.
const (
	stream  = "stream"
	bargeIn = "barge_in"
)

// hangsUp is heard when the agent ends the call.
const hangsUp = "[hangs up]"

// call is one phone call.
type call struct {
	*world
	sender, channel string
	metadata        args

	patience   int // how many lines the caller listens to next; all if negative
	turns      int
	transcript []string
	prompts    []prompt
	heard      []string // in the latest turn
}

var senders int

// connect opens a line, with no word from the channel yet.
func (w *world) connect(channel string, metadata args) *call {
	w.t.Helper()
	senders++
	c := &call{world: w, sender: fmt.Sprint("sender", senders), channel: channel, metadata: metadata, patience: -1}
	w.rasa.do(w.t, "connect", args{"project": w.dir, "sender": c.sender, "channel": channel, "metadata": metadata}, nil)
	return c
}

func (w *world) dial(number string) *call {
	w.t.Helper()
	return w.dialOn(stream, number)
}

func (w *world) dialOn(channel, number string) *call {
	w.t.Helper()
	return w.connect(channel, args{"user_phone": number}).ring()
}

func (c *call) ring() *call {
	c.t.Helper()
	return c.scripted("dial", "", nil)
}

// say plays a turn. The model must be asked once for each move, and no more.
func (c *call) say(text string, moves ...move) *call {
	c.t.Helper()
	c.turns++
	return c.scripted("speech", text, moves)
}

func (c *call) press(keys string) *call {
	c.t.Helper()
	c.turns++
	return c.scripted("keys", keys, nil)
}

func (c *call) staySilent() *call {
	c.t.Helper()
	return c.scripted("silence", "", nil)
}

func (c *call) hangUp() *call {
	c.t.Helper()
	return c.scripted("hang_up", "", nil)
}

// hearingOnly makes the caller's next turn but one come after so many lines.
func (c *call) hearingOnly(lines int) *call {
	c.patience = lines
	return c
}

// act does something on the line at once, from any goroutine.
func (c *call) act(kind, text string) {
	if err := c.rasa.try("act", args{"sender": c.sender, "kind": kind, "text": text, "env": c.env}, nil); err != nil {
		c.t.Error(err)
	}
}

func (c *call) scripted(kind, text string, moves []move) *call {
	c.t.Helper()
	unscripted := 0
	c.play(kind, text, func(p prompt) move {
		if p.isFill() {
			return move{}
		}
		if len(moves) == 0 {
			unscripted++
			return speak("[unscripted]")
		}
		next := moves[0]
		moves = moves[1:]
		return next
	})
	if unscripted > 0 || len(moves) > 0 && !moves[0].spare {
		c.fatalf("the model was asked %d times too often, and never for %+v", unscripted, moves)
	}
	return c
}

func (c *call) play(kind, text string, answer func(prompt) move) {
	c.t.Helper()
	c.heard = nil
	c.transcript = append(c.transcript, fmt.Sprintf("caller (%s): %s", kind, text))
	c.rasa.model.playing(func(p prompt) move {
		c.prompts = append(c.prompts, p)
		return answer(p)
	}, func() {
		c.t.Helper()
		c.act(kind, text)
		if err := c.rasa.try("listen", args{"sender": c.sender, "lines": c.patience}, &c.heard); err != nil {
			c.fatalf("%v", err)
		}
	})
	c.patience = -1
	for _, line := range c.heard {
		c.transcript = append(c.transcript, "agent: "+line)
	}
}

// hears checks that the latest turn had these words, in this order.
func (c *call) hears(words ...string) *call {
	c.t.Helper()
	rest := strings.Join(c.heard, " ")
	for _, w := range words {
		var found bool
		if _, rest, found = strings.Cut(rest, w); !found || w == "" {
			c.fatalf("the caller did not hear %q", words)
		}
	}
	return c
}

// hearsExactly checks each line of the latest turn.
func (c *call) hearsExactly(lines ...string) *call {
	c.t.Helper()
	if !slices.Equal(c.heard, lines) {
		c.fatalf("the caller heard %q, want %q", c.heard, lines)
	}
	return c
}

func (c *call) doesNotHear(words ...string) *call {
	c.t.Helper()
	if found := find(strings.Join(c.heard, " "), words); found != "" {
		c.fatalf("the caller heard %s", found)
	}
	return c
}

// isAsked checks what the gate waits for, and that its question was the last thing heard.
func (c *call) isAsked(expects string) *call {
	c.t.Helper()
	last := c.latest().reply
	for _, x := range slices.Backward(c.exchanges()) {
		if say := x.reply.Say; len(say) > 0 {
			if last.Expects != expects || !strings.HasSuffix(strings.Join(c.heard, " "), say[len(say)-1].Text) {
				break
			}
			return c
		}
	}
	c.fatalf("the turn did not end on a question for %s", expects)
	return c
}

func (c *call) holds(tier string) *call {
	c.t.Helper()
	if got := c.latest().reply.Tier; got != tier {
		c.fatalf("the call holds %q, want %q", got, tier)
	}
	return c
}

func (c *call) isClosed(want bool) *call {
	c.t.Helper()
	if got := c.latest().reply.Closed; got != want {
		c.fatalf("closed is %v", got)
	}
	return c
}

// did checks all that the backend has been told to do.
func (c *call) did(actions ...string) []spectest.Deed {
	c.t.Helper()
	deeds := c.backend.Deeds()
	if !slices.EqualFunc(deeds, actions, func(d spectest.Deed, action string) bool { return d.Action == action }) {
		c.fatalf("the backend did %v, want %q", deeds, actions)
	}
	return deeds
}

// memory returns each value that is set, by its full key.
func (c *call) memory() (values map[string]any) {
	c.t.Helper()
	c.rasa.do(c.t, "memory", args{"project": c.dir, "sender": c.sender}, &values)
	return values
}

// stored returns the events in Rasa's tracker store.
func (c *call) stored() (events []args) {
	c.t.Helper()
	c.rasa.do(c.t, "stored", args{"project": c.dir, "sender": c.sender}, &events)
	return events
}

func (c *call) storeLacks(values ...string) {
	c.t.Helper()
	text, err := json.Marshal(c.stored())
	must(c.t, err)
	if found := find(string(text), values); found != "" {
		c.fatalf("Rasa has stored %s", found)
	}
}

func (c *call) lastPromptHas(values ...string) *call {
	c.t.Helper()
	for _, value := range values {
		if last := c.prompts[len(c.prompts)-1].raw; !strings.Contains(last, value) {
			c.fatalf("the last prompt lacks %q:\n%s", value, last)
		}
	}
	return c
}

// promptsLack checks the prompts from the given one on, of which there must be some.
func (c *call) promptsLack(from int, values ...string) {
	c.t.Helper()
	if from >= len(c.prompts) {
		c.fatalf("the model was not asked again")
	}
	for _, p := range c.prompts[from:] {
		if found := find(p.raw, values); found != "" {
			c.fatalf("a prompt holds %s", found)
		}
	}
}

// find returns the first of the values that text holds as whole words, with its surroundings.
func find(text string, values []string) string {
	for _, value := range values {
		if !strings.Contains(text, value) {
			continue
		}
		// A dot before digits makes them part of a timestamp.
		if at := regexp.MustCompile(`(^|\\n|[^\w.])` + regexp.QuoteMeta(value) + `\b`).FindStringIndex(text); at != nil {
			return fmt.Sprintf("%q, in: %s", value, text[max(0, at[0]-120):min(len(text), at[1]+40)])
		}
	}
	return ""
}

func (c *call) fatalf(format string, a ...any) {
	c.t.Helper()
	all := c.exchanges()
	var last []string
	for _, x := range all[max(0, len(all)-3):] {
		last = append(last, x.raw[:min(len(x.raw), 1500)])
	}
	c.t.Fatalf("%s\n%s\nThe last requests to the gate:\n%s\nRasa's log ends:\n%s",
		fmt.Sprintf(format, a...), strings.Join(c.transcript, "\n"), strings.Join(last, "\n"), c.rasa.logTail())
}
