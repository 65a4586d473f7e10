package guard

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// Goal is what a call should get to. It is met when both Tier and Stage are held.
type Goal struct {
	Tier  Tier
	Stage Stage
	// Factor is asked if it is among the choices. Alone, it means the tier that it grants.
	Factor Factor
	// Request is what needs the tier. A per-action factor is asked only with one,
	// and approves exactly that.
	Request Request
	// Resend asks for a fresh code. Otherwise a code is sent once.
	Resend bool
}

// StepUp says what to ask next on the way to a goal, and sends a code if one is
// due. The Result is ResultOK if the goal is met, ResultStepUpRequired with a
// question, or ResultRefused. Call it again after each answer.
//
// It answers alike whether or not a code went out, since that would show
// whether the customer exists, is locked or has a number on file.
func (c *Call) StepUp(ctx context.Context, goal Goal) (Status, error) {
	t, status, err := c.stepUp(ctx, goal)
	return t.report(ctx, status, err)
}

func (c *Call) stepUp(ctx context.Context, goal Goal) (*turn, Status, error) {
	t, err := c.open(ctx, nil)
	if err != nil {
		return nil, Status{}, err
	}
	var r request
	var binding string
	if goal.Request != nil {
		r = t.policy.checked(goal.Request.request())
		binding = t.binding(r)
	}
	status := t.policy.nextStep(&t.state, goal, binding)
	switch {
	case status.Result == ResultRefused:
		status.Say = t.sayLine(ctx, lineRefused)
	case status.Next == PromptIdentifier:
		status.Ask = strings.Join(t.sayLine(ctx, lineIdentify), "")
	case status.Next == PromptFactor:
		if err := t.challenge(ctx, status.Choices[0], r, binding, goal.Resend); err != nil {
			return nil, Status{}, err
		}
		status.Ask = t.question(ctx, status.Choices[0])
	}
	t.log(ctx, "step_up", string(status.Next), status.Result, "factors")
	return t, status, nil
}

func (t *turn) question(ctx context.Context, f Factor) string {
	return strings.Join(t.sayText(ctx, t.policy.Factors[f].Ask), "")
}

// binding is what ties an approval to a checked request's exact inputs.
func (t *turn) binding(r request) string {
	return t.keys.hash("approval", t.call.id, t.policy.identity(r, true)...)
}

// tierWith returns the tier that the call holds for one request.
func (s *callState) tierWith(binding string) Tier {
	if s.approval.request == binding && !s.approval.spent {
		return max(s.Tier, s.approval.tier)
	}
	return s.Tier
}

func (p *policy) nextStep(s *callState, goal Goal, binding string) Status {
	if s.Closed() || !p.hasTier(goal.Tier) || !p.hasStage(goal.Stage) {
		return Status{Result: ResultRefused}
	}
	tier := goal.Tier
	if tier == 0 && goal.Stage == StageAlways && p.hasFactor(goal.Factor) {
		tier = p.Factors[goal.Factor].Grants
	}
	if p.StageOf(s.standing) < goal.Stage {
		tier, binding = p.tierFor(goal.Stage), "" // an approval does not bring a stage
	}
	switch {
	case s.tierWith(binding) >= tier:
		return Status{Result: ResultOK}
	case s.Phase == phaseAsking:
		return Status{Result: ResultStepUpRequired, Next: PromptConfirmation}
	case s.Phase == phaseAnonymous:
		return Status{Result: ResultStepUpRequired, Next: PromptIdentifier}
	}
	choices := p.Toward(s.standing, tier, binding != "")
	if len(choices) == 0 {
		return Status{Result: ResultRefused}
	}
	if i := slices.Index(choices, goal.Factor); i > 0 {
		choices = slices.Insert(slices.Delete(choices, i, i+1), 0, goal.Factor)
	}
	return Status{Result: ResultStepUpRequired, Next: PromptFactor, Choices: choices}
}

// challenge prepares a factor to be answered: it binds a per-action factor to
// the request, and sends a code.
func (t *turn) challenge(ctx context.Context, f Factor, r request, binding string, resend bool) error {
	factor := &t.policy.Factors[f]
	if factor.PerAction {
		err := t.sync(ctx, func(p *policy, s *callState) {
			if p.MayTry(s.standing, f) && (s.approval.request != binding || s.approval.spent) {
				s.approval = approval{request: binding, id: randomID()}
				s.codes = slices.DeleteFunc(s.codes, func(c code) bool { return p.Factors[c.factor].PerAction })
			}
		})
		if err != nil || t.state.approval.request != binding {
			return err
		}
	}
	if !factor.Sent || t.state.codeFor(f) != nil && !resend {
		return nil
	}
	before := t.state
	sent, err := t.send(ctx, f, codeOrder{approvalID: before.approval.id, request: r})
	if err := t.conceal(ctx, err); err != nil {
		return err
	}
	return t.sync(ctx, func(p *policy, s *callState) {
		if !p.sameChallenge(s, &before, f) {
			return
		}
		if earlier := s.codeFor(f); earlier != nil {
			earlier.sent = earlier.sent || sent
		} else {
			s.codes = append(s.codes, code{factor: f, sent: sent})
		}
	})
}

// sameChallenge reports whether a factor is still about the customer and the
// request that it was about before the backend was called.
func (p *policy) sameChallenge(now, before *callState, f Factor) bool {
	if now.Phase != phaseClaimed && !now.HasCustomer() || now.customer != before.customer {
		return false
	}
	return !p.Factors[f].PerAction || now.approval.id == before.approval.id
}

func (s *callState) codeFor(f Factor) *code {
	for i := range s.codes {
		if s.codes[i].factor == f {
			return &s.codes[i]
		}
	}
	return nil
}

// send sends a code, unless there is nobody or nowhere to send it to, or the
// customer is locked or has been sent enough.
func (t *turn) send(ctx context.Context, f Factor, order codeOrder) (bool, error) {
	before, factor := t.state, &t.policy.Factors[f]
	customer := before.customer
	if customer == "" {
		return false, nil
	}
	if to := factor.SentTo; to != nil {
		held, err := t.records(ctx, customer, to.Record)
		i := slices.IndexFunc(held, func(one OnFile[parts]) bool { return to.Receives(ageOf(one.Since, t.now)) })
		if err != nil || i < 0 {
			t.log(ctx, "send", factor.Name, ResultRefused, "sent_to")
			return false, err
		}
		if !t.policy.sameChallenge(&t.state, &before, f) {
			return false, nil // such as after a "no" while the records were read
		}
		order.to = held[i].Record
	}
	if counted, err := t.count(ctx, customer, mark{factor.Name, true, t.now.UnixNano()}); !counted {
		t.log(ctx, "send", factor.Name, ResultRefused, "lockout")
		return false, err
	}
	err := t.backend.send(ctx, customer, f, order)
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil, failed("sending a code", err)
}

// conceal logs and drops an error about a customer whom the caller has only
// named. It could not have happened for an unknown identifier, so it would
// show that this one exists.
func (t *turn) conceal(ctx context.Context, err error) error {
	if err != nil && t.state.Phase == phaseClaimed {
		t.logFailure(ctx, t.call.id, err)
		return nil
	}
	return err
}
