package audit

import (
	"cmp"
	"fmt"
	"slices"

	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
)

// release checks a field or a record's label against the stage, the notices and the role.
func (r *replay) release(p *policy.Policy, e *evidence.Entry, s evidence.Step) (breach string) {
	what, from, roles := "the field "+s.Name, policy.StageID(policy.Never), policy.Roles{r.actingAs()}
	switch f, record := p.Field(s.Name), p.Record(s.Name); {
	case s.Kind == evidence.Label && record != nil:
		what, from, roles = "the label of a record of "+s.Name, record.Speak, record.Roles
	case f == nil:
	case s.Result == evidence.ToMemory:
		from = f.Memory
	case s.Result == evidence.ToModel && f.InProfile():
		from, roles = f.Speak, f.Roles
	default: // A line may be about the caller even while they act for someone else.
		from = f.Speak
	}
	reached := p.StageOf(r.standingFor(e))
	switch {
	case reached < from:
		return fmt.Sprintf("%s was released at the stage %s, and it needs %s", what, p.StageName(reached), p.StageName(from))
	case !roles.Allow(r.actingAs()):
		return fmt.Sprintf("%s was released to the role %s, which may not have it", what, r.actingAs())
	}
	for _, stage := range p.Stages[:from+1] {
		if r.notices.awaits(stage) && from != policy.Always && p.Stages[from].On != policy.OnLookup && !r.comesWithNotice(p.Stages[:reached+1], e, s) {
			return fmt.Sprintf("%s was released before the notice %s had been heard", what, stage.NoticePlace())
		}
	}
	return ""
}

// comesWithNotice reports whether a field is said in a notice itself. On the step routes,
// a stage's own line is returned together with its notice.
func (r *replay) comesWithNotice(reached []*policy.Stage, e *evidence.Entry, s evidence.Step) bool {
	return s.Result == evidence.ToCaller && slices.ContainsFunc(reached, func(stage *policy.Stage) bool {
		return slices.Contains(stage.Notice.Placeholders(), s.Name) || r.spokenAt != e.N && slices.Contains(stage.Say.Placeholders(), s.Name)
	})
}

func (r *replay) actingAs() string { return cmp.Or(r.role, policy.Self) }

// quote checks that the backend gave a quote only to a caller who may be told the action's verdict.
func (r *replay) quote(p *policy.Policy, e *evidence.Entry, s evidence.Step) (breach string) {
	a := p.Action(s.Name)
	if a == nil {
		return fmt.Sprintf("%s was quoted, and the spec has no such action", s.Name)
	}
	held, needs := r.standingFor(e).Tier, p.DecidingTier(a.Tier)
	if held < needs {
		return fmt.Sprintf("%s was quoted at the tier %s, and it needed %s", a.Name, p.TierName(held), p.TierName(needs))
	}
	return ""
}

// act checks an action that went to the backend against the tier, the role, the notices and the read-back.
func (r *replay) act(b *rulebook, e *evidence.Entry, s evidence.Step) (breach string) {
	p, standing, retry := b.policy, r.standingFor(e), s.Result == evidence.Retry
	a := p.Action(s.Name)
	if a == nil {
		return fmt.Sprintf("%s ran, and the spec has no such action", s.Name)
	}
	held, needs := standing.Tier, max(a.Tier, b.tiers["actions."+a.Name+"."+s.Rule])
	if r.approval.request == s.ID && (!r.approval.spent || retry) && r.approval.tier > 0 {
		held, r.approval.spent = max(held, r.approval.tier), true
	}
	read, doneAlready := r.readBacks[s.ID], r.done[r.started[s.ID]]
	if a.Irreversible && !retry {
		r.started = with(r.started, s.ID, s.Key)
	}
	reached := p.Stages[:p.StageOf(standing)+1]
	awaited := slices.IndexFunc(reached, r.notices.awaits)
	switch {
	case held < needs:
		return fmt.Sprintf("%s ran at the tier %s, and it needed %s", a.Name, p.TierName(held), p.TierName(needs))
	case a.Irreversible && !retry && read == nil:
		return a.Name + " ran without a read-back"
	case a.Irreversible && !retry && doneAlready:
		return a.Name + " ran twice on one read-back"
	case a.Irreversible && !retry && r.spokenAt == e.N && !read.approved:
		return a.Name + " ran without the caller's yes to its read-back"
	case a.Notice != "" && !retry && !r.notices.heard[notice{a.NoticePlace(), s.ID}]:
		return a.Name + " ran before its notice had been heard"
	case a.Protective:
	case standing.Closed():
		return a.Name + " ran after the call had closed"
	case !a.Roles.Allow(r.actingAs()):
		return fmt.Sprintf("%s ran for the role %s, which may not use it", a.Name, r.actingAs())
	case awaited >= 0:
		return fmt.Sprintf("%s ran before %s had been heard", a.Name, reached[awaited].NoticePlace())
	}
	return ""
}

// mustBeEarned reports whether a step gives out a value, or runs an action, that is not open to every caller.
func (b *rulebook) mustBeEarned(s evidence.Step) bool {
	switch s.Kind {
	case evidence.Field:
		f := b.policy.Field(s.Name)
		return f == nil || !f.IsFact()
	case evidence.Label:
		record := b.policy.Record(s.Name)
		return record == nil || record.Speak != policy.Always
	case evidence.Act:
		a := b.policy.Action(s.Name)
		return a == nil || !a.Protective
	}
	return false
}
