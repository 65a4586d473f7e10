package guard

import (
	"context"
	"maps"
	"slices"

	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/value"
)

// decideOnce decides an irreversible request. The ledger is read before the
// records are, because the action may have changed them: a reissue replaces the card.
func (c *Call) decideOnce(ctx context.Context, j *job) (ending, error) {
	saidKey := c.ledgerKey(j.customer, j.said)
	prior, err := c.findEntry(ctx, saidKey)
	if err != nil {
		return ending{}, err
	}
	if prior.settledAt(c.now) && c.provenTier(j) >= prior.needed {
		return c.recall(j, prior.entry), nil
	}
	held := c.state.tierWith(j.binding)
	if prior.liveAt(c.now) {
		held = c.provenTier(j)
	}
	if err := c.judge(ctx, j, held); err != nil {
		return ending{}, err
	}
	// "The one on file" and the record's own words are one request.
	slot := prior.slot
	if !prior.liveAt(c.now) {
		slot = saidKey
		if j.resolved.Inputs != nil && asksForOnFile(j.said) {
			slot = c.ledgerKey(j.customer, j.resolved)
		}
	}
	if j.verdict.Ruling == policy.Allow {
		return c.runOnce(ctx, j, slot, saidKey)
	}
	// The denial may be due to this very request, done by a rival since the ledger was read.
	for _, key := range slices.Compact([]string{saidKey, slot}) {
		if prior, err = c.findEntry(ctx, key); err != nil {
			return ending{}, err
		}
		if prior.liveAt(c.now) && c.provenTier(j) >= prior.needed {
			return c.recall(j, prior.entry), nil
		}
	}
	return c.denial(j), nil
}

// recall answers from the ledger, to a call that holds the tier which the request needed.
func (c *Call) recall(j *job, e entry) ending {
	switch {
	case c.state.Closed():
		return endClosed
	case c.provenTier(j) < e.needed:
		return ending{result: ResultStepUpRequired, needs: e.needed, rule: "once_per"}
	case e.state == entryDone:
		return ending{Receipt: Receipt{Reference: e.reference}, result: ResultDuplicate, rule: "once_per"}
	}
	return endPending
}

var endPending = ending{result: ResultPending, rule: "once_per"}

// runOnce claims the ledger entry at slot, points the request's wordings at it, and acts.
func (c *Call) runOnce(ctx context.Context, j *job, slot, saidKey string) (ending, error) {
	ctx, cancel := c.Detach(ctx)
	defer cancel()
	claim, err := c.claimEntry(ctx, slot, j.verdict.Needs, c.provenTier(j))
	if err != nil || !claim.won {
		return c.recall(j, claim.entry), err
	}
	if rival, err := c.pointWordings(ctx, j, &claim, saidKey); err != nil || rival != nil {
		c.closeEntry(ctx, &claim, claim.unclaimed())
		if err != nil {
			return ending{}, err
		}
		return c.recall(j, *rival), nil
	}
	if allowed, err := c.commit(ctx, j, claim.retry); !allowed {
		c.closeEntry(ctx, &claim, claim.unclaimed())
		return c.overtaken(j), err
	}
	end, err := c.act(ctx, j, claim.key)
	next := claim.entry
	switch {
	case err != nil:
		c.LogFailure(ctx, c.id, err)
		next.state, end = entryLost, endPending
	case end.result == ResultOK:
		next.state, next.reference = entryDone, end.Reference
		next.until = c.clock().Add(j.said.Action.OncePer).UnixNano()
	default:
		next = entry{}
	}
	c.closeEntry(ctx, &claim, next)
	return c.withReturnsIfOpen(ctx, end), nil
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

// pointWordings lets each way of saying the request find its entry after the action
// has changed the records. It returns the entry of a rival that got to the caller's
// own words first.
func (c *Call) pointWordings(ctx context.Context, j *job, cl *claim, saidKey string) (rival *entry, err error) {
	if saidKey != cl.slot {
		if rival, err = c.point(ctx, saidKey, cl, true); rival != nil || err != nil {
			return rival, err
		}
	}
	for _, wording := range j.otherWordings() {
		if key := c.ledgerKey(j.customer, wording); key != saidKey {
			// By the time of a retry the records may be those that the action left.
			if _, err := c.point(ctx, key, cl, !cl.retry); err != nil {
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
func (j *job) otherWordings() []policy.Request {
	all := []policy.Request{j.resolved}
	for i, in := range j.said.Action.Inputs {
		if !j.evidence.Inputs[i].Sole || len(all) == 1<<maxSoleInputs {
			continue
		}
		for _, r := range all {
			r.Inputs = maps.Clone(r.Inputs)
			r.Inputs[in.Name] = value.TheOneOnFile{}
			all = append(all, r)
		}
	}
	return all[1:]
}

func asksForOnFile(r policy.Request) bool {
	return slices.ContainsFunc(r.Action.Inputs, func(in *policy.Input) bool { return value.IsTheOneOnFile(r.Inputs[in.Name]) })
}
