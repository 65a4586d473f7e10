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
	Tiers     []Constant // weakest first
	View      string     // the method of Call that returns the last stage's view
	Calls     []Call
	Fields    []Field
	Responses []Response
	Factors   []Factor
	Lockout   Lockout
	Records   map[string]any // the one of each kind that is on file
	Actions   []Action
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
	Identifier string
	SignedIn   Constant      // a tier, in place of a number
	Answer     string        // to the name question
	Silence    time.Duration // after that
	StepUp     Constant      // a tier to ask for, last of all

	Stage, Tier Constant
	Closed      bool
	Says        []string
}

// Field is a field, with the sample customer's value.
type Field struct {
	Name, Member  string
	Speak, Memory Constant // nil is never
	Masked        bool
	Values        []string
	Sample        any
	Spoken        string
}

// Response is a response, with the sample customer's values in it.
type Response struct {
	Method          string
	Stage           Constant
	Text, Otherwise string
}

// Factor is a factor, with its right answer and a wrong one.
type Factor struct {
	Factor        Constant
	Needs, Grants Constant
	// For is set if the factor is per action, and names an action to approve.
	For          string
	Sent         bool
	SentTo       string // a kind of record
	CoolingOff   time.Duration
	Right, Wrong string
	Ask          string
}

// Lockout holds the limits on guessing, and the lines that go with them.
type Lockout struct {
	Attempts, Sends  int
	Lasts            time.Duration
	Retry, LockedOut string
}

// Action is an action, with a usual request and the cases that vary it.
type Action struct {
	Name, Method string
	Request      any // the zero value of its input type
	Irreversible bool
	Inputs       Values
	Returns      Values
	ReadBack     string
	Cases        []Case
}

// Case is a request and what comes of it. Whatever it does not set is as usual.
type Case struct {
	Name   string
	Inputs Values
	// Stored means that the backend gets the usual inputs, in place of the caller's words.
	Stored bool
	Fields Values
	Ages   Ages
	// Backend is the error that the backend answers with.
	Backend error
	// Again is how long ago the same request was done.
	Again time.Duration

	Want Results
	Says Lines
}

// Ages says how long each kind of record has been on file. One that is left out is decades old.
type Ages map[string]time.Duration

// Undated is the age of a record that has no date.
const Undated time.Duration = -1

// Results has a result for each tier that a call may hold, weakest first.
// A step-up is written "needs high", and [Denied] stands for any denial.
type Results []string

// Denied is any result for which the backend is not asked to act.
const Denied = "denied"

// Lines has the words for some results, as heard at the strongest tier that gives each.
type Lines map[string]string
