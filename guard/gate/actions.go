package gate

import (
	"context"

	"disclosegen/guard"
	"disclosegen/guard/policy"
)

// requestMessage is an action and its inputs, as JSON gives them.
type requestMessage struct {
	callMessage
	Action string         `json:"action"`
	Inputs map[string]any `json:"inputs"`
}

// request fails on an unknown name, which is the client's mistake. A value of the
// wrong form may be the caller's, so that is left for the guard to refuse.
func (m requestMessage) request(p *policy.Policy) (guard.Request, error) {
	a := p.Action(m.Action)
	if a == nil {
		return guard.Request{}, guard.UnknownError("action")
	}
	for name, raw := range m.Inputs {
		in := a.Input(name)
		if in == nil {
			return guard.Request{}, guard.UnknownError("input")
		}
		var known bool
		if m.Inputs[name], known = p.ParseInput(in, raw); !known {
			return guard.Request{}, guard.UnknownError("part of a record")
		}
	}
	return guard.Request{Action: m.Action, Inputs: m.Inputs}, nil
}

func readBack(ctx context.Context, call *guard.Call, m requestMessage) (*reply, error) {
	request, err := m.request(call.Policy())
	if err != nil {
		return nil, err
	}
	outcome, err := call.ReadBack(ctx, request)
	r := outcomeReply(call, outcome)
	if outcome.Result == guard.ResultOK {
		r.Ask, r.Say = outcome.Say, nil
	}
	return r, err
}

type actionMessage struct {
	requestMessage
	Again string `json:"again"`
}

func action(ctx context.Context, call *guard.Call, m actionMessage) (*reply, error) {
	request, err := m.request(call.Policy())
	if err != nil {
		return nil, err
	}
	request.Again = m.Again
	outcome, err := call.Do(ctx, request)
	r := outcomeReply(call, outcome)
	if outcome.Identify {
		status := call.IdentifierQuestion(ctx)
		r.Next, r.Ask, r.Questions = status.Next, status.Ask, status.Questions
	}
	r.Returns = call.Unsaid(call.Policy().Action(m.Action), outcome)
	return r, err
}
