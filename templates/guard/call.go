package guard

import "context"

// Call is a handle on one phone call. It holds no data: each method reads the
// stored state, so a "no" on one replica counts on all. It is safe for concurrent use.
type Call struct {
	redacted
	service *Service
	id, key string
}

// ID returns the ID that the call was begun with.
func (c *Call) ID() string { return c.id }

// Status reports where the call stands.
func (c *Call) Status(ctx context.Context) (Status, error) {
	t, status, err := c.status(ctx)
	return t.report(ctx, status, err)
}

// Greet gives the opening of the call: the name question, or the greeting.
func (c *Call) Greet(ctx context.Context) (Status, error) {
	t, status, err := c.greet(ctx)
	return t.report(ctx, status, err)
}

// Answer records the reply to the name question. AnswerNo closes the call at any
// point, and so does AnswerJointHolder once the call is tied to a customer.
func (c *Call) Answer(ctx context.Context, answer Answer) (Status, error) {
	t, status, err := c.answer(ctx, answer)
	return t.report(ctx, status, err)
}

// Identify records who the caller says they are, such as by a customer number.
// It earns nothing, and its answer is the same whether or not that customer
// exists. It changes nothing once the number has matched or a factor is passed.
func (c *Call) Identify(ctx context.Context, identifier string) (Status, error) {
	t, status, err := c.identify(ctx, identifier)
	return t.report(ctx, status, err)
}

func (c *Call) status(ctx context.Context) (*turn, Status, error) {
	t, err := c.open(ctx, nil)
	return t, Status{}, err
}

func (c *Call) greet(ctx context.Context) (*turn, Status, error) {
	t, status, err := c.status(ctx)
	switch {
	case err != nil:
	case t.state.Closed():
		status.Say = t.sayLine(ctx, lineClosed)
	case t.state.MayIdentify():
		status.Say = t.sayLine(ctx, lineGreet)
	}
	return t, status, err
}

func (c *Call) answer(ctx context.Context, answer Answer) (*turn, Status, error) {
	var wasClosed bool
	t, err := c.open(ctx, func(p *policy, s *callState) {
		wasClosed = s.Closed()
		s.moveTo(p.Answered(s.standing, answer))
	})
	if err != nil {
		return nil, Status{}, err
	}
	t.log(ctx, "answer", string(answer.known()), ResultOK, "stages")
	var status Status
	switch {
	case wasClosed:
		status.Say = t.sayLine(ctx, lineClosed)
	case t.state.Closed():
		status.Say = t.sayLine(ctx, lineThanks)
	case t.state.Phase == phaseAsking:
		if ask, complete := t.fill(ctx, t.policy.Script[lineRepeat], nil); complete {
			status.Next, status.Ask = PromptConfirmation, ask
		}
	}
	return t, status, nil
}

func (a Answer) known() Answer {
	if a == AnswerYes || a == AnswerNo || a == AnswerJointHolder {
		return a
	}
	return AnswerUnclear
}

func (c *Call) identify(ctx context.Context, identifier string) (*turn, Status, error) {
	t, err := c.open(ctx, nil)
	if err == nil && t.state.MayIdentify() {
		err = t.claim(ctx, identifier)
	}
	if err != nil {
		return nil, Status{}, err
	}
	t.log(ctx, "identify", "", ResultOK, "stages")
	var status Status
	if t.state.Closed() {
		status.Say = t.sayLine(ctx, lineClosed)
	}
	return t, status, nil
}

func (t *turn) claim(ctx context.Context, identifier string) (err error) {
	var customer CustomerID
	if sayable(identifier) {
		if customer, err = orNobody(t.backend.byIdentifier(ctx, identifier)); err != nil {
			return err
		}
	}
	return t.sync(ctx, func(p *policy, s *callState) {
		if s.MayIdentify() {
			s.standing = p.Identified(s.standing)
			s.pointAt(customer)
		}
	})
}
