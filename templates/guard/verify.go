package guard

import (
	"context"
	"errors"
	"slices"

	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/store"
	"disclosegen/templates/guard/value"
)

var errStillChecking = errors.New("an earlier delivery of this attempt has no result yet")

// Verify checks the caller's answer to a factor. Deliveries with the same attemptID,
// unless it is empty, count once and get the first one's result.
//
// An unknown identifier and a locked customer sound like a wrong answer.
func (c *Call) Verify(ctx context.Context, attemptID, factor, secret string) (Status, error) {
	f := c.policy.Factor(factor)
	if f == nil {
		return c.report(ctx, Status{Result: ResultRefused})
	}
	result, err := c.try(ctx, f, attempt{factor: f.Name, id: c.attemptKey(attemptID)}, secret)
	if err != nil {
		return Status{}, err
	}
	c.log(ctx, "verify", f.Name, result, "factors")
	status := Status{Result: result}
	switch result {
	case ResultLockedOut:
		status.Say = c.sayLine(ctx, policy.LineLockedOut)
	case ResultWrong:
		status.Say = c.sayLine(ctx, policy.LineRetry)
		status.Next, status.Ask, status.Choices = PromptFactor, c.Say(ctx, f.Ask), []*policy.Factor{f}
	}
	return c.report(ctx, status)
}

func (c *Call) attemptKey(attemptID string) string {
	if attemptID == "" {
		return store.RandomID()
	}
	return c.keys.Hash("attempt", c.id, attemptID)
}

// try counts an attempt before it is checked, so that neither a race nor a
// crash gives a free guess.
func (c *Call) try(ctx context.Context, f *policy.Factor, a attempt, secret string) (Result, error) {
	var result Result
	var counted bool
	if err := c.update(ctx, func(s *callState) { result, counted = s.admit(c.policy, f, a) }); err != nil {
		return "", err
	}
	if !counted {
		if result == "" {
			return "", errStillChecking
		}
		return result, nil
	}
	ctx, cancel := c.Detach(ctx)
	defer cancel()
	before := c.state
	right, err := c.checkAnswer(ctx, f, secret)
	if err := c.conceal(ctx, err); err != nil {
		return "", err
	}
	err = c.update(ctx, func(s *callState) {
		result = s.settle(c.policy, f, a, right && s.sameChallenge(&before, f))
	})
	return result, err
}

// admit counts an attempt against the call, or else returns its result.
func (s *callState) admit(p *policy.Policy, f *policy.Factor, a attempt) (result Result, counted bool) {
	if earlier := s.find(a); earlier != nil {
		return earlier.result, false
	}
	if !s.MayTry(f) {
		return ResultRefused, false
	}
	if f.Sent && s.codeFor(f) == nil {
		return ResultRefused, false
	}
	if f.PerAction && (s.approval.id == "" || s.approval.spent) {
		return ResultRefused, false
	}
	if s.attemptsUsed(a.factor) >= p.Lockout.Attempts {
		s.moveTo(policy.Standing{})
		return ResultLockedOut, false
	}
	s.attempts = append(s.attempts, a)
	return "", true
}

// settle records what came of an attempt that was counted.
func (s *callState) settle(p *policy.Policy, f *policy.Factor, a attempt, right bool) Result {
	result := ResultWrong
	switch {
	case right:
		result = ResultOK
		s.Standing = s.Passed(f)
		if f.PerAction {
			s.approval.tier = max(s.approval.tier, f.Grants)
		}
		s.codes = slices.DeleteFunc(s.codes, func(c code) bool { return c.factor == a.factor })
		// Only the latest right answer is kept, so the list stays short.
		s.attempts = slices.DeleteFunc(s.attempts, func(b attempt) bool {
			return b.factor == a.factor && b.result == ResultOK
		})
	case s.attemptsUsed(a.factor) >= p.Lockout.Attempts:
		result = ResultLockedOut
		s.moveTo(policy.Standing{})
	}
	if counted := s.find(a); counted != nil {
		counted.result = result
	}
	return result
}

func (s *callState) find(a attempt) *attempt {
	for i := range s.attempts {
		if s.attempts[i].id == a.id && s.attempts[i].factor == a.factor {
			return &s.attempts[i]
		}
	}
	return nil
}

func (s *callState) attemptsUsed(f string) int {
	used := 0
	for _, a := range s.attempts {
		if a.factor == f && a.result != ResultOK {
			used++
		}
	}
	return used
}

// checkAnswer counts the attempt against the customer, and then asks the backend.
func (c *Call) checkAnswer(ctx context.Context, f *policy.Factor, secret string) (bool, error) {
	customer := c.state.customer
	if customer == "" {
		return false, nil
	}
	guess := mark{f.Name, false, c.now.UnixNano()}
	if counted, err := c.count(ctx, customer, guess); !counted {
		c.log(ctx, "check", f.Name, ResultRefused, "lockout")
		return false, err
	}
	if !value.Sayable(secret) || f.Sent && !c.state.codeFor(f).sent {
		return false, nil
	}
	right, err := c.backend.Check(ctx, c.state.challenge(f), value.NewSecret(secret))
	if err != nil || !right {
		return false, failed("checking a factor", err)
	}
	return true, c.refund(ctx, customer, guess)
}
