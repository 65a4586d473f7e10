package guard

import (
	"cmp"
	"context"
	"slices"
	"time"

	"disclosegen/guard/ledger"
	"disclosegen/guard/match"
	"disclosegen/guard/policy"
	"disclosegen/guard/store"
	"disclosegen/guard/value"
)

// history is a customer's ledger, as it bears on one request.
type history struct {
	*store.Row[ledger.Ledger]
	wording       ledger.Wording
	formerWording ledger.Wording // with phone numbers as store format 2 had them
	format1       *ledger.Run    // the same request, as an earlier release stored it
}

func (s *Service) ledgerOf(customer string) *store.Row[ledger.Ledger] {
	return store.NewRow[ledger.Ledger](s.db, s.db.Key("runs", customer))
}

// readHistory comes after the records have been read: if a rival's action has
// changed those, the ledger has its run by now.
func (c *Call) readHistory(ctx context.Context, j *job) (h *history, err error) {
	// Only a protective action can be for nobody. Its runs then go by the number, so that a redial finds them.
	h = &history{Row: c.ledgerOf(cmp.Or(j.customer, "nobody on "+cmp.Or(c.state.Number, "call "+c.id)))}
	if c.db.HasFormat1 {
		if h.format1, err = ledger.FindFormat1(ctx, c.db, c.policy, j.customer, c.now, j.said, j.resolved); err != nil {
			return nil, err
		}
	}
	err = h.Read(ctx)
	if err == nil && j.customer == "" && !h.Exists() {
		err = c.useFormerLedger(ctx, h)
	}
	h.Value.Rename(c.policy)
	return h, err
}

// useFormerLedger finds the runs of a calling number that store format 2 wrote in another form.
func (c *Call) useFormerLedger(ctx context.Context, h *history) error {
	number := match.FormerNumber(c.state.Number, c.policy.Region())
	if number == c.state.Number {
		return nil
	}
	former := c.ledgerOf("nobody on " + number)
	err := former.Read(ctx)
	if former.Exists() {
		h.Row = former
	}
	return err
}

// assess gives a job its verdict, with the totals of the customer's earlier requests. The history is nil for a reversible action.
func (c *Call) assess(ctx context.Context, j *job) (*history, error) {
	if err := c.judge(ctx, j, nil); err != nil || !j.Irreversible {
		return nil, err
	}
	h, err := c.readHistory(ctx, j)
	if err != nil {
		return nil, err
	}
	c.judgeTotals(ctx, j, h)
	return h, c.loadErr
}

// judgeTotals judges a job again, now that the earlier requests are known. A retry's own run is not among them.
func (c *Call) judgeTotals(ctx context.Context, j *job, h *history) {
	if j.Totalled() == nil {
		return
	}
	same := c.same(j, h)
	// A failure to load leaves its test holding, so the verdict is safe without the error.
	_ = c.judge(ctx, j, slices.DeleteFunc(slices.Clone(h.Value.Runs), func(r *ledger.Run) bool { return r == same && !r.Done() }))
}

// wording identifies a job's request. In a run, an input that matched the only
// record on file can later be asked for as "the one on file".
func (c *Call) wording(j *job, asRun bool) ledger.Wording {
	return c.wordingBy(j, asRun, (*policy.Record).Key)
}

func (c *Call) wordingBy(j *job, asRun bool, keyOf func(*policy.Record, value.Parts) string) ledger.Wording {
	w := ledger.Wording{}
	for i, in := range j.Inputs {
		v := j.resolved.Inputs[in.Name]
		if v == nil {
			continue
		}
		text := value.Canonical(v)
		if in.Record != "" {
			if text = ""; value.PartsOf(v) != nil {
				text = keyOf(c.policy.Record(in.Record), value.PartsOf(v))
			}
		}
		input := ledger.Input{OnFile: value.IsTheOneOnFile(j.said.Inputs[in.Name]) || asRun && j.evidence.Inputs[i].Sole}
		if text != "" {
			input.Hash = c.hash("input", j.customer, text)
		}
		w[in.Name] = input
	}
	return w
}

// same returns the run that a job would repeat, or nil.
func (c *Call) same(j *job, h *history) *ledger.Run {
	if len(h.Value.Runs) == 0 && h.format1 == nil {
		return nil
	}
	if h.wording == nil {
		h.wording, h.formerWording = c.wording(j, false), c.wordingBy(j, false, (*policy.Record).FormerKey)
	}
	run := cmp.Or(h.Value.Same(j.Name, h.wording, c.now), h.Value.Same(j.Name, h.formerWording, c.now))
	if run != nil || h.format1 == nil {
		return run
	}
	run = h.Value.WithKey(h.format1.Key)
	switch {
	case run == nil:
		return h.format1
	case run.Done() && c.now.UnixNano() >= run.Until:
		return nil
	}
	return run
}

// needed returns the tier that a run needed. One that the spec no longer has is the
// strongest, so that renaming it gives no reference away.
func (c *Call) needed(run *ledger.Run) policy.Tier {
	if tier, known := c.policy.TierNamed(run.Needed); known {
		return tier
	}
	return policy.Tier(len(c.policy.Tiers) - 1)
}

// earlier returns the run of which a job's read-back must tell: the one that it would
// repeat, or else the latest of its action. The call must hold the tier that it needed.
func (c *Call) earlier(j *job, h *history) (run *ledger.Run, isSame bool) {
	if same := c.same(j, h); same != nil && c.provenTier(j) >= c.needed(same) {
		return same, true
	}
	return h.Value.Latest(func(r *ledger.Run) bool {
		recent := !r.Done() || c.now.UnixNano() < r.Recent
		alike := r.Action == j.Name && !c.plainlyOther(j, h, r) || r.MayBeRenamed(c.policy, h.wording)
		return alike && recent && c.mayHearOf(j, r)
	}), false
}

func (c *Call) mayHearOf(j *job, run *ledger.Run) bool {
	return c.provenTier(j) >= c.needed(run) || run.Call == c.id
}

// followed reports whether another request of a job's action has come after a run, and so may have replaced it.
// That is no reason to repeat the run, since a spec does not say whether an action sets something or adds to it.
func (c *Call) followed(j *job, h *history, run *ledger.Run) bool {
	return h.Value.Overtaken(run, func(later *ledger.Run) bool {
		return later.Action == j.Name && c.mayHearOf(j, later) && !forOtherRecord(j, h, later)
	})
}

// plainlyOther reports whether this very call has had a run done for another record on file, such as the second of two cards.
func (c *Call) plainlyOther(j *job, h *history, run *ledger.Run) bool {
	return run.Call == c.id && run.Done() && forOtherRecord(j, h, run)
}

func forOtherRecord(j *job, h *history, run *ledger.Run) bool {
	return slices.ContainsFunc(j.Inputs, func(in *policy.Input) bool {
		now, then := h.wording[in.Name], run.Wording[in.Name]
		return in.Record != "" && in.Provenance.Stated == nil && !then.OnFile && now.Hash != "" && then.Hash != "" && now.Hash != then.Hash
	})
}

// stale reports whether a run with no outcome is so old that asking for the same is a new request.
// It is not if the caller has just been told that it will not be done twice.
func (c *Call) stale(j *job, run *ledger.Run) bool {
	if read := c.readBackOf(j); read != nil && read.Retry && read.Told == run.Key {
		return false
	}
	return run.Stale(j.OncePer, c.now)
}

// mayRepeat reports whether a caller who is told that a run was done may ask for it again.
func (c *Call) mayRepeat(j *job, h *history, run *ledger.Run) bool {
	switch read := c.readBackOf(j); {
	case !run.Done(), j.failedAt != 0 && run.Ended >= j.failedAt: // A retry never repeats what has been done since it failed.
		return false
	case j.blind && read != nil && run.Call == c.id && run.At >= read.At:
		return false // A blind read-back cannot tell of a run, so only its time shows that it has been used.
	case j.Repeatable:
		return true
	}
	return h.Value.Overtaken(run, func(later *ledger.Run) bool {
		a := c.policy.Action(later.Action)
		return a != nil && a.Undoes(j.Action)
	})
}

// undoesFor returns how long a run of an action may stand between an earlier run and its duplicate.
func (s *Service) undoesFor(a *policy.Action) (longest time.Duration) {
	for _, other := range s.policy.Actions {
		if a.Undoes(other) {
			longest = max(longest, other.OncePer)
		}
	}
	return longest
}

// finish records that a run is done. One that is settled late is no duplicate of
// what is asked for now, but a read-back still tells of it.
func finish(run *ledger.Run, a *policy.Action, reference string, late bool, now time.Time) {
	run.Reference, run.Inputs, run.Quote, run.Lease, run.Ended = reference, nil, nil, 0, now.UnixNano()
	run.Recent = now.Add(a.OncePer).UnixNano()
	run.Until, run.Keep = run.Recent, max(run.Keep, run.Recent)
	for _, per := range a.Totalled() {
		run.Keep = max(run.Keep, run.At+int64(per))
	}
	if late {
		run.Until = run.At
	}
}
