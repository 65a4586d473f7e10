package typed

import (
	"context"

	"disclosegen/guard"
)

// Handoff is what a person is told of a caller who is put through to them.
type Handoff struct {
	Customer CustomerID // who the caller was shown to be; empty on a closed call
	Tier     Tier
	Reason   HandoffReason
	Requests []TurnResult // what was and was not done
}

// HandoffReason is why a caller is put through: one of these, or the name of an exit.
type HandoffReason string

// The reasons.
const (
	HandoffAsked        HandoffReason = "asked"
	HandoffLockedOut    HandoffReason = "locked_out"
	HandoffCannotAnswer HandoffReason = "cannot_answer"
)

func guardHandoff(h guard.Handoff) Handoff {
	return Handoff{CustomerID(h.Customer), ParseTier(h.Tier), HandoffReason(h.Reason), guardEach(h.Requests, guardTurnResult)}
}

// HandOff tells the backend of a caller whom you are about to put through, and returns
// the line to say first. [Call.Turn] does this by itself.
func (c *Call) HandOff(ctx context.Context, reason HandoffReason, requests ...TurnResult) (say string, err error) {
	ended := guardEach(requests, func(r TurnResult) guard.Ended {
		return guard.Ended{Action: r.Action, Result: string(r.Result), Reference: r.Reference}
	})
	return guardStep(ctx, c, func(call *guard.Call) (string, error) { return call.HandOff(ctx, string(reason), ended) })
}
