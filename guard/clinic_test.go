package guard_test

import (
	"fmt"
	"strings"
	"testing"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
)

const (
	patNumber     = "+15550110"
	patIdentifier = "1980-03-14|Smith"
)

var patsAnswers = policy.Answers{"postcode": "bs1 4tr", "joined": "2015-06-20"}

// clinic is a service for testdata/clinic.cue. Pat is a sample patient, and the parent of Kim.
type clinic struct {
	*spectest.Player
	t        *testing.T
	policy   *policy.Policy
	pat, kim *spectest.Customer
	calls    int
}

func newClinic(t *testing.T, edits ...string) *clinic {
	t.Helper()
	c := &clinic{t: t, policy: editedPolicy(t, "testdata/clinic.cue", edits...)}
	c.pat, c.kim = patients()
	returns := map[string]map[string]any{"list": {"appointments": []value.Parts{c.pat.Records["appointment"][0].Parts, c.pat.Records["appointment"][1].Parts}}}
	c.Player = spectest.NewPlayer(t, c.policy, spectest.World{Customers: []*spectest.Customer{c.pat, c.kim}, Returns: returns}, spectest.ViaGate)
	return c
}

func heldLong(parts ...string) policy.OnFile {
	return policy.OnFile{Parts: parts, Since: new(spectest.Clock).Now().Add(-400 * day)}
}

func patients() (pat, kim *spectest.Customer) {
	profile := func(name, medicines string, balance int64) map[string]any {
		return map[string]any{"first_name": name, "medicines": medicines, "balance": value.Cents(balance), "doctor": "Doctor of " + name, "sim_swapped": false, "confidential": false}
	}
	return &spectest.Customer{
			ID: "pat", Number: patNumber, Identifier: patIdentifier, Profile: profile("Pat", "aspirin", 300000),
			Secrets: map[string]string{"questions.postcode": "BS14TR", "questions.joined": "2015-06-20", "questions.last_payment": "45.00"},
			Records: map[string][]policy.OnFile{
				"appointment": {heldLong("apt-1", "2030-01-15", "9:30", "Oak", "booked"), heldLong("apt-2", "2030-01-22", "14:00", "", "booked")},
				"card":        {heldLong("9931"), heldLong("4417")},
				"address":     {heldLong("14 Wexley Row", "Bristol", "")},
			},
			Subjects: []guard.Subject{{Customer: "kim", Role: "parent", Label: "Kim"}},
		}, &spectest.Customer{
			ID: "kim", Identifier: "2020-07-21|Smith", Profile: profile("Kim", "inhaler", 250000),
			Records: map[string][]policy.OnFile{"appointment": {heldLong("apt-3", "2030-02-05", "11:00", "Elm", "booked")}, "card": {heldLong("5120")}},
		}
}

// done lists what the backend has been told to do.
func (c *clinic) done() (deeds []string) {
	for _, deed := range c.Backend.Deeds() {
		text := deed.Action + " for " + deed.Customer
		for _, in := range c.policy.Action(deed.Action).Inputs {
			if v := deed.Inputs[in.Name]; in.Record != "" {
				text += " " + value.PartsOf(v)[0]
			} else {
				text += " " + c.policy.Words.Speak(v)
			}
		}
		deeds = append(deeds, text)
	}
	return deeds
}

func (c *clinic) hasDone(deeds ...string) {
	c.t.Helper()
	equal(c.t, "what was done", c.done(), deeds)
}

var attested = map[string]string{"attestation": "A"}

// steps is one call through the step routes, on each replica in turn.
type steps struct {
	*clinic
	id      string
	replica int
	opening reply
}

func (c *clinic) begin(number string, context map[string]string) *steps {
	c.calls++
	s := &steps{clinic: c, id: fmt.Sprint("call-", c.calls)}
	s.opening = s.post(op{Kind: spectest.OpBegin, Number: number, Context: context})
	return s
}

func (s *steps) post(o op) reply {
	s.replica = 1 - s.replica
	o.Call, o.Replica = s.id, s.replica
	return s.Do(o).Reply
}

func (s *steps) answer(a policy.Answer) reply { return s.post(op{Kind: spectest.OpAnswer, Answer: a}) }
func (s *steps) field(name string) reply      { return s.post(op{Kind: spectest.OpField, Field: name}) }
func (s *steps) identify(id string) reply {
	return s.post(op{Kind: spectest.OpIdentify, Identifier: id})
}

func (s *steps) questions(answers policy.Answers) reply {
	return s.post(op{Kind: spectest.OpVerify, Factor: "questions", Answers: answers})
}

func request(action string, pairs ...any) op {
	return op{Kind: spectest.OpAction, Action: action, Inputs: tool(action, pairs...).Arguments.(map[string]any)}
}

// act reads a request back, and makes it.
func (s *steps) act(action string, pairs ...any) reply {
	s.post(request(action, pairs...).ReadBack())
	return s.post(request(action, pairs...))
}

func (s *steps) actForKim() {
	s.post(op{Kind: spectest.OpPeople})
	want(s.t, s.post(op{Kind: spectest.OpActFor}), done)
}

func (c *clinic) verifiedSteps() *steps {
	c.t.Helper()
	s := c.begin(patNumber, attested)
	s.answer(policy.AnswerYes)
	want(c.t, s.questions(patsAnswers), reply{Tier: "checked"})
	return s
}

// phone is one call through the turn route. Each line is played, unless the caller interrupts.
type phone struct {
	*steps
	events int
	talk.Reply
	unplayed []string
	all      string // each reply so far
}

func (c *clinic) ring(number string, context map[string]string) *phone {
	c.calls++
	p := &phone{steps: &steps{clinic: c, id: fmt.Sprint("call-", c.calls)}}
	return p.send(talk.Event{Type: talk.EventStart, Number: number, Context: context})
}

func (p *phone) send(e talk.Event) *phone {
	p.t.Helper()
	p.events++
	e.ID, e.Played, p.unplayed = fmt.Sprint("e", p.events), p.unplayed, nil
	got := p.post(op{Kind: spectest.OpTurn, Event: e})
	if got.Error != "" {
		p.t.Fatalf("%s after\n%s", got.Body, p.all)
	}
	p.Reply, p.all = got.Turn, p.all+got.Body
	for _, line := range p.Say {
		p.unplayed = append(p.unplayed, line.ID)
	}
	return p
}

func (p *phone) says(texts ...string) *phone {
	p.t.Helper()
	for _, text := range texts {
		p.send(talk.Event{Type: talk.EventSpeech, Text: text})
	}
	return p
}

// asks has the caller say something that the model reads as these calls.
func (p *phone) asks(calls ...talk.ToolCall) *phone {
	p.t.Helper()
	if p.says("There is something I would like.").Model == nil {
		p.t.Fatalf("the model was not called, and the caller heard %q", p.heard())
	}
	return p.send(talk.Event{Type: talk.EventTools, Calls: calls})
}

func (p *phone) heard() string {
	var lines []string
	for _, line := range p.Say {
		lines = append(lines, line.Text)
	}
	return strings.Join(lines, " ")
}

// hears requires some words in the latest reply's lines.
func (p *phone) hears(words ...string) *phone {
	p.t.Helper()
	has(p.t, p.heard(), words...)
	return p
}

// told returns what the model is told next.
func (p *phone) told() string {
	p.t.Helper()
	if p.Model == nil {
		p.says("What was that about, then?")
	}
	context := p.Model.Context
	p.send(talk.Event{Type: talk.EventResume})
	return context
}

func has(t testing.TB, text string, words ...string) {
	t.Helper()
	for _, one := range words {
		if !strings.Contains(text, one) {
			t.Errorf("%q is not in %s", one, text)
		}
	}
}

func fieldTool(name string) talk.ToolCall { return tool(talk.ToolField, "field", name) }

var forKim = tool(talk.ToolActFor, "who", "Kim")

func (p *phone) answersQuestions() *phone {
	p.t.Helper()
	return p.hears("Your postcode?").says("B S 1 4 T R").hears("When did you join?").says("20 June 2015")
}

func (c *clinic) verifiedPhone() *phone {
	c.t.Helper()
	p := c.ring(patNumber, attested).says("Yes.").asks(tool(talk.ToolNeed, "tier", "checked")).answersQuestions()
	equal(c.t, "the tier", p.Tier, "checked")
	return p.send(talk.Event{Type: talk.EventResume})
}
