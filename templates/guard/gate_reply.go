package guard

import (
	"context"
	"slices"
)

// gateReply is the body of every reply with status 200.
type gateReply struct {
	Stage  string   `json:"stage"`
	Tier   string   `json:"tier"`
	Closed bool     `json:"closed"`
	Result Result   `json:"result,omitempty"`
	Say    []string `json:"say,omitempty"`

	Next    Prompt           `json:"next,omitempty"`
	Ask     string           `json:"ask,omitempty"`
	Factor  string           `json:"factor,omitempty"`
	Digits  int              `json:"digits,omitempty"`
	Choices []string         `json:"choices,omitempty"`
	Name    string           `json:"name,omitempty"`
	Memory  map[string]Value `json:"memory,omitempty"`

	Value      any    `json:"value,omitempty"`
	Spoken     string `json:"spoken,omitempty"`
	NeedsStage string `json:"needs_stage,omitempty"`

	Reference string           `json:"reference,omitempty"`
	Needs     string           `json:"needs,omitempty"`
	Decline   Decline          `json:"decline,omitempty"`
	Returns   map[string]Value `json:"returns,omitempty"`
}

func (t *turn) reply() *gateReply {
	return &gateReply{
		Stage:  t.policy.stageName(t.stage()),
		Tier:   t.policy.tierName(t.state.Tier),
		Closed: t.state.Closed(),
	}
}

func oneLine(text string) []string {
	if text == "" {
		return nil
	}
	return []string{text}
}

// statusReply takes one step of the call, and replies with its status and memory.
func statusReply(ctx context.Context, step func(context.Context) (*turn, Status, error)) (*gateReply, error) {
	t, status, err := step(ctx)
	if err == nil {
		t.loadMemory(ctx) // first, so that a failure does not use up a stage's line
	}
	if status, err = t.report(ctx, status, err); err != nil {
		return nil, err
	}
	memory, err := t.memory(ctx)
	if err != nil && !status.Closed {
		return nil, err
	}
	reply := t.reply()
	reply.Memory = memory
	reply.Result, reply.Say, reply.Next, reply.Ask = status.Result, status.Say, status.Next, status.Ask
	for _, f := range status.Choices {
		reply.Choices = append(reply.Choices, t.policy.factorName(f))
	}
	switch status.Next {
	case PromptFactor:
		reply.Factor, reply.Digits = reply.Choices[0], t.policy.Factors[status.Choices[0]].Digits
	case PromptConfirmation:
		reply.Name, _, _ = t.spoken(ctx, t.policy.CallerName, nil)
	}
	return reply, nil
}

func (t *turn) outcomeReply(o Outcome) *gateReply {
	reply := t.reply()
	reply.Result, reply.Say, reply.Reference, reply.Decline = o.Result, oneLine(o.Say), o.Reference, o.Decline
	if o.Result == ResultStepUpRequired {
		reply.Needs = t.policy.tierName(o.Needs)
	}
	return reply
}

// unsaid returns, by name, an action's returns that its own ok line does not say.
func (p *policy) unsaid(id action, returns []any) map[string]Value {
	if len(returns) == 0 {
		return nil
	}
	a := &p.Actions[id]
	said := placeholders(a.Say[lineOK])
	values := make(map[string]Value, len(returns))
	for i, value := range returns {
		if value != nil && !slices.Contains(said, a.Returns[i]) {
			values[a.Returns[i]] = Value{Value: value, Spoken: p.Words.speak(value)}
		}
	}
	return values
}
