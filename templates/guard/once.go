package guard

import (
	"context"
	"slices"
)

// decideOnce decides an irreversible request. The ledger is read before the
// records are, because the action may have changed them: a reissue replaces the card.
func (t *turn) decideOnce(ctx context.Context, j *job) (ending, error) {
	saidKey := t.ledgerKey(j.customer, j.said)
	prior, err := t.findEntry(ctx, saidKey)
	if err != nil {
		return ending{}, err
	}
	if prior.settledAt(t.now) && t.tierShown(j) >= prior.needed {
		return t.recall(j, prior.entry), nil
	}
	held := t.state.tierWith(j.binding)
	if prior.liveAt(t.now) {
		held = t.tierShown(j)
	}
	if err := t.judge(ctx, j, held); err != nil {
		return ending{}, err
	}
	// "The one on file" and the record's own words are one request.
	slot := prior.slot
	if !prior.liveAt(t.now) {
		slot = saidKey
		if j.resolved.inputs != nil && slices.ContainsFunc(j.said.inputs, wantsOnFile) {
			slot = t.ledgerKey(j.customer, j.resolved)
		}
	}
	if j.verdict.Ruling == rulingAllow {
		return t.runOnce(ctx, j, slot, saidKey)
	}
	// The denial may be due to this very request, done by a rival since the ledger was read.
	for _, key := range slices.Compact([]string{saidKey, slot}) {
		if prior, err = t.findEntry(ctx, key); err != nil {
			return ending{}, err
		}
		if prior.liveAt(t.now) && t.tierShown(j) >= prior.needed {
			return t.recall(j, prior.entry), nil
		}
	}
	return t.denial(j), nil
}

// recall answers from the ledger, to a call that holds the tier which the request needed.
func (t *turn) recall(j *job, e entry) ending {
	switch {
	case t.state.Closed():
		return endClosed
	case t.tierShown(j) < e.needed:
		return ending{result: ResultStepUpRequired, needs: e.needed, rule: "once_per"}
	case e.state == entryDone:
		return ending{receipt: receipt{reference: e.reference}, result: ResultDuplicate, rule: "once_per"}
	}
	return endPending
}

var endPending = ending{result: ResultPending, rule: "once_per"}

// runOnce claims the ledger entry at slot, points the request's wordings at it, and acts.
func (t *turn) runOnce(ctx context.Context, j *job, slot, saidKey string) (ending, error) {
	ctx, cancel := t.detach(ctx)
	defer cancel()
	claim, err := t.claimEntry(ctx, slot, j.verdict.Needs, t.tierShown(j))
	if err != nil || !claim.won {
		return t.recall(j, claim.entry), err
	}
	if rival, err := t.pointWordings(ctx, j, &claim, saidKey); err != nil || rival != nil {
		t.closeEntry(ctx, &claim, claim.unclaimed())
		if err != nil {
			return ending{}, err
		}
		return t.recall(j, *rival), nil
	}
	if allowed, err := t.commit(ctx, j, claim.retry); !allowed {
		t.closeEntry(ctx, &claim, claim.unclaimed())
		return t.overtaken(j), err
	}
	end, err := t.act(ctx, j, claim.key)
	next := claim.entry
	switch {
	case err != nil:
		t.logFailure(ctx, t.call.id, err)
		next.state, end = entryLost, endPending
	case end.result == ResultOK:
		next.state, next.reference = entryDone, end.reference
		next.until = t.clock().Add(t.policy.Actions[j.said.action].OncePer).UnixNano()
	default:
		next = entry{}
	}
	t.closeEntry(ctx, &claim, next)
	return t.withReturnsIfOpen(ctx, end), nil
}

// withReturnsIfOpen withholds the returns of an action that is done, unless the
// call is known to be open still.
func (t *turn) withReturnsIfOpen(ctx context.Context, end ending) ending {
	if len(end.returns) == 0 {
		return end
	}
	err := t.sync(ctx, nil)
	if err != nil {
		t.logFailure(ctx, t.call.id, err)
	}
	if err != nil || t.state.Closed() {
		end.returns = nil
	}
	return end
}

// pointWordings lets each way of saying the request find its entry after the action
// has changed the records. It returns the entry of a rival that got to the caller's
// own words first.
func (t *turn) pointWordings(ctx context.Context, j *job, c *claim, saidKey string) (rival *entry, err error) {
	if saidKey != c.slot {
		if rival, err = t.point(ctx, saidKey, c, true); rival != nil || err != nil {
			return rival, err
		}
	}
	for _, wording := range j.otherWordings() {
		if key := t.ledgerKey(j.customer, wording); key != saidKey {
			// By the time of a retry the records may be those that the action left.
			if _, err := t.point(ctx, key, c, !c.retry); err != nil {
				return nil, err
			}
		}
	}
	return nil, nil
}

// maxSoleInputs bounds otherWordings, which doubles with each input.
const maxSoleInputs = 4

// otherWordings lists the resolved request with "the one on file" in place of one
// or more of the records that could be asked for in that way.
func (j *job) otherWordings() []request {
	all := []request{j.resolved}
	for _, i := range j.sole[:min(len(j.sole), maxSoleInputs)] {
		for _, r := range all {
			r.inputs = slices.Clone(r.inputs)
			r.inputs[i] = theOneOnFile{}
			all = append(all, r)
		}
	}
	return all[1:]
}
