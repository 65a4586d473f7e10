package guard

import (
	"cmp"
	"context"

	"disclosegen/guard/policy"
)

// The reasons for a hand-off.
const (
	HandoffAsked        = "asked"
	HandoffLockedOut    = "locked_out"
	HandoffCannotAnswer = "cannot_answer"
)

// HandoffReasons lists those reasons, and the name of each of the exits that transfers.
func HandoffReasons(exits []*policy.Exit) []string {
	reasons := []string{HandoffAsked, HandoffLockedOut, HandoffCannotAnswer}
	for _, e := range exits {
		if e.Then == policy.ThenTransfer {
			reasons = append(reasons, e.Name)
		}
	}
	return reasons
}

// HandOff tells the backend of a caller who is to be put through, and returns the line that
// tells the caller. They are put through even if the backend fails: they then start afresh.
// The reason may be the name of an exit that transfers. No line is returned then, since the exit has its own.
func (c *Call) HandOff(ctx context.Context, reason string, requests []Ended) (say string, err error) {
	if c.policy.Handoff == nil {
		return "", UnknownError("handoff")
	}
	if err := c.refresh(ctx); err != nil {
		return "", err
	}
	h := Handoff{Customer: c.info().Caller, Tier: c.policy.TierName(c.state.Tier), Reason: reason, Requests: requests}
	if _, err := ask(ctx, c, "handoff", func(ctx context.Context) (any, error) { return nil, c.backend.Handoff(ctx, h) }); err != nil {
		c.LogFailure(ctx, c.id, err)
	}
	c.log("handoff", reason, ResultOK, "handoff")
	if c.policy.Exit(reason) != nil {
		return "", nil
	}
	return cmp.Or(c.Say(ctx, c.policy.Handoff.Say), c.policy.Words.PuttingThrough), nil
}

func (c *Call) info() CallInfo {
	s := c.state
	info := CallInfo{ID: c.id, Number: s.Number, Context: s.Context, Tier: c.policy.TierName(s.Tier), Passed: s.Passed, Role: policy.Self}
	if s.HasCustomer() {
		info.Caller, info.Role = s.Customer, c.subject().Role
	}
	return info
}
