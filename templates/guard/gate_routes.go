package guard

import (
	"context"
	"errors"
)

// gateMessage is the body of a request to one route.
type gateMessage interface {
	callID() string
	handle(ctx context.Context, call *Call) (*gateReply, error)
}

func newMessage(route string) gateMessage {
	switch route {
	case "begin":
		return new(gateBegin)
	case "status":
		return new(gateStatus)
	case "answer":
		return new(gateAnswer)
	case "identify":
		return new(gateIdentify)
	case "step_up":
		return new(gateStepUp)
	case "verify":
		return new(gateVerify)
	case "field":
		return new(gateField)
	case "response":
		return new(gateResponse)
	case "read_back":
		return new(gateReadBack)
	case "action":
		return new(gateAction)
	}
	return nil
}

func unknown(what string) *gateError { return badRequest("the spec has no such " + what) }

type gateCall struct {
	Call string `json:"call"`
}

func (m *gateCall) callID() string { return m.Call }

type gateBegin struct {
	gateCall
	Number string `json:"number"`
}

func (m *gateBegin) handle(ctx context.Context, call *Call) (*gateReply, error) {
	if _, err := call.service.Begin(ctx, call.id, m.Number); err != nil {
		return nil, err
	}
	return statusReply(ctx, call.greet)
}

type gateStatus struct{ gateCall }

func (*gateStatus) handle(ctx context.Context, call *Call) (*gateReply, error) {
	return statusReply(ctx, call.status)
}

type gateAnswer struct {
	gateCall
	Answer Answer `json:"answer"`
}

func (m *gateAnswer) handle(ctx context.Context, call *Call) (*gateReply, error) {
	if m.Answer != m.Answer.known() {
		return nil, badRequest("answer is yes, no, unclear or joint_holder")
	}
	return statusReply(ctx, func(ctx context.Context) (*turn, Status, error) { return call.answer(ctx, m.Answer) })
}

type gateIdentify struct {
	gateCall
	Identifier string `json:"identifier"`
}

func (m *gateIdentify) handle(ctx context.Context, call *Call) (*gateReply, error) {
	return statusReply(ctx, func(ctx context.Context) (*turn, Status, error) { return call.identify(ctx, m.Identifier) })
}

type gateStepUp struct {
	gateRequest
	Tier   string `json:"tier"`
	Stage  string `json:"stage"`
	Factor string `json:"factor"`
	Resend bool   `json:"resend"`
}

func (m *gateStepUp) handle(ctx context.Context, call *Call) (*gateReply, error) {
	goal, err := m.goal(call.service.policy)
	if err != nil {
		return nil, err
	}
	return statusReply(ctx, func(ctx context.Context) (*turn, Status, error) { return call.stepUp(ctx, goal) })
}

func (m *gateStepUp) goal(p *policy) (goal Goal, err error) {
	if m.Tier == "" && m.Stage == "" && m.Factor == "" {
		return goal, badRequest("step_up needs a tier, a stage or a factor")
	}
	var known bool
	if goal.Tier, known = p.tierNamed(m.Tier); !known && m.Tier != "" {
		return goal, unknown("tier")
	}
	if goal.Stage, known = p.stageNamed(m.Stage); !known && m.Stage != "" {
		return goal, unknown("stage")
	}
	if goal.Factor, known = p.factorNamed(m.Factor); !known && m.Factor != "" {
		return goal, unknown("factor")
	}
	goal.Resend = m.Resend
	if m.Action != "" || len(m.Inputs) > 0 {
		goal.Request, err = m.parse(p)
	}
	return goal, err
}

type gateVerify struct {
	gateCall
	Factor  string `json:"factor"`
	Secret  string `json:"secret"`
	Attempt string `json:"attempt"`
}

func (m *gateVerify) handle(ctx context.Context, call *Call) (*gateReply, error) {
	factor, known := call.service.policy.factorNamed(m.Factor)
	if !known {
		return nil, unknown("factor")
	}
	return statusReply(ctx, func(ctx context.Context) (*turn, Status, error) {
		return call.verify(ctx, m.Attempt, factor, m.Secret)
	})
}

type gateField struct {
	gateCall
	Field string `json:"field"`
}

func (m *gateField) handle(ctx context.Context, call *Call) (*gateReply, error) {
	p := call.service.policy
	id, known := p.named().fields[m.Field]
	if !known {
		return nil, unknown("field")
	}
	t, err := call.open(ctx, nil)
	if err != nil {
		return nil, err
	}
	value, err := t.read(ctx, id)
	reply := t.reply()
	switch speak := p.Fields[id].Speak; {
	case err == nil:
		reply.Result, reply.Value, reply.Spoken = ResultOK, value.Value, value.Spoken
	case errors.Is(err, ErrMissing):
		reply.Result = "missing"
	case !errors.Is(err, ErrWithheld):
		return nil, err
	case reply.Closed:
		reply.Result, reply.Say = ResultRefused, t.sayLine(ctx, lineClosed)
	case speak == never:
		reply.Result, reply.Say = ResultRefused, t.sayLine(ctx, lineRefused)
	default:
		reply.Result, reply.NeedsStage = ResultStepUpRequired, p.stageName(speak)
	}
	return reply, nil
}

type gateResponse struct {
	gateCall
	Response string `json:"response"`
}

func (m *gateResponse) handle(ctx context.Context, call *Call) (*gateReply, error) {
	id, known := call.service.policy.named().responses[m.Response]
	if !known {
		return nil, unknown("response")
	}
	t, err := call.open(ctx, nil)
	if err != nil {
		return nil, err
	}
	text, err := t.respond(ctx, id)
	reply := t.reply()
	reply.Say = oneLine(text)
	return reply, err
}

type gateReadBack struct{ gateRequest }

func (m *gateReadBack) handle(ctx context.Context, call *Call) (*gateReply, error) {
	t, r, err := m.open(ctx, call)
	if err != nil {
		return nil, err
	}
	outcome, err := t.readBack(ctx, r)
	reply := t.outcomeReply(outcome)
	if outcome.Result == ResultOK {
		reply.Ask, reply.Say = outcome.Say, nil
	}
	return reply, err
}

type gateAction struct{ gateRequest }

func (m *gateAction) handle(ctx context.Context, call *Call) (*gateReply, error) {
	t, r, err := m.open(ctx, call)
	if err != nil {
		return nil, err
	}
	returns, outcome, err := t.perform(ctx, r)
	reply := t.outcomeReply(outcome)
	reply.Returns = t.policy.unsaid(r.action, returns)
	return reply, err
}
