package guard

import (
	"context"
	"errors"
)

// Do decides any request and, if it is allowed, has the backend do it. Each
// action also has a method of its own, which gives what the action returns.
func (c *Call) Do(ctx context.Context, r Request) (Outcome, error) {
	if r == nil {
		return Outcome{}, errNoRequest
	}
	_, outcome, err := c.perform(ctx, r.request())
	return outcome, err
}

func (c *Call) perform(ctx context.Context, r request) ([]any, Outcome, error) {
	t, err := c.open(ctx, nil)
	if err != nil {
		return nil, Outcome{}, err
	}
	return t.perform(ctx, r)
}

func (t *turn) perform(ctx context.Context, r request) ([]any, Outcome, error) {
	r = t.policy.checked(r)
	end, err := t.decide(ctx, r)
	if err != nil {
		return nil, Outcome{}, err
	}
	t.log(ctx, "action", t.policy.Actions[r.action].Name, end.result, end.rule)
	return end.returns, t.outcome(ctx, r, end), nil
}

// job is a request that the call may be allowed to make.
type job struct {
	customer CustomerID // empty unless the call is tied to one, whoever its number or identifier points to
	said     request
	resolved request // with stored records in place of the caller's words
	sole     []int   // the inputs that resolved to the only record on file
	binding  string  // set if the call has an approval for it
	verdict  verdict
}

var endClosed = ending{result: ResultRefused, rule: "closed"}

func (t *turn) decide(ctx context.Context, r request) (end ending, err error) {
	if t.state.Closed() {
		return endClosed, nil
	}
	j := &job{said: r}
	if t.state.HasCustomer() {
		j.customer = t.state.customer
	}
	if granted := t.state.approval; granted.tier > 0 && granted.request == t.binding(r) {
		j.binding = granted.request
	}
	a := &t.policy.Actions[r.action]
	if a.irreversible() && t.tierShown(j) >= a.Tier {
		return t.decideOnce(ctx, j)
	}
	if err := t.judge(ctx, j, t.state.tierWith(j.binding)); err != nil || j.verdict.Ruling != rulingAllow {
		return t.denial(j), err
	}
	if allowed, err := t.commit(ctx, j, false); !allowed {
		return t.overtaken(j), err
	}
	ctx, cancel := t.detach(ctx)
	defer cancel()
	if end, err = t.act(ctx, j, ""); err != nil || len(end.returns) == 0 {
		return end, err
	}
	if err = t.sync(ctx, nil); t.state.Closed() {
		return endClosed, err // a "no" came in while the backend was working
	}
	return end, err
}

// tierShown is the tier that the call holds for a request, or held until it spent
// its approval. That is enough to learn what became of the request.
func (t *turn) tierShown(j *job) Tier {
	if j.binding != "" {
		return max(t.state.Tier, t.state.approval.tier)
	}
	return t.state.Tier
}

// judge gives the job its verdict. Below the action's tier, nothing is looked up.
func (t *turn) judge(ctx context.Context, j *job, held Tier) (err error) {
	var e evidence
	if held >= t.policy.Actions[j.said.action].Tier {
		if e, err = t.gather(ctx, j); err != nil {
			return err
		}
	}
	j.verdict = t.policy.Decide(j.said.action, held, &e)
	return nil
}

func (t *turn) denial(j *job) ending {
	if t.state.Closed() {
		return endClosed
	}
	end := ending{result: ResultRefused, rule: t.policy.RuleOf(j.said.action, j.verdict)}
	switch j.verdict.Ruling {
	case rulingStepUp:
		end.result, end.needs = ResultStepUpRequired, j.verdict.Needs
	case rulingCoolOff:
		end.result = ResultCoolingOff
	}
	return end
}

// commit is the last look at the call before the backend acts, since a "no" may
// have come in while records were read. It spends the approval; a retry under
// the same ledger key may lean on one that is spent.
func (t *turn) commit(ctx context.Context, j *job, retry bool) (allowed bool, err error) {
	if j.binding == "" {
		err = t.sync(ctx, nil)
		return err == nil && !t.state.Closed(), err
	}
	err = t.sync(ctx, func(_ *policy, s *callState) {
		mine := s.approval.request == j.binding
		allowed = !s.Closed() && (s.tierWith(j.binding) >= j.verdict.Needs || retry && mine && s.approval.spent)
		if allowed && mine {
			s.approval.spent = true
		}
	})
	return allowed && err == nil, err
}

// overtaken ends a job whose call closed, or whose approval went, at the last moment.
func (t *turn) overtaken(j *job) ending {
	j.verdict.Ruling = rulingStepUp
	return t.denial(j)
}

var errNoReference = errors.New("backend: an irreversible action returned no reference")

// act has the backend do the job. After an error its outcome is not known.
func (t *turn) act(ctx context.Context, j *job, key string) (ending, error) {
	a := &t.policy.Actions[j.said.action]
	got, err := t.backend.act(ctx, Permit{j.customer, key}, j.resolved)
	t.profile = nil // the action may have changed it
	if err != nil {
		return a.declined(err)
	}
	if a.irreversible() && blank(got.reference) {
		return ending{}, errNoReference
	}
	for i, value := range got.returns {
		if list, isList := value.([]string); isList && list == nil {
			value = []string{} // nothing found is an answer
		}
		got.returns[i] = present(value)
	}
	return ending{receipt: got, result: ResultOK, rule: t.policy.RuleOf(j.said.action, j.verdict)}, nil
}

func (a *policyAction) declined(err error) (ending, error) {
	var decline Decline
	if !errors.As(err, &decline) {
		return ending{}, failed(a.Name, err)
	}
	for i := range a.Declines {
		if a.Declines[i].Name == decline {
			return ending{result: ResultDeclined, decline: &a.Declines[i], rule: "declines." + string(decline)}, nil
		}
	}
	return ending{result: ResultRefused, rule: "backend"}, nil
}
