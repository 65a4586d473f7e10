// Package spec reads a disclosure spec, checks it, and presents it as a model
// in which every name is resolved and every default is filled in.
package spec

import "time"

// Spec is a checked disclosure spec. Its lists keep their source order.
type Spec struct {
	Node     // Name is the Go package's name.
	Service  string
	Language string
	Words    Words

	Tiers     []*Tier  // weakest first
	Stages    []*Stage // without Always and Never
	Factors   []*Factor
	Fields    []*Field
	Responses []*Response
	Records   []*Record
	Actions   []*Action
	Script    map[Line]Text // every line, written or default
	Lockout   Lockout
	Idle      time.Duration

	positions
	KeyPos map[string]Pos // of each top-level key that is written

	Always    *Stage // before the first stage
	Never     *Stage // after the last stage
	NeverTier *Tier  // above the last tier; only a when row names it
}

// Node is what all named things in a spec have in common.
type Node struct {
	Name   string
	GoName string // exported form of Name: account_id is AccountID
	Pos    Pos
	About  string // the only prose that may reach the model
	Why    string
	Cites  []string
}

// Tier is a level of assurance about who is calling.
type Tier struct {
	Node
	Rank int // index in Spec.Tiers; len(Spec.Tiers) for Spec.NeverTier
}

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
	Node
	Rank int // 0 for Spec.Always, then 1, 2, ...; Spec.Never is last
	On   Trigger
	Tier *Tier // granted by a confirmation, needed by a verification; may be nil
	Say  Text
}

// Factor is a question whose right answer grants a tier.
type Factor struct {
	Node
	Grants    *Tier
	Needs     *Tier
	Ask       Text
	Digits    int // 0 if the answer is spoken
	Sent      bool
	SentTo    *Destination // nil if the backend chooses
	PerAction bool
}

// Destination restricts where a code is sent.
type Destination struct {
	Pos        Pos
	Record     *Record
	CoolingOff time.Duration
}

// Lockout limits guessing.
type Lockout struct {
	Pos      Pos
	Attempts int
	Sends    int // unanswered codes per customer and factor within Lasts
	Lasts    time.Duration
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

// Field is a fact about the customer or, if Speak is Spec.Always, about the call.
type Field struct {
	Node
	Type   Type
	Values []string
	Speak  *Stage
	Memory *Stage
	Masked bool
}

// Response is a fixed text that a team's own skills can say.
type Response struct {
	Node
	Stage     *Stage
	Text      Text
	Otherwise Text
	Rephrase  bool
}

// Record is a kind of thing that is held on file.
type Record struct {
	Node
	Parts  []*Part
	OnFile string // how a line names the record when the caller asked for "the one on file"
}

// Part is one piece of a record.
type Part struct {
	Node
	Match bool // whether it is compared
}

// Action is something that the backend does for a caller.
type Action struct {
	Node
	Tier         *Tier
	Irreversible bool
	OncePer      time.Duration // 0 unless Irreversible
	Inputs       []*Input
	Returns      []*Return
	When         []*When
	Declines     []*Decline
	Say          map[Line]Text // only the lines that the action writes itself
}

// Input is a plain value or, if Record is set, a record with provenance rows.
type Input struct {
	Node
	Ask      Text // never empty
	Optional bool
	Saved    bool // the action lists it in saves

	Type     Type // empty for a record
	Values   []string
	Min, Max string // see When.Above; empty if there is no bound

	Record                  *Record
	OnFile, Stated, Unknown *Row // nil if that provenance is refused
}

// Row is the tier that one provenance of an input needs. Its Name is on_file,
// stated or unknown.
type Row struct {
	Node
	Tier       *Tier
	CoolingOff time.Duration // on_file only
}

// Return is a value that an allowed action gives back.
type Return struct {
	Node
	Type Type
}

// When raises an action's tier. Exactly one of Input, Field and Changed is set.
type When struct {
	Node
	Tier *Tier // may be Spec.NeverTier

	Input *Input
	Above string // a number in plain digits, such as "1000.50", or a date such as "2027-01-31"

	Field *Field // any type but list
	Is    string // a text, "true", "false", or written like Above

	Changed *Record
	Within  time.Duration
}

// Decline is a way in which the backend may say no.
type Decline struct {
	Node
	Say Text
}

// StageOn returns the first stage with the given trigger, or nil.
func (s *Spec) StageOn(on Trigger) *Stage {
	for _, stage := range s.Stages {
		if stage.On == on {
			return stage
		}
	}
	return nil
}

// NameField returns the one field that may be spoken on a match, or nil if the
// spec has no name to ask about.
func (s *Spec) NameField() *Field {
	for _, f := range s.Fields {
		if f.Speak != nil && f.Speak.On == OnLookup {
			return f
		}
	}
	return nil
}

// IsFact reports whether f is about the call and so never comes from the profile.
func (f *Field) IsFact() bool { return f.Speak.Rank == 0 }

// Rows returns the provenance rows that the input has.
func (in *Input) Rows() []*Row {
	var rows []*Row
	for _, row := range []*Row{in.OnFile, in.Stated, in.Unknown} {
		if row != nil {
			rows = append(rows, row)
		}
	}
	return rows
}
