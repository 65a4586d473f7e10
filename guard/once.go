package guard

import (
	"context"
	"time"

	"disclosegen/guard/ledger"
	"disclosegen/guard/policy"
	"disclosegen/guard/store"
	"disclosegen/guard/value"
)

// plan is what to do about an irreversible request.
type plan struct {
	end   ending      // This is the answer if neither of the others is set.
	start bool        // The request is to run, under a new key.
	retry *ledger.Run // The backend is to be asked again about this run, whose outcome was lost.
}

var (
	endPending = ending{result: ResultPending, rule: "once_per"}
	endUnread  = ending{result: ResultReadBackRequired, rule: "irreversible"}
)

// duplicate ends a job that would repeat a run which is done.
func (c *Call) duplicate(j *job, h *history, of *ledger.Run) ending {
	return ending{Receipt: Receipt{Reference: of.Reference}, result: ResultDuplicate, rule: "once_per", repeats: of, followed: c.followed(j, h, of)}
}

// doOnce decides an irreversible request, on a call that may be told the verdict.
func (c *Call) doOnce(ctx context.Context, j *job) (ending, error) {
	_ = c.judge(ctx, j, nil) // A failure stays in loadErr.
	h, err := c.readHistory(ctx, j)
	if err == nil {
		err = c.refresh(ctx)
	}
	if err != nil {
		return ending{}, err
	}
	p := c.plan(ctx, j, h)
	switch {
	case c.loadErr != nil && p.end.rule != "once_per": // The ledger can answer without the backend.
		return ending{}, c.loadErr
	case !p.start && p.retry == nil:
		return p.end, nil
	case j.preview:
		return ending{result: ResultOK}, nil
	}
	wasRead := c.readBackOf(j) != nil // the call's state does not outlast a failure of the store
	end, err := c.carryOut(ctx, j, h)
	if err != nil || !end.late {
		return end, err
	}
	return c.afterStale(ctx, j, end, wasRead)
}

// plan decides from the verdict, the ledger and the read-back. It may be asked again,
// within a swap, so that a total holds under a race.
func (c *Call) plan(ctx context.Context, j *job, h *history) plan {
	if c.stopped(j) {
		return plan{end: endClosed}
	}
	h.Value.Rename(c.policy)
	c.judgeTotals(ctx, j, h)
	same := c.same(j, h)
	earlier, isSame := c.earlier(j, h)
	read := c.readBackOf(j)
	toldOfSame := j.preview || j.blind || isSame && read != nil && read.Told == same.Key
	switch {
	case isSame && !same.Done():
		return c.planRetry(j, same, read != nil && !toldOfSame)
	case isSame && (j.again != same.Reference && !j.blind || !c.mayRepeat(j, h, same)):
		end := c.duplicate(j, h, same)
		end.overtaken = c.mayRepeat(j, h, same)
		return plan{end: end}
	case j.verdict.Ruling != policy.Allow:
		return plan{end: c.denial(j)}
	case same != nil && !isSame:
		return plan{end: ending{result: ResultStepUpRequired, needs: c.needed(same), rule: "once_per"}}
	case h.Value.Full(c.now):
		return plan{end: ending{result: ResultRefused, rule: "ledger"}}
	case j.preview, j.blind:
	case read == nil, read.Retry, isSame && (!toldOfSame || !read.Again), earlier != nil && read.Told == "", !c.sameWords(ctx, j, read):
		return plan{end: endUnread}
	default:
		if end := c.unheardNotices(ctx, j); end != nil {
			return plan{end: *end}
		}
	}
	return plan{start: true}
}

// planRetry decides about a request whose earlier run has no outcome yet. That was
// approved and allowed, so its records are not looked at again: the action may have
// replaced them. A when row that has come to apply since still holds it up.
func (c *Call) planRetry(j *job, run *ledger.Run, readUntold bool) plan {
	rows := policy.Evidence{Inputs: make([]policy.InputEvidence, len(j.Inputs)), When: j.evidence.When}
	for i := range rows.Inputs {
		rows.Inputs[i].Source = policy.SourcePlain
	}
	_, whole := c.inputsOfRun(j, run)
	switch {
	case run.Running(c.now), !whole, j.Decide(c.provenTier(j), &rows).Ruling != policy.Allow:
		return plan{end: endPending}
	case readUntold && c.stale(j, run):
		return plan{end: endUnread} // the caller must hear that this would be a second one
	}
	return plan{retry: run}
}

// inputsOfRun returns what the backend was given for a run. A change to the spec, such as a renamed part, can make
// a stored input unreadable. The job's own value then stands in if it is the same, and otherwise the inputs are not whole.
func (c *Call) inputsOfRun(j *job, run *ledger.Run) (inputs map[string]any, whole bool) {
	inputs = c.policy.DecodeInputs(j.Action, run.Inputs)
	for name, ran := range run.Wording {
		if v := inputs[name]; v != nil && !value.IsInvalid(v) {
			continue
		}
		if c.wording(j, false)[name].Hash != ran.Hash {
			return nil, false
		}
		inputs[name] = j.actedOn().Inputs[name]
	}
	return inputs, true
}

// carryOut claims a run in the ledger, has the backend act under its key, and records the outcome.
func (c *Call) carryOut(ctx context.Context, j *job, h *history) (ending, error) {
	ctx, cancel := c.Detach(ctx)
	defer cancel()
	p, run, err := c.claimRun(ctx, j, h)
	if err != nil || run == nil {
		return p.end, err
	}
	c.row.Expire()
	c.tryNumber(ctx) // The entry is logged before the backend acts, and the last look at the call must come after this write.
	r := j.resolved
	if p.retry != nil {
		r.Inputs, _ = c.inputsOfRun(j, run)
		j.verdict = policy.Verdict{Needs: c.needed(run)}
		if j.Quoted {
			r.Quote, _ = j.ReadQuote(run.Quote)
		}
	}
	if allowed, err := c.commit(ctx, j, p.retry != nil); !allowed {
		c.closeRun(ctx, j, h, *run, "", p.start)
		return c.tooLate(j), err
	}
	j.retry = p.retry != nil
	end, err := c.act(ctx, j, r, run.Key)
	if err != nil {
		c.LogFailure(ctx, c.id, err)
	}
	// A decline of a retry says nothing of the first try, so the key is kept.
	closed := c.closeRun(ctx, j, h, *run, end.Reference, p.start && err == nil)
	if c.numbersEarly {
		c.tryNumber(ctx) // The outcome is a second entry.
	}
	switch {
	case err != nil, end.result != ResultOK && (p.retry != nil || !closed):
		return endPending, nil
	case end.rule == endQuoteChanged.rule:
		c.withdrawQuote(ctx, j)
	case p.start && j.Quoted && end.result == ResultOK:
		c.dropQuote(ctx, j)
	case p.retry != nil:
		end.settled, end.late = run, c.stale(j, run)
	}
	return c.withReturnsIfOpen(ctx, end), nil
}

// claimRun plans again within the swap, and takes the lease of the run, if there is one to do.
func (c *Call) claimRun(ctx context.Context, j *job, h *history) (p plan, claimed *ledger.Run, err error) {
	err = h.Update(ctx, func(l *ledger.Ledger) time.Duration {
		claimed, p = nil, c.plan(ctx, j, h)
		run := p.retry
		if p.start {
			run = &ledger.Run{Action: j.Name, Key: store.RandomID(), Needed: c.policy.Tiers[j.verdict.Needs], Call: c.id, At: c.now.UnixNano()}
			run.Keep = c.now.Add(c.undoesFor(j.Action)).UnixNano()
		} else if run == nil {
			return store.Unchanged
		}
		if l.WithKey(run.Key) == nil {
			run = new(*run) // The swap may fail, and a run of format 1 is then planned again.
			run.Wording, run.Inputs, run.Quote = c.wording(j, true), c.policy.EncodeInputs(j.actedOn()), policy.WriteQuote(j.said.Quote)
			for input := range j.Totalled() {
				// An int can have more digits than a stored decimal. It is then no value, and the total is not known.
				run.Amounts = with(run.Amounts, input, value.Cents(0).Plus(value.AsDecimal(j.said.Inputs[input])))
			}
			l.Runs = append(l.Runs, run)
		}
		run.Lease = max(c.clock().Add(c.Lease()).UnixNano(), run.Lease+1)
		claimed = new(*run)
		return l.Prune(c.now)
	})
	return p, claimed, err
}

// actedOn is the resolved request. Only for a run of format 1, which kept no inputs, can a
// record fail to resolve; the caller's own words then stand in.
func (j *job) actedOn() policy.Request {
	r := policy.Request{Action: j.Action, Inputs: map[string]any{}}
	for name, v := range j.resolved.Inputs {
		if value.IsInvalid(v) {
			v = j.said.Inputs[name]
		}
		r.Inputs[name] = v
	}
	return r
}

// closeRun records that a claimed run was done, was not, or has no known outcome. If
// that fails it stays claimed, which is safe: a retry will use the same key.
func (c *Call) closeRun(ctx context.Context, j *job, h *history, claimed ledger.Run, reference string, notDone bool) (stored bool) {
	if reference != "" || notDone && j.acted {
		c.Note(settled(&claimed, reference))
	}
	now := c.clock()
	if done := claimed; reference != "" && done.Format1 != "" {
		// The old row comes first: left open, it would come back once the ledger forgot the run.
		finish(&done, j.Action, reference, c.stale(j, &claimed), now)
		if err := ledger.CloseFormat1(ctx, c.db, done, now); err != nil {
			c.LogFailure(ctx, c.id, err)
			return false
		}
	}
	err := h.Update(ctx, func(l *ledger.Ledger) time.Duration {
		run := l.WithKey(claimed.Key)
		switch {
		case run == nil && l.Same(j.Name, claimed.Wording, now) != nil: // it was settled and forgotten, and a newer one stands
			return store.Unchanged
		case reference != "":
			if run == nil {
				run = new(claimed)
				l.Runs = append(l.Runs, run)
			}
			finish(run, j.Action, reference, c.stale(j, &claimed), now)
		case run == nil, run.Lease != claimed.Lease: // a process that overran its lease may report success, and nothing else
			return store.Unchanged
		case notDone:
			l.Remove(run.Key)
		default:
			run.Lease = 0
		}
		return l.Prune(now)
	})
	if err != nil {
		c.LogFailure(ctx, c.id, err)
	}
	return err == nil
}

// afterStale goes on from an old run that has just been settled. What was read back
// since is a new request; with no read-back, the old one was all that was asked about.
func (c *Call) afterStale(ctx context.Context, j *job, old ending, wasRead bool) (ending, error) {
	old.result, old.rule, old.Returns = ResultDuplicate, "once_per", nil
	if !wasRead {
		return old, nil
	}
	var end ending
	err := c.refresh(ctx)
	if err == nil {
		end, err = c.doOnce(ctx, j)
	}
	if err != nil {
		c.LogFailure(ctx, c.id, err)
		end = endPending // so that the new one is asked for again
	}
	end.preface = c.settledLine(old)
	return end, nil
}

// withReturnsIfOpen withholds the returns of an action that is done, unless the
// call is known to be open still.
func (c *Call) withReturnsIfOpen(ctx context.Context, end ending) ending {
	if len(end.Returns) == 0 {
		return end
	}
	err := c.refresh(ctx)
	if err != nil {
		c.LogFailure(ctx, c.id, err)
	}
	if err != nil || c.state.Closed() {
		end.Returns = nil
	}
	return end
}
