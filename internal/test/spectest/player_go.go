package spectest

import (
	"context"
	"errors"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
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
		if _, err := service.Begin(ctx, op.Call, guard.Start{Number: op.Number, Context: op.Context}); err != nil {
			return Reply{}, err
		}
	}
	call, err := service.Open(ctx, op.Call)
	if err != nil {
		return Reply{}, err
	}
	defer call.Record(ctx)
	switch op.Kind {
	case OpField:
		return fieldReply(call.Field(ctx, op.Field))
	case OpResponse:
		text, err := call.Respond(ctx, op.Response)
		return Reply{Say: guard.Lines(text)}, err
	case OpReadBack, OpAction:
		return p.perform(ctx, call, op)
	case OpPeople:
		people, outcome, err := call.People(ctx)
		reply := p.outcomeReply(outcome)
		reply.People = people
		return reply, err
	case OpActFor:
		outcome, err := call.ActFor(ctx, op.Who)
		return p.outcomeReply(outcome), err
	case OpHandoff:
		say, err := call.HandOff(ctx, op.Reason, nil)
		return Reply{Say: guard.Lines(say)}, err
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
	reply := p.outcomeReply(outcome)
	if op.Kind == OpReadBack && outcome.Result == guard.ResultOK {
		reply.Say, reply.Ask = nil, outcome.Say
	}
	if outcome.Identify && op.Kind == OpAction {
		question := call.IdentifierQuestion(ctx)
		reply.Next, reply.Ask = question.Next, question.Ask
	}
	for name, v := range outcome.Returns {
		reply.Returns = with(reply.Returns, name, Said{Spoken: p.policy.Words.Speak(v)})
	}
	return reply, err
}

func (p *Player) outcomeReply(o guard.Outcome) Reply {
	reply := Reply{Result: o.Result, Say: guard.Lines(o.Say), Reference: o.Reference, Decline: Declined(o.Decline), Invalid: o.Invalid, Again: o.Again}
	if o.Result == guard.ResultStepUpRequired && !o.Identify {
		reply.Needs = p.policy.Tiers[o.Needs]
	}
	return reply
}

func with[K comparable, V any](values map[K]V, key K, v V) map[K]V {
	if values == nil {
		values = map[K]V{}
	}
	values[key] = v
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
		return call.Identify(ctx, "", Split(p.policy, op.Identifier))
	case OpStepUp:
		return call.StepUp(ctx, guard.Goal{Tier: tier, Stage: stage, Factor: op.Factor, Request: Request(p.policy, op), Resend: op.Resend})
	case OpVerify:
		if op.Answers == nil {
			op.Answers = policy.Answers{"": op.Secret}
		}
		return call.Verify(ctx, op.Attempt, op.Factor, op.Answers)
	}
	return call.Status(ctx)
}
