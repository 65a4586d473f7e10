package talk

import (
	"context"
	"strings"

	"disclosegen/guard"
	"disclosegen/guard/policy"
)

// reach asks the next question on the way to a goal, and reports whether it is met.
func (t *turn) reach(ctx context.Context, r *request, goal guard.Goal) (met bool, err error) {
	if t.AskAnew {
		// A misheard identifier sounds like a wrong answer, so both are asked for again.
		if err := t.call.Unidentify(ctx); err != nil {
			return false, err
		}
		t.AskAnew = false
	}
	goal.Except, goal.Prefer, goal.Resend, t.resend = t.Unknown, t.AnswersTo, t.resend, false
	status, err := t.call.StepUp(ctx, goal)
	switch {
	case err != nil || t.call.Standing().Closed():
		return false, err
	case status.Result == guard.ResultRefused && t.isProtective(r) && r.needsOffer():
		r.Unnamed, r.All = false, "" // it can still be done for a record that they state
		return false, nil
	case status.Result == guard.ResultRefused && len(t.Unknown) > 0:
		t.giveUp("the caller could not answer the security question")
		return false, nil
	case status.Result == guard.ResultRefused && len(t.Queue) > 0:
		t.end(guard.ResultRefused, "", "no check on this line can allow it", append(status.Say, t.policy.NextStep())...)
		return false, nil
	}
	if t.tell(status); status.Next == "" {
		return true, nil
	}
	if status.Next == guard.PromptConfirmation && (t.NameOpen || t.Question.Expects == ExpectsConfirmation) {
		status.Ask = t.repeatName(ctx, status.Ask)
	} else if status.Next != guard.PromptConfirmation && !r.Warned {
		r.Warned = true
		t.say(t.call.Warning(ctx, r.Action))
	}
	t.askCheck(ctx, status)
	return false, nil
}

// askCheck puts the question that a status asks for or, of several, the next one.
func (t *turn) askCheck(ctx context.Context, status guard.Status) {
	q := question{Expects: Expects(status.Next), Text: status.Ask}
	if status.Next == guard.PromptFactor {
		q.About, q.Others = status.Choices[0].Name, names(status.Choices[1:], func(f *policy.Factor) string { return f.Name })
	}
	if t.AnswersTo != q.About {
		t.Answers, t.AnswersTo = nil, q.About
	}
	if status.Questions != nil && q.About != "" && t.Answers == nil && t.Question.About != q.About {
		t.say(t.call.Say(ctx, status.Choices[0].Ask))
	}
	for _, one := range status.Questions {
		if _, answered := t.Answers[one.Name]; !answered {
			q.Part, q.Text = one.Name, one.Ask
			break
		}
	}
	switch {
	case t.put(q):
	case q.Expects != ExpectsFactor:
		t.giveUp("the caller gave no answer that could be used")
	case q.Part != "":
		_ = t.collectAnswer(ctx, "") // passing over a question checks nothing, so it cannot fail
	default:
		if t.Unknown = append(t.Unknown, q.About); len(q.Others) > 0 {
			t.say(t.words.AnotherWay)
		}
	}
}

// repeatName returns the script's shorter form of the name question. Its apology is only for an unclear answer.
func (t *turn) repeatName(ctx context.Context, first string) string {
	again := t.call.SayLine(ctx, policy.LineRepeat)
	switch apology := withoutClosingQuestion(again); {
	case apology == again:
		return first
	case t.unclear:
		return again
	default:
		return strings.TrimSpace(again[len(apology):])
	}
}

// questionsOf returns the questions of the identifier or the factor that q is about, and how many must be answered.
func questionsOf(p *policy.Policy, q *question) (questions []*policy.Question, needed int) {
	if q.Expects == ExpectsIdentifier {
		return p.IdentifierQuestions(), len(p.IdentifierQuestions())
	}
	if f := p.Factor(q.About); f != nil {
		return f.Questions(), f.Needed()
	}
	return nil, 0
}

// collectAnswer takes the answer to one question, or a blank to pass over it. The verdict comes only after enough.
func (t *turn) collectAnswer(ctx context.Context, answer string) error {
	q := t.Question
	if _, whole := t.ears.asked(&q).Written(answer); !whole && answer != "" {
		t.say(t.words.Incomplete)
		return nil
	}
	questions, needed := questionsOf(t.policy, &q)
	answers := policy.Answers(with(t.Answers, q.Part, answer))
	given, enough := answers.Written(questions, needed)
	if t.Answers, t.Question.Asked = nil, 0; enough {
		return t.check(ctx, &q, given)
	}
	if len(questions)-len(answers)+len(given) >= needed {
		t.Answers = answers
	} else {
		t.Unknown = append(t.Unknown, q.About)
	}
	return nil
}

func (t *turn) check(ctx context.Context, q *question, answers policy.Answers) (err error) {
	var status guard.Status
	wasClosed := t.call.Standing().Closed()
	if q.Expects == ExpectsIdentifier {
		t.AskAnew = false
		status, err = t.call.Identify(ctx, t.event.ID, answers)
	} else {
		status, err = t.call.Verify(ctx, t.event.ID, q.About, answers)
	}
	switch {
	case err != nil:
		return err
	case t.call.Standing().Closed() && !wasClosed:
		t.closeWith(status.Say...)
		t.wayOut(guard.HandoffLockedOut)
		return nil
	case status.Result == guard.ResultWrong:
		t.note("The caller's answer to a security question was not accepted.")
		t.AskAnew = t.call.Standing().Phase == policy.Claimed
	case q.Expects == ExpectsFactor && status.Result == guard.ResultOK:
		t.note("The caller passed a security check.")
		fallthrough
	default:
		t.Question = question{}
	}
	t.tell(status)
	return nil
}
