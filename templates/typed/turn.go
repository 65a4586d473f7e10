package typed

import (
	"context"

	"disclosegen/guard"
	guardtalk "disclosegen/guard/talk"
)

// TurnEvent is one thing that has happened on a call.
type TurnEvent struct {
	ID     string   // new for each event; a repeat does nothing more
	Type   string   // start, speech, keys, played, silence, end, tools, need, resume or transfer_failed
	Seq    int      // optional: numbers the events in the order in which they happened
	Played []string // the IDs of the lines that have been played to their end

	Number             string            // with start
	Context            map[string]string // with start: the fields that come from the call
	ReportsPlayed      bool              // with start: you obey a reply's AwaitsPlayed
	Text               string            // with speech; with tools, the words that the model was given
	Alternatives       []string          // with speech: the recogniser's other readings, best first
	Keys               string            // with keys
	Calls              []TurnToolCall    // with tools
	More               bool              // with tools: the same response starts a skill of yours
	Said               string            // with resume: what the model has just said
	Stage, Tier, Skill string            // with need; Skill also with resume
}

// TurnToolCall is a call that the model has made.
type TurnToolCall struct {
	Name      string
	Arguments any // an object, or its JSON as a string
}

// TurnReply is what the agent is to do about an event.
type TurnReply struct {
	Say      []TurnLine        // first, in order and word for word
	Expects  string            // confirmation, identifier, factor, input, approval or again, if a question is open
	Question string            // the name of the open question or input
	Model    *TurnModel        // nil if the model is not to be called
	Tools    []TurnTool        // with start
	Results  []TurnResult      // of the requests that have just ended
	Rewrite  map[string]string // earlier words with a secret taken out, by event
	Forget   bool              // drop the history from before this event
	Transfer *TurnTransfer     // nil unless the caller is to be put through
	Skill    string            // of your own, which may now start
	HangUp   bool
	// AwaitsPlayed asks for a played event once the last line has ended.
	AwaitsPlayed bool

	// These are for your code, not for the model.
	Stage  Stage
	Tier   Tier
	Closed bool
	Memory map[string]Value
}

type (
	// TurnLine is a line to say. Once it has been played, name its ID in an event's Played.
	TurnLine struct {
		ID, Text   string
		NoBargeIn  bool // play it to its end, even if the caller speaks
		MayOverlap bool // it counts as played once it has begun
	}
	// TurnModel is what to give the model: the caller's Text, and a Context for the system prompt.
	// Secret is set if Text may hold a passphrase, so store it only once a later reply's Rewrite has replaced it.
	TurnModel struct {
		Text, Context string
		Secret        bool
	}
	// TurnTransfer is where to put the caller through, and why.
	TurnTransfer struct{ To, Reason string }
)

// TurnTool is a tool for the model.
type TurnTool struct {
	Name, Description string
	Parameters        map[string]any // a JSON Schema
}

// TurnResult is how a request ended.
type TurnResult struct {
	Action    string
	Result    Result
	Reference string
}

func guardTurnResult(e guard.Ended) TurnResult {
	return TurnResult{e.Action, Result(e.Result), e.Reference}
}

// Turn takes one event of the conversation. The first is start, which begins the call if nothing else has.
func (c *Call) Turn(ctx context.Context, e TurnEvent) (TurnReply, error) {
	if c == nil || c.service == nil {
		return TurnReply{}, guard.ErrNoCall
	}
	if e.Context == nil {
		e.Context = c.service.context
	}
	r, err := c.service.talk.Turn(ctx, c.id, guardtalk.Event{
		ID: e.ID, Type: e.Type, Seq: e.Seq, Played: e.Played, Number: e.Number, Context: e.Context,
		ReportsPlayed: e.ReportsPlayed, Alternatives: e.Alternatives, Said: e.Said,
		Text: e.Text, Keys: e.Keys, More: e.More, Stage: e.Stage, Tier: e.Tier, Skill: e.Skill,
		Calls: guardEach(e.Calls, func(call TurnToolCall) guardtalk.ToolCall { return guardtalk.ToolCall(call) }),
	})
	stage, _ := guardPolicy.StageNamed(r.Stage)
	return TurnReply{
		Say:     guardEach(r.Say, func(line guardtalk.Line) TurnLine { return TurnLine(line) }),
		Tools:   guardEach(r.Tools, func(tool guardtalk.Tool) TurnTool { return TurnTool(tool) }),
		Results: guardEach(r.Results, guardTurnResult),
		Expects: string(r.Expects), Question: r.Question, Model: (*TurnModel)(r.Model), Rewrite: r.Rewrite, Forget: r.Forget,
		Transfer: (*TurnTransfer)(r.Transfer), Skill: r.Skill, HangUp: r.HangUp, AwaitsPlayed: r.AwaitsPlayed,
		Stage: Stage(stage), Tier: ParseTier(r.Tier), Closed: r.Closed, Memory: guardValues(r.Memory),
	}, err
}
