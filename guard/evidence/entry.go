// Package evidence is the form of the decision log: one numbered and signed entry for
// each event of a call. An entry holds names from the spec, and never a value.
package evidence

import (
	"encoding/json"
	"time"
)

// A log record with this Message has an [*Entry] as its attribute Attr.
const (
	Message = "disclosure event"
	Attr    = "evidence"
)

// Entry is what one event of a call led to.
type Entry struct {
	Policy string `json:"policy"` // the fingerprint
	Call   string `json:"call,omitempty"`
	// Began tells apart two calls that were given one ID. It is in Unix seconds.
	Began int64 `json:"began,omitempty"`
	// N numbers a call's entries from 1, so that a missing one shows. It is 0 for an entry that belongs
	// to no chain: an operator's, one after its call had ended, or one written while the store was down.
	N int `json:"n,omitempty"`
	// Latest is the call's newest number when the first step was taken. It is left out unless another request overlapped.
	Latest  int       `json:"latest,omitempty"`
	At      time.Time `json:"at"`
	Request string    `json:"request,omitempty"`

	// Customer is the hash of whose account the event was about, even if the caller had not proved it.
	Customer string `json:"customer,omitempty"`
	// Caller and Role are set if the caller was acting for someone else.
	Caller string `json:"caller,omitempty"`
	Role   string `json:"role,omitempty"`

	Steps []Step `json:"steps,omitempty"`

	// Stage, Tier and Closed say where the call stood afterwards.
	Stage  string `json:"stage,omitempty"`
	Tier   string `json:"tier,omitempty"`
	Closed bool   `json:"closed,omitempty"`

	MAC string `json:"mac"`
}

// String returns the entry as JSON, which is how a text log shows it.
func (e *Entry) String() string {
	data, _ := json.Marshal(e) // plain data cannot fail
	return string(data)
}

// Step is one thing that happened during an event. Its kind says what the other fields hold.
type Step struct {
	Kind   string `json:"kind"`
	Name   string `json:"name,omitempty"`
	Result string `json:"result,omitempty"`
	// Rule is the key of the spec that decided. Only a decision has one.
	Rule string `json:"rule,omitempty"`
	// ID ties together the steps that are about one line or one request.
	ID string `json:"id,omitempty"`
	// Key is the idempotency key that the backend was given.
	Key string `json:"key,omitempty"`
}

// The kinds of step that change where a call stands.
const (
	Begin    = "begin"    // Result is Matched, Unmatched or SignedIn, and Name is the tier.
	Answer   = "answer"   // Name is the answer to the name question.
	Identify = "identify" // Result is what came of an identifier.
	Verify   = "verify"   // Name is the factor, and Result is what came of the attempt.
	ActFor   = "act_for"  // Name is the role, and ID is the hash of the person.
	Notice   = "notice"   // Name is the notice's place in the spec, and Result is Due, Heard or Needed. ID is its request's, if it has one.
	End      = "end"      // Name is how the call ended.
)

// The kinds of step that give something out. Result is ToCaller, ToModel or ToMemory.
const (
	Field = "release" // Name is the field.
	Label = "label"   // Name is the kind of record whose label was given.
)

// The kinds of step of a request. Name is the action, and ID is a hash of the request.
const (
	Quote     = "quote"
	ReadBack  = "read_back"
	Challenge = "challenge" // A per-action factor is asked for this request, and no other.
	Approval  = "approval"  // Result is how the caller gave it.
	Act       = "act"       // The backend is about to be asked. Result is Retry if it has been asked before.
	Settle    = "settle"    // Result is Done or NotDone, for the run with this Key.
	Action    = "action"    // Result is what the caller was told.
)

// The kinds of step of a conversation.
const (
	Event   = "event"   // Name is the type of the relay's event.
	Say     = "say"     // Name is the line's place in the spec, and ID is a hash of the line's ID. Result is ReadBack for a line of one.
	Played  = "played"  // The line with this ID was played to its end.
	Ask     = "ask"     // Name is the question, and Result is what came of it, or empty when it is asked.
	Result  = "result"  // Name is an action, and Result is how its request ended.
	Handoff = "handoff" // Name is the reason.
)

// Admin is the kind of step that an operator takes. Name is the command.
const Admin = "admin"

// The results that are not those of a request.
const (
	Matched   = "matched"
	Unmatched = "unmatched"
	SignedIn  = "signed_in"

	Due    = "due"
	Heard  = "heard"
	Needed = "needed" // The notice of a when row applies to the request that is about to run.

	ToCaller = "caller"
	ToModel  = "model"
	ToMemory = "memory"

	Answered = "answered"
	NoMatch  = "no_match"
	NoInput  = "no_input"

	Retry   = "retry"
	Done    = "done"
	NotDone = "not_done"
)
