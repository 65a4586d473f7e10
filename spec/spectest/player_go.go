package spectest

import (
	"context"
	"errors"
	"slices"

	"disclosegen/templates/guard"
)

var errUnknownName = errors.New("the spec has no such name")

// viaGo plays an Op through the exported methods, as a team's own code would.
func (p *Player) viaGo(service *guard.Service, op Op) Reply {
	ctx, call := context.Background(), service.Call(op.Call)
	var reply Reply
	var err error
	switch op.Kind {
	case OpField:
		reply, err = fieldReply(call.Field(ctx, op.Field))
	case OpResponse:
		reply, err = p.respond(ctx, call, op.Response)
	case OpReadBack, OpAction:
		reply, err = p.perform(ctx, call, op)
	default:
		reply, err = p.step(ctx, service, op)
	}
	switch {
	case errors.Is(err, errUnknownName):
		return Reply{Error: "bad_request"}
	case err != nil:
		return Reply{Error: "unavailable"}
	}
	return reply
}

func fieldReply(value guard.Value, err error) (Reply, error) {
	switch {
	case errors.Is(err, guard.ErrWithheld):
		return Reply{Result: guard.ResultRefused}, nil
	case errors.Is(err, guard.ErrMissing):
		return Reply{Result: "missing"}, nil
	}
	return Reply{Result: guard.ResultOK, Spoken: value.Spoken}, err
}

func (p *Player) respond(ctx context.Context, call *guard.Call, name string) (Reply, error) {
	if !slices.ContainsFunc(p.policy.Responses, func(r guard.ResponseRow) bool { return r.Name == name }) {
		return Reply{}, errUnknownName
	}
	text, err := call.Respond(ctx, name)
	return Reply{Say: lines(text)}, err
}

func lines(text string) []string {
	if text == "" {
		return nil
	}
	return []string{text}
}

func (p *Player) perform(ctx context.Context, call *guard.Call, op Op) (Reply, error) {
	request, err := Request(p.policy, op.Action, op.Inputs)
	if err != nil {
		return Reply{}, err
	}
	var outcome guard.Outcome
	var returns map[string]any
	if op.Kind == OpReadBack {
		outcome, err = call.ReadBack(ctx, request)
	} else {
		returns, outcome, err = call.Perform(ctx, request)
	}
	reply := Reply{Result: outcome.Result, Say: lines(outcome.Say), Reference: outcome.Reference, Decline: outcome.Decline}
	if op.Kind == OpReadBack && outcome.Result == guard.ResultOK {
		reply.Say, reply.Ask = nil, outcome.Say
	}
	if outcome.Result == guard.ResultStepUpRequired {
		reply.Needs = p.policy.Tiers[outcome.Needs]
	}
	for name, value := range returns {
		reply.Returns = with(reply.Returns, name, Said{Spoken: p.policy.Speak(value)})
	}
	return reply, err
}

func with(values map[string]Said, name string, value Said) map[string]Said {
	if values == nil {
		values = map[string]Said{}
	}
	values[name] = value
	return values
}

// Request turns an Op's action and inputs into a request of the Go API.
func Request(p *guard.Policy, action string, inputs map[string]any) (guard.Request, error) {
	i := slices.IndexFunc(p.Actions, func(a guard.ActionRow) bool { return a.Name == action })
	if i < 0 {
		return nil, errUnknownName
	}
	typed := map[string]any{}
	for _, in := range p.Actions[i].Inputs {
		switch value := inputs[in.Name].(type) {
		case OnFile:
			typed[in.Name] = guard.TheOneOnFile{}
		case Stated:
			var said guard.Parts
			for _, part := range p.Records[in.Record].Parts {
				said = append(said, value[part.Name])
			}
			typed[in.Name] = said
		default:
			typed[in.Name] = value
		}
	}
	return p.NewRequest(action, typed), nil
}

func (p *Player) step(ctx context.Context, service *guard.Service, op Op) (Reply, error) {
	status, err := p.status(ctx, service, op)
	if err != nil {
		return Reply{}, err
	}
	reply := Reply{
		Stage: p.policy.Stages[status.Stage].Name, Tier: p.policy.Tiers[status.Tier], Closed: status.Closed,
		Result: status.Result, Say: status.Say, Next: status.Next, Ask: status.Ask,
	}
	for _, f := range status.Choices {
		reply.Choices = append(reply.Choices, p.policy.Factors[f].Name)
	}
	memory, err := service.Call(op.Call).Memory(ctx)
	for name, value := range memory {
		reply.Memory = with(reply.Memory, name, Said{value.Spoken, value.Masked})
	}
	return reply, err
}

func (p *Player) status(ctx context.Context, service *guard.Service, op Op) (guard.Status, error) {
	call := service.Call(op.Call)
	goal, err := p.goal(op)
	if err != nil {
		return guard.Status{}, err
	}
	switch op.Kind {
	case OpBegin:
		if _, err := service.Begin(ctx, op.Call, op.Number); err != nil {
			return guard.Status{}, err
		}
		return call.Greet(ctx)
	case OpAnswer:
		return call.Answer(ctx, op.Answer)
	case OpIdentify:
		return call.Identify(ctx, op.Identifier)
	case OpStepUp:
		return call.StepUp(ctx, goal)
	case OpVerify:
		return call.VerifyOnce(ctx, op.Attempt, goal.Factor, op.Secret)
	}
	return call.Status(ctx)
}

func (p *Player) goal(op Op) (goal guard.Goal, err error) {
	tier := slices.IndexFunc(p.policy.Tiers, func(name string) bool { return op.Tier == "" || name == op.Tier })
	stage := slices.IndexFunc(p.policy.Stages, func(s guard.StageRow) bool { return op.Stage == "" || s.Name == op.Stage })
	factor := slices.IndexFunc(p.policy.Factors, func(f guard.FactorRow) bool { return f.Name == op.Factor })
	if min(tier, stage, factor) < 0 {
		return goal, errUnknownName
	}
	goal = guard.Goal{Tier: guard.Tier(tier), Stage: guard.Stage(stage), Factor: guard.Factor(factor), Resend: op.Resend}
	if op.Action != "" {
		goal.Request, err = Request(p.policy, op.Action, op.Inputs)
	}
	return goal, err
}
