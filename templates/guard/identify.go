package guard

import (
	"context"

	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/value"
)

// Greet gives the opening of the call: the name question, or the greeting.
func (c *Call) Greet(ctx context.Context) (Status, error) {
	var status Status
	switch {
	case c.state.Closed():
		status.Say = c.sayLine(ctx, policy.LineClosed)
	case c.state.MayIdentify():
		status.Say = c.sayLine(ctx, policy.LineGreet)
	}
	return c.report(ctx, status)
}

// Answer records the reply to the name question.
func (c *Call) Answer(ctx context.Context, answer policy.Answer) (Status, error) {
	var wasClosed bool
	err := c.update(ctx, func(s *callState) {
		wasClosed = s.Closed()
		s.moveTo(c.policy.Answered(s.Standing, answer))
	})
	if err != nil {
		return Status{}, err
	}
	c.log(ctx, "answer", string(answer.Known()), ResultOK, "stages")
	var status Status
	switch {
	case wasClosed:
		status.Say = c.sayLine(ctx, policy.LineClosed)
	case c.state.Closed():
		status.Say = c.sayLine(ctx, policy.LineThanks)
	case c.state.Phase == policy.Asking:
		if ask, complete := c.fill(ctx, c.policy.Script[policy.LineRepeat], nil); complete {
			status.Next, status.Ask = PromptConfirmation, ask
		}
	}
	return c.report(ctx, status)
}

// Identify records who the caller says they are. Its answer is the same whether or
// not that customer exists.
func (c *Call) Identify(ctx context.Context, identifier string) (Status, error) {
	if c.state.MayIdentify() {
		if err := c.claim(ctx, identifier); err != nil {
			return Status{}, err
		}
	}
	c.log(ctx, "identify", "", ResultOK, "stages")
	var status Status
	if c.state.Closed() {
		status.Say = c.sayLine(ctx, policy.LineClosed)
	}
	return c.report(ctx, status)
}

func (c *Call) claim(ctx context.Context, identifier string) (err error) {
	var customer string
	if value.Sayable(identifier) {
		if customer, err = orNobody(c.backend.ByIdentifier(ctx, identifier)); err != nil {
			return err
		}
	}
	return c.update(ctx, func(s *callState) {
		if s.MayIdentify() {
			s.Standing = c.policy.Identified(s.Standing)
			s.pointAt(customer)
		}
	})
}
