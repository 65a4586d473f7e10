package talk

import (
	"context"
	"slices"

	"disclosegen/guard"
	"disclosegen/guard/policy"
)

// reach opens the next question on the way to a request's goal, and reports whether the goal is met.
// The warning, if there is one, is said in place of the usual one before a check.
func (t *turn) reach(ctx context.Context, r *request, goal guard.Goal, warning ...line) (met bool, err error) {
	goal.Except, goal.Prefer, goal.Resend = t.Unknown, t.factorInProgress(), t.resend
	t.resend = false
	status, err := t.call.StepUp(ctx, goal)
	if err != nil || t.call.Standing().Closed() {
		return false, err
	}
	if status.Result == guard.ResultRefused {
		t.cannotReach(r, status)
		return false, nil
	}
	t.tellArrivals(status.Arrivals)
	switch status.Next {
	case guard.PromptConfirmation:
		t.askName(ctx, status.Ask)
	case guard.PromptIdentifier:
		t.warn(ctx, r, warning)
		t.askIdentifier(r, status)
	case guard.PromptFactor:
		t.warn(ctx, r, warning)
		t.askFactor(ctx, r, status)
	}
	return status.Next == "", nil
}

// warn tells the caller, once for each request, that a check is needed.
func (t *turn) warn(ctx context.Context, r *request, own []line) {
	if own != nil && !slices.Contains(r.Asked, own[0].Text) { // A row's line is said again if a value in it has changed.
		r.askOnce(own[0].Text)
		t.say(own...)
	} else if !r.Warned {
		l := line{Text: t.call.Warning(ctx, r.Action), Key: scriptKey(policy.LineStepUpRequired)}
		if a := t.policy.Action(r.Action); a != nil && a.Say[policy.LineStepUpRequired] != "" {
			l.Key = "actions." + a.Name + ".say.step_up_required"
		} else if l.Text == t.words.AnotherCheck {
			l = t.word(&t.words.AnotherCheck)
		}
		t.say(l)
	}
	r.Warned = true
}

func (t *turn) cannotReach(r *request, status guard.Status) {
	switch {
	case t.isProtective(r) && r.needsOffer():
		r.Unnamed, r.All = false, "" // It can still be done for a record that they state.
	case len(t.Unknown) > 0:
		t.giveUp(r, "the caller could not answer the security question")
	default:
		t.tellArrivals(status.Arrivals)
		t.end(r, guard.ResultRefused, "no check on this line can allow it", append(ownLines(status, policy.LineRefused), t.nextStep())...)
	}
}

// mayVerify reports whether the caller could still pass a factor.
func (t *turn) mayVerify() bool {
	lasts := func(f *policy.Factor) bool { return !f.PerAction }
	return !t.call.Standing().Closed() && t.Unknown == nil && slices.ContainsFunc(t.policy.Factors, lasts)
}

// afterCheck tells the caller what came of an identifier or a factor.
func (t *turn) afterCheck(ctx context.Context, status guard.Status, wasClosed, keepsIdentifier bool) error {
	t.replan()
	standing := t.call.Standing()
	if standing.Closed() && !wasClosed {
		t.closeWith(ownLines(status, policy.LineLockedOut)...)
		if len(t.Queue) > 0 {
			t.say(t.word(&t.words.CanStill))
		}
		t.wayOut(guard.HandoffLockedOut)
		return nil
	}
	if standing.Phase != policy.Asking {
		t.drop(&nameFrame{})
	}
	t.tell(status, policy.LineRetry)
	if status.Result != guard.ResultWrong {
		return nil
	}
	t.note("The caller's answer to a security question was not accepted.")
	if standing.Phase != policy.Claimed || keepsIdentifier {
		return nil
	}
	return t.call.Unidentify(ctx) // A misheard identifier sounds like a wrong answer, so both are asked for again.
}

// meetNeed reaches the stage or tier that a skill of the team's, or the model, waits for, and then gives it the turn.
func (t *turn) meetNeed(ctx context.Context, r *request) error {
	var goal guard.Goal
	goal.Stage, _ = t.policy.StageNamed(r.Stage)
	goal.Tier, _ = t.policy.TierNamed(r.Tier)
	if met, err := t.reach(ctx, r, goal); !met {
		return err
	}
	t.end(r, guard.ResultOK, "")
	if r.Skill == "" {
		t.yieldToModel("")
		return nil
	}
	t.reply.Skill = r.Skill
	t.endTurn()
	return nil
}
