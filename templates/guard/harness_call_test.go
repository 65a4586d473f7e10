package guard

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
)

// harnessCall is a call, and where the spec says that it should stand. Its
// methods take one step each, and check the whole answer.
type harnessCall struct {
	*harnessWorld
	harnessLevel
	call *Call

	customer     CustomerID // whom the number or the identifier points to
	asking, tied bool       // the name question is open; the call may act for the customer
	closed       bool
	told         Stage
	wrong        map[Factor]int
}

func (w *harnessWorld) newCall(begin func(id string) (*Call, error)) *harnessCall {
	w.calls++
	call, err := begin(fmt.Sprint("call-", w.calls))
	w.must(err)
	return &harnessCall{harnessWorld: w, call: call, wrong: map[Factor]int{}}
}

func (w *harnessWorld) dial(number string) *harnessCall {
	c := w.newCall(func(id string) (*Call, error) { return w.service.Begin(w.ctx, id, number) })
	if w.callerName != "" && number == harnessCustomer && w.textOf(w.callerName) != "" {
		c.customer, c.asking, c.stage = harnessCustomer, true, w.onMatch
	}
	return c
}

func (w *harnessWorld) signIn(tier Tier) *harnessCall { return w.signInAs(harnessCustomer, tier) }

func (w *harnessWorld) signInAs(customer CustomerID, tier Tier) *harnessCall {
	c := w.newCall(func(id string) (*Call, error) { return w.service.BeginSignedIn(w.ctx, id, customer, tier) })
	c.customer, c.tied = customer, tier > 0
	c.rise(tier)
	return c
}

func (c *harnessCall) rise(tier Tier) { c.tier, c.stage = tier, max(c.stage, c.tiers[tier].brings) }

func (c *harnessCall) forget() {
	c.harnessLevel, c.customer, c.asking, c.tied = harnessLevel{}, "", false, false
}

func (c *harnessCall) close() {
	c.forget()
	c.closed = true
}

// spokenField returns a field's words, if the call may hear them.
func (c *harnessCall) spokenField(name string) (string, bool) {
	f, known := c.samples.fields[name]
	if !known || c.stage < f.speak || c.textOf(name) == "" {
		return "", false
	}
	return c.words.speak(f.kind, c.textOf(name)), true
}

// say fills in a text, less each sentence that lacks a value.
func (c *harnessCall) say(text string) string {
	if filled, complete := harnessFill(text, c.spokenField); complete {
		return filled
	}
	said, start := "", 0
	for _, stop := range append(harnessFullStop.FindAllStringIndex(text, -1), []int{len(text) - 1}) {
		if filled, complete := harnessFill(text[start:stop[0]+1], c.spokenField); complete {
			said += filled
		}
		start = stop[0] + 1
	}
	return strings.TrimSpace(said)
}

func (c *harnessCall) line(name string) string { return c.say(c.script[name]) }

// expect checks a status. It adds to want where the call stands, the lines of
// the stages just reached, and the name question if that is open.
func (c *harnessCall) expect(got Status, err error, want Status) {
	c.Helper()
	c.must(err)
	var lines []string
	for ; c.told < c.stage; c.told++ {
		lines = append(lines, c.say(c.stages[c.told+1].say))
	}
	want.Say = slices.DeleteFunc(append(lines, want.Say...), func(line string) bool { return line == "" })
	want.Stage, want.Tier, want.Closed = c.stage, c.tier, c.closed
	if c.asking && want.Next == "" {
		want.Next, want.Ask = PromptConfirmation, c.line("confirm")
	}
	if len(got.Say)+len(want.Say) == 0 {
		got.Say, want.Say = nil, nil
	}
	c.same("the status", got, want)
}

func (w *harnessWorld) same(what string, got, want any) {
	if !reflect.DeepEqual(got, want) {
		w.Helper()
		w.require(false, "%s is\n\t%+v, but the spec says\n\t%+v", what, got, want)
	}
}

// closedLine is what a call that was already closed hears.
func (c *harnessCall) closedLine() []string {
	if c.closed {
		return []string{c.line("closed")}
	}
	return nil
}

func (c *harnessCall) status() *harnessCall {
	c.Helper()
	got, err := c.call.Status(c.ctx)
	c.expect(got, err, Status{})
	return c
}

func (c *harnessCall) greet() *harnessCall {
	c.Helper()
	want := Status{Say: c.closedLine()}
	if !c.closed && !c.asking && !c.tied {
		want.Say = []string{c.line("greet")}
	}
	got, err := c.call.Greet(c.ctx)
	c.expect(got, err, want)
	return c
}

func (c *harnessCall) answer(answer Answer) *harnessCall {
	c.Helper()
	want := Status{Say: c.closedLine()}
	switch {
	case c.closed:
	case answer == AnswerNo, answer == AnswerJointHolder && c.tied:
		c.close()
		want.Say = []string{c.line("thanks")}
	case answer == AnswerJointHolder:
		c.forget()
	case answer == AnswerYes && c.asking:
		c.harnessLevel, c.asking, c.tied = c.onYes, false, true
	case c.asking:
		want.Next, want.Ask = PromptConfirmation, c.line("repeat")
	}
	got, err := c.call.Answer(c.ctx, answer)
	c.expect(got, err, want)
	return c
}

func (c *harnessCall) identify(identifier string) *harnessCall {
	c.Helper()
	lookups := c.count("identifier")
	got, err := c.call.Identify(c.ctx, identifier)
	if c.closed || c.asking || c.tied {
		c.same("the number of look-ups", c.count("identifier"), lookups)
	} else {
		c.customer = CustomerID(identifier)
	}
	c.expect(got, err, Status{Say: c.closedLine()})
	return c
}

// harnessReply is the body of the gate's reply.
type harnessReply struct {
	Stage, Tier, Ask, Factor, Name, Spoken string
	Reference, Needs                       string
	NeedsStage                             string `json:"needs_stage"`
	Result                                 Result
	Next                                   Prompt
	Decline                                Decline
	Closed                                 bool
	Digits                                 int
	Say, Choices                           []string
	Memory, Returns                        map[string]Value
}

const harnessToken = "sample-token"

func (w *harnessWorld) serve(method, route, authorization string, body any) *httptest.ResponseRecorder {
	gate, err := w.service.Handler(harnessToken)
	w.must(err)
	data, err := json.Marshal(body)
	w.must(err)
	request, err := http.NewRequestWithContext(w.ctx, method, "/gate/"+route, bytes.NewReader(data))
	w.must(err)
	request.Header.Set("Authorization", authorization)
	recorder := httptest.NewRecorder()
	gate.ServeHTTP(recorder, request)
	return recorder
}

func (c *harnessCall) post(route string, body map[string]any) (reply harnessReply, status int) {
	body["call"] = c.call.ID()
	recorder := c.serve(http.MethodPost, route, "Bearer "+harnessToken, body)
	c.must(json.Unmarshal(recorder.Body.Bytes(), &reply))
	return reply, recorder.Code
}

// gate makes a request that must succeed, and checks where it leaves the call.
func (c *harnessCall) gate(route string, body map[string]any) harnessReply {
	c.Helper()
	reply, status := c.post(route, body)
	c.same("the gate's reply to "+route,
		[]any{status, reply.Stage, reply.Tier, reply.Closed},
		[]any{http.StatusOK, c.stages[c.stage].name, c.tiers[c.tier].name, c.closed})
	return reply
}
