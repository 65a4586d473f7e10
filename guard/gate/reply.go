package gate

import (
	"context"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
)

// reply is the body of a step's reply with status 200.
type reply struct {
	Stage  string       `json:"stage"`
	Tier   string       `json:"tier"`
	Closed bool         `json:"closed"`
	Result guard.Result `json:"result,omitempty"`
	Say    []string     `json:"say,omitempty"`

	Next      guard.Prompt           `json:"next,omitempty"`
	Ask       string                 `json:"ask,omitempty"`
	Factor    string                 `json:"factor,omitempty"`
	Digits    int                    `json:"digits,omitempty"`
	Choices   []string               `json:"choices,omitempty"`
	Questions []guard.Question       `json:"questions,omitempty"`
	Any       int                    `json:"any,omitempty"`
	Round     int                    `json:"round,omitempty"`
	Name      string                 `json:"name,omitempty"`
	Memory    map[string]guard.Value `json:"memory,omitempty"`

	Value      any    `json:"value,omitempty"`
	Spoken     string `json:"spoken,omitempty"`
	NeedsStage string `json:"needs_stage,omitempty"`

	Reference string                 `json:"reference,omitempty"`
	Needs     string                 `json:"needs,omitempty"`
	Decline   string                 `json:"decline,omitempty"`
	Invalid   string                 `json:"invalid,omitempty"`
	Again     string                 `json:"again,omitempty"`
	Returns   map[string]guard.Value `json:"returns,omitempty"`

	Exit *exitReply `json:"exit,omitempty"`

	People   []guard.Person `json:"people,omitempty"`
	Transfer *talk.Transfer `json:"transfer,omitempty"`
}

// exitReply is an exit that the client is to take, after the reply's own lines.
type exitReply struct {
	Name string      `json:"name"`
	Say  string      `json:"say"`
	Then policy.Then `json:"then"`
}

func newReply(call *guard.Call) *reply {
	p, standing := call.Policy(), call.Standing()
	return &reply{Stage: p.StageName(call.Stage()), Tier: p.TierName(standing.Tier), Closed: standing.Closed()}
}

// statusReply takes one step of a call, and replies with its status and memory.
func statusReply(ctx context.Context, call *guard.Call, step func(context.Context) (guard.Status, error)) (*reply, error) {
	call.WithMemory = true
	status, err := step(ctx)
	r := newReply(call)
	r.Result, r.Say, r.Next, r.Ask = status.Result, status.Say, status.Next, status.Ask
	r.Name, r.Memory, r.Questions = status.Name, status.Memory, status.Questions
	for _, f := range status.Choices {
		r.Choices = append(r.Choices, f.Name)
	}
	switch status.Next {
	case guard.PromptFactor:
		r.Factor, r.Digits = status.Choices[0].Name, status.Choices[0].Digits
		if status.Questions != nil {
			r.Any, r.Round = status.Choices[0].Needed(), status.Round
		}
	case guard.PromptIdentifier:
		r.Digits = call.Policy().Identifier.Digits
	}
	return r, err
}

func outcomeReply(call *guard.Call, o guard.Outcome) *reply {
	r := newReply(call)
	r.Result, r.Say, r.Reference, r.Decline = o.Result, guard.Lines(o.Say), o.Reference, o.Decline
	r.Invalid, r.Again = o.Invalid, o.Again
	if o.Exit != nil {
		r.Exit = &exitReply{o.Exit.Name, o.ExitLine, o.Exit.Then}
	}
	if o.Result == guard.ResultStepUpRequired && !o.Identify {
		r.Needs = call.Policy().TierName(o.Needs)
	}
	return r
}
