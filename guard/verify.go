package guard

import (
	"context"
	"errors"
	"slices"

	"disclosegen/guard/lockout"
	"disclosegen/guard/policy"
	"disclosegen/guard/store"
	"disclosegen/guard/value"
)

// ErrStillChecking means that an attempt has been counted, and its check is under way or was cut short by a crash.
var ErrStillChecking = errors.New("an earlier delivery of this attempt has no result")

// Verify checks the caller's answers to a factor's questions. Deliveries with the same attemptID,
// unless it is empty, count once and get the first one's reply.
//
// An unknown identifier and a locked customer sound like a wrong answer.
func (c *Call) Verify(ctx context.Context, attemptID, factor string, answers policy.Answers) (Status, error) {
	return c.VerifyHeard(ctx, attemptID, factor, HeardAs(answers))
}

// VerifyHeard is Verify with a recogniser's alternatives, which count only if the questions have fields.
// The answers are then a whole round.
func (c *Call) VerifyHeard(ctx context.Context, attemptID, factor string, heard map[string]Heard) (Status, error) {
	f := c.policy.Factor(factor)
	if f == nil {
		return c.report(ctx, Status{Result: ResultRefused})
	}
	return c.verify(ctx, attemptID, f, func() (Result, error) {
		if !f.Compared() {
			return c.try(ctx, f, textsOf(heard))
		}
		given, whole := c.read(f.Of, heard)
		return c.compareAnswers(ctx, f, submission{given: given, whole: whole && len(given) >= f.Needed()})
	})
}

// verify runs a check as one delivery of an attempt, and words its result.
func (c *Call) verify(ctx context.Context, attemptID string, f *policy.Factor, check func() (Result, error)) (Status, error) {
	if attemptID == "" {
		attemptID = store.RandomID()
	}
	c.delivery = c.db.Key("attempt", c.id, attemptID)
	defer func() { c.delivery = "" }()
	rule := "factors"
	if earlier := c.state.attempt(f, c.delivery); earlier != nil && earlier.Result != "" {
		rule = "repeat"
	}
	result, err := check()
	if err != nil {
		return Status{}, err
	}
	if result != ResultStepUpRequired { // the log has whole rounds, and never single questions
		c.log("verify", f.Name, result, rule)
	}
	status := Status{Result: result}
	switch result {
	case ResultLockedOut:
		status.Say = c.sayLine(ctx, policy.LineLockedOut)
	case ResultWrong:
		status.Say = c.sayLine(ctx, policy.LineRetry)
	case ResultIncomplete:
		status.Say = Lines(c.policy.Words.Incomplete)
	}
	if result == ResultWrong || result == ResultIncomplete || result == ResultStepUpRequired {
		status.Next, status.Choices = PromptFactor, []*policy.Factor{f}
		status = c.withQuestions(ctx, status, f.Questions())
	}
	return c.report(ctx, status)
}

// decided returns the result of an attempt that was not counted this time.
func decided(result Result) (Result, error) {
	if result == "" {
		return "", ErrStillChecking
	}
	return result, nil
}

// try counts an attempt before the backend checks it, so that neither a race nor a
// crash gives a free guess.
func (c *Call) try(ctx context.Context, f *policy.Factor, answers policy.Answers) (result Result, err error) {
	answers, whole := answers.Written(f.Questions(), f.Needed())
	counted := false
	if err := c.update(ctx, func(s *callState) { result, counted = s.admit(c.policy, f, c.delivery, whole) }); err != nil {
		return "", err
	}
	if !counted {
		return decided(result)
	}
	ctx, cancel := c.Detach(ctx)
	defer cancel()
	challenge, claim := c.state.challenge(f), c.state.Claim
	right, err := c.checkAnswer(ctx, f, answers)
	if err := c.conceal(ctx, err); err != nil {
		// The caller has learnt nothing, and an outage must not add up to a lock-out.
		return "", errors.Join(err, c.update(ctx, func(s *callState) { s.refund(f, c.delivery) }))
	}
	if right && len(c.state.Passed) == 0 {
		c.forgetTried(ctx, claim)
	}
	err = c.update(ctx, func(s *callState) { result = s.settle(c.policy, f, c.delivery, right && s.stillFaces(challenge, f)) })
	return result, err
}

// forgetTried stops counting an identifier against the calling number, once a factor has been passed for it.
func (c *Call) forgetTried(ctx context.Context, claim string) {
	if claim != "" {
		_ = c.conceal(ctx, c.changeTried(ctx, func(tried *lockout.Tried) { delete(*tried, claim) }))
	}
}

// mayAnswer reports whether the call may try a factor now. One that is sent or per action must have been asked.
func (s *callState) mayAnswer(f *policy.Factor) bool {
	_, codeTold := s.Codes[f.Name]
	return s.MayTry(f) && (!f.Sent || codeTold) && (!f.PerAction || s.Approval != nil && !s.Approval.Spent)
}

// admit counts an attempt against the call, or else returns its result.
func (s *callState) admit(p *policy.Policy, f *policy.Factor, id string, whole bool) (result Result, counted bool) {
	if earlier := s.attempt(f, id); earlier != nil {
		return earlier.Result, false
	}
	switch {
	case !s.mayAnswer(f):
		return ResultRefused, false
	case !whole:
		return ResultIncomplete, false
	case s.attemptsUsed(f) >= p.Lockout.Attempts:
		s.moveTo(p, policy.Standing{})
		return ResultLockedOut, false
	}
	s.Attempts = append(s.Attempts, attempt{Factor: f.Name, ID: id})
	return "", true
}

// settle records what came of an attempt that was counted.
func (s *callState) settle(p *policy.Policy, f *policy.Factor, id string, right bool) Result {
	result := ResultWrong
	switch {
	case right:
		result = ResultOK
		s.pass(p, f)
	case s.attemptsUsed(f) >= p.Lockout.Attempts:
		result = ResultLockedOut
		s.moveTo(p, policy.Standing{})
	}
	if counted := s.attempt(f, id); counted != nil {
		counted.Result = result
	}
	return result
}

// refund takes back an attempt that could not be checked.
func (s *callState) refund(f *policy.Factor, id string) {
	s.Attempts = slices.DeleteFunc(s.Attempts, func(a attempt) bool { return a.ID == id && a.Factor == f.Name })
}

func (s *callState) pass(p *policy.Policy, f *policy.Factor) {
	s.moveTo(p, s.Standing.Passed(f))
	if f.PerAction && f.Grants > s.approved(p, s.Approval.Request) {
		s.Approval.Tier = p.Tiers[f.Grants]
	}
	delete(s.Codes, f.Name)
	delete(s.Rounds, f.Name)
	s.Names = nil
	if !slices.Contains(s.Passed, f.Name) {
		s.Passed = append(s.Passed, f.Name)
	}
	// Those that an earlier right answer cleared go, so the list stays short.
	s.Attempts = slices.DeleteFunc(s.Attempts, func(a attempt) bool { return a.Factor == f.Name && a.Cleared })
	for i := range s.Attempts {
		s.Attempts[i].Cleared = s.Attempts[i].Cleared || s.Attempts[i].Factor == f.Name
	}
}

func (s *callState) attempt(f *policy.Factor, id string) *attempt {
	if i := slices.IndexFunc(s.Attempts, func(a attempt) bool { return a.ID == id && a.Factor == f.Name }); i >= 0 {
		return &s.Attempts[i]
	}
	return nil
}

func (s *callState) attemptsUsed(f *policy.Factor) (used int) {
	for _, a := range s.Attempts {
		if a.Factor == f.Name && !a.Cleared && a.Result != ResultOK {
			used++
		}
	}
	return used
}

// checkAnswer counts the attempt against the customer, and then asks the backend.
func (c *Call) checkAnswer(ctx context.Context, f *policy.Factor, answers policy.Answers) (right bool, err error) {
	challenge, tally, call, kind := c.state.challenge(f), c.tally(), c.db.Key("call", c.id), "check "+f.Name
	counted := false
	if err := tally.change(ctx, func(t *lockout.Tally) { counted = tally.Guess(t, f.Name, call) }); err != nil {
		return false, err
	}
	if !counted && !tally.decoy {
		c.log("check", f.Name, ResultRefused, "lockout")
	}
	if !counted || tally.decoy || f.Sent && !c.state.Codes[f.Name] {
		c.pace.Mimic(ctx, kind, 0)
		return false, nil
	}
	for _, q := range f.Of {
		if answer, given := answers[q.Name]; given {
			challenge.Answers = with(challenge.Answers, q.Name, value.NewSecret(answer))
		}
	}
	barred, err := c.barred(ctx, f.Unless, challenge.Customer, f.Name)
	if barred || err != nil {
		c.pace.Mimic(ctx, kind, 0)
	} else {
		c.pace.Time(kind, func() {
			right, err = ask(ctx, c, "checking a factor", func(ctx context.Context) (bool, error) {
				return c.backend.Check(ctx, challenge, value.NewSecret(answers[""]))
			})
		})
	}
	switch {
	case err != nil:
		return false, errors.Join(err, tally.change(ctx, func(t *lockout.Tally) { tally.Unchecked(t, f.Name, call) }))
	case right:
		return true, tally.change(ctx, func(t *lockout.Tally) { tally.Right(t, f.Name, call) })
	}
	return false, nil
}
