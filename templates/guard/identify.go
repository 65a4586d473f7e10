package guard

import (
	"cmp"
	"context"
	"time"

	"disclosegen/templates/guard/lockout"
	"disclosegen/templates/guard/match"
	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/store"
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
		s.moveTo(c.policy, c.policy.Answered(s.Standing, answer))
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
// not that customer exists. Once the call is about a customer it is refused.
func (c *Call) Identify(ctx context.Context, identifier string) (status Status, err error) {
	claim := c.db.Key("claim", match.Key(identifier))
	if c.state.MayIdentify() && !value.Blank(identifier) {
		if err := c.claim(ctx, identifier, claim); err != nil {
			return Status{}, err
		}
	}
	switch {
	case c.state.Closed():
		status.Say = c.sayLine(ctx, policy.LineClosed)
	case c.state.MayIdentify() && value.Blank(identifier):
		status = Status{Result: ResultIncomplete, Next: PromptIdentifier, Ask: c.SayLine(ctx, policy.LineIdentify)}
	case !c.state.MayIdentify() && c.state.Claim != claim:
		words := &c.policy.Words
		status = Status{Result: ResultRefused, Say: Lines(words.WhoseCall.With("name", cmp.Or(c.Name(ctx), words.ThisCustomer)))}
	}
	c.log(ctx, "identify", "", cmp.Or(status.Result, ResultOK), "stages")
	return c.report(ctx, status)
}

// Unidentify forgets an identifier that no factor has been passed for, so that it is asked for again.
func (c *Call) Unidentify(ctx context.Context) error {
	return c.update(ctx, func(s *callState) {
		if s.Phase == policy.Claimed {
			s.Standing, s.Stored.Phase = policy.Standing{Phase: policy.Anonymous}, policy.Anonymous
		}
	})
}

// Name returns the customer's name, if the call may hear it.
func (c *Call) Name(ctx context.Context) (name string) {
	if f := c.policy.NameField(); f != nil {
		if spoken, _, ok := c.spoken(ctx, f.Name, nil); ok {
			name = spoken
		}
	}
	return name
}

func (c *Call) claim(ctx context.Context, identifier, claim string) error {
	allowed := true
	err := c.changeTried(ctx, func(tried *lockout.Tried) { allowed = tried.Try(claim, c.now) })
	var customer string
	if err == nil && value.Sayable(identifier) && (allowed || c.state.Owner != "") {
		customer, err = c.findCustomer(ctx, c.backend.ByIdentifier, match.Plain(identifier))
	}
	if err != nil {
		return err
	}
	if !allowed && (customer == "" || customer != c.state.Owner) {
		customer = "" // which sounds like an identifier that nobody has
		c.log(ctx, "identify", "", ResultRefused, "number")
	}
	return c.update(ctx, func(s *callState) {
		if s.MayIdentify() {
			s.moveTo(c.policy, c.policy.Identified(s.Standing))
			if s.Claim != claim || s.Customer != customer { // the same one again keeps its code
				s.pointAt(customer, claim)
			}
		}
	})
}

// changeTried changes what the calling number has tried. Withheld numbers have no tally to share.
func (c *Call) changeTried(ctx context.Context, change func(*lockout.Tried)) error {
	if c.state.Number == "" {
		return nil
	}
	return store.NewRow[lockout.Tried](c.db, c.db.Key("number", c.state.Number)).Update(ctx, func(tried *lockout.Tried) time.Duration {
		change(tried)
		return lockout.NumberWindow
	})
}
