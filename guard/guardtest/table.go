// Package guardtest plays a table of rows through a generated package's exported
// API, over a fake of its Backend. What each row expects is in the table.
//
// It is the same for every spec, so it reaches the generated types by reflection.
package guardtest

import (
	"fmt"
	"time"
)

// Table is what a spec should come to, for one sample customer.
type Table struct {
	Tiers       []Constant // weakest first
	View        string     // the method of Call that returns the last stage's view
	SecretName  string     // the service's, if no call may hear it before the stage SecretUntil
	SecretUntil Constant
	Notices     bool // some stage has one
	Yes         string
	Identifier  Identifier
	Lookup      []Unless
	Calls       []Call
	Fields      []Field
	Responses   []Response
	Factors     []Factor
	Lockout     Lockout
	Roles       []Role
	Handoff     *Handoff
	Exits       []Exit
	Records     map[string]any // the one of each kind that is on file
	Actions     []Action
}

// Constant is a generated Tier, Stage or Factor.
type Constant = fmt.Stringer

// Values are for the members of a generated struct, by their Go names. Nil is no value.
type Values map[string]any

// Call is one way for a call to start, and where that leaves it.
// Every field and response is then read on it.
type Call struct {
	Name       string
	Number     string
	Identified bool
	SignedIn   Constant      // a tier, in place of a number
	Answer     string        // to the name question
	Silence    time.Duration // after that

	Stage, Tier Constant
	Closed      bool
	Says        []string
	// LosesValues is set if fields that anyone may hear come from the call, which forgets them when it ends.
	LosesValues bool
}

// Field is a field, with the sample customer's value.
type Field struct {
	Name, Member  string
	Speak, Memory Constant // nil is never
	Masked        bool
	Values        []string
	Sample        any
	Spoken        string
	Say           string // its own line
	Withheld      bool   // from the sample customer, at any stage
	Unless        []Unless
}

// Unless is a change to the sample customer, and whether that bars a lookup, a field or a factor.
type Unless struct {
	Name   string
	Fields Values
	Ages   Ages
	Bars   bool
}

// Question is a question, with the sample customer's answer, another, and one that is not of its type.
type Question struct {
	Name, Ask, Right, Wrong, Malformed string
	Compared                           bool // with a field, by the runtime
}

// Questions are those of an identifier or a factor. A plain one has a single question, with no name.
type Questions []Question

// Identifier is how a caller says who they are.
type Identifier struct {
	Grants    Constant
	Questions Questions
}

// Role is a role, the tier From which a call can act in it, and the fields that it hears at the strongest.
type Role struct {
	Name  string
	From  Constant
	Hears []string
}

// Handoff is how a caller reaches a person.
type Handoff struct{ To, Say, Skill string }

// Exit is an exit, and the ways in which any caller can start it.
type Exit struct {
	Name, Say, Then, To string
	Chosen              bool // by the model
	Phrases             []string
	Key                 string
	TransferFailed      string
}

// Response is a response, with the sample customer's values in it.
type Response struct {
	Method          string
	Stage           Constant
	Text, Otherwise string
}

// Factor is a factor, with its answers.
type Factor struct {
	Factor        Constant
	Needs, Grants Constant
	// For is set if the factor is per action, and names an action to approve.
	For        string
	Sent       bool
	SentTo     string // a kind of record
	CoolingOff time.Duration
	Questions  Questions
	Any        int
	Barred     bool // for the sample customer
	Unless     []Unless
}

// Lockout holds the limits on guessing, and the lines that go with them.
type Lockout struct {
	Attempts, Sends  int
	Lasts            time.Duration
	Retry, LockedOut string
}

// Action is an action, with a usual request and the cases that vary it.
type Action struct {
	Name, Method                string
	Request                     any // the zero value of its input type
	Irreversible                bool
	Protective, SearchesRecords bool
	Notices                     bool // it has one, or one of its rows does
	Inputs                      Values
	Quote                       Values
	Arguments                   string // the same as a model gives them, if they are ever allowed
	Returns                     Values
	Labels                      Values // what a caller gets in place of the returns that are records
	ReadBack                    string
	Cases                       []Case
}

// Case is a request and what comes of it. Whatever it does not set is as usual.
type Case struct {
	Name   string
	Inputs Values
	// Stored means that the backend gets the usual inputs, in place of the caller's words.
	Stored  bool
	Fields  Values
	Ages    Ages
	Records map[string]any
	// Role is taken by each call whose tier is enough for it.
	Role string
	// Backend is the error that the backend answers with.
	Backend error
	// Quote says how the backend's quote differs from the usual one, and QuoteError declines to give one.
	Quote      Values
	QuoteError error
	// Earlier has the requests that were done Ago, by how their inputs differ from this one's.
	Earlier []Values
	Ago     time.Duration
	// Repeat means that a caller who is told of the same request asks for it again.
	Repeat bool

	Want From
	Says Lines
	// Notices are those of the strongest call's read-back. The action's others are not in it.
	Notices []string
	// Exits names the exit that follows a result.
	Exits Lines
}

// Ages says how long each kind of record has been on file. One that is left out is decades old.
type Ages map[string]time.Duration

// Undated is the age of a record that has no date.
const Undated time.Duration = -1

// From has the result for a call at each tier where that changes. It holds up to the next tier that is listed.
// A step-up is written "needs high", and [Denied] stands for any denial.
// A protective action that the backend is not asked to do is "noted, not done".
type From map[Constant]string

// at returns the result for a call at a tier.
func (f From) at(tier Constant) string {
	var nearest Constant
	for from := range f {
		if rank(from) <= rank(tier) && (nearest == nil || rank(from) > rank(nearest)) {
			nearest = from
		}
	}
	return f[nearest]
}

// Denied is any result for which the backend is not asked to act.
const Denied = "denied"

// Lines has the words for some results, as heard at the strongest tier that gives each.
type Lines map[string]string
