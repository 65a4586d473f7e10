package guard

import (
	"cmp"
	"context"
	"slices"

	"disclosegen/guard/policy"
)

// Goal is what a call should get to. It is met when both Tier and Stage are held.
type Goal struct {
	Tier  policy.Tier
	Stage policy.StageID
	// Factor is asked if it is among the choices. Alone, it means the tier that it grants.
	Factor string
	// Prefer is like Factor, but never names a tier. Except lists factors that the caller cannot answer.
	Prefer string
	Except []string
	// Request is what needs the tier, if its Action is set. A per-action factor approves exactly that.
	Request Request
	// Resend asks for a fresh code. Otherwise a code is sent once.
	Resend bool
}

// StepUp says what to ask next on the way to a goal, and sends a code if one is due.
//
// It answers alike whether or not a code went out, since that would show
// whether the customer exists, is locked or has a number on file.
func (c *Call) StepUp(ctx context.Context, goal Goal) (_ Status, err error) {
	var r policy.Request
	var binding string
	if goal.Request.Action != "" {
		if r, err = c.check(goal.Request); err != nil {
			return Status{}, err
		}
		binding = c.binding(r)
	}
	status := c.state.nextStep(c.policy, goal, binding)
	switch {
	case status.Result == ResultRefused:
		status.Say = c.sayLine(ctx, policy.LineRefused)
	case status.Next == PromptIdentifier:
		status = c.askIdentifier(ctx, status)
	case status.Next == PromptFactor:
		if err := c.prepare(ctx, status.Choices[0], r, binding, goal.Resend); err != nil {
			return Status{}, err
		}
		status = c.withQuestions(ctx, status, status.Choices[0].Questions())
	}
	c.log("step_up", string(status.Next), status.Result, "factors")
	return c.report(ctx, status)
}

// binding ties a read-back or an approval to a request's exact inputs.
func (c *Call) binding(r policy.Request) string {
	return c.db.Key("approval", c.id+c.state.actingFor(), c.policy.Identity(r)...)
}

func (s *callState) actingFor() string {
	if s.ActingFor == nil {
		return ""
	}
	return " for " + s.ActingFor.Customer
}

// approved returns the tier that a per-action factor has granted to a request, spent or not.
func (s *callState) approved(p *policy.Policy, binding string) (tier policy.Tier) {
	if s.Approval != nil && s.Approval.Request == binding {
		tier, _ = p.TierNamed(s.Approval.Tier)
	}
	return tier
}

// tierWith returns the tier that the call holds for one request.
func (s *callState) tierWith(p *policy.Policy, binding string) policy.Tier {
	if s.Approval != nil && s.Approval.Spent {
		return s.Tier
	}
	return max(s.Tier, s.approved(p, binding))
}

func (s *callState) nextStep(p *policy.Policy, goal Goal, binding string) Status {
	if s.Closed() || !p.HasTier(goal.Tier) || !p.HasStage(goal.Stage) {
		return Status{Result: ResultRefused}
	}
	tier, wanted := goal.Tier, p.Factor(goal.Factor)
	if tier == 0 && goal.Stage == policy.Always && wanted != nil {
		tier = wanted.Grants
	}
	if p.StageOf(s.Standing) < goal.Stage {
		tier, binding = p.TierFor(goal.Stage), "" // an approval does not bring a stage
	}
	switch {
	case s.tierWith(p, binding) >= tier:
		return Status{Result: ResultOK}
	case s.Phase == policy.Asking:
		return Status{Result: ResultStepUpRequired, Next: PromptConfirmation}
	case s.Phase == policy.Anonymous:
		return Status{Result: ResultStepUpRequired, Next: PromptIdentifier}
	}
	choices := slices.DeleteFunc(p.Toward(s.Standing, tier, binding != ""), func(f *policy.Factor) bool { return slices.Contains(goal.Except, f.Name) })
	if len(choices) == 0 && p.GainsByIdentifier(s.Standing) {
		return Status{Result: ResultStepUpRequired, Next: PromptIdentifier}
	}
	if len(choices) == 0 {
		return Status{Result: ResultRefused}
	}
	wanted = cmp.Or(wanted, p.Factor(goal.Prefer))
	if i := slices.Index(choices, wanted); i > 0 {
		choices = slices.Insert(slices.Delete(choices, i, i+1), 0, wanted)
	}
	return Status{Result: ResultStepUpRequired, Next: PromptFactor, Choices: choices}
}
