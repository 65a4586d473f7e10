package guard

import (
	"context"
	"errors"

	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/value"
)

// Do decides a request and, if it is allowed, has the backend do it.
func (c *Call) Do(ctx context.Context, given Request) (Outcome, error) {
	r, err := c.check(given)
	if err != nil {
		return Outcome{}, err
	}
	end, err := c.decide(ctx, r)
	if err != nil {
		return Outcome{}, err
	}
	c.log(ctx, "action", r.Action.Name, end.result, end.rule)
	return c.outcome(ctx, r, end), nil
}

func (c *Call) check(given Request) (policy.Request, error) {
	a := c.policy.Action(given.Action)
	if a == nil {
		return policy.Request{}, UnknownError("action")
	}
	return c.policy.Check(a, given.Inputs), nil
}

// job is a request that the call may be allowed to make.
type job struct {
	customer string // empty unless the call is tied to one, whoever its number or identifier points to
	said     policy.Request
	resolved policy.Request // with stored records in place of the caller's words
	evidence policy.Evidence
	binding  string // set if the call has an approval for it
	verdict  policy.Verdict
}

var endClosed = ending{result: ResultRefused, rule: "closed"}

func (c *Call) decide(ctx context.Context, r policy.Request) (end ending, err error) {
	if c.state.Closed() {
		return endClosed, nil
	}
	j := &job{said: r}
	if c.state.HasCustomer() {
		j.customer = c.state.customer
	}
	if granted := c.state.approval; granted.tier > 0 && granted.request == c.binding(r) {
		j.binding = granted.request
	}
	a := r.Action
	if a.Irreversible && c.provenTier(j) >= a.Tier {
		return c.decideOnce(ctx, j)
	}
	if err := c.judge(ctx, j, c.state.tierWith(j.binding)); err != nil || j.verdict.Ruling != policy.Allow {
		return c.denial(j), err
	}
	if allowed, err := c.commit(ctx, j, false); !allowed {
		return c.overtaken(j), err
	}
	ctx, cancel := c.Detach(ctx)
	defer cancel()
	if end, err = c.act(ctx, j, ""); err != nil || len(end.Returns) == 0 {
		return end, err
	}
	if err = c.refresh(ctx); c.state.Closed() {
		return endClosed, err // a "no" came in while the backend was working
	}
	return end, err
}

// provenTier is the tier that the call holds for a request, or held until it spent
// its approval. That is enough to learn what became of the request.
func (c *Call) provenTier(j *job) policy.Tier {
	if j.binding != "" {
		return max(c.state.Tier, c.state.approval.tier)
	}
	return c.state.Tier
}

// judge gives the job its verdict. Below the action's tier, nothing is looked up.
func (c *Call) judge(ctx context.Context, j *job, held policy.Tier) error {
	if held >= j.said.Action.Tier {
		j.evidence, j.resolved = c.policy.Gather(j.said, holdings{ctx, c, j.customer})
	}
	j.verdict = j.said.Action.Decide(held, &j.evidence)
	return c.loadErr
}

func (c *Call) denial(j *job) ending {
	if c.state.Closed() {
		return endClosed
	}
	end := ending{result: ResultRefused, rule: j.said.Action.Rule(j.verdict)}
	switch j.verdict.Ruling {
	case policy.StepUp:
		end.result, end.needs = ResultStepUpRequired, j.verdict.Needs
	case policy.CoolOff:
		end.result = ResultCoolingOff
	}
	return end
}

// commit is the last look at the call before the backend acts, since a "no" may
// have come in while records were read. It spends the approval; a retry under
// the same ledger key may lean on one that is spent.
func (c *Call) commit(ctx context.Context, j *job, retry bool) (allowed bool, err error) {
	if j.binding == "" {
		err = c.refresh(ctx)
		return err == nil && !c.state.Closed(), err
	}
	err = c.update(ctx, func(s *callState) {
		mine := s.approval.request == j.binding
		allowed = !s.Closed() && (s.tierWith(j.binding) >= j.verdict.Needs || retry && mine && s.approval.spent)
		if allowed && mine {
			s.approval.spent = true
		}
	})
	return allowed && err == nil, err
}

// overtaken ends a job whose call closed, or whose approval went, at the last moment.
func (c *Call) overtaken(j *job) ending {
	j.verdict.Ruling = policy.StepUp
	return c.denial(j)
}

var errNoReference = errors.New("backend: an irreversible action returned no reference")

// act has the backend do the job. After an error its outcome is not known.
func (c *Call) act(ctx context.Context, j *job, key string) (ending, error) {
	a := j.said.Action
	got, err := c.backend.Act(ctx, Permit{j.customer, key}, Request{a.Name, j.resolved.Inputs})
	c.profile = nil // the action may have changed it
	switch decline := a.Decline(got.Decline); {
	case err != nil:
		return ending{}, failed(a.Name, err)
	case decline != nil:
		return ending{result: ResultDeclined, decline: decline, rule: "declines." + decline.Name}, nil
	case got.Decline != "":
		return ending{result: ResultRefused, rule: "backend"}, nil
	case !a.Irreversible:
		got.Reference = ""
	case value.Blank(got.Reference):
		return ending{}, errNoReference
	}
	got.Returns = presentReturns(a, got.Returns)
	return ending{Receipt: got, result: ResultOK, rule: a.Rule(j.verdict)}, nil
}

func presentReturns(a *policy.Action, given map[string]any) map[string]any {
	returns := make(map[string]any, len(a.Returns))
	for _, r := range a.Returns {
		v := given[r.Name]
		if list, isList := v.([]string); isList && list == nil {
			v = []string{} // nothing found is an answer
		}
		returns[r.Name] = value.Present(v)
	}
	return returns
}
