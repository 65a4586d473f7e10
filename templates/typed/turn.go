package typed

import (
	"context"

	"disclosegen/templates/guard"
	guardtalk "disclosegen/templates/guard/talk"
)

// TurnEvent is one thing that has happened on a call.
type TurnEvent struct {
	// ID is new for each event. A repeat does nothing more.
	ID string
	// Type is start, speech, keys, played, silence, end, tools, need or resume.
	Type string
	// Seq numbers the events in the order in which they happened. It is optional.
	Seq int
	// Played has the IDs of the lines that have been played to their end.
	Played []string

	Number             string            // with start
	Context            map[string]string // with start
	Text               string            // with speech; with tools, the words that the model was given
	Keys               string
	Calls              []ToolCall
	Stage, Tier, Skill string // with need
}

// The parts of an event and of its reply, as at the gate.
type (
	// ToolCall is a call that the model has made, with a Name and Arguments.
	ToolCall = guardtalk.ToolCall
	// TurnLine is a line to say, with an ID and its Text.
	TurnLine = guardtalk.Line
	// TurnModel is what to give the model: the caller's Text, and its Context.
	TurnModel = guardtalk.Model
	// TurnTool is a tool for the model, with a Name, a Description and Parameters.
	TurnTool = guardtalk.Tool
	// TurnResult is how a request ended, with its Action, Result and Reference.
	TurnResult = guard.Ended
	// TurnTransfer is where To put the caller through, and the Reason.
	TurnTransfer = guardtalk.Transfer
)

// TurnReply is what the agent is to do about an event.
type TurnReply struct {
	Say      []TurnLine        // first, in order and word for word
	Expects  string            // what the open question wants, if there is one
	Model    *TurnModel        // nil if the model is not to be called
	Tools    []TurnTool        // with start
	Results  []TurnResult      // of the requests that have just ended
	Rewrite  map[string]string // earlier words with a secret taken out, by event
	Forget   bool              // drop the history from before this event
	Transfer *TurnTransfer
	Skill    string // of your own, which may now start
	HangUp   bool

	// These are for your code, not for the model.
	Stage  Stage
	Tier   Tier
	Closed bool
	Memory map[string]Value
}

// Turn takes one event of the conversation. The first is start, which begins the call.
func (c *Call) Turn(ctx context.Context, event TurnEvent) (TurnReply, error) {
	if c == nil || c.service == nil {
		return TurnReply{}, guard.ErrNoCall
	}
	r, err := c.service.talk.Turn(ctx, c.id, guardtalk.Event(event))
	stage, _ := guardPolicy.StageNamed(r.Stage)
	return TurnReply{
		r.Say, string(r.Expects), r.Model, r.Tools, r.Results, r.Rewrite, r.Forget, r.Transfer, r.Skill, r.HangUp,
		Stage(stage), ParseTier(r.Tier), r.Closed, guardValues(r.Memory),
	}, err
}
