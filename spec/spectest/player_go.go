package spectest

import (
	"context"
	"errors"

	"disclosegen/templates/guard"
	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/value"
)

// viaGo plays an Op through the runtime's own methods, as the typed code does.
func (p *Player) viaGo(service *guard.Service, op Op) Reply {
	reply, err := p.open(context.Background(), service, op)
	if _, unknown := errors.AsType[guard.UnknownError](err); unknown {
		return Reply{Error: "bad_request"}
	} else if err != nil {
		return Reply{Error: "unavailable"}
	}
	return reply
}

func (p *Player) open(ctx context.Context, service *guard.Service, op Op) (Reply, error) {
	if op.Kind == OpBegin {
		if _, err := service.Begin(ctx, op.Call, guard.Start{Number: op.Number}); err != nil {
			return Reply{}, err
		}
	}
	call, err := service.Open(ctx, op.Call)
	if err != nil {
		return Reply{}, err
	}
	switch op.Kind {
	case OpField:
		return fieldReply(call.Field(ctx, op.Field))
	case OpResponse:
		text, err := call.Respond(ctx, op.Response)
		return Reply{Say: guard.Lines(text)}, err
	case OpReadBack, OpAction:
		return p.perform(ctx, call, op)
	}
	return p.step(ctx, call, op)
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

func (p *Player) perform(ctx context.Context, call *guard.Call, op Op) (Reply, error) {
	do := call.Do
	if op.Kind == OpReadBack {
		do = call.ReadBack
	}
	outcome, err := do(ctx, Request(p.policy, op))
	reply := Reply{Result: outcome.Result, Say: guard.Lines(outcome.Say), Reference: outcome.Reference, Decline: Declined(outcome.Decline)}
	reply.Invalid, reply.Again = outcome.Invalid, outcome.Again
	if op.Kind == OpReadBack && outcome.Result == guard.ResultOK {
		reply.Say, reply.Ask = nil, outcome.Say
	}
	if outcome.Result == guard.ResultStepUpRequired {
		reply.Needs = p.policy.Tiers[outcome.Needs]
	}
	for name, v := range outcome.Returns {
		reply.Returns = with(reply.Returns, name, Said{Spoken: p.policy.Words.Speak(v)})
	}
	return reply, err
}

func with(values map[string]Said, name string, v Said) map[string]Said {
	if values == nil {
		values = map[string]Said{}
	}
	values[name] = v
	return values
}

// Request turns an Op's action and inputs into the runtime's.
func Request(p *policy.Policy, op Op) guard.Request {
	r := guard.Request{Action: op.Action, Inputs: map[string]any{}, Again: op.Again}
	a := p.Action(op.Action)
	if a == nil {
		return r
	}
	for _, in := range a.Inputs {
		switch v := op.Inputs[in.Name].(type) {
		case OnFile:
			r.Inputs[in.Name] = value.TheOneOnFile{}
		case Stated:
			var said value.Parts
			for _, part := range p.Record(in.Record).Parts {
				said = append(said, v[part])
			}
			r.Inputs[in.Name] = said
		default:
			r.Inputs[in.Name] = v
		}
	}
	return r
}

func (p *Player) step(ctx context.Context, call *guard.Call, op Op) (Reply, error) {
	call.WithMemory = true
	status, err := p.status(ctx, call, op)
	reply := Reply{
		Stage: p.policy.StageName(call.Stage()), Tier: p.policy.TierName(call.Standing().Tier), Closed: call.Standing().Closed(),
		Result: status.Result, Say: status.Say, Next: status.Next, Ask: status.Ask,
	}
	for _, f := range status.Choices {
		reply.Choices = append(reply.Choices, f.Name)
	}
	for name, v := range status.Memory {
		reply.Memory = with(reply.Memory, name, Said{v.Spoken, v.Masked})
	}
	return reply, err
}

func (p *Player) status(ctx context.Context, call *guard.Call, op Op) (guard.Status, error) {
	tier, knownTier := p.policy.TierNamed(op.Tier)
	stage, knownStage := p.policy.StageNamed(op.Stage)
	if op.Tier != "" && !knownTier || op.Stage != "" && !knownStage || op.Factor != "" && p.policy.Factor(op.Factor) == nil {
		return guard.Status{}, guard.UnknownError("name")
	}
	switch op.Kind {
	case OpBegin:
		return call.Greet(ctx)
	case OpAnswer:
		return call.Answer(ctx, op.Answer)
	case OpIdentify:
		return call.Identify(ctx, policy.Answers{"": op.Identifier})
	case OpStepUp:
		return call.StepUp(ctx, guard.Goal{Tier: tier, Stage: stage, Factor: op.Factor, Request: Request(p.policy, op), Resend: op.Resend})
	case OpVerify:
		return call.Verify(ctx, op.Attempt, op.Factor, policy.Answers{"": op.Secret})
	}
	return call.Status(ctx)
}
