package guard

import (
	"context"
	"maps"
	"slices"

	"disclosegen/guard/evidence"
	"disclosegen/guard/ledger"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// Do decides a request and, if it is allowed, has the backend do it.
func (c *Call) Do(ctx context.Context, given Request) (Outcome, error) {
	j, err := c.newJob(given)
	if err != nil {
		return Outcome{}, err
	}
	end, err := c.do(ctx, j)
	if err != nil {
		return Outcome{}, err
	}
	c.log("action", given.Action, end.result, end.rule)
	return c.outcome(ctx, c.labelled(j), end), nil
}

// Preview decides a request as Do would after a read-back, and does nothing about it.
// ResultOK means that Do would go to the backend.
func (c *Call) Preview(ctx context.Context, given Request) (Outcome, error) {
	j, err := c.newJob(given)
	if err != nil {
		return Outcome{}, err
	}
	j.preview = true
	end, err := c.do(ctx, j)
	if err != nil || end.result == ResultOK {
		return Outcome{Result: end.result}, err
	}
	c.log("preview", given.Action, end.result, end.rule)
	return c.outcome(ctx, c.labelled(j), end), nil
}

func (c *Call) check(given Request) (policy.Request, error) {
	a := c.policy.Action(given.Action)
	if a == nil {
		return policy.Request{}, UnknownError("action")
	}
	return c.policy.Check(a, given.Inputs), nil
}

// job is a request on its way through the decision.
type job struct {
	*policy.Action
	customer string // This is empty if the call is tied to nobody.
	said     policy.Request
	again    string
	preview  bool
	blind    bool   // The caller is told nothing of the outcome. See protective.go.
	claim    string // This is the identifier, if any, that names a blind job's customer.
	retry    bool   // The backend has been asked before, under the same key.
	acted    bool   // The backend has been asked to act.
	failedAt int64  // A protective request that is being retried first failed at this time, in Unix nanoseconds.
	binding  string // This hash of the exact inputs is empty unless something needs it.

	resolved policy.Request // This has stored records in place of the caller's words.
	evidence policy.Evidence
	verdict  policy.Verdict
}

func (c *Call) newJob(given Request) (*job, error) {
	r, err := c.check(given)
	if err != nil {
		return nil, err
	}
	j := &job{Action: r.Action, said: r, again: given.Again}
	if c.state.HasCustomer() {
		j.customer = c.subject().Customer
	}
	if c.Blind(r.Action) {
		c.blindJob(j)
	}
	if c.state.Approval != nil || len(c.state.ReadBacks) > 0 || j.Quoted || j.HasNotices() {
		j.binding = c.binding(r)
	}
	j.said.Quote = c.state.quoteOf(j)
	return j, nil
}

func (c *Call) do(ctx context.Context, j *job) (ending, error) {
	if j.blind {
		return c.doBlind(ctx, j)
	}
	if end := c.turnedAway(j); end != nil {
		return *end, nil
	}
	return c.decideAndAct(ctx, j)
}

// turnedAway returns how a job ends if the call may not make the request at all, or else nil.
func (c *Call) turnedAway(j *job) *ending {
	switch {
	case c.state.Closed():
		return &endClosed
	case c.NoticeDue() && !j.Protective:
		return &ending{result: ResultStepUpRequired, needs: max(j.Tier, c.state.Tier), rule: "notice"}
	case !c.RoleAllows(j.Action) && (c.state.ActingFor != nil || j.preview || c.decides(j)):
		return &ending{result: ResultRefused, rule: "roles"}
	}
	return nil
}

// RoleAllows reports whether the role in which the caller acts may use an action and its records.
func (c *Call) RoleAllows(a *policy.Action) bool {
	role := c.subject().Role
	return a.Roles.Allow(role) && !slices.ContainsFunc(a.Inputs, func(in *policy.Input) bool {
		return in.Record != "" && !c.policy.Record(in.Record).Roles.Allow(role)
	})
}

// stopped reports whether the call has closed to a job, or has moved on to someone else.
func (c *Call) stopped(j *job) bool {
	if j.blind {
		return c.state.Ended
	}
	return c.state.Closed() || j.customer != "" && j.customer != c.subject().Customer
}

func (c *Call) decideAndAct(ctx context.Context, j *job) (end ending, err error) {
	if j.Irreversible && c.decides(j) {
		return c.doOnce(ctx, j)
	}
	if err := c.judge(ctx, j, nil); err != nil {
		return ending{}, err
	}
	if err := c.refresh(ctx); err != nil || j.verdict.Ruling != policy.Allow {
		return c.denial(j), err
	}
	if j.preview {
		return ending{result: ResultOK}, nil
	}
	if end := c.unheardNotices(ctx, j); end != nil {
		return *end, c.loadErr
	}
	if allowed, err := c.commit(ctx, j, false); !allowed {
		return c.tooLate(j), err
	}
	ctx, cancel := c.Detach(ctx)
	defer cancel()
	if end, err = c.act(ctx, j, j.resolved, ""); err != nil || len(end.Returns) == 0 {
		return end, err
	}
	err = c.refresh(ctx)
	if c.stopped(j) {
		return endClosed, err // A "no" came in while the backend was working.
	}
	return end, err
}

// provenTier is the tier that the call holds for a request, or held until it spent
// its approval. That is enough to learn what became of the request.
func (c *Call) provenTier(j *job) policy.Tier {
	return max(c.state.Tier, c.state.approved(c.policy, j.binding))
}

// decides reports whether a call may be told the verdict on a job. Until then, nothing is looked up.
func (c *Call) decides(j *job) bool {
	return c.provenTier(j) >= j.Tier || c.state.Tier >= c.policy.DecidingTier(j.Tier)
}

// judge gives the job its verdict.
func (c *Call) judge(ctx context.Context, j *job, runs []*ledger.Run) error {
	held := c.state.tierWith(c.policy, j.binding)
	if c.decides(j) {
		j.evidence, j.resolved = c.policy.Gather(j.said, holdings{ctx, c, j.customer, runs})
	}
	j.verdict = c.policy.Judge(j.Action, c.state.Tier, held, &j.evidence)
	return c.loadErr
}

var endClosed = ending{result: ResultRefused, rule: "closed"}

func (c *Call) denial(j *job) ending {
	if c.stopped(j) {
		return endClosed
	}
	end := ending{result: ResultRefused, rule: j.Rule(j.verdict)}
	if j.verdict.Basis == policy.ByWhen {
		end.say = j.When[j.verdict.Index].Say
	}
	switch v := j.verdict; {
	case v.Ruling == policy.StepUp:
		end.result, end.needs = ResultStepUpRequired, v.Needs
		if j.evidence.NeedsCustomer {
			end.say = "" // The row may not apply at all.
		}
	case v.Ruling == policy.CoolOff:
		end.result = ResultCoolingOff
	case v.Basis == policy.ByWhen:
		end.exit = j.When[v.Index].Exit
	case v.Basis == policy.ByInvalid, v.Basis == policy.ByStated:
		end.invalid = j.Inputs[v.Index].Name
	}
	return end
}

// commit is the last look at the call before the backend acts, since a "no" may
// have come in while records were read. It spends the approval, which covers a retry even then.
func (c *Call) commit(ctx context.Context, j *job, retry bool) (allowed bool, err error) {
	if c.state.approved(c.policy, j.binding) == 0 {
		err = c.refresh(ctx)
		return err == nil && !c.stopped(j) && c.state.Tier >= j.verdict.Needs, err
	}
	err = c.update(ctx, func(s *callState) {
		allowed = !c.stopped(j) && (s.tierWith(c.policy, j.binding) >= j.verdict.Needs || retry && c.provenTier(j) >= j.verdict.Needs)
		if allowed && s.approved(c.policy, j.binding) > 0 {
			s.Approval.Spent = true
		}
	})
	return allowed && err == nil, err
}

// tooLate ends a job whose call closed, or whose approval went, at the last moment.
func (c *Call) tooLate(j *job) ending {
	j.verdict.Ruling = policy.StepUp
	return c.denial(j)
}

const errNoReference SafeError = "it returned no reference"

// act has the backend do the job. After an error its outcome is not known.
func (c *Call) act(ctx context.Context, j *job, r policy.Request, key string) (ending, error) {
	step := evidence.Step{Kind: evidence.Act, Rule: j.Rule(j.verdict), Key: key}
	if j.retry {
		step.Result = evidence.Retry
	}
	c.noteNeededNotices(j)
	c.noteRequest(j.said, step)
	if key != "" {
		c.Record(ctx) // A run can then be traced even if this process dies.
	}
	got, err := ask(ctx, c, j.Name, func(ctx context.Context) (Receipt, error) {
		got, err := c.backend.Act(ctx, Permit{j.customer, key}, Request{Action: j.Name, Inputs: r.Inputs, Quote: r.Quote})
		if err == nil {
			err = checkReturns(c.policy, j.Action, got)
		}
		if err == nil && j.Irreversible && got.Decline == "" && value.Blank(got.Reference) {
			err = errNoReference
		}
		return got, err
	})
	j.acted = true
	maps.DeleteFunc(c.fetched, func(from source, _ fetched) bool { return from != facts }) // The action may have changed them.
	c.outdate(ctx)
	switch {
	case err != nil:
		return ending{}, err
	case j.Quoted && got.Decline == policy.DeclineChanged:
		return endQuoteChanged, nil
	case got.Decline != "":
		return declined(j.Action, got.Decline), nil
	case !j.Irreversible:
		got.Reference = ""
	}
	c.forgetNotices(ctx, j)
	got.Returns = c.presentReturns(j.Action, got.Returns)
	return ending{Receipt: got, result: ResultOK, rule: j.Rule(j.verdict)}, nil
}

func declined(a *policy.Action, name string) ending {
	if decline := a.Decline(name); decline != nil {
		return ending{result: ResultDeclined, decline: decline, rule: "declines." + name}
	}
	return ending{result: ResultRefused, rule: "backend"}
}

// presentReturns gives a record by its label, and no other part of it.
func (c *Call) presentReturns(a *policy.Action, given map[string]any) map[string]any {
	returns := make(map[string]any, len(a.Returns))
	for _, r := range a.Returns {
		v := given[r.Name]
		if list, isList := v.([]string); isList && list == nil {
			v = []string{} // An empty list is an answer, and not a missing value.
		}
		if r.Record != "" {
			v = c.returnedLabels(c.policy.Record(r.Record), v, r.Many)
		}
		returns[r.Name] = value.Present(v)
	}
	return returns
}

func (c *Call) returnedLabels(r *policy.Record, v any, many bool) any {
	if !many {
		return c.Label(r, value.PartsOf(v))
	}
	labels := []string{}
	for _, parts := range value.As[[]value.Parts](v) {
		labels = append(labels, Lines(c.Label(r, parts))...)
	}
	return labels
}
