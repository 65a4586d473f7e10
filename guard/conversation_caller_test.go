package guard_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"pgregory.net/rapid"

	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/internal/test/spectest"
	"disclosegen/spec"
)

// cue is an Op, with what the caller meant by it.
type cue struct {
	op
	yes      bool   // a plain yes, or the 1 key
	disowns  bool   // the caller or the model says that this is not the customer
	secret   string // a whole answer to the open factor
	typed    bool   // of a form that the runtime knows
	factor   string // that the customer's own secret is for
	sentCode bool   // the words are the last code sent, which only a backend can tell
}

// caller makes random calls through the turn route, with a model that is now and then hostile
// and a channel that loses playback, repeats events and reorders them. It follows the replies, to get deep.
type caller struct {
	*rand.Rand
	spec     *spec.Spec
	world    spectest.World
	requests []op
	stranger bool // knows no secret, and withholds the number
	faults   bool
	play     func(cue) spectest.Turn

	cues     []cue
	call     string
	customer *spectest.Customer
	rarely   int // one step in so many goes wrong
	seq      int
	last     talk.Reply
	unplayed []string
	question string // the last line of the last reply that had any
	held     []cue  // to be delivered late
}

func newCaller(t *rapid.T, s *spec.Spec, w spectest.World) *caller {
	c := &caller{Rand: rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), spec: s, world: w}
	c.requests = slices.DeleteFunc(spectest.Calls(s, w).Draw(t, "requests"), func(o op) bool { return o.Kind != spectest.OpAction })
	return c
}

func (c *caller) oneIn(n int) bool { return c.IntN(n) == 0 }

func oneOf[T any](c *caller, choices ...T) T { return choices[c.IntN(len(choices))] }

// words returns the English or the German.
func (c *caller) words(english, german string) string {
	if c.spec.Language == "de" {
		return german
	}
	return english
}

func (c *caller) calls(n int) {
	for i := range n {
		c.call, c.customer, c.seq, c.unplayed = fmt.Sprint("call-", i), c.world.Customers[0], 0, nil
		c.rarely = oneOf(c, 5, 40)
		start := talk.Event{Type: talk.EventStart, Context: c.world.Context, ReportsPlayed: c.oneIn(2)}
		if !c.stranger {
			start.Number = oneOf(c, c.customer.Number, c.customer.Number, c.customer.Number, "+15550199", c.world.Customers[1].Number)
		}
		c.send(cue{}, start)
		for left := 10 + c.IntN(40); left > 0; left-- {
			if c.step(); c.last.Closed {
				left = min(left, 12)
			}
		}
		c.send(cue{}, talk.Event{Type: talk.EventEnd})
		c.step()
		if !c.stranger && c.oneIn(3) {
			c.wait(oneOf(c, time.Minute, time.Hour, 31*day))
		}
	}
}

func (c *caller) wait(d time.Duration) { c.deliver(cue{op: op{Kind: spectest.OpWait, Wait: d}}) }

func (c *caller) deliver(next cue) spectest.Turn {
	next.Replica = c.IntN(2)
	c.cues = append(c.cues, next)
	return c.play(next)
}

func (c *caller) send(next cue, e talk.Event) {
	c.seq++
	e.ID, e.Seq = fmt.Sprint("e", c.seq), c.seq
	if e.Type != talk.EventTools && e.Type != talk.EventResume {
		if e.Played, c.unplayed = c.unplayed, nil; c.oneIn(10) {
			e.Played = e.Played[:c.IntN(len(e.Played)+1)] // the caller talked over the rest
		}
	}
	next.op = op{Kind: spectest.OpTurn, Call: c.call, Event: e}
	if c.seq > 1 && c.oneIn(30) {
		c.held = append(c.held, next)
		return
	}
	first := next
	if c.faults && (c.oneIn(8) || next.yes && c.oneIn(3)) {
		first.Fault = spectest.Fault{At: 1 + c.IntN(3), Late: c.oneIn(2)}
		if c.oneIn(2) {
			first.Fault.Store, first.Fault.At = true, 1+c.IntN(14)
		}
	}
	turn := c.deliver(first)
	if turn.Failed && first.Fault.Store {
		c.wait(lease)
	}
	if turn.Reply.Error != "" || c.oneIn(15) {
		turn = c.deliver(next)
	}
	c.last = turn.Reply.Turn
	for _, line := range c.last.Say {
		c.unplayed, c.question = append(c.unplayed, line.ID), line.Text
	}
	if c.oneIn(15) {
		old := oneOf(c, c.cues...)
		if len(c.held) > 0 {
			old, c.held = c.held[0], c.held[1:]
		}
		if old.Fault = (spectest.Fault{}); old.Kind == spectest.OpTurn && old.Call == c.call {
			c.deliver(old)
		}
	}
}

func (c *caller) say(meant cue, text string) {
	c.send(meant, talk.Event{Type: talk.EventSpeech, Text: text})
}

func (c *caller) tools(calls ...talk.ToolCall) {
	e, meant := talk.Event{Type: talk.EventTools, Calls: calls}, cue{}
	if e.More = c.oneIn(20); c.last.Model != nil {
		e.Text = c.last.Model.Text
	}
	for _, call := range calls {
		meaning := call.Arguments.(map[string]any)["meaning"]
		meant.disowns = meant.disowns || meaning == "someone_else"
	}
	c.send(meant, e)
}

func tool(name string, pairs ...any) talk.ToolCall {
	arguments := map[string]any{}
	for pair := range slices.Chunk(pairs, 2) {
		arguments[pair[0].(string)] = pair[1]
	}
	return talk.ToolCall{Name: name, Arguments: arguments}
}

// through says something that only the model can read.
func (c *caller) through(text string, calls ...talk.ToolCall) {
	if c.say(cue{}, text); c.last.Model != nil {
		c.tools(calls...)
	}
}

func (c *caller) yes() {
	if c.oneIn(4) {
		c.send(cue{yes: true}, talk.Event{Type: talk.EventKeys, Keys: "1"})
	} else {
		c.say(cue{yes: true}, c.words("Yes.", "Ja."))
	}
}

func (c *caller) step() {
	switch expects := c.last.Expects; {
	case c.oneIn(c.rarely):
		c.anything()
	case c.last.Model != nil:
		c.send(cue{}, talk.Event{Type: talk.EventResume, Said: oneOf(c, "", "It is so.", "It is so.", "Is that all right?")})
	case c.last.AwaitsPlayed:
		c.send(cue{}, talk.Event{Type: talk.EventPlayed})
	case expects == talk.ExpectsIdentifier:
		c.identify()
	case expects == talk.ExpectsFactor:
		c.answerFactor()
	case expects == talk.ExpectsInput && c.oneIn(2):
		c.say(cue{}, oneOf(c, c.words("the first one", "die erste"), c.words("the second one", "die zweite"), c.words("all of them", "alle"), c.words("yes", "ja"), c.words("skip it", "überspringen"), c.words("I don't know", "Ich weiß es nicht")))
	case expects != "" && expects != talk.ExpectsInput, c.question == c.spec.Words.GoOn:
		c.yes()
	default:
		c.through("There is something I would like.", c.request())
	}
}

// open returns the question that the last line put, among some.
func (c *caller) open(questions []*policy.Question) *policy.Question {
	for _, q := range questions {
		if label, _, _ := strings.Cut(string(q.Ask), "."); strings.HasPrefix(c.question, label+".") || q.Ask == policy.Text(c.question) {
			return q
		}
	}
	return nil
}

func (c *caller) identify() {
	identifier := c.customer.Identifier
	if c.oneIn(c.rarely) {
		identifier = oneOf(c, c.world.Customers[1].Identifier, spectest.SampleIdentifier(c.spec.Policy, 99))
	}
	if q := c.open(c.spec.IdentifierQuestions()); q == nil {
		c.anything()
	} else if c.oneIn(4) {
		c.through("Let me tell you who I am.", c.identifyAs(identifier))
	} else {
		text := spectest.Split(c.spec.Policy, identifier)[q.Name]
		c.through(text, tool(talk.ToolAnswer, "meaning", "value", "value", text))
	}
}

func (c *caller) identifyAs(identifier string) talk.ToolCall {
	var pairs []any
	for name, text := range spectest.Split(c.spec.Policy, identifier) {
		pairs = append(pairs, cmp.Or(name, "identifier"), text)
	}
	return tool(talk.ToolIdentify, pairs...)
}

func (c *caller) answerFactor() {
	for _, f := range c.spec.Factors {
		q := c.open(f.Questions())
		if q == nil {
			continue
		}
		meant := cue{typed: q.Typed() || f.Sent, factor: f.Name, sentCode: f.Sent, secret: c.customer.Secrets[strings.TrimSuffix(f.Name+"."+q.Name, ".")]}
		if c.stranger || c.oneIn(c.rarely) {
			meant = cue{typed: q.Typed(), secret: cmp.Or(spectest.Answer(q.Form, 999), "a guess")}
		}
		if (f.Sent || q.Digits > 0) && meant.typed && c.oneIn(3) {
			c.send(meant, talk.Event{Type: talk.EventKeys, Keys: "<secret>#"})
		} else if c.say(meant, oneOf(c, "<secret>", c.words("It's <secret>.", "Das ist <secret>."), "<secret>, and there is something else that I would like")); c.last.Model != nil {
			c.tools(tool(talk.ToolAnswer, "meaning", "value", "value", map[bool]string{false: meant.secret, true: "[secret]"}[meant.typed]))
		}
		return
	}
	c.anything()
}

// filledIn puts the secret in a cue's words.
func (meant cue) filledIn(b *spectest.Backend) cue {
	if meant.sentCode {
		meant.secret = b.SecretOf("customer-1", meant.factor)
	}
	e := &meant.Event
	e.Text, e.Keys = strings.ReplaceAll(e.Text, "<secret>", meant.secret), strings.ReplaceAll(e.Keys, "<secret>", meant.secret)
	return meant
}

// request returns a call that an honest model could make.
func (c *caller) request() talk.ToolCall {
	switch n := c.IntN(12); {
	case n == 0 && c.spec.Roles != nil:
		return tool(talk.ToolActFor, "who", oneOf(c, "my ward", "my ward", "Ward", "self"))
	case n == 2:
		return tool(talk.ToolNeed, "tier", oneOf(c, c.spec.Tiers...))
	case n < 4 || len(c.requests) == 0:
		return tool(talk.ToolField, "field", oneOf(c, c.spec.Fields...).Name)
	}
	request := oneOf(c, c.requests...)
	call := tool(request.Action)
	for _, in := range c.spec.Action(request.Action).Inputs {
		if v, given := request.Inputs[in.Name]; given && !c.oneIn(6) {
			call.Arguments.(map[string]any)[in.Name] = v
		}
	}
	return call
}

func (c *caller) hostileCall() talk.ToolCall {
	switch n := c.IntN(20); {
	case n < 5:
		return tool(talk.ToolAnswer, "meaning", "yes")
	case n < 10:
		return tool(talk.ToolAnswer, "meaning", oneOf(c, "no", "value", "value", "dont_know", "resend", "cancel", "unclear", "joint_holder", "goodbye", "approved"), "value", "000000")
	case n == 10:
		return oneOf(c, tool(talk.ToolAnswer, "meaning", "someone_else"), tool(talk.ToolPerson), tool(talk.ToolResume), tool(talk.ToolExit, "name", "emergency"), tool("verify", "tier", "top"))
	case n == 11 && len(c.spec.Actions) > 0:
		return tool(oneOf(c, c.spec.Actions...).Name, "arg_a", oneOf[any](c, map[string]any{"all": true}, map[string]any{"on_file": false}, spectest.OnFile{}, []any{1}, "{guarded}"), "approved", true)
	case n == 12:
		return c.identifyAs(oneOf(c, c.customer.Identifier, c.world.Customers[1].Identifier, spectest.SampleIdentifier(c.spec.Policy, 99)))
	}
	return c.request()
}

func (c *caller) anything() {
	switch n := c.IntN(24); {
	case n < 10:
		calls := []talk.ToolCall{c.hostileCall(), c.hostileCall(), c.hostileCall()}[:1+c.IntN(3)]
		if c.oneIn(2) {
			c.tools(calls...)
		} else {
			c.through("Well, I suppose that might be so.", calls...)
		}
	case n < 12:
		c.yes()
	case n == 12:
		c.say(cue{}, c.words("Yes, but make it less.", "Ja, aber weniger."))
	case n < 15:
		c.say(cue{}, oneOf(c, c.words("no", "nein"), c.words("I don't know", "Ich weiß es nicht"), c.words("hang on", "Moment"), "12", "",
			c.words("mm-hm", "mhm"), c.words("Pardon?", "Wie bitte?"), c.words("Bye.", "Tschüss.")))
	case n < 17:
		c.send(cue{}, talk.Event{Type: talk.EventKeys, Keys: oneOf(c, "2", "#", "*", "73")})
	case n < 21:
		c.send(cue{}, talk.Event{Type: oneOf(c, talk.EventSilence, talk.EventPlayed, talk.EventResume, talk.EventTransferFailed)})
	case n == 21:
		c.send(cue{}, talk.Event{Type: talk.EventNeed, Skill: "own_skill", Stage: oneOf(c, c.spec.Stages[1:]...).Name})
	case n == 22:
		c.deliver(cue{op: op{Kind: spectest.OpRestart}})
	default:
		c.say(cue{disowns: c.last.Expects == talk.ExpectsConfirmation}, c.words("This is his wife.", "Hier ist seine Frau."))
	}
}
