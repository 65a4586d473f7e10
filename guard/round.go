package guard

import (
	"context"
	"maps"
	"slices"

	"disclosegen/guard/compare"
	"disclosegen/guard/lockout"
	"disclosegen/guard/policy"
)

// A factor whose questions have fields is asked in rounds. A round is one attempt, and takes one answer to
// each of enough questions. What has matched is kept for the later rounds.
//
// Until the caller passes, only Matched may depend on whether an answer was right, and nothing but
// the decision to pass may read it.

// rounds is how far a call has come with one such factor.
type rounds struct {
	Attempt  string   `json:"attempt,omitempty"`  // This is the ID of the open round, and is empty between rounds.
	Counted  bool     `json:"counted,omitempty"`  // The open round has been counted against the customer.
	Answered []string `json:"answered,omitempty"` // The open round has had these questions.

	Matched map[string]compare.Parts `json:"matched,omitempty"` // by question, for the call's customer
}

// VerifyOne takes the answer to one question of a factor whose questions have fields. While the round
// needs more answers, the result is ResultStepUpRequired and the status asks for them. Otherwise it is
// as for [Call.Verify]. A second answer to a question in one round is not compared.
func (c *Call) VerifyOne(ctx context.Context, attemptID, factor, question string, heard Heard) (Status, error) {
	f := c.policy.Factor(factor)
	if f == nil || !f.Compared() || f.Question(question) == nil {
		return c.report(ctx, Status{Result: ResultRefused})
	}
	given, _ := c.read(f.Of, map[string]Heard{question: heard})
	return c.verify(ctx, attemptID, f, func() (Result, error) {
		return c.compareAnswers(ctx, f, submission{given: given, whole: len(given) == 1, joins: true})
	})
}

// submission is some answers that arrive together.
type submission struct {
	given readings
	whole bool // There are enough of them, and each could be an answer.
	joins bool // They belong to the open round, if there is one.
}

// compareAnswers counts a new round against the call and the customer, and only then compares.
func (c *Call) compareAnswers(ctx context.Context, f *policy.Factor, sub submission) (result Result, err error) {
	if result, goesOn := c.state.screen(f, c.delivery, sub); !goesOn {
		return decided(result)
	}
	ctx, cancel := c.Detach(ctx)
	defer cancel()
	challenge, claim := c.state.challenge(f), c.state.Claim
	right, loadErr := c.rightAnswers(ctx, f, challenge.Customer)
	if err := c.conceal(ctx, loadErr); err != nil {
		return "", err
	}

	admitted := false
	if err := c.update(ctx, func(s *callState) { result, admitted = s.joinRound(c.policy, f, c.delivery, sub) }); err != nil {
		return "", err
	}
	if !admitted {
		return decided(result)
	}
	round, tally, call := c.state.Rounds[f.Name], c.tally(), c.db.Key("call", c.id)
	open := false // whether an answer can match
	err = tally.change(ctx, func(t *lockout.Tally) {
		if round.Counted {
			open = tally.Continues(t, f.Name, call)
		} else {
			open = loadErr == nil && tally.Guess(t, f.Name, call) // an outage is not held against the customer
		}
	})
	if err != nil {
		return "", err
	}

	matched := c.match(f, sub.given, right)
	if !open {
		clear(matched)
	}
	passed := false
	err = c.update(ctx, func(s *callState) {
		passed = false
		if s.Rounds[f.Name].Attempt != round.Attempt || !s.stillFaces(challenge, f) {
			result = s.abandonRound(c.policy, f, round.Attempt)
			return
		}
		result = s.recordAnswers(c.policy, f, c.delivery, sub, matched, open)
		passed = result == ResultOK
	})
	if err == nil && !open && loadErr == nil && !tally.decoy && result != ResultStepUpRequired {
		c.log("check", f.Name, ResultRefused, "lockout")
	}
	if err != nil || !passed {
		return result, err
	}
	if len(c.state.Passed) == 1 {
		c.forgetTried(ctx, claim)
	}
	return result, tally.change(ctx, func(t *lockout.Tally) { tally.Right(t, f.Name, call) })
}

// screen returns the result of answers that are not to be compared. It changes nothing.
func (s *callState) screen(f *policy.Factor, id string, sub submission) (result Result, goesOn bool) {
	round := s.Rounds[f.Name]
	if earlier := s.attempt(f, id); earlier != nil && (!sub.joins || id != round.Attempt) {
		return earlier.Result, false
	}
	switch {
	case !s.mayAnswer(f):
		return ResultRefused, false
	case !sub.whole:
		return ResultIncomplete, false
	case sub.joins && round.hasAny(sub.given):
		return ResultStepUpRequired, false
	}
	return "", true
}

func (r rounds) hasAny(given readings) bool {
	return slices.ContainsFunc(r.Answered, func(question string) bool { return given[question] != nil })
}

// joinRound opens a round, unless the answers belong to the open one.
func (s *callState) joinRound(p *policy.Policy, f *policy.Factor, id string, sub submission) (result Result, admitted bool) {
	if result, goesOn := s.screen(f, id, sub); !goesOn {
		return result, false
	}
	if sub.joins && s.Rounds[f.Name].Attempt != "" {
		return "", true
	}
	s.closeRound(f.Name)
	result, admitted = s.admit(p, f, id, true)
	if admitted {
		s.Rounds = with(s.Rounds, f.Name, rounds{Attempt: id, Matched: s.Rounds[f.Name].Matched})
	}
	return result, admitted
}

// rightAnswers returns a customer's answers, by question. There are none for nobody, or while an unless holds.
func (c *Call) rightAnswers(ctx context.Context, f *policy.Factor, customer string) (right map[string]any, err error) {
	kind := "check " + f.Name
	if customer == "" {
		c.pace.Mimic(ctx, kind, 0)
		return nil, nil
	}
	barred := false
	c.pace.Time(kind, func() {
		delete(c.fetched, source{customer: customer}) // They are always read afresh.
		barred, err = c.barred(ctx, f.Unless, customer, f.Name)
		if err != nil {
			return
		}
		for _, q := range f.Of {
			right = with(right, q.Name, c.lookUp(ctx, c.policy.Field(q.Field), customer))
		}
		err, c.loadErr = c.loadErr, nil // it may have to be concealed
	})
	if barred || err != nil {
		return nil, err
	}
	return right, nil
}

// match returns what has matched of each answer.
func (c *Call) match(f *policy.Factor, given readings, right map[string]any) map[string]compare.Parts {
	matched := map[string]compare.Parts{}
	for question, values := range given {
		matched[question] = c.reader().Match(f.Question(question).Form, values, right[question])
	}
	// Answering more questions than are needed must not be a way to try more of them.
	if len(given) > f.Needed() && countWhole(matched) < len(given) {
		clear(matched)
	}
	return matched
}

func countWhole(matched map[string]compare.Parts) (n int) {
	for _, parts := range matched {
		if parts == compare.Whole {
			n++
		}
	}
	return n
}

// recordAnswers adds answers to the open round, and ends it if the caller has passed or has given enough.
func (s *callState) recordAnswers(p *policy.Policy, f *policy.Factor, id string, sub submission, matched map[string]compare.Parts, open bool) Result {
	round := s.Rounds[f.Name]
	if round.hasAny(sub.given) {
		return ResultStepUpRequired // a rival request answered it first
	}
	round.Counted = round.Counted || open
	round.Answered = append(round.Answered, slices.Sorted(maps.Keys(sub.given))...)
	for question := range sub.given {
		round.Matched = with(round.Matched, question, round.Matched[question]|matched[question])
	}
	s.Rounds[f.Name] = round

	passes := open && countWhole(round.Matched) >= f.Needed()
	if !passes && len(round.Answered) < f.Needed() {
		return ResultStepUpRequired
	}
	// The attempt takes the ID of the delivery that ended it, so that a repeat of that gets the same result.
	if counted := s.attempt(f, round.Attempt); counted != nil {
		counted.ID = id
	}
	s.closeRound(f.Name)
	return s.settle(p, f, id, passes)
}

// abandonRound is for answers whose round, or customer, went while they were being compared.
func (s *callState) abandonRound(p *policy.Policy, f *policy.Factor, id string) Result {
	if s.Rounds[f.Name].Attempt == id {
		s.closeRound(f.Name)
	}
	return s.settle(p, f, id, false)
}

// closeRound ends a factor's open round. If that had no result yet, it was wrong.
func (s *callState) closeRound(factor string) {
	round, begun := s.Rounds[factor]
	if !begun {
		return
	}
	for i, a := range s.Attempts {
		if a.Factor == factor && a.ID == round.Attempt && a.Result == "" {
			s.Attempts[i].Result = ResultWrong
		}
	}
	s.Rounds[factor] = rounds{Matched: round.Matched}
}

// leaveRounds ends the open rounds when the caller gives another identifier. Matches belong to one customer.
func (s *callState) leaveRounds(customer string) {
	for factor := range s.Rounds {
		s.closeRound(factor)
	}
	if customer == "" || customer != s.Customer {
		s.Rounds = nil
	}
}

// toAsk returns the number of a factor's current round, from 1, and the questions that it has not had.
func (s *callState) toAsk(f *policy.Factor) (number int, questions []*policy.Question) {
	round := s.Rounds[f.Name]
	number = s.attemptsUsed(f)
	if round.Attempt == "" {
		number++
	}
	return number, slices.DeleteFunc(slices.Clone(f.Of), func(q *policy.Question) bool { return slices.Contains(round.Answered, q.Name) })
}
