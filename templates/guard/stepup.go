package guard

import (
	"context"
	"errors"
	"slices"

	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/store"
)

// Goal is what a call should get to. It is met when both Tier and Stage are held.
type Goal struct {
	Tier  policy.Tier
	Stage policy.StageID
	// Factor is asked if it is among the choices. Alone, it means the tier that it grants.
	Factor string
	// Request is what needs the tier, if its Action is set. A per-action factor approves exactly that.
	Request Request
	// Resend asks for a fresh code. Otherwise a code is sent once.
	Resend bool
}

// StepUp says what to ask next on the way to a goal, and sends a code if one is due.
//
// It answers alike whether or not a code went out, since that would show
// whether the customer exists, is locked or has a number on file.
func (c *Call) StepUp(ctx context.Context, goal Goal) (_ Status, err error) {
	var r policy.Request
	var binding string
	if goal.Request.Action != "" {
		if r, err = c.check(goal.Request); err != nil {
			return Status{}, err
		}
		binding = c.binding(r)
	}
	status := c.state.nextStep(c.policy, goal, binding)
	switch {
	case status.Result == ResultRefused:
		status.Say = c.sayLine(ctx, policy.LineRefused)
	case status.Next == PromptIdentifier:
		status.Ask = c.SayLine(ctx, policy.LineIdentify)
	case status.Next == PromptFactor:
		if err := c.challenge(ctx, status.Choices[0], r, binding, goal.Resend); err != nil {
			return Status{}, err
		}
		status.Ask = c.Say(ctx, status.Choices[0].Ask)
	}
	c.log(ctx, "step_up", string(status.Next), status.Result, "factors")
	return c.report(ctx, status)
}

// binding is what ties an approval to a checked request's exact inputs.
func (c *Call) binding(r policy.Request) string {
	return c.keys.Hash("approval", c.id, c.policy.Identity(r, true)...)
}

// tierWith returns the tier that the call holds for one request.
func (s *callState) tierWith(binding string) policy.Tier {
	if s.approval.request == binding && !s.approval.spent {
		return max(s.Tier, s.approval.tier)
	}
	return s.Tier
}

func (s *callState) nextStep(p *policy.Policy, goal Goal, binding string) Status {
	if s.Closed() || !p.HasTier(goal.Tier) || !p.HasStage(goal.Stage) {
		return Status{Result: ResultRefused}
	}
	tier, wanted := goal.Tier, p.Factor(goal.Factor)
	if tier == 0 && goal.Stage == policy.Always && wanted != nil {
		tier = wanted.Grants
	}
	if p.StageOf(s.Standing) < goal.Stage {
		tier, binding = p.TierFor(goal.Stage), "" // an approval does not bring a stage
	}
	switch {
	case s.tierWith(binding) >= tier:
		return Status{Result: ResultOK}
	case s.Phase == policy.Asking:
		return Status{Result: ResultStepUpRequired, Next: PromptConfirmation}
	case s.Phase == policy.Anonymous:
		return Status{Result: ResultStepUpRequired, Next: PromptIdentifier}
	}
	choices := p.Toward(s.Standing, tier, binding != "")
	if len(choices) == 0 {
		return Status{Result: ResultRefused}
	}
	if i := slices.Index(choices, wanted); i > 0 {
		choices = slices.Insert(slices.Delete(choices, i, i+1), 0, wanted)
	}
	return Status{Result: ResultStepUpRequired, Next: PromptFactor, Choices: choices}
}

// challenge prepares a factor to be answered: it binds a per-action factor to
// the request, and sends a code.
func (c *Call) challenge(ctx context.Context, f *policy.Factor, r policy.Request, binding string, resend bool) error {
	if f.PerAction {
		err := c.update(ctx, func(s *callState) {
			if s.MayTry(f) && (s.approval.request != binding || s.approval.spent) {
				s.approval = approval{request: binding, id: store.RandomID()}
				s.codes = slices.DeleteFunc(s.codes, func(sent code) bool {
					other := c.policy.Factor(sent.factor)
					return other == nil || other.PerAction
				})
			}
		})
		if err != nil || c.state.approval.request != binding {
			return err
		}
	}
	if !f.Sent || c.state.codeFor(f) != nil && !resend {
		return nil
	}
	before := c.state
	sent, err := c.send(ctx, f, r)
	if err := c.conceal(ctx, err); err != nil {
		return err
	}
	return c.update(ctx, func(s *callState) {
		if !s.sameChallenge(&before, f) {
			return
		}
		if earlier := s.codeFor(f); earlier != nil {
			earlier.sent = earlier.sent || sent
		} else {
			s.codes = append(s.codes, code{factor: f.Name, sent: sent})
		}
	})
}

// sameChallenge reports whether a factor is still about the customer and the
// request that it was about before the backend was called.
func (s *callState) sameChallenge(before *callState, f *policy.Factor) bool {
	if s.Phase != policy.Claimed && !s.HasCustomer() || s.customer != before.customer {
		return false
	}
	return !f.PerAction || s.approval.id == before.approval.id
}

func (s *callState) codeFor(f *policy.Factor) *code {
	for i := range s.codes {
		if s.codes[i].factor == f.Name {
			return &s.codes[i]
		}
	}
	return nil
}

func (s *callState) challenge(f *policy.Factor) Challenge {
	challenge := Challenge{Customer: s.customer, Factor: f.Name}
	if f.PerAction {
		challenge.ApprovalID = s.approval.id
	}
	return challenge
}

// send sends a code, unless there is nobody or nowhere to send it to, or the
// customer is locked or has been sent enough.
func (c *Call) send(ctx context.Context, f *policy.Factor, r policy.Request) (bool, error) {
	before := c.state
	customer := before.customer
	if customer == "" {
		return false, nil
	}
	challenge := before.challenge(f)
	if f.PerAction {
		challenge.Request = Request{r.Action.Name, r.Inputs}
	}
	if to := f.SentTo; to != nil {
		held, err := c.loadRecords(ctx, customer, to.Record)
		i := slices.IndexFunc(held, func(one policy.OnFile) bool { return to.Receives(one.Evidence(c.now)) })
		if err != nil || i < 0 {
			c.log(ctx, "send", f.Name, ResultRefused, "sent_to")
			return false, err
		}
		if !c.state.sameChallenge(&before, f) {
			return false, nil // such as after a "no" while the records were read
		}
		challenge.To = held[i].Parts
	}
	if counted, err := c.count(ctx, customer, mark{f.Name, true, c.now.UnixNano()}); !counted {
		c.log(ctx, "send", f.Name, ResultRefused, "lockout")
		return false, err
	}
	err := c.backend.Send(ctx, challenge)
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil, failed("sending a code", err)
}

// conceal logs and drops an error about a customer whom the caller has only
// named. It could not have happened for an unknown identifier, so it would
// show that this one exists.
func (c *Call) conceal(ctx context.Context, err error) error {
	if err != nil && c.state.Phase == policy.Claimed {
		c.LogFailure(ctx, c.id, err)
		return nil
	}
	return err
}
