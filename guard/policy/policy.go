// Package policy describes a spec as data, and holds the decisions that follow
// from it. Nothing here does I/O, so the generator can run the same functions to
// search for all that a caller could reach.
//
// The structs mirror the spec, with every default filled in. A field's tag is its
// key: the decoder, the generated table, the fingerprint and diff all walk these.
package policy

import (
	"slices"
	"time"
)

// Policy is a checked spec. Its lists keep their source order.
type Policy struct {
	Name        string `spec:"name"`
	Fingerprint string `spec:"-"`
	Service     string `spec:"service"`
	// ServiceFrom is the first stage at which a caller may hear the service's name.
	ServiceFrom StageID `spec:"service_from"`
	Language    string  `spec:"language"`
	Currency    string  `spec:"currency"`  // empty if the spec names none and has no money
	TimeZone    string  `spec:"time_zone"` // such as "America/Chicago"; empty for UTC
	Notes

	Tiers      []string      `spec:"tiers"`  // weakest first
	Stages     []*Stage      `spec:"stages"` // the first is "always", and has the script's notice
	Identifier Identifier    `spec:"identifier"`
	Factors    []*Factor     `spec:"factors"`
	Lockout    Lockout       `spec:"lockout"`
	Idle       time.Duration `spec:"idle"`
	Roles      []*Role       `spec:"roles"`
	Fields     []*Field      `spec:"fields"`
	Script     Script        `spec:"script"`
	Words      Words         `spec:"words"`
	Responses  []*Response   `spec:"responses"`
	Records    []*Record     `spec:"records"`
	Actions    []*Action     `spec:"actions"`
	Handoff    *Handoff      `spec:"handoff"`
	Exits      []*Exit       `spec:"exits"` // the built-in ones come first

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
	// Notice is a line that the law requires. The stage's values and actions wait until it has been heard.
	Notice Text `spec:"notice"`
	// Unless is for the lookup stage: while one holds, the number matches nobody.
	Unless []*Condition `spec:"unless"`
	Notes
}

// Identifier is how a caller says who they are: one text, which the script asks for, or several parts.
type Identifier struct {
	Form
	Parts  []*Question `spec:"parts"`
	Grants Tier        `spec:"grants"` // what finding the customer earns
	Notes
}

// Question is a part of an identifier, or one of a factor's questions.
type Question struct {
	Name string
	Form
	// Field, if set, holds the right answer, and the runtime compares the two. The Form is then the field's.
	Field string `spec:"field"`
	Ask   Text   `spec:"ask"`
	Label string `spec:"label"`
	Notes
}

// Factor is a question whose right answer grants a tier.
type Factor struct {
	Name      string
	Grants    Tier         `spec:"grants"`
	Needs     Tier         `spec:"needs"`
	Ask       Text         `spec:"ask"`
	Form                   // of the one answer, if there are no questions in Of
	Sent      bool         `spec:"sent"`
	SentTo    *Destination `spec:"sent_to"` // nil if the backend chooses
	PerAction bool         `spec:"per_action"`
	Any       int          `spec:"any"` // how many of the questions in Of must be answered
	Of        []*Question  `spec:"of"`
	// While one of Unless holds, the factor is asked for, but nothing is sent and no answer passes.
	Unless []*Condition `spec:"unless"`
	Label  string       `spec:"label"`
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

// Field is a fact about the customer or, if it is always spoken, about the call.
type Field struct {
	Name   string
	Speak  StageID `spec:"speak"`
	Memory StageID `spec:"memory" default:"never"`
	Masked bool    `spec:"masked"`
	Form
	Label string `spec:"label"`
	// Say tells the value in fixed words, so that no model has to.
	Say  Text   `spec:"say"`
	From string `spec:"from"` // FromCall, or empty for the backend
	// While one of Unless holds, the field sounds like a missing one.
	Unless []*Condition `spec:"unless"`
	Roles  Roles        `spec:"roles"`
	Notes
}

// FromCall is the From of a field that the channel gives when the call begins.
const FromCall = "call"

// IsFact reports whether f is one of the backend's facts, which may be said to anyone.
func (f *Field) IsFact() bool { return f.Speak == Always && f.From == "" }

// InProfile reports whether f is about the customer.
func (f *Field) InProfile() bool { return f.Speak != Always && f.From == "" }

// Role is a way in which a caller may act for someone else.
type Role struct {
	Name  string
	Label string `spec:"label"`
	Notes
}

// Self is the role of a caller who acts for nobody else.
const Self = "self"

// Roles lists the roles that may use something. With none, only Self may.
type Roles []string

// Allow reports whether a role is among them.
func (roles Roles) Allow(role string) bool {
	return slices.Contains(roles, role) || len(roles) == 0 && role == Self
}

// Handoff is how a caller reaches a person.
type Handoff struct {
	To    string `spec:"to"`
	Say   Text   `spec:"say"`
	Skill string `spec:"skill"` // the team's skill that transfers, where the agent cannot
	Notes
}

// Response is a fixed text that a team's own skills can say.
type Response struct {
	Name      string
	Stage     StageID `spec:"stage"`
	Text      Text    `spec:"text"`
	Otherwise Text    `spec:"otherwise"`
	Rephrase  bool    `spec:"rephrase"`
	Notes
}
