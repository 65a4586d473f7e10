package gate

import (
	"context"

	"disclosegen/guard"
	"disclosegen/guard/talk"
)

func people(ctx context.Context, call *guard.Call, _ callMessage) (*reply, error) {
	list, outcome, err := call.People(ctx)
	r := outcomeReply(call, outcome)
	r.People = list
	return r, err
}

type actForMessage struct {
	callMessage
	Who string `json:"who"`
}

func actFor(ctx context.Context, call *guard.Call, m actForMessage) (*reply, error) {
	outcome, err := call.ActFor(ctx, m.Who)
	return outcomeReply(call, outcome), err
}

type handoffMessage struct {
	callMessage
	Reason   string        `json:"reason"`
	Requests []guard.Ended `json:"requests"`
}

func handoff(ctx context.Context, call *guard.Call, m handoffMessage) (*reply, error) {
	if m.Reason != guard.HandoffAsked && m.Reason != guard.HandoffLockedOut && m.Reason != guard.HandoffCannotAnswer {
		return nil, badRequest("reason is asked, locked_out or cannot_answer")
	}
	say, err := call.HandOff(ctx, m.Reason, m.Requests)
	if err != nil {
		return nil, err
	}
	r := newReply(call)
	r.Say, r.Transfer = guard.Lines(say), &talk.Transfer{To: call.Policy().Handoff.To, Reason: m.Reason}
	return r, nil
}
