package guard

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
)

// readBack is a request whose words the call has been given, to confirm with the caller.
type readBack struct {
	Request string `json:"request"`         // a hash of its exact inputs
	At      int64  `json:"at"`              // in Unix nanoseconds
	Told    string `json:"told,omitempty"`  // the key of the earlier run that it told of
	Retry   bool   `json:"retry,omitempty"` // it covers that run's retry, and no new one
	Again   bool   `json:"again,omitempty"` // it asked whether to do that run again

	// Words is a hash of what the caller is to approve. Format 2 kept none.
	Words string `json:"words,omitempty"`
	// Labelled lists the inputs that were called by the label of a stored record.
	Labelled []string `json:"labelled,omitempty"`
}

// maxReadBacks is how many requests a call may have read back and not yet made.
const maxReadBacks = 16

// ReadBack gives, in Say, the words to confirm before an irreversible action, and records that it has.
// Without that, the action does not run. Where playback is not reported, they start with the request's notices.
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
	out := Outcome{Result: ResultOK, Key: placeOf(j.Action, policy.LineReadBack)}
	read := readBack{Request: c.binding(j.said), At: c.now.UnixNano()}
	end, err := c.prepareReadBack(ctx, j, &out, &read)
	if err != nil {
		return Outcome{}, err
	}
	if end != nil {
		return c.endReadBack(ctx, j, *end)
	}
	var notices []Arrival
	if !c.ReportsPlayback && !read.Retry {
		notices = c.noticesOf(ctx, j)
	}
	labels := c.labels(j)
	text, complete := c.readBackWords(ctx, &lineValues{Request: j.with(labels), approving: true})
	read.Labelled, read.Words = slices.Sorted(maps.Keys(labels)), c.hashOfWords(ctx, j, labels)
	c.fail(c.refresh(ctx))
	if c.loadErr == nil && complete && (j.Irreversible || notices != nil) {
		c.fail(c.update(ctx, func(s *callState) { s.remember(read, notices) }))
	}
	switch {
	case c.stopped(j) && c.loadErr == nil:
		return c.outcome(ctx, j.said, endClosed), nil
	case c.loadErr != nil:
		return Outcome{}, c.loadErr
	case !complete:
		return Outcome{}, missingValueError(out.Key)
	}
	var lines []string
	for _, n := range notices {
		c.noteNotice(n, evidence.Heard)
		lines = append(lines, n.Text)
	}
	c.noteRequest(j.said, evidence.Step{Kind: evidence.ReadBack})
	out.Say, out.Request = join(append(lines, out.Say, text)...), read.Request+read.Told+read.Words
	return out, nil
}

// prepareReadBack looks up what a read-back must tell of: an earlier run, and a quote. If the request
// is not to be read back yet, or at all, it returns how that ends.
func (c *Call) prepareReadBack(ctx context.Context, j *job, out *Outcome, read *readBack) (*ending, error) {
	if !j.blind && c.decides(j) && !c.NoticeDue() && c.RoleAllows(j.Action) {
		h, err := c.assess(ctx, j)
		if err != nil {
			return nil, err
		}
		c.tellOfEarlier(j, h, out, read)
		if j.Quoted {
			if end, err := c.quote(ctx, j, h, read); end != nil || err != nil {
				return end, err
			}
		}
	} else if j.Quoted {
		return cmp.Or(c.turnedAway(j), &ending{result: ResultStepUpRequired, needs: j.Tier, rule: "tier"}), nil
	}
	if held := c.state.heldQuote(j.binding); held.Changed && !held.Explained && !read.Retry {
		out.Say = join(c.policy.Words.QuoteChanged, out.Say)
	}
	if c.ReportsPlayback && !read.Retry {
		return c.unheardNotices(ctx, j), c.loadErr
	}
	return nil, nil
}

// endReadBack answers in place of a read-back. The call may have closed while the backend was asked.
func (c *Call) endReadBack(ctx context.Context, j *job, end ending) (Outcome, error) {
	if err := c.refresh(ctx); err != nil {
		return Outcome{}, err
	}
	if c.state.heldQuote(j.binding).Changed && end.repeats == nil {
		end.preface = c.policy.Words.QuoteChanged // The caller has said yes, and must hear why it was not done.
		switch stepsUp := end.result == ResultStepUpRequired; {
		case end.result == ResultNoticeRequired, stepsUp && end.say != "":
			c.explainChange(ctx, j)
		case stepsUp: // A conversation says no line for it, so the read-back tells of the change.
		default:
			c.dropQuote(ctx, j)
		}
	}
	if c.stopped(j) {
		end = endClosed
	}
	c.log("preview", j.Name, end.result, end.rule)
	return c.outcome(ctx, c.labelled(j), end), nil
}

// readBackWords returns what a caller is to approve. If that lacks a value, no other words stand in for it.
func (c *Call) readBackWords(ctx context.Context, values *lineValues) (text string, complete bool) {
	if own := values.Action.Say[policy.LineReadBack]; own != "" {
		return c.fill(ctx, own, values)
	}
	summary, complete := c.fill(ctx, c.policy.Summary(values.Action, values.Inputs), values)
	question, asked := c.fill(ctx, c.policy.Script[policy.LineReadBack], nil)
	return join(summary, question), complete && asked
}

// hashOfWords covers all of a read-back but the caller's own inputs. Those are bound by
// what they mean, so that typing one another way does not make it another request.
func (c *Call) hashOfWords(ctx context.Context, j *job, labels map[string]any) string {
	text, _ := c.readBackWords(ctx, &lineValues{Request: j.with(labels), approving: true, withoutStated: true})
	if j.Quoted { // A value that is not said is approved too.
		text += fmt.Sprint(policy.WriteQuote(j.said.Quote))
	}
	return c.hash("words", c.id, text)
}

// sameWords reports whether a request would still be read back as it was. The spec
// may have been reworded since, or a fee or a stored record in the words may have changed.
func (c *Call) sameWords(ctx context.Context, j *job, read *readBack) bool {
	if j.Quoted && j.said.Quote == nil {
		return false
	}
	if read.Words == "" {
		return true
	}
	labels := c.labels(j)
	maps.DeleteFunc(labels, func(input string, _ any) bool { return !slices.Contains(read.Labelled, input) })
	return c.hashOfWords(ctx, j, labels) == read.Words
}

func (c *Call) refusesReadBack(j *job) (end ending, refused bool) {
	invalid, stage := j.said.FirstInvalid(), c.stageToReadBack(j.Action)
	switch unseen := c.unseenRecord(j.Action); {
	case c.stopped(j):
		return endClosed, true
	case invalid != nil && c.decides(j):
		return ending{result: ResultRefused, invalid: invalid.Name}, true
	case invalid != nil:
		return ending{result: ResultRefused}, true
	case j.blind:
	case c.Stage() < stage:
		return ending{result: ResultStepUpRequired, needs: c.policy.TierFor(stage)}, true
	case unseen != nil && c.RoleAllows(j.Action):
		return ending{result: ResultStepUpRequired, needs: c.tierToSee(j.Action, unseen)}, true
	}
	return ending{}, false
}

// stageToReadBack returns the stage that the fields in an action's read-back and notice need.
func (c *Call) stageToReadBack(a *policy.Action) policy.StageID {
	stage := policy.Always
	for _, name := range (a.Notice + a.Say[policy.LineReadBack]).Placeholders() {
		if f := c.policy.Field(name); f != nil && a.Input(name) == nil {
			stage = max(stage, f.Speak)
		}
	}
	return stage
}

// unseenRecord returns an input of which the read-back says a stored part, if the call may not know what is on file.
func (c *Call) unseenRecord(a *policy.Action) *policy.Input {
	for _, in := range a.Inputs {
		if in.Provenance.OnFile == nil || c.seesOnFile(a, in) {
			continue
		}
		if c.policy.Record(in.Record).Whole(a.Notice+a.Say[policy.LineReadBack], in.Name).PartsOf(in.Name) != nil {
			return in
		}
	}
	return nil
}

// tierToSee returns the tier at which an action's result shows what is on file for an input.
func (c *Call) tierToSee(a *policy.Action, in *policy.Input) policy.Tier {
	return c.policy.DecidingTier(max(a.Tier, in.Provenance.OnFile.Needs()))
}

func (s *callState) remember(read readBack, notices []Arrival) {
	for _, n := range notices {
		s.markWarned(n.Stage)
	}
	if !s.Ended {
		all := append(slices.DeleteFunc(s.ReadBacks, func(r readBack) bool { return r.Request == read.Request }), read)
		s.ReadBacks = all[max(0, len(all)-maxReadBacks):]
	}
}

// readBackOf returns a job's read-back. That lasts no longer than the duplicate
// window, so one read-back cannot cover two runs.
func (c *Call) readBackOf(j *job) *readBack {
	i := slices.IndexFunc(c.state.ReadBacks, func(r readBack) bool { return r.Request == j.binding })
	if i < 0 || c.now.Sub(time.Unix(0, c.state.ReadBacks[i].At)) >= j.OncePer {
		return nil
	}
	return &c.state.ReadBacks[i]
}

// tellOfEarlier starts a read-back with any earlier run of its action, since a second
// wording of one request cannot always be told from a second request.
func (c *Call) tellOfEarlier(j *job, h *history, out *Outcome, read *readBack) {
	if h == nil {
		return
	}
	run, isSame := c.earlier(j, h)
	words := &c.policy.Words
	notice := words.Earlier
	switch {
	case run == nil:
		return
	case isSame && c.mayRepeat(j, h, run):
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
		if c.state.heldQuote(j.binding).Changed {
			c.dropQuote(ctx, j)
		}
		return Outcome{}, nil
	case run.Done():
		end = c.duplicate(j, h, run)
	}
	c.log("withdraw", j.Name, end.result, end.rule)
	return c.outcome(ctx, c.labelled(j), end), nil
}
