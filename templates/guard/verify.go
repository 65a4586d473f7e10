package guard

import (
	"context"
	"errors"
	"slices"
)

var errStillChecking = errors.New("an earlier delivery of this attempt has no result yet")

// Verify checks the caller's answer to a factor. The Result is ResultOK,
// ResultWrong, ResultLockedOut or, if the factor may not be tried now,
// ResultRefused, which counts no attempt. A sent or per-action factor must have
// been asked by [Call.StepUp].
//
// An unknown identifier and a locked customer sound like a wrong answer.
func (c *Call) Verify(ctx context.Context, factor Factor, secret string) (Status, error) {
	return c.VerifyOnce(ctx, "", factor, secret)
}

// VerifyOnce is Verify for an answer that may be delivered more than once.
// Deliveries with the same attemptID count once, and get the first one's result.
func (c *Call) VerifyOnce(ctx context.Context, attemptID string, factor Factor, secret string) (Status, error) {
	t, status, err := c.verify(ctx, attemptID, factor, secret)
	return t.report(ctx, status, err)
}

func (c *Call) verify(ctx context.Context, attemptID string, f Factor, secret string) (*turn, Status, error) {
	t, err := c.open(ctx, nil)
	if err != nil {
		return nil, Status{}, err
	}
	result, err := t.try(ctx, attempt{factor: f, id: t.attemptKey(attemptID)}, secret)
	if err != nil {
		return nil, Status{}, err
	}
	t.log(ctx, "verify", t.policy.factorName(f), result, "factors")
	status := Status{Result: result}
	switch result {
	case ResultLockedOut:
		status.Say = t.sayLine(ctx, lineLockedOut)
	case ResultWrong:
		status.Say = t.sayLine(ctx, lineRetry)
		status.Next, status.Ask, status.Choices = PromptFactor, t.question(ctx, f), []Factor{f}
	}
	return t, status, nil
}

func (t *turn) attemptKey(attemptID string) string {
	if attemptID == "" {
		return randomID()
	}
	return t.keys.hash("attempt", t.call.id, attemptID)
}

// try counts an attempt before it is checked, so that neither a race nor a
// crash gives a free guess.
func (t *turn) try(ctx context.Context, a attempt, secret string) (Result, error) {
	var result Result
	var counted bool
	if err := t.sync(ctx, func(p *policy, s *callState) { result, counted = p.admit(s, a) }); err != nil {
		return "", err
	}
	if !counted {
		if result == "" {
			return "", errStillChecking
		}
		return result, nil
	}
	ctx, cancel := t.detach(ctx)
	defer cancel()
	before := t.state
	right, err := t.check(ctx, a.factor, secret)
	if err := t.conceal(ctx, err); err != nil {
		return "", err
	}
	err = t.sync(ctx, func(p *policy, s *callState) {
		result = p.settle(s, a, right && p.sameChallenge(s, &before, a.factor))
	})
	return result, err
}

// admit counts an attempt against the call, or else returns its result.
func (p *policy) admit(s *callState, a attempt) (result Result, counted bool) {
	if earlier := s.find(a); earlier != nil {
		return earlier.result, false
	}
	if !p.MayTry(s.standing, a.factor) {
		return ResultRefused, false
	}
	factor := &p.Factors[a.factor]
	if factor.Sent && s.codeFor(a.factor) == nil {
		return ResultRefused, false
	}
	if factor.PerAction && (s.approval.id == "" || s.approval.spent) {
		return ResultRefused, false
	}
	if s.attemptsUsed(a.factor) >= p.Attempts {
		s.moveTo(standing{})
		return ResultLockedOut, false
	}
	s.attempts = append(s.attempts, a)
	return "", true
}

// settle records what came of an attempt that was counted.
func (p *policy) settle(s *callState, a attempt, right bool) Result {
	result := ResultWrong
	switch {
	case right:
		result = ResultOK
		s.standing = p.Passed(s.standing, a.factor)
		if factor := &p.Factors[a.factor]; factor.PerAction {
			s.approval.tier = max(s.approval.tier, factor.Grants)
		}
		s.codes = slices.DeleteFunc(s.codes, func(c code) bool { return c.factor == a.factor })
		// Only the latest right answer is kept, so the list stays short.
		s.attempts = slices.DeleteFunc(s.attempts, func(b attempt) bool {
			return b.factor == a.factor && b.result == ResultOK
		})
	case s.attemptsUsed(a.factor) >= p.Attempts:
		result = ResultLockedOut
		s.moveTo(standing{})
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

func (s *callState) attemptsUsed(f Factor) int {
	used := 0
	for _, a := range s.attempts {
		if a.factor == f && a.result != ResultOK {
			used++
		}
	}
	return used
}

// check counts the attempt against the customer, and then asks the backend.
func (t *turn) check(ctx context.Context, f Factor, secret string) (bool, error) {
	customer, factor := t.state.customer, &t.policy.Factors[f]
	if customer == "" {
		return false, nil
	}
	guess := mark{factor.Name, false, t.now.UnixNano()}
	if counted, err := t.count(ctx, customer, guess); !counted {
		t.log(ctx, "check", factor.Name, ResultRefused, "lockout")
		return false, err
	}
	if !sayable(secret) || factor.Sent && !t.state.codeFor(f).sent {
		return false, nil
	}
	right, err := t.backend.check(ctx, customer, f, t.state.approval.id, NewSecret(secret))
	if err != nil || !right {
		return false, failed("checking a factor", err)
	}
	return true, t.refund(ctx, customer, guess)
}
