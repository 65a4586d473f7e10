// Package talk owns the dialogue of a call, so that an agent only relays events and says lines.
//
// The grammar (speech.go), the keypad (keypad.go) and the model (model.go) each turn an event into
// commands (command.go). The frame on top of the stack (frame.go) takes a command, or passes it on to
// the table of repairs (repairs.go). Then advance.go works through the queue of requests, until a
// frame has a question for the caller or nothing is left to do.
package talk

import (
	"disclosegen/guard"
	"disclosegen/guard/policy"
)

// Event is one thing that has happened on a call.
type Event struct {
	ID   string `json:"id"`
	Type string `json:"type"`
	// Seq numbers the events in the order in which they happened. It is optional.
	Seq    int      `json:"seq,omitempty"`
	Played []string `json:"played,omitempty"`

	Number  string            `json:"number,omitempty"`
	Context map[string]string `json:"context,omitempty"`
	// ReportsPlayed promises that the relay obeys [Reply.AwaitsPlayed]. The conversation then
	// continues by itself after a notice.
	ReportsPlayed bool `json:"reports_played,omitempty"`

	Text string `json:"text,omitempty"`
	// Alternatives are the recogniser's other readings of Text, best first. They never approve anything.
	Alternatives []string `json:"alternatives,omitempty"`

	Keys  string     `json:"keys,omitempty"`
	Calls []ToolCall `json:"calls,omitempty"`
	// More is set if the model's response also starts a skill of the team's. Questions then wait for a resume.
	More bool `json:"more,omitempty"`
	// Said comes with a resume, and is what the model has just said. If that ends in a question,
	// the caller's next words go to the model.
	Said  string `json:"said,omitempty"`
	Stage string `json:"stage,omitempty"`
	Tier  string `json:"tier,omitempty"`
	Skill string `json:"skill,omitempty"`
}

// The types of event. Only EventTools comes from the model.
const (
	EventStart   = "start"
	EventSpeech  = "speech"
	EventKeys    = "keys"
	EventPlayed  = "played"
	EventSilence = "silence"
	EventEnd     = "end"
	EventTools   = "tools"
	EventNeed    = "need"   // a team's skill waits for a stage or a tier
	EventResume  = "resume" // the model, or a team's skill, has finished speaking

	EventTransferFailed = "transfer_failed" // the caller could not be put through, and is still on the line
)

// ToolCall is a call that the model has made. Its arguments are an object, or that object's JSON.
type ToolCall struct {
	Name      string `json:"name"`
	Arguments any    `json:"arguments,omitempty"`
}

// Reply is what the agent is to do about an event.
type Reply struct {
	Say      []Line            `json:"say,omitempty"`
	Expects  Expects           `json:"expects,omitempty"`
	Question string            `json:"question,omitempty"` // the name of the open question or input
	Model    *Model            `json:"model,omitempty"`
	Tools    []Tool            `json:"tools,omitempty"`
	Results  []guard.Ended     `json:"results,omitempty"`
	Rewrite  map[string]string `json:"rewrite,omitempty"`
	Forget   bool              `json:"forget,omitempty"`
	Transfer *Transfer         `json:"transfer,omitempty"`
	Skill    string            `json:"skill,omitempty"`
	HangUp   bool              `json:"hang_up,omitempty"`
	// AwaitsPlayed asks for a played event once the last line has ended, since the conversation then goes on by itself.
	AwaitsPlayed bool `json:"awaits_played,omitempty"`

	Stage  string                 `json:"stage"`
	Tier   string                 `json:"tier"`
	Closed bool                   `json:"closed"`
	Memory map[string]guard.Value `json:"memory,omitempty"`
}

// Line is something to say word for word.
type Line struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// NoBargeIn asks the relay to play the line to its end, even if the caller speaks.
	NoBargeIn bool `json:"no_barge_in,omitempty"`
	// MayOverlap marks a closing question that holds no value. It counts as played once it has begun,
	// since callers often answer before it ends.
	MayOverlap bool `json:"may_overlap,omitempty"`
}

// Model asks the agent to call its model.
type Model struct {
	Text    string `json:"text"`
	Context string `json:"context"`
	// Secret is set if Text may hold a passphrase. A later reply has its rewrite.
	Secret bool `json:"secret,omitempty"`
}

// The results that only a conversation has.
const (
	ResultCancelled   guard.Result = "cancelled"   // the caller said no, or could not go on
	ResultUnavailable guard.Result = "unavailable" // the backend failed
)

// Transfer asks the agent to put the caller through.
type Transfer struct {
	To     string `json:"to"`
	Reason string `json:"reason"`
}

// Expects is what an open question wants.
type Expects string

// The questions.
const (
	ExpectsConfirmation Expects = "confirmation"
	ExpectsIdentifier   Expects = "identifier"
	ExpectsFactor       Expects = "factor"
	ExpectsInput        Expects = "input"
	ExpectsApproval     Expects = "approval"
	ExpectsAgain        Expects = "again"
)

// EventError is the agent's mistake in an event.
type EventError string

func (e EventError) Error() string { return string(e) }

const maxEventIDBytes = 256

func (e *Event) check(p *policy.Policy) error {
	_, knownStage := p.StageNamed(e.Stage)
	_, knownTier := p.TierNamed(e.Tier)
	switch {
	case e.ID == "" || len(e.ID) > maxEventIDBytes:
		return EventError("an event's id is 1 to 256 bytes")
	case handlers[e.Type] == nil:
		return EventError("an event's type is start, speech, keys, played, silence, end, tools, need, resume or transfer_failed")
	case e.Type == EventNeed && (!knownStage && !knownTier || e.Skill == ""):
		return EventError("need takes a skill, and one of the spec's stages or tiers")
	}
	return nil
}
