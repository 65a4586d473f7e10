package guard

import (
	"context"
	"slices"

	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
)

// ReadBack gives, in Say, the words to confirm before an irreversible action, and
// records that it has. Without that, the action does not run.
func (c *Call) ReadBack(ctx context.Context, given Request) (Outcome, error) {
	j, err := c.newJob(given)
	if err != nil {
		return Outcome{}, err
	}
	if end, refused := c.refusesReadBack(j); refused {
		if end.result == ResultStepUpRequired {
			j.said.Inputs = nil
		}
		return c.outcome(ctx, j.said, end), nil
	}
	out := Outcome{Result: ResultOK, Request: c.binding(j.said)}
	read := readBack{Request: out.Request, At: c.now.UnixNano()}
	if err := c.tellOfEarlier(ctx, j, &out, &read); err != nil {
		return Outcome{}, err
	}
	values := &lineValues{Request: c.labelled(j)}
	text, _ := c.fill(ctx, j.Say[policy.LineReadBack], values)
	if text == "" {
		// A missing field never leaves a caller to confirm what they have not heard.
		text, _ = c.fill(ctx, c.policy.Summary(j.Action, values.Inputs), values)
		text = join(text, c.SayLine(ctx, policy.LineReadBack))
	}
	if c.fail(c.refresh(ctx)); c.loadErr == nil && j.Irreversible {
		c.fail(c.update(ctx, func(s *callState) { s.remember(read) }))
	}
	if c.loadErr != nil {
		return Outcome{}, c.loadErr
	}
	if c.stopped(j) {
		return c.outcome(ctx, j.said, endClosed), nil
	}
	c.noteRequest(j.said, evidence.Step{Kind: evidence.ReadBack})
	out.Say, out.Request = join(out.Say, text), out.Request+read.Told
	return out, nil
}

func (c *Call) refusesReadBack(j *job) (end ending, refused bool) {
	invalid, stage := j.said.FirstInvalid(), c.stageToReadBack(j.Action)
	switch {
	case c.stopped(j):
		return endClosed, true
	case invalid != nil && c.state.Tier >= j.Tier:
		return ending{result: ResultRefused, invalid: invalid.Name}, true
	case invalid != nil:
		return ending{result: ResultRefused}, true
	case c.Stage() < stage && !j.blind:
		return ending{result: ResultStepUpRequired, needs: c.policy.TierFor(stage)}, true
	}
	return ending{}, false
}

func (s *callState) remember(read readBack) {
	if !s.Ended {
		all := append(slices.DeleteFunc(s.ReadBacks, func(r readBack) bool { return r.Request == read.Request }), read)
		s.ReadBacks = all[max(0, len(all)-maxReadBacks):]
	}
}

// tellOfEarlier starts a read-back with any earlier run of its action, since a second
// wording of one request cannot always be told from a second request.
func (c *Call) tellOfEarlier(ctx context.Context, j *job, out *Outcome, read *readBack) error {
	if j.blind || c.provenTier(j) < j.Tier || c.NoticeDue() || !c.RoleAllows(j.Action) {
		return nil
	}
	if err := c.judge(ctx, j, nil); err != nil || !j.Irreversible {
		return err
	}
	h, err := c.readHistory(ctx, j)
	if err != nil {
		return err
	}
	run, isSame := c.earlier(j, h)
	words := &c.policy.Words
	notice := words.Earlier
	switch {
	case run == nil:
		return nil
	case isSame && h.mayRepeat(j, run):
		notice, out.Again, read.Again = words.Again, run.Reference, true
	case run.Done():
	case !isSame:
		notice = words.EarlierPending
	case run.Stale(j.OncePer, c.now):
		notice = words.StalePending
	default:
		notice, read.Retry = words.SamePending, true
	}
	out.Say, read.Told = c.when(notice, run), run.Key
	return nil
}

// Withdraw is for a no to a read-back. If a try at the same request has been made all the same, as when
// its reply was lost, it returns what is known of that. Otherwise the Result is empty.
func (c *Call) Withdraw(ctx context.Context, given Request) (Outcome, error) {
	j, err := c.newJob(given)
	if err != nil || j.blind || c.readBackOf(j) == nil || c.provenTier(j) < j.Tier {
		return Outcome{}, err
	}
	_, c.loadErr = c.judge(ctx, j, nil), nil // the ledger can answer without the backend
	h, err := c.readHistory(ctx, j)
	if err != nil {
		return Outcome{}, err
	}
	run, isSame := c.earlier(j, h)
	end := endPending
	switch read := c.readBackOf(j); {
	case !isSame, read == nil, read.Told == run.Key && !read.Retry: // the no is to a second one
		return Outcome{}, nil
	case run.Done():
		end = endDuplicate(run, false)
	}
	c.log(ctx, "withdraw", j.Name, end.result, end.rule)
	return c.outcome(ctx, c.labelled(j), end), nil
}

// stageToReadBack returns the stage that the fields in an action's read-back need.
func (c *Call) stageToReadBack(a *policy.Action) policy.StageID {
	stage := policy.Always
	for _, name := range a.Say[policy.LineReadBack].Placeholders() {
		if f := c.policy.Field(name); f != nil && a.Input(name) == nil {
			stage = max(stage, f.Speak)
		}
	}
	return stage
}
