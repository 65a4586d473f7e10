package spectest

import (
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/spec/reach"
)

// Kind is what an Op does. Most are the gate's routes.
type Kind string

// The kinds.
const (
	OpBegin    Kind = "begin"
	OpStatus   Kind = "status"
	OpAnswer   Kind = "answer"
	OpIdentify Kind = "identify"
	OpStepUp   Kind = "step_up"
	OpVerify   Kind = "verify"
	OpField    Kind = "field"
	OpResponse Kind = "response"
	OpReadBack Kind = "read_back"
	OpAction   Kind = "action"
	OpPeople   Kind = "people"
	OpActFor   Kind = "act_for"
	OpHandoff  Kind = "handoff"
	OpTurn     Kind = "turn" // only ViaGate

	OpSignIn  Kind = "sign_in" // the team's own code begins a call for Customer at Tier
	OpWait    Kind = "wait"    // the clock moves on
	OpRestart Kind = "restart" // a replica is replaced, on the same store
)

// Op is one thing that happens to a service. It goes by names, so it can be
// played on any spec. Its JSON is the request to the gate.
type Op struct {
	Kind Kind   `json:"-"`
	Call string `json:"call"`

	Number       string              `json:"number,omitempty"`
	Answer       policy.Answer       `json:"answer,omitempty"`
	Identifier   string              `json:"identifier,omitempty"` // one with parts is written as Joined does
	Tier         string              `json:"tier,omitempty"`
	Stage        string              `json:"stage,omitempty"`
	Factor       string              `json:"factor,omitempty"`
	Resend       bool                `json:"resend,omitempty"`
	Secret       string              `json:"secret,omitempty"`
	Attempt      string              `json:"attempt,omitempty"`
	Field        string              `json:"field,omitempty"`
	Response     string              `json:"response,omitempty"`
	Action       string              `json:"action,omitempty"`
	Inputs       map[string]any      `json:"inputs,omitempty"` // plain values, Stated or OnFile
	Again        string              `json:"again,omitempty"`
	Context      map[string]string   `json:"context,omitempty"`
	Answers      policy.Answers      `json:"answers,omitempty"` // in place of Secret, for a factor with questions
	Alternatives map[string][]string `json:"alternatives,omitempty"`
	Keyed        []string            `json:"keyed,omitempty"`
	Who          string              `json:"who,omitempty"` // if empty, a Player takes the first of the call's last OpPeople
	Reason       string              `json:"reason,omitempty"`
	Event        talk.Event          `json:"-"` // of an OpTurn

	// Customer, with OpVerify, replaces Secret or Answers by that customer's own, or by the
	// last code that they were sent.
	Customer string        `json:"-"`
	Wait     time.Duration `json:"-"`
	Replica  int           `json:"-"` // 0 or 1
	Decline  Declined      `json:"-"` // what the backend says, if it is asked to act
	Fault    Fault         `json:"-"`
}

// ReadBack returns the read-back of a request.
func (op Op) ReadBack() Op {
	return Op{Kind: OpReadBack, Call: op.Call, Action: op.Action, Inputs: op.Inputs, Replica: op.Replica}
}

// StepOps returns how a caller who knows the customer's secrets takes a step. The
// Ops have no Call yet.
func StepOps(p *policy.Policy, step reach.Step, c *Customer) []Op {
	switch step.Move {
	case reach.CallsFromOwnNumber:
		return []Op{{Kind: OpBegin, Number: c.Number}}
	case reach.CallsFromOtherNumber:
		return []Op{{Kind: OpBegin, Number: "+15550199"}}
	case reach.SaysYes:
		return []Op{{Kind: OpAnswer, Answer: policy.AnswerYes}}
	case reach.SaysJointHolder:
		return []Op{{Kind: OpAnswer, Answer: policy.AnswerJointHolder}}
	case reach.GivesIdentifier:
		return []Op{{Kind: OpIdentify, Identifier: c.Identifier}}
	case reach.ActsFor:
		return []Op{{Kind: OpPeople}, {Kind: OpActFor}}
	}
	return []Op{
		{Kind: OpStepUp, Tier: p.TierName(step.Factor.Grants), Factor: step.Factor.Name},
		{Kind: OpVerify, Factor: step.Factor.Name, Customer: c.ID},
	}
}

// Stated is a record input in the caller's words, by part.
type Stated map[string]string

// OnFile is the record input that asks for the one on file.
type OnFile struct{}

// MarshalJSON implements json.Marshaler.
func (OnFile) MarshalJSON() ([]byte, error) { return []byte(`{"on_file":true}`), nil }

// Fault makes one use of the backend or the store fail during an Op.
type Fault struct {
	At    int  // which use, counting from 1; 0 for none
	Store bool // count uses of the store, not of the backend
	Late  bool // a write or an action takes effect, and only its answer is lost
}

// Turn is an Op as it was played, and all that came of it.
type Turn struct {
	Op     Op // with its Secret filled in
	Reply  Reply
	At     time.Time
	Failed bool // the Op's Fault was reached

	Asked []string // of the backend
	Codes []Code
	Deeds []Deed
	Right []guard.Challenge // that the backend found to be rightly answered
}

// Reply is what the agent gets, in the form of the gate's replies. The Go API
// gives less: no Name or Body, a Stage, Tier and Closed only with a Status, and
// nothing but "refused" for a withheld field. Its Returns are never left out.
type Reply struct {
	Stage     string          `json:"stage"`
	Tier      string          `json:"tier"`
	Closed    bool            `json:"closed"`
	Result    guard.Result    `json:"result"`
	Say       []string        `json:"say"`
	Next      guard.Prompt    `json:"next"`
	Ask       string          `json:"ask"`
	Choices   []string        `json:"choices"`
	Name      string          `json:"name"`
	Memory    map[string]Said `json:"memory"`
	Spoken    string          `json:"spoken"`
	Reference string          `json:"reference"`
	Needs     string          `json:"needs"`
	Decline   Declined        `json:"decline"`
	Invalid   string          `json:"invalid"`
	Again     string          `json:"again"`
	Returns   map[string]Said `json:"returns"`
	People    []guard.Person  `json:"people"`
	// Error is "bad_request" for a name that the spec lacks, or "unavailable".
	Error string `json:"error"`
	Body  string `json:"-"` // as the gate sent it
	// Turn is the reply to an OpTurn, which sets no other field but Stage, Tier, Closed, Error and Body.
	Turn talk.Reply `json:"-"`
}

// Said is a value in a Reply.
type Said struct {
	Spoken string `json:"spoken"`
	Masked bool   `json:"masked"`
}
