package gate

import (
	"context"
	"slices"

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
	if !slices.Contains(guard.HandoffReasons(call.Policy().Exits), m.Reason) {
		return nil, badRequest("reason is asked, locked_out, cannot_answer or the name of an exit that transfers")
	}
	say, err := call.HandOff(ctx, m.Reason, m.Requests)
	if err != nil {
		return nil, err
	}
	r := newReply(call)
	r.Say, r.Transfer = guard.Lines(say), &talk.Transfer{To: call.Policy().Handoff.To, Reason: m.Reason}
	if exit := call.Policy().Exit(m.Reason); exit != nil {
		r.Transfer.To = exit.To
	}
	return r, nil
}
