package guard

import (
	"context"
	"slices"
)

// decideOnce decides an irreversible request. The ledger is read before the
// records are, because the action may have changed them: a reissue replaces the card.
func (t *turn) decideOnce(ctx context.Context, j *job) (ending, error) {
	saidKey := t.ledgerKey(j.said)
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
	target := prior.slot
	if !prior.liveAt(t.now) {
		target = saidKey
		if j.resolved.inputs != nil && slices.ContainsFunc(j.said.inputs, wantsOnFile) {
			target = t.ledgerKey(j.resolved)
		}
	}
	if j.verdict.Ruling == rulingAllow {
		return t.runOnce(ctx, j, target, saidKey, prior.pointer)
	}
	if prior, err = t.findEntry(ctx, target); prior.liveAt(t.now) && t.tierShown(j) >= prior.needed {
		return t.recall(j, prior.entry), nil
	}
	return t.denial(j), err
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

// runOnce claims the ledger entry at slot and acts. If the caller's words have a
// key of their own, it points that at the entry first; pointer is what it held.
func (t *turn) runOnce(ctx context.Context, j *job, slot, saidKey string, pointer []byte) (ending, error) {
	ctx, cancel := t.detachLedger(ctx)
	defer cancel()
	claim, err := t.claimEntry(ctx, slot, j.verdict.Needs, t.tierShown(j))
	if err != nil || !claim.won {
		return t.recall(j, claim.entry), err
	}
	if saidKey != slot {
		if pointed, err := t.point(ctx, saidKey, pointer, &claim); !pointed {
			t.closeEntry(ctx, &claim, claim.unclaimed())
			return endPending, err
		}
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
	return t.unlessClosed(ctx, end), nil
}
