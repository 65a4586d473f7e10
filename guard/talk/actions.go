package talk

import (
	"context"
	"slices"
	"strings"

	"disclosegen/guard"
	"disclosegen/guard/policy"
)

// pursue takes an action one step further, in a fixed order: reach its tier, get its
// inputs, decide, step up if the inputs need it, read back, and act on the yes. So a
// caller never approves what will be refused.
func (t *turn) pursue(ctx context.Context, r *request) error {
	a := t.policy.Action(r.Action)
	// "Stop my card", on a borrowed phone, must not be looked for among its owner's.
	if t.Borrowed && t.call.GoesByNumber(a) {
		t.Borrowed = t.put(question{About: aboutNumber, Text: t.words.ThisNumber})
		return nil
	}
	if t.call.NeedsIdentifier(a) {
		t.askCheck(ctx, t.call.IdentifierQuestion(ctx))
		return nil
	}
	if r.needsOffer() && t.call.Blind(a) && t.mayVerify() {
		_, err := t.reach(ctx, r, guard.Goal{Tier: t.policy.FirstVerifiedTier()})
		return err
	}
	if tier, due := t.dueBeforeReadBack(a.Tier); due && t.call.RoleAllows(a) {
		_, err := t.reach(ctx, r, guard.Goal{Tier: tier})
		return err
	}
	if t.call.RoleAllows(a) || t.call.Blind(a) {
		if complete, err := t.collect(ctx, r, a); !complete {
			return err
		}
	}
	request := r.guard(t.policy)
	outcome, err := t.call.Preview(ctx, request)
	needsCode := outcome.Result == guard.ResultStepUpRequired
	switch tier, due := t.dueBeforeReadBack(outcome.Needs); {
	case err != nil || t.shut(r):
		return err
	case needsCode && due:
		_, err = t.reach(ctx, r, guard.Goal{Tier: tier})
	case needsCode && r.Approved:
		_, err = t.reach(ctx, r, guard.Goal{Tier: outcome.Needs, Request: request})
	case outcome.Invalid != "":
		t.reject(ctx, r, a.Input(outcome.Invalid), !t.call.Blind(a))
	case outcome.Result != guard.ResultOK && !needsCode && outcome.Again == "":
		t.conclude(a, outcome)
	case !r.Approved && (a.Irreversible || r.Proposed && !a.Protective || needsCode), outcome.Again != "":
		err = t.readBack(ctx, r)
	default:
		err = t.act(ctx, r, a)
	}
	return err
}

// mayVerify reports whether the caller could still pass a factor.
func (t *turn) mayVerify() bool {
	return !t.call.Standing().Closed() && t.Unknown == nil && slices.ContainsFunc(t.policy.Factors, func(f *policy.Factor) bool { return !f.PerAction })
}

// dueBeforeReadBack returns what must be reached first on the way to a tier, if anything.
// That is all but a per-action code, which comes after the yes.
func (t *turn) dueBeforeReadBack(tier policy.Tier) (first policy.Tier, due bool) {
	s := t.call.Standing()
	if first = t.policy.LastingTierFor(tier); s.Tier < first {
		return first, true
	}
	return tier, s.Tier < tier && (s.Phase == policy.Asking || s.Phase == policy.Anonymous)
}

func (t *turn) readBack(ctx context.Context, r *request) error {
	r.Approved = false
	outcome, err := t.call.ReadBack(ctx, r.guard(t.policy))
	switch {
	case err != nil || t.shut(r):
		return err
	case outcome.Result == guard.ResultStepUpRequired:
		_, err = t.reach(ctx, r, guard.Goal{Tier: outcome.Needs})
		return err
	case outcome.Result != guard.ResultOK:
		t.conclude(t.policy.Action(r.Action), outcome)
		return nil
	}
	q := question{Expects: ExpectsApproval, About: outcome.Request, Text: outcome.Say}
	if r.Again = outcome.Again; r.Again != "" {
		q.Expects = ExpectsAgain
	}
	if !t.put(q) {
		t.giveUp("the caller said neither yes nor no")
	}
	return nil
}

func (t *turn) act(ctx context.Context, r *request, a *policy.Action) error {
	outcome, err := t.call.Do(ctx, r.guard(t.policy))
	switch {
	case err != nil:
	case outcome.Result == guard.ResultReadBackRequired, outcome.Result == guard.ResultStepUpRequired:
		r.Approved = false // something has changed since the read-back
	case outcome.Result == guard.ResultRefused && t.call.Blind(a) && t.mayVerify() && !r.Capped:
		r.Approved, r.Capped, r.Unnamed = false, true, true
	default:
		t.conclude(a, outcome)
	}
	return err
}

// tellIfTried ends a request that the caller gives up at its read-back, if it is too late to say that it will not be done.
func (t *turn) tellIfTried(ctx context.Context) (told bool, err error) {
	if t.Question.Expects != ExpectsApproval && t.Question.Expects != ExpectsAgain {
		return false, nil
	}
	r := t.Queue[0]
	outcome, err := t.call.Withdraw(ctx, r.guard(t.policy))
	if outcome.Result != "" {
		t.conclude(t.policy.Action(r.Action), outcome)
	}
	return outcome.Result != "", err
}

// conclude ends a request with its outcome, and says each return that its line has not.
func (t *turn) conclude(a *policy.Action, outcome guard.Outcome) {
	lines := []string{outcome.Say}
	if outcome.Result == guard.ResultOK && !outcome.OwnWords && !a.Irreversible && len(a.Returns) > 0 {
		lines = nil // "done" is not said of a read
	}
	unsaid := t.call.Unsaid(a, outcome)
	for _, returned := range a.Returns {
		if v, ok := unsaid[returned.Name]; ok {
			lines = append(lines, t.policy.Sentence(returned.Label, returned.Name, v.Value))
		}
	}
	if lines == nil {
		lines = []string{t.policy.Nothing(a.Returns[0].Label, a.Returns[0].Name)}
	}
	if which := t.whichRecord(a); !strings.Contains(lines[0], which) {
		lines[0] = which + ": " + lines[0]
	}
	if outcome.Result == guard.ResultRefused && !outcome.OwnWords || outcome.Result == guard.ResultCoolingOff {
		lines = append(lines, t.policy.NextStep())
	}
	if r := t.Queue[0]; outcome.Result == guard.ResultDeclined { // another day or amount may do
		t.Declined, r.Approved = r, false
	}
	t.end(outcome.Result, outcome.Reference, reasons[outcome.Result], lines...)
}

// whichRecord returns the label of a request's record, if the caller may not know which one its outcome is about.
func (t *turn) whichRecord(a *policy.Action) string {
	r := t.Queue[0]
	follows := slices.ContainsFunc(t.reply.Results, func(e guard.Ended) bool { return e.Action == a.Name })
	for _, in := range a.Inputs {
		if picked, ok := r.Picked[in.Name]; ok && !r.Approved && (follows || r.Proposed) {
			return picked.Label
		}
	}
	return ""
}
