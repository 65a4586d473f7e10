package guard

import (
	"context"
	"encoding/json"

	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
)

// What a conversation needs of the guard, beside the steps.

// Conversation is what a conversation keeps with its call.
type Conversation struct {
	// Dialogue may hold what the caller has been told, so it is dropped when the call closes.
	Dialogue json.RawMessage `json:"conversation,omitempty"`
	// Events outlasts closing, so that an event which is repeated is known. It holds nothing about a customer.
	Events json.RawMessage `json:"events,omitempty"`
}

// Converse lets a conversation change what it keeps with the call.
func (c *Call) Converse(ctx context.Context, change func(*Conversation)) error {
	c.row.Expire() // an event that waits its turn must see the other one end
	return c.update(ctx, func(s *callState) { change(&s.Conversation) })
}

// Finish is Converse for the last change that an event makes.
func (c *Call) Finish(ctx context.Context, change func(*Conversation)) error {
	c.row.Expire()
	return c.updateLast(ctx, func(s *callState) {
		change(&s.Conversation)
		if c.kept != nil && !s.Ended {
			s.Kept = c.kept.of(s.Customer)
		}
	})
}

// How a call can end.
const (
	EndHungUp = "hung_up"
	EndIdle   = "idle"
	EndErased = "erased"
)

// End closes the call for good, and is then like Converse.
func (c *Call) End(ctx context.Context, change func(*Conversation)) error {
	ends, outcome := false, ""
	err := c.update(ctx, func(s *callState) {
		last := s.Conversation
		ends, outcome = !s.Ended && c.row.Exists(), c.callOutcome()
		s.end(c.policy)
		change(&last)
		s.Conversation = last
	})
	if ends && err == nil {
		c.Note(evidence.Step{Kind: evidence.End, Name: EndHungUp, Result: outcome, Rule: "closed"})
	}
	c.Record(ctx)
	return err
}

// Warning returns the line that comes before a check for an action, which may be "".
func (c *Call) Warning(ctx context.Context, action string) string {
	if a := c.policy.Action(action); a != nil {
		if own, _ := c.fill(ctx, a.Say[policy.LineStepUpRequired], &lineValues{Request: policy.Request{Action: a}}); own != "" {
			return own
		}
	}
	if len(c.state.Passed) > 0 {
		return c.policy.Words.AnotherCheck
	}
	return c.SayLine(ctx, policy.LineStepUpRequired)
}

// OnFile returns the records that an input could be, if the call may know of them: it
// holds the tier at which the action's result would show what is on file anyway.
func (c *Call) OnFile(ctx context.Context, a *policy.Action, in *policy.Input) (held []policy.OnFile, known bool, err error) {
	if !c.seesOnFile(a, in) {
		return nil, false, nil
	}
	held, err = c.loadRecords(ctx, c.subject().Customer, in.Record)
	return held, err == nil, err
}

func (c *Call) seesOnFile(a *policy.Action, in *policy.Input) bool {
	return c.state.HasCustomer() && c.state.Tier >= c.tierToSee(a, in) && !c.Blind(a) && !c.NoticeDue() && c.RoleAllows(a)
}

// Limit returns what a bound of an input comes to, or nil if the caller may not hear that.
func (c *Call) Limit(ctx context.Context, b *policy.Bound) any {
	if f := c.policy.Field(b.Field); f != nil {
		v := c.release(ctx, f, c.subject, c.from(f.Speak))
		if v != nil {
			c.noteRelease(evidence.Field, f.Name, evidence.ToCaller)
		}
		return v
	}
	return c.policy.Limit(b, holdings{ctx: ctx, call: c})
}

// IdentifierQuestion returns the question for a protective action that [Call.NeedsIdentifier].
func (c *Call) IdentifierQuestion(ctx context.Context) Status { return c.askIdentifier(ctx, Status{}) }
