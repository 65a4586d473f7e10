package guard

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"disclosegen/guard/evidence"
	"disclosegen/guard/lockout"
	"disclosegen/guard/policy"
	"disclosegen/guard/store"
)

// prepare readies a factor to be answered: it binds a per-action factor to the
// request, and sends a code.
func (c *Call) prepare(ctx context.Context, f *policy.Factor, r policy.Request, binding string, resend bool) error {
	if f.PerAction {
		if err := c.bind(ctx, f, binding); err != nil || c.state.Approval == nil || c.state.Approval.Request != binding {
			return err
		}
		c.noteRequest(r, evidence.Step{Kind: evidence.Challenge})
	}
	if _, told := c.state.Codes[f.Name]; !f.Sent || told && !resend {
		return nil
	}
	challenge := c.state.challenge(f)
	sent, err := c.send(ctx, f, r)
	if err := c.conceal(ctx, err); err != nil {
		return err
	}
	return c.update(ctx, func(s *callState) {
		if s.stillFaces(challenge, f) {
			s.Codes = with(s.Codes, f.Name, sent || s.Codes[f.Name])
		}
	})
}

func (c *Call) bind(ctx context.Context, f *policy.Factor, binding string) error {
	return c.update(ctx, func(s *callState) {
		if s.MayTry(f) && (s.Approval == nil || s.Approval.Request != binding || s.Approval.Spent) {
			s.Approval = &approval{Request: binding, ID: store.RandomID()}
			maps.DeleteFunc(s.Codes, func(factor string, _ bool) bool {
				return c.policy.Factor(factor) != nil && c.policy.Factor(factor).PerAction
			})
		}
	})
}

func (s *callState) challenge(f *policy.Factor) Challenge {
	challenge := Challenge{Customer: s.Customer, Factor: f.Name}
	if f.PerAction && s.Approval != nil {
		challenge.ApprovalID = s.Approval.ID
	}
	return challenge
}

// stillFaces reports whether a factor is still about the customer and the request
// that it was about before the backend was called.
func (s *callState) stillFaces(before Challenge, f *policy.Factor) bool {
	now := s.challenge(f)
	return (s.Phase == policy.Claimed || s.HasCustomer()) && now.Customer == before.Customer && now.ApprovalID == before.ApprovalID
}

// send sends a code, unless there is nobody or nowhere to send it to, or the
// customer is locked or has been sent enough.
func (c *Call) send(ctx context.Context, f *policy.Factor, r policy.Request) (sent bool, err error) {
	challenge, tally, kind := c.state.challenge(f), c.tally(), "send "+f.Name
	if f.PerAction {
		challenge.Request = Request{Action: r.Action.Name, Inputs: r.Inputs}
	}
	reachable, err := c.address(ctx, f, &challenge)
	if err != nil {
		return false, err
	}
	counted := false
	if reachable || challenge.Customer == "" {
		if err := tally.change(ctx, func(t *lockout.Tally) { counted = tally.Send(t, f.Name) }); err != nil {
			return false, err
		}
	}
	if !counted || !reachable {
		rule := "lockout"
		if !reachable {
			rule = "sent_to"
		}
		c.log("send", f.Name, ResultRefused, rule)
		c.pace.Mimic(ctx, kind, 0)
		return false, nil
	}
	c.pace.Time(kind, func() {
		_, err = ask(ctx, c, "sending a code", func(ctx context.Context) (any, error) { return nil, c.backend.Send(ctx, challenge) })
	})
	if err == nil {
		return true, nil
	}
	refundErr := tally.change(ctx, func(t *lockout.Tally) { tally.Unsent(t, f.Name) })
	if errors.Is(err, ErrNotFound) {
		return false, refundErr
	}
	return false, err
}

// address finds where a code may go, and reports whether there is such a place.
func (c *Call) address(ctx context.Context, f *policy.Factor, challenge *Challenge) (bool, error) {
	if challenge.Customer == "" {
		return false, nil
	}
	if barred, err := c.barred(ctx, f.Unless, challenge.Customer, f.Name); barred || err != nil || f.SentTo == nil {
		return !barred && err == nil, err
	}
	held, err := c.loadRecords(ctx, challenge.Customer, f.SentTo.Record)
	i := slices.IndexFunc(held, func(one policy.OnFile) bool { return f.SentTo.Receives(one.Evidence(c.now)) })
	if err != nil || i < 0 {
		return false, err
	}
	challenge.To = held[i].Parts
	err = c.refresh(ctx)
	return c.state.stillFaces(*challenge, f), err
}

// conceal logs and drops an error about a customer whom the caller has only
// named. It could not have happened for an unknown identifier, so it would
// show that this one exists.
func (c *Call) conceal(ctx context.Context, err error) error {
	if err != nil && c.state.Phase == policy.Claimed {
		c.LogFailure(ctx, c.id, err)
		return nil
	}
	return err
}

// tally is a customer's row of guesses and codes.
type tally struct {
	lockout.Limits
	row   *store.Row[lockout.Tally]
	decoy bool
}

func (s *Service) tallyOf(customer string, now time.Time) tally {
	return tally{Limits: lockout.Limits{Lockout: s.policy.Lockout, Now: now}, row: store.NewRow[lockout.Tally](s.db, s.db.Key("lock", customer))}
}

// tally gives an identifier that nobody has a decoy, so that it costs the store the same work.
func (c *Call) tally() tally {
	t := c.tallyOf(cmp.Or(c.state.Customer, c.state.Claim), c.now)
	t.decoy = c.state.Customer == ""
	return t
}

func (t tally) change(ctx context.Context, change func(*lockout.Tally)) error {
	return t.row.Update(ctx, func(stored *lockout.Tally) time.Duration {
		change(stored)
		if t.decoy {
			return t.Lasts
		}
		return t.TTL(stored)
	})
}
