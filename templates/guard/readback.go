package guard

import (
	"context"
	"slices"

	"disclosegen/templates/guard/policy"
)

// ReadBack gives, in Say, the words to confirm before an irreversible action, and
// records that it has. Without that, the action does not run.
func (c *Call) ReadBack(ctx context.Context, given Request) (Outcome, error) {
	j, err := c.newJob(given)
	if err != nil {
		return Outcome{}, err
	}
	r := j.said
	if invalid := r.FirstInvalid(); invalid != nil && !c.state.Closed() {
		end := ending{result: ResultRefused}
		if c.state.Tier >= j.Tier {
			end.invalid = invalid.Name
		}
		return c.outcome(ctx, r, end), nil
	}
	if stage := c.stageToReadBack(j.Action); c.Stage() < stage && !c.state.Closed() {
		r.Inputs = nil
		return c.outcome(ctx, r, ending{result: ResultStepUpRequired, needs: c.policy.TierFor(stage)}), nil
	}
	out := Outcome{Result: ResultOK, Request: c.binding(r)}
	read := readBack{Request: out.Request, At: c.now.UnixNano()}
	if err := c.tellOfEarlier(ctx, j, &out, &read); err != nil {
		return Outcome{}, err
	}
	text, _ := c.fill(ctx, j.Say[policy.LineReadBack], &lineValues{Request: r})
	if text == "" {
		// A missing field never leaves a caller to confirm what they have not heard.
		text, _ = c.fill(ctx, c.policy.Summary(j.Action, r.Inputs), &lineValues{Request: r})
		text = join(text, c.SayLine(ctx, policy.LineReadBack))
	}
	if err = c.loadErr; err == nil && j.Irreversible {
		err = c.update(ctx, func(s *callState) { s.remember(read) })
	}
	if err != nil {
		return Outcome{}, err
	}
	if c.state.Closed() {
		return c.outcome(ctx, r, endClosed), nil
	}
	out.Say, out.Request = join(out.Say, text), out.Request+read.Told
	return out, nil
}

func (s *callState) remember(read readBack) {
	if !s.Closed() {
		others := slices.DeleteFunc(s.ReadBacks, func(r readBack) bool { return r.Request == read.Request })
		s.ReadBacks = append(others[max(0, len(others)-maxReadBacks+1):], read)
	}
}

// tellOfEarlier starts a read-back with any earlier run of its action, since a second
// wording of one request cannot always be told from a second request.
func (c *Call) tellOfEarlier(ctx context.Context, j *job, out *Outcome, read *readBack) error {
	if !j.Irreversible || c.state.Closed() || c.provenTier(j) < j.Tier {
		return nil
	}
	if err := c.judge(ctx, j); err != nil {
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
	case isSame && h.mayRepeat(run):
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
