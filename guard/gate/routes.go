package gate

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
)

// route reads a request's body, and returns the call that it is for and what to do.
type route func(body []byte) (callID string, handle handler, err error)

type handler func(context.Context, *gate) (any, error)

var routes = map[string]route{
	"turn":      onService(turn),
	"begin":     onService(begin),
	"status":    onCall(status),
	"answer":    onCall(answer),
	"identify":  onCall(identify),
	"step_up":   onCall(stepUp),
	"verify":    onCall(verify),
	"field":     onCall(field),
	"response":  onCall(response),
	"read_back": onCall(readBack),
	"people":    onCall(people),
	"act_for":   onCall(actFor),
	"handoff":   onCall(handoff),
	"action":    onCall(action),
}

type message interface{ callID() string }

// callMessage is what every request has.
type callMessage struct {
	Call string `json:"call"`
}

func (m callMessage) callID() string { return m.Call }

func onService[M message](handle func(context.Context, *gate, M) (any, error)) route {
	return func(body []byte) (string, handler, error) {
		var m M
		err := decode(body, &m)
		return m.callID(), func(ctx context.Context, g *gate) (any, error) { return handle(ctx, g, m) }, err
	}
}

func onCall[M message](handle func(context.Context, *guard.Call, M) (*reply, error)) route {
	return onService(func(ctx context.Context, g *gate, m M) (any, error) {
		call, err := g.service.Open(ctx, m.callID())
		if err != nil {
			return nil, err
		}
		defer call.Record(ctx)
		return handle(ctx, call, m)
	})
}

type turnMessage struct {
	callMessage
	talk.Event
}

func turn(ctx context.Context, g *gate, m turnMessage) (any, error) {
	return g.talk.Turn(ctx, m.Call, m.Event)
}

type beginMessage struct {
	callMessage
	Number  string            `json:"number"`
	Context map[string]string `json:"context"`
}

func begin(ctx context.Context, g *gate, m beginMessage) (any, error) {
	if _, err := g.service.Begin(ctx, m.Call, guard.Start{Number: m.Number, Context: m.Context}); err != nil {
		return nil, err
	}
	call, err := g.service.Open(ctx, m.Call)
	if err != nil {
		return nil, err
	}
	defer call.Record(ctx)
	return statusReply(ctx, call, call.Greet)
}

func status(ctx context.Context, call *guard.Call, _ callMessage) (*reply, error) {
	return statusReply(ctx, call, call.Status)
}

type answerMessage struct {
	callMessage
	Answer policy.Answer `json:"answer"`
}

func answer(ctx context.Context, call *guard.Call, m answerMessage) (*reply, error) {
	if m.Answer != m.Answer.Known() {
		return nil, badRequest("answer is yes, no, unclear or joint_holder")
	}
	return statusReply(ctx, call, func(ctx context.Context) (guard.Status, error) { return call.Answer(ctx, m.Answer) })
}

type identifyMessage struct {
	callMessage
	Identifier answers `json:"identifier"`
	hearing
}

// hearing says more of how answers arrived, for the questions that have a field.
type hearing struct {
	Alternatives map[string][]string `json:"alternatives"` // by question
	Keyed        []string            `json:"keyed"`        // the questions that were answered on the keypad
}

func (h hearing) of(given answers) map[string]guard.Heard {
	heard := map[string]guard.Heard{}
	for name, text := range given {
		heard[name] = guard.Heard{Text: text, Alternatives: h.Alternatives[name], Keyed: slices.Contains(h.Keyed, name)}
	}
	return heard
}

// answers is one text, or an object of texts by the name of each question.
type answers policy.Answers

func (a *answers) UnmarshalJSON(data []byte) error {
	var text *string // A null is no text, and leaves the answers unset.
	if json.Unmarshal(data, &text) == nil && text != nil {
		*a = answers{"": *text}
		return nil
	}
	return json.Unmarshal(data, (*policy.Answers)(a))
}

func identify(ctx context.Context, call *guard.Call, m identifyMessage) (*reply, error) {
	return statusReply(ctx, call, func(ctx context.Context) (guard.Status, error) {
		return call.IdentifyHeard(ctx, "", m.of(m.Identifier))
	})
}

type stepUpMessage struct {
	requestMessage
	Tier   string `json:"tier"`
	Stage  string `json:"stage"`
	Factor string `json:"factor"`
	Resend bool   `json:"resend"`
}

func stepUp(ctx context.Context, call *guard.Call, m stepUpMessage) (*reply, error) {
	goal, err := m.goal(call.Policy())
	if err != nil {
		return nil, err
	}
	return statusReply(ctx, call, func(ctx context.Context) (guard.Status, error) { return call.StepUp(ctx, goal) })
}

func (m stepUpMessage) goal(p *policy.Policy) (goal guard.Goal, err error) {
	if m.Tier == "" && m.Stage == "" && m.Factor == "" {
		return goal, badRequest("step_up needs a tier, a stage or a factor")
	}
	var known bool
	if goal.Tier, known = p.TierNamed(m.Tier); !known && m.Tier != "" {
		return goal, guard.UnknownError("tier")
	}
	if goal.Stage, known = p.StageNamed(m.Stage); !known && m.Stage != "" {
		return goal, guard.UnknownError("stage")
	}
	if p.Factor(m.Factor) == nil && m.Factor != "" {
		return goal, guard.UnknownError("factor")
	}
	goal.Factor, goal.Resend = m.Factor, m.Resend
	if m.Action != "" || len(m.Inputs) > 0 {
		goal.Request, err = m.request(p)
	}
	return goal, err
}

type verifyMessage struct {
	callMessage
	Factor  string  `json:"factor"`
	Secret  string  `json:"secret"`
	Answers answers `json:"answers"`
	Attempt string  `json:"attempt"`
	hearing
}

func verify(ctx context.Context, call *guard.Call, m verifyMessage) (*reply, error) {
	if call.Policy().Factor(m.Factor) == nil {
		return nil, guard.UnknownError("factor")
	}
	if m.Answers == nil {
		m.Answers = answers{"": m.Secret}
	}
	return statusReply(ctx, call, func(ctx context.Context) (guard.Status, error) {
		return call.VerifyHeard(ctx, m.Attempt, m.Factor, m.of(m.Answers))
	})
}

type fieldMessage struct {
	callMessage
	Field string `json:"field"`
}

func field(ctx context.Context, call *guard.Call, m fieldMessage) (*reply, error) {
	f := call.Policy().Field(m.Field)
	if f == nil {
		return nil, guard.UnknownError("field")
	}
	v, err := call.Field(ctx, f.Name)
	r := newReply(call)
	switch {
	case err == nil:
		r.Result, r.Value, r.Spoken, r.Say = guard.ResultOK, v.Value, v.Spoken, guard.Lines(v.Say)
	case errors.Is(err, guard.ErrMissing):
		r.Result = "missing"
	case !errors.Is(err, guard.ErrWithheld):
		return nil, err
	case r.Closed:
		r.Result, r.Say = guard.ResultRefused, guard.Lines(call.SayLine(ctx, policy.LineClosed))
	case f.Speak == policy.Never, call.Stage() >= f.Speak:
		r.Result, r.Say = guard.ResultRefused, guard.Lines(call.SayLine(ctx, policy.LineRefused))
	default:
		r.Result, r.NeedsStage = guard.ResultStepUpRequired, call.Policy().StageName(f.Speak)
	}
	return r, nil
}

type responseMessage struct {
	callMessage
	Response string `json:"response"`
}

func response(ctx context.Context, call *guard.Call, m responseMessage) (*reply, error) {
	text, err := call.Respond(ctx, m.Response)
	r := newReply(call)
	r.Say = guard.Lines(text)
	return r, err
}
