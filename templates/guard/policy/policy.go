// Package policy describes a spec as data, and holds the decisions that follow
// from it. Nothing here does I/O, so the generator can run the same functions to
// search for all that a caller could reach.
//
// The structs mirror the spec, with every default filled in. A field's tag is its
// key: the decoder, the generated table, the fingerprint and diff all walk these.
package policy

import "time"

// Policy is a checked spec. Its lists keep their source order.
type Policy struct {
	Name        string `spec:"name"`
	Fingerprint string `spec:"-"`
	Service     string `spec:"service"`
	Language    string `spec:"language"`
	Notes

	Tiers     []string      `spec:"tiers"`  // weakest first
	Stages    []*Stage      `spec:"stages"` // the first is "always"
	Factors   []*Factor     `spec:"factors"`
	Lockout   Lockout       `spec:"lockout"`
	Idle      time.Duration `spec:"idle"`
	Fields    []*Field      `spec:"fields"`
	Script    Script        `spec:"script"`
	Words     Words         `spec:"words"`
	Responses []*Response   `spec:"responses"`
	Records   []*Record     `spec:"records"`
	Actions   []*Action     `spec:"actions"`

	index lazyIndex
}

// Notes explain a rule to people. Only About may reach the model.
type Notes struct {
	About string   `spec:"about"`
	Why   string   `spec:"why"`
	Cites []string `spec:"cites"`
}

// Tier is an index into Policy.Tiers: how sure a call is of who is calling.
type Tier int

// StageID is an index into Policy.Stages: how far a call has come.
type StageID int

const (
	// Always is the stage of a call that has earned nothing, or has closed.
	Always StageID = 0
	// Never is a stage or a tier that no call reaches.
	Never = 1 << 30
)

// Trigger is how a call reaches a stage.
type Trigger string

// The triggers, in the order in which stages must use them.
const (
	OnLookup       Trigger = "lookup"
	OnConfirmation Trigger = "confirmation"
	OnVerification Trigger = "verification"
)

// Stage is a point in a call from which more may be said.
type Stage struct {
	Name string
	On   Trigger `spec:"on"`
	Tier Tier    `spec:"tier"` // granted by a confirmation, needed by a verification
	Say  Text    `spec:"say"`
	Notes
}

// Factor is a question whose right answer grants a tier.
type Factor struct {
	Name      string
	Grants    Tier         `spec:"grants"`
	Needs     Tier         `spec:"needs"`
	Ask       Text         `spec:"ask"`
	Digits    int          `spec:"digits" max:"32"` // 0 if the answer is spoken
	Sent      bool         `spec:"sent"`
	SentTo    *Destination `spec:"sent_to"` // nil if the backend chooses
	PerAction bool         `spec:"per_action"`
	Notes
}

// Destination restricts where a code is sent.
type Destination struct {
	Record     string        `spec:"record"`
	CoolingOff time.Duration `spec:"cooling_off"`
}

// Lockout limits guessing.
type Lockout struct {
	Attempts int           `spec:"attempts"`
	Sends    int           `spec:"sends"` // unanswered codes per customer and factor within Lasts
	Lasts    time.Duration `spec:"lasts"`
}

// Type is the type of a field, a plain input or a return.
type Type string

// The types.
const (
	TypeText    Type = "text"
	TypeInt     Type = "int"
	TypeDecimal Type = "decimal"
	TypeDate    Type = "date"
	TypeBool    Type = "bool"
	TypeList    Type = "list"
)

// Field is a fact about the customer or, if it is always spoken, about the call.
type Field struct {
	Name   string
	Speak  StageID  `spec:"speak"`
	Memory StageID  `spec:"memory" default:"never"`
	Masked bool     `spec:"masked"`
	Type   Type     `spec:"type"`
	Values []string `spec:"values"`
	Label  string   `spec:"label"`
	Notes
}

// IsFact reports whether f is about the call, and so never comes from the profile.
func (f *Field) IsFact() bool { return f.Speak == Always }

// Response is a fixed text that a team's own skills can say.
type Response struct {
	Name      string
	Stage     StageID `spec:"stage"`
	Text      Text    `spec:"text"`
	Otherwise Text    `spec:"otherwise"`
	Rephrase  bool    `spec:"rephrase"`
	Notes
}
