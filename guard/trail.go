package guard

import (
	"cmp"
	"context"
	"slices"

	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
)

// trail is the log entry that a request is putting together. The entry takes its number from
// the call's row, in a write that the request makes anyway wherever there is one.
type trail struct {
	steps []evidence.Step
	seen  int     // how many entries the call had when the first step was taken
	n     int     // the entry's number, once it has one
	about Subject // kept here, since the call forgets whom it was about when it closes
	by    string  // the caller, if they act for someone else
	// memory is a hash of which fields are in memory, if that has changed.
	memory string
}

// Note adds a step to the request's log entry.
func (c *Call) Note(step evidence.Step) {
	if !c.logs {
		return
	}
	if len(c.trail.steps) == 0 {
		c.trail.seen = c.state.Logged
	}
	c.trail.steps = append(c.trail.steps, step)
	c.notePeople()
}

func (c *Call) notePeople() {
	about, by := c.subject(), ""
	if c.state.ActingFor != nil {
		by = c.state.Customer
	}
	if to := c.state.pointer(); about.Customer == "" && to != nil {
		about.Customer = to.Customer
	}
	if about.Customer != "" {
		c.trail.about, c.trail.by = about, by
	}
}

// log notes a decision. Its arguments are names from the spec, never values.
func (c *Call) log(kind, name string, result Result, rule string) {
	c.Note(evidence.Step{Kind: kind, Name: name, Result: string(result), Rule: rule})
}

// noteRelease notes that a field or a label was given out. One line may use it several times.
func (c *Call) noteRelease(kind, name, to string) {
	if step := (evidence.Step{Kind: kind, Name: name, Result: to}); !slices.Contains(c.trail.steps, step) {
		c.Note(step)
	}
}

// noteRequest notes a step of a request, which is known in the log by a hash of its inputs.
func (c *Call) noteRequest(r policy.Request, step evidence.Step) {
	if c.logs {
		step.Name, step.ID = r.Action.Name, evidence.ShortID(c.binding(r))
		c.Note(step)
	}
}

// number gives the entry its number, within a change of the call's row. It returns 0 if there is none to give.
func (c *Call) number(s *callState) int {
	if !c.logs || c.trail.n != 0 {
		return c.trail.n
	}
	s.Logged++
	s.LoggedMemory = cmp.Or(c.trail.memory, s.LoggedMemory)
	return s.Logged
}

// takeNumber numbers the entry in a write of its own.
func (c *Call) takeNumber(ctx context.Context) error {
	if !c.logs || c.trail.n != 0 || c.state.Ended || !c.row.Exists() {
		return nil
	}
	return c.updateLast(ctx, func(*callState) {})
}

// tryNumber is takeNumber for when it is too late to fail. The entry is then logged with no number.
func (c *Call) tryNumber(ctx context.Context) {
	ctx, cancel := c.Detach(ctx)
	defer cancel()
	if err := c.takeNumber(ctx); err != nil {
		c.LogFailure(ctx, c.id, err)
	}
}

// Record logs what the request has done. Whoever opens a call must call it before they reply.
func (c *Call) Record(ctx context.Context) {
	if len(c.trail.steps) == 0 && c.trail.n == 0 {
		return
	}
	if c.trail.n == 0 {
		c.tryNumber(ctx)
	}
	t := c.trail
	c.trail = trail{}
	entry := &evidence.Entry{
		Call: c.id, Began: c.state.Began, N: t.n, Steps: t.steps,
		Customer: c.auditKey.Person(t.about.Customer), Caller: c.auditKey.Person(t.by),
		Stage: c.policy.StageName(c.Stage()), Tier: c.policy.TierName(c.state.Tier), Closed: c.state.Closed(),
	}
	if t.by != "" {
		entry.Role = t.about.Role
	}
	if len(t.steps) > 0 && t.seen != t.n && t.seen != t.n-1 {
		entry.Latest = t.seen
	}
	c.record(ctx, entry)
}
