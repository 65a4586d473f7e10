package talk

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"disclosegen/guard"
	"disclosegen/guard/policy"
)

// pursueAction takes an action one step further, in a fixed order: reach its tier, get its
// inputs, decide, step up if the inputs need it, read back, and act on the yes. So a
// caller never approves what will be refused.
func (t *turn) pursueAction(ctx context.Context, r *request) error {
	a := t.policy.Action(r.Action)
	tier, due := t.dueBeforeReadBack(a.Tier)
	switch {
	case t.Borrowed && t.call.GoesByNumber(a):
		t.open(r, &whoseFrame{})
		return nil
	case t.call.NeedsIdentifier(a):
		t.askIdentifier(r, t.call.IdentifierQuestion(ctx))
		return nil
	case r.needsOffer() && t.call.Blind(a) && t.mayVerify():
		_, err := t.reach(ctx, r, guard.Goal{Tier: t.policy.FirstVerifiedTier()})
		return err
	case due && t.call.RoleAllows(a):
		_, err := t.reach(ctx, r, guard.Goal{Tier: tier})
		return err
	case t.call.RoleAllows(a) || t.call.Blind(a):
		t.call.Prefetch(ctx, r.guard(t.policy))
		if complete, err := t.collect(ctx, r, a); !complete {
			return err
		}
	}
	return t.decide(ctx, r, a)
}

// nextAction returns the request that will be taken up once a check is passed, if that is an action. A protective one goes first.
func (t *turn) nextAction() guard.Request {
	own := t.Queue[:t.nextPerson(0)]
	next := max(0, slices.IndexFunc(own, t.isProtective))
	if len(own) == 0 || own[next].Action == "" {
		return guard.Request{}
	}
	return own[next].guard(t.policy)
}

// decide asks the guard what would come of a request that has all its inputs, and takes the next step.
func (t *turn) decide(ctx context.Context, r *request, a *policy.Action) error {
	request := r.guard(t.policy)
	outcome, err := t.call.Preview(ctx, request)
	if err != nil || t.closedTo(r) {
		return err
	}
	needsCode := outcome.Result == guard.ResultStepUpRequired
	switch tier, due := t.dueBeforeReadBack(outcome.Needs); {
	case needsCode && due:
		_, err = t.reach(ctx, r, guard.Goal{Tier: tier}, rowWarning(outcome)...)
	case needsCode && r.approved():
		_, err = t.reach(ctx, r, guard.Goal{Tier: outcome.Needs, Request: request}, rowWarning(outcome)...)
	case outcome.Invalid != "":
		t.reject(ctx, r, a.Input(outcome.Invalid), !t.call.Blind(a))
	case outcome.Result != guard.ResultOK && !needsCode && outcome.Again == "":
		err = t.conclude(ctx, r, outcome)
	case !r.approved() && (r.needsReadBack(a) || needsCode), outcome.Again != "":
		err = t.readBack(ctx, r)
	default:
		err = t.act(ctx, r, a)
	}
	return err
}

// rowWarning returns the line with which a when row explains the check that it asks for, if it has one.
func rowWarning(outcome guard.Outcome) []line {
	if !outcome.RowSays {
		return nil
	}
	return []line{{Text: outcome.Say, Key: outcome.Key}}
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
	r.ApprovedBy = ""
	outcome, err := t.call.ReadBack(ctx, r.guard(t.policy))
	switch {
	case err != nil || t.closedTo(r):
		return err
	case outcome.Result == guard.ResultStepUpRequired:
		tier, _ := t.dueBeforeReadBack(outcome.Needs) // A quote may call for a per-action code, which needs another factor first.
		_, err = t.reach(ctx, r, guard.Goal{Tier: tier}, rowWarning(outcome)...)
		return err
	case outcome.Result == guard.ResultNoticeRequired:
		t.sayNotices(r, outcome)
		return nil
	case outcome.Result != guard.ResultOK:
		return t.conclude(ctx, r, outcome)
	}
	r.Again = outcome.Again
	t.askApproval(r, outcome)
	return nil
}

func (t *turn) act(ctx context.Context, r *request, a *policy.Action) error {
	outcome, err := t.call.Do(ctx, r.guard(t.policy))
	switch {
	case err != nil:
		return err
	case outcome.Result == guard.ResultNoticeRequired:
		if a.Irreversible {
			r.ApprovedBy = "" // A row has come to hold since the yes, which was given without its warning.
		}
		t.sayNotices(r, outcome)
	case outcome.Result == guard.ResultReadBackRequired, outcome.Result == guard.ResultStepUpRequired:
		r.ApprovedBy = "" // Something has changed since the read-back.
	case outcome.Result == guard.ResultRefused && t.call.Blind(a) && t.mayVerify() && !r.Capped:
		r.ApprovedBy, r.Capped, r.Unnamed = "", true, true
	default:
		return t.conclude(ctx, r, outcome)
	}
	return nil
}

// conclude ends a request with its outcome, and takes the exit that the outcome leads to, if any.
func (t *turn) conclude(ctx context.Context, r *request, outcome guard.Outcome) error {
	t.tellOutcome(r, outcome)
	if outcome.Exit != nil {
		return t.takeExit(ctx, outcome.Exit, outcome.ExitLine)
	}
	if outcome.Result == guard.ResultNoted && t.call.OnlyHasNumber(t.policy.Action(r.Action)) && !t.isLeaving() {
		t.tellOnlyNumber()
	}
	return nil
}

// tellOnlyNumber says what a protective request went by, since "freeze my account" may come from a borrowed phone.
func (t *turn) tellOnlyNumber() {
	l := t.word(&t.words.OnlyNumber)
	l.Owed = 1
	t.say(l)
	t.note("That request went by the calling number alone. If the caller means another account, and the runtime lists identifier questions, " +
		"ask those, pass on the answers, and make the request again.")
}

func (t *turn) tellOutcome(r *request, outcome guard.Outcome) {
	lines := t.resultLines(r, outcome)
	for i := range lines {
		lines[i].Owed = 1
		if outcome.Reference != "" {
			lines[i].Owed = 2
		}
	}
	if outcome.Exit == nil && (outcome.Result == guard.ResultRefused && !outcome.OwnWords || outcome.Result == guard.ResultCoolingOff) {
		lines = append(lines, t.nextStep())
	}
	if outcome.Result == guard.ResultDeclined { // Another day or amount may do.
		t.Declined, r.ApprovedBy = r, ""
	}
	t.endWith(r, guard.Ended{Result: string(outcome.Result), Reference: outcome.Reference}, reasons[outcome.Result], lines)
}

// resultLines returns an outcome's own line, and one for each return that it has not said.
func (t *turn) resultLines(r *request, outcome guard.Outcome) []line {
	a := t.policy.Action(r.Action)
	lines := []line{{Text: outcome.Say, Key: outcome.Key}}
	if outcome.Result == guard.ResultOK && !outcome.OwnWords && !a.Irreversible && len(a.Returns) > 0 {
		lines = nil // "Done" is not said of a read.
	}
	unsaid := t.call.Unsaid(a, outcome)
	for _, returned := range a.Returns {
		if v, ok := unsaid[returned.Name]; ok {
			lines = append(lines, line{Text: t.policy.Sentence(returned.Label, returned.Name, v.Value, v.Spoken), Key: "actions." + a.Name + ".returns." + returned.Name})
		}
		if listed, ok := outcome.Returns[returned.Name].([]string); ok && returned.Record != "" {
			t.Listed = listed[:min(len(listed), maxQueue)]
		}
	}
	if lines == nil {
		lines = []line{t.nothing(a.Returns[0].Label, a.Returns[0].Name)}
	}
	if which := t.whichRecord(r); !strings.Contains(lines[0].Text, which) {
		lines[0].Text = cmp.Or(t.words.RequestFor.With("record", which), which+":") + " " + lines[0].Text
	}
	return lines
}

// whichRecord returns the label of a request's record, if the caller may not know which one its outcome is about.
func (t *turn) whichRecord(r *request) string {
	follows := slices.ContainsFunc(t.reply.Results, func(e guard.Ended) bool { return e.Action == r.Action })
	for _, in := range t.policy.Action(r.Action).Inputs {
		if picked, ok := r.Picked[in.Name]; ok && !r.approved() && (follows || r.Proposed) {
			return picked.Label
		}
	}
	return ""
}
